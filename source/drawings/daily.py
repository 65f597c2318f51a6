"""Drawings for Part 3: the mechanisms behind a training loop."""

from _style import (
    ACCENT,
    ACCENT_FILL,
    COOL,
    COOL_FILL,
    LINE,
    MUTED,
    SMALL,
    WIDTH,
    arrow,
    box,
    canvas,
    chart,
    label,
    quiet,
)
from matplotlib.figure import Figure

from proofbook import Records, Translate


def module_registers(records: Records, _: Translate) -> Figure:
    found = records["what_registers"]
    figure, axes = canvas(2.5)
    box(axes, 1.75, 0.05, 1.9, 0.34, "self.name = value", code=True)
    kinds = ["nn.Parameter", "nn.Buffer", "nn.Module", _("anything else")]
    places = [*found["registers"].items(), ("__dict__", found["plain"])]
    for column, (kind, (place, names)) in enumerate(zip(kinds, places, strict=True)):
        x, missed = 0.05 + column * 1.35, place == "__dict__"
        arrow(axes, (2.1 + column * 0.4, 0.39), (x + 0.625, 0.85))
        label(axes, x + 0.625, 1.0, kind, code=not missed, size=SMALL)
        box(axes, x, 1.15, 1.25, 0.85, tone="accent" if missed else "cool")
        label(axes, x + 0.625, 1.32, place, code=True, weight="bold")
        label(axes, x + 0.625, 1.52, "\n".join(names), code=True, va="top")
    for left, right, text, color in [
        (0.05, 4.0, _("saved and moved with the model"), COOL),
        (4.1, 5.35, _("ignored"), ACCENT),
    ]:
        axes.plot([left, right], [2.13, 2.13], color=color, linewidth=1.2)
        label(axes, (left + right) / 2, 2.31, text, size=SMALL, color=color)
    return figure


def training_bytes(records: Records, _: Translate) -> Figure:
    rows = [records["optimizer_cost"][key] for key in ("sgd", "sgd_momentum", "adamw")]
    names = ["SGD", _("SGD with\nmomentum"), "AdamW"]
    figure, axes = chart(2.2)
    starts = [0.0] * len(rows)
    # The colours of Part 4's memory_stages, where the accent stands for activations.
    for key, name, fill, edge in [
        ("weights", _("weights"), LINE, LINE),
        ("grads", _("gradients"), COOL, COOL),
        ("state", _("optimizer state"), COOL_FILL, COOL),
    ]:
        sizes = [row[key] / 1024 for row in rows]
        bars = axes.barh(names, sizes, 0.62, starts, color=fill, edgecolor=edge, label=name)
        for bar, size in zip(bars, sizes, strict=True):
            if not size:
                bar.set_height(0)  # or its outline would show state where there is none
        starts = [start + size for start, size in zip(starts, sizes, strict=True)]
    axes.invert_yaxis()
    axes.set_xlabel(_("Memory (KiB)"))
    figure.legend(loc="outside upper center", ncols=3, frameon=False, fontsize=SMALL)
    return figure


def loader_flow(records: Records, _: Translate) -> Figure:
    batches = records["loader_workers"]
    figure, axes = canvas(2.75)
    box(axes, 0.05, 0.05, 1.5, 2.62, tone="empty")
    label(axes, 0.8, 0.24, _("main process"), size=SMALL, color=MUTED)
    box(axes, 0.2, 0.5, 1.2, 0.8, _("sampler"))
    box(axes, 0.2, 2.0, 1.2, 0.5, _("your loop"))
    box(axes, 2.3, 2.05, 3.05, 0.4, _("shared memory"), tone="accent")
    arrow(axes, (2.3, 2.25), (1.4, 2.25), color=ACCENT)
    for worker, (x, y, width) in enumerate([(3.3, 0.12, 2.05), (3.0, 0.95, 1.95)]):
        dealt = [
            str(indices)
            for indices, owners in zip(batches["index"], batches["worker"], strict=True)
            if owners[0] == worker
        ]
        box(axes, x, y, width, 0.62, tone="cool")
        label(axes, x + width / 2, y + 0.19, _("worker {n}").format(n=worker))
        label(axes, x + width / 2, y + 0.43, _("a copy of the data set"), size=SMALL, color=MUTED)
        level = 0.62 + worker * 0.58
        arrow(axes, (1.4, level), (x, level))
        label(axes, 2.28, level - 0.14, " ".join(dealt), code=True)
        arrow(axes, (x + width - 0.2, y + 0.62), (x + width - 0.2, 2.05), color=ACCENT)
    label(axes, 4.65, 1.81, _("batches"), ha="right", size=SMALL, color=ACCENT)
    return figure


