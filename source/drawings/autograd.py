"""Drawings for Part 2: what autograd records, keeps and replays."""

from itertools import pairwise, product

from _style import ACCENT, COOL, LINE, MUTED, SMALL, arrow, box, canvas, chart, label
from matplotlib.figure import Figure

from proofbook import Records, Translate


def two_directions(records: Records, _: Translate) -> Figure:
    figure, axes = canvas(2.5)
    for left, backwards, title, note in [
        (0.45, False, _("Forwards"), _("one pass for each parameter")),
        (3.2, True, _("Backwards"), _("one pass for all parameters")),
    ]:
        color = ACCENT if backwards else COOL
        columns = [
            [(left + 0.9 * column, 1.15 + 0.4 * (row - (count - 1) / 2)) for row in range(count)]
            for column, count in enumerate([4, 3, 1])
        ]
        idle = [] if backwards else columns[0][1:]
        for sources, targets in pairwise(columns):
            for source, target in product(sources, targets):
                ends = (target, source) if backwards else (source, target)
                if source in idle:
                    arrow(axes, *ends, color=LINE, arrowstyle="-", lw=0.6, zorder=0)
                else:
                    arrow(axes, *ends, color=color, shrinkA=6, shrinkB=7, mutation_scale=7)
        for point in (point for column in columns for point in column):
            axes.plot(*point, "o", markersize=9, color=LINE if point in idle else color)
        label(axes, left + 0.9, 0.17, title, weight="bold")
        label(axes, left, 2.0, _("parameters"), size=SMALL, color=MUTED)
        label(axes, left + 1.8, 1.45, _("loss"), size=SMALL, color=MUTED)
        label(axes, left + 0.9, 2.32, note, size=SMALL, color=color)
    return figure


def saved_between_passes(records: Records, _: Translate) -> Figure:
    figure, axes = canvas(2.75)
    label(axes, 0.05, 0.13, _("forward pass"), ha="left", size=SMALL, color=MUTED)
    label(axes, 5.35, 2.62, _("backward pass"), ha="right", size=SMALL, color=MUTED)
    steps = ["addmm", "relu", "addmm", "sum"]
    for step, name in enumerate(steps):
        x = 0.05 + step * 1.375
        box(axes, x, 0.3, 1.17, 0.36, name, code=True)
        box(axes, x, 2.0, 1.17, 0.44, f"{name.title()}\nBackward0", tone="cool", code=True)
        if step:
            arrow(axes, (x - 0.205, 0.48), (x, 0.48))
            arrow(axes, (x, 2.22), (x - 0.205, 2.22), color=COOL)
    for name, x, width, users in [
        ("x", 0.3, 0.67, [0.635]),
        ("hidden", 1.75, 1.4, [2.01, 3.0]),
        ("w2", 3.35, 0.6, [3.65]),
    ]:
        box(axes, x, 1.16, width, 0.34, name, tone="accent", code=True)
        for user in users:
            arrow(axes, (user, 0.66), (user, 1.16), color=ACCENT, linestyle=":")
            arrow(axes, (user, 1.5), (user, 2.0), color=ACCENT)
    label(axes, 4.7, 1.33, _("saved tensors"), size=SMALL, color=ACCENT)
    return figure


def engine_order(records: Records, _: Translate) -> Figure:
    figure, axes = canvas(2.75)
    places = {
        "AddBackward0": (2.7, 0.08),
        "SinBackward0": (1.45, 0.82),
        "CosBackward0": (3.95, 0.82),
        "MulBackward0": (2.7, 1.56),
        "AccumulateGrad": (2.7, 2.3),
    }
    for step, name in enumerate(records["engine_rules"]["order"], 1):
        x, y = places[name]
        tone = "accent" if name == "MulBackward0" else "plain"
        box(axes, x - 0.8, y, 1.6, 0.34, f"{step}  {name}", tone=tone, code=True)
    for side in (-1, 1):
        arrow(axes, (2.7 + side * 0.4, 0.42), (2.7 + side * 1.1, 0.82))
        arrow(axes, (2.7 + side * 1.1, 1.16), (2.7 + side * 0.4, 1.56), color=ACCENT)
    arrow(axes, (2.7, 1.9), (2.7, 2.3))
    for y, note in [
        (0.25, _("starts the pass")),
        (1.73, _("waits for both")),
        (2.47, _("adds to x.grad")),
    ]:
        label(axes, 3.62, y, note, ha="left", size=SMALL, color=MUTED)
    return figure


def who_shares_the_counter(records: Records, _: Translate) -> Figure:
    figure, axes = canvas(2.2)
    box(axes, 0.05, 0.08, 3.0, 0.5, _("the counter that backward checks"), tone="cool", size=SMALL)
    box(axes, 3.25, 0.08, 0.98, 0.5, _("another\ncounter"), tone="accent", size=SMALL)
    label(axes, 4.86, 0.33, _("no\ncounter"), size=SMALL, color=ACCENT)
    for name, x, width, color in [
        ("y", 0.05, 0.8, COOL),
        ("y[0]", 1.0, 0.8, COOL),
        ("y.detach()", 1.95, 1.1, COOL),
        ("y.data", 3.25, 0.98, ACCENT),
        ("NumPy", 4.37, 0.98, None),
    ]:
        box(axes, x, 0.98, width, 0.34, name, code=True)
        arrow(axes, (x + width / 2, 1.32), (x + width / 2, 1.74))
        if color:
            arrow(axes, (x + width / 2, 0.98), (x + width / 2, 0.58), color=color)
    box(axes, 0.05, 1.74, 5.3, 0.36, _("one storage"))
    return figure


def checkpoint_memory(records: Records, _: Translate) -> Figure:
    runs = records["checkpoint_trade"]
    figure, axes = chart(2.6)
    for key, name, color in [
        ("plain", _("plain"), COOL),
        ("checkpointed", _("checkpointed"), ACCENT),
    ]:
        live = [0, *runs[key]["mib"]]
        axes.plot(live, color=color, label=name)
        axes.fill_between(range(len(live)), live, color=color, alpha=0.12, linewidth=0)
    axes.legend(frameon=False, fontsize=SMALL, loc="upper right")
    axes.set(xlim=(0, None), ylim=(0, None))
    axes.set_xlabel(_("Layers run so far, forward or backward"))
    axes.set_ylabel(_("Live activations (MiB)"))
    return figure


def copy_slices(records: Records, _: Translate) -> Figure:
    figure, axes = canvas(2.45)
    left, cell = 1.95, 0.8
    for y, values, note in [
        (0.05, [1, 1, 1, 1], _("gradient of the base\nafter the write")),
        (2.03, records["write_through_view"]["grad"], _("gradient of the base\nbefore the write")),
    ]:
        label(axes, left - 0.2, y + 0.18, note, ha="right", size=SMALL, color=MUTED)
        for place, value in enumerate(values):
            tone = "accent" if place < 2 else "plain"
            box(axes, left + place * cell, y, cell, 0.36, f"{value:.0f}", tone=tone, code=True)
    box(axes, left - 0.1, 0.72, 4 * cell + 0.2, 1.0, tone="cool")
    label(axes, left - 0.2, 1.22, "CopySlices", ha="right", code=True, color=COOL)
    box(axes, left + 0.1, 1.04, 2 * cell - 0.2, 0.36, "MulBackward0", tone="accent", code=True)
    arrow(axes, (left + cell, 0.41), (left + cell, 1.04), color=ACCENT)
    arrow(axes, (left + cell, 1.4), (left + cell, 2.03), color=ACCENT)
    arrow(axes, (left + 3 * cell, 0.41), (left + 3 * cell, 1.04), arrowstyle="-")
    label(axes, left + 3 * cell, 1.22, _("copied"), size=SMALL, color=MUTED)
    arrow(axes, (left + 3 * cell, 1.4), (left + 3 * cell, 2.03))
    return figure


def packed_storages(records: Records, _: Translate) -> Figure:
    runs = records["pack_saved"]
    figure, axes = canvas(1.55)
    scale = 4.25 / runs["keep"]["bytes"]
    for row, (name, run) in enumerate(runs.items()):
        x, y = 1.1, 0.08 + 0.5 * row
        label(axes, x - 0.12, y + 0.19, name, ha="right", code=True)
        for size, (tensor, tone) in zip(
            run["storages"],
            [("x", "plain"), ("hidden", "cool"), ("hidden", "accent")],
            strict=False,
        ):
            box(axes, x, y, size * scale, 0.38, tensor, tone=tone, code=True)
            x += size * scale
    return figure