def autocast_path(records: Records, _: Translate) -> Figure:
    dtypes = records["autocast_dtypes"]["dtypes"]
    figure, axes = canvas(2.0)
    steps = {"x": "x", "linear": "Linear", "relu": "ReLU", "logits": "Linear", "loss": "loss"}
    for step, (key, name) in enumerate(steps.items()):
        x = 0.05 + step * 1.11
        tone = "cool" if dtypes[key] == "float32" else "accent"
        box(axes, x, 1.05, 0.86, 0.52, f"{name}\n{dtypes[key]}", tone=tone, code=True)
        if step:
            arrow(axes, (x - 0.25, 1.31), (x, 1.31))
        if name == "Linear":
            box(axes, x, 0.05, 0.86, 0.52, f"weight\n{dtypes['weight']}", tone="cool", code=True)
            arrow(axes, (x + 0.43, 0.57), (x + 0.43, 1.05))
            label(axes, x + 0.52, 0.8, _("cast down"), ha="left", size=SMALL, color=ACCENT)
    for x, text, color in [(1.02, _("cast down"), ACCENT), (4.35, _("cast up"), COOL)]:
        axes.plot([x, x], [1.4, 1.7], color=LINE, linewidth=0.8)
        label(axes, x, 1.83, text, size=SMALL, color=color)
    return figure


def every_pair_loss(records: Records, _: Translate) -> Figure:
    fit = records["broadcast_loss"]
    figure, axes = canvas(2.55)
    label(axes, 1.2, 0.15, "(4, 1) - (4, 1)", code=True, weight="bold")
    label(axes, 3.95, 0.15, "(4, 1) - (4,)", code=True, weight="bold")
    label(axes, 3.95, 0.45, _("target"), size=SMALL, color=MUTED)
    for x in (0.95, 3.1):
        label(axes, x, 0.69, _("prediction"), size=SMALL, color=MUTED, ha="right")
    for row, (value, errors) in enumerate(zip(fit["targets"], fit["errors"], strict=True)):
        y = 0.84 + row * 0.35
        for x in (0.82, 2.97):
            label(axes, x, y + 0.155, f"{value:g}", code=True, color=MUTED)
        label(axes, 3.35 + row * 0.4, 0.69, f"{value:g}", code=True, color=MUTED)
        box(axes, 1.02, y, 0.36, 0.31, f"{errors[row]:g}", tone="cool", code=True)
        for column, error in enumerate(errors):
            tone = "cool" if column == row else "accent"
            box(axes, 3.17 + column * 0.4, y, 0.36, 0.31, f"{error:g}", tone=tone, code=True)
    for x, key, color in [(1.2, "right", COOL), (3.95, "wrong", ACCENT)]:
        mean = _("mean: {loss}").format(loss=f"{fit[key]['perfect_loss']:.2f}")
        label(axes, x, 2.4, mean, color=color)
    return figure


def gpt_shapes(records: Records, _: Translate) -> Figure:
    found = records["gpt_first_loss"]
    figure, axes = canvas(4.15)
    rows = [
        ("tokens", "tokens + positions", 0.1),
        ("blocks.0.norm1", "norm1", 0.85),
        ("blocks.0.attention.qkv", "attention.qkv", 1.17),
        ("blocks.0.attention.out", "attention.out", 1.49),
        ("blocks.0.norm2", "norm2", 2.05),
        ("blocks.0.mlp.1", "mlp[0], mlp[1]", 2.37),
        ("blocks.0.mlp.2", "mlp[2]", 2.69),
        ("norm", "norm", 3.4),
        ("head", "head", 3.72),
    ]
    box(axes, 0.05, 0.55, 5.0, 2.65, tone="empty")
    blocks = _("a block (there are {n})").format(n=found["blocks"])
    label(axes, 4.95, 0.73, blocks, ha="right", size=SMALL, color=MUTED)
    for key, name, y in rows:
        shape, tied = found["shapes"][key], key in ("tokens", "head")
        label(axes, 0.62, y + 0.125, name, code=True, ha="left")
        width = shape[-1] / 128 * 0.42
        box(axes, 3.25, y, width, 0.25, tone="accent" if tied else "cool")
        label(axes, 3.17, y + 0.125, str(tuple(shape)), code=True, ha="right", color=MUTED)
        if tied:
            axes.plot([3.3 + width, 5.25], [y + 0.125] * 2, color=ACCENT, linewidth=1)
    axes.plot([5.25, 5.25], [0.225, 3.845], color=ACCENT, linewidth=1)
    label(axes, 5.25, 4.02, _("tied weights"), ha="right", size=SMALL, color=ACCENT)
    arrow(axes, (0.25, 0.225), (0.25, 3.525))
    arrow(axes, (0.25, 3.525), (0.57, 3.525))
    for enter, leave in [(0.975, 1.615), (2.175, 2.815)]:
        axes.plot([0.25, 0.55], [enter] * 2, color=MUTED, linewidth=1)
        arrow(axes, (0.57, leave), (0.32, leave), color=COOL)
        circle = {"boxstyle": "circle,pad=0.05", "fc": COOL_FILL, "ec": COOL}
        label(axes, 0.25, leave, "+", code=True, bbox=circle)
    axes.plot([0.25, 0.55], [0.225] * 2, color=MUTED, linewidth=1)
    return figure


def adam_after_spike(records: Records, _: Translate) -> Figure:
    runs = records["gpt_clipping"]["runs"]
    figure, axes = chart(2.7)
    for key, name, color in [
        ("calm", _("calm"), LINE),
        ("clipped", _("bad batch, clipped"), COOL),
        ("spike", _("bad batch"), ACCENT),
    ]:
        moves = runs[key]["moves"]
        axes.plot(range(1, len(moves) + 1), moves, color=color, linewidth=1.3, label=name)
    axes.set_yscale("log")
    axes.set_yticks([0.001, 0.01, 0.1, 1], [f"{tick:g}" for tick in (0.001, 0.01, 0.1, 1)])
    axes.minorticks_off()
    axes.set_title(_("Move of the median weight, in learning rates"), loc="left", size=SMALL)
    axes.set_xlabel(_("Step"))
    axes.legend(loc="lower left", frameon=False, fontsize=SMALL)
    return figure


def gpt_learning(records: Records, _: Translate) -> Figure:
    run = records["gpt_counts"]
    figure = Figure(figsize=(WIDTH, 3.9), layout="constrained")
    panels = figure.subplots(3, sharex=True, height_ratios=[3, 2.4, 1.2])
    titles = [_("Loss"), _("Length of the gradient, before clipping"), _("Learning rate")]
    for axes, key, title in zip(panels, ["losses", "norms", "rates"], titles, strict=True):
        quiet(axes).plot(range(1, len(run[key]) + 1), run[key], color=COOL, linewidth=1.3)
        axes.set_title(title, loc="left", size=SMALL)
    loss, norm, rate = panels
    loss.set_ylim(bottom=0)
    loss.axhline(run["frequencies"], color=ACCENT, linewidth=0.8, linestyle="--")
    text = _("knowing only how common each byte is")
    label(loss, 100, run["frequencies"] + 0.5, text, ha="right", size=SMALL, color=ACCENT)
    norm.set_yscale("log")
    norm.set_yticks([1, 10, 100], ["1", "10", "100"])
    norm.minorticks_off()
    norm.axhline(1, color=ACCENT, linewidth=0.8, linestyle="--", label=_("the limit"))
    norm.legend(loc="upper right", frameon=False, fontsize=SMALL)
    rate.set_yticks([0, max(run["rates"])])
    rate.set_xlabel(_("Step"))
    return figure


def starved_timeline(records: Records, _: Translate) -> Figure:
    rows = [records["gpt_starved_loader"]["rows"][key] for key in ("w0", "w1", "w2", "w4")]
    figure, axes = chart(2.3)
    for y, row in enumerate(rows):
        *steps, (end, _unused) = row["times"]
        waiting = axes.barh(y, end * 1000, 0.55, color=ACCENT_FILL)
        starts, lengths = [a * 1000 for a, b in steps], [(b - a) * 1000 for a, b in steps]
        training = axes.barh(y, lengths, 0.55, starts, color=COOL, edgecolor="white", lw=0.5)
    axes.set_yticks(range(len(rows)), [f"num_workers={row['workers']}" for row in rows])
    axes.invert_yaxis()
    axes.set_xlabel(_("Time (ms)"))
    names = [_("training"), _("waiting for a batch")]
    axes.legend([training, waiting], names, loc="lower right", frameon=False, fontsize=SMALL)
    return figure
