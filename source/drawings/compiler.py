"""Drawings for Part 7, The Compiler."""

from _style import (
    ACCENT,
    ACCENT_FILL,
    COOL,
    COOL_FILL,
    FILL,
    INK,
    LINE,
    MUTED,
    SMALL,
    arrow,
    box,
    canvas,
    chart,
    label,
)
from matplotlib.figure import Figure

from proofbook import Records, Translate


def eight_trips(records: Records, _: Translate) -> Figure:
    traffic = records["eager_traffic"]
    names = traffic["names"]
    step = 5.2 / len(names)
    figure, axes = canvas(3.15)
    eager = _("Eager mode: {n} MiB read and written").format(n=traffic["moved_mib"])
    fused = _("Fused: {n} MiB read and written").format(n=traffic["needed_mib"])
    for top, title in ((0.0, eager), (1.65, fused)):
        label(axes, 0.05, top + 0.14, title, ha="left")
        box(axes, 0.05, top + 1.12, 5.3, 0.32, _("Memory"))
    box(axes, 0.05, 1.97, 5.3, 0.44, tone="accent")
    for index, name in enumerate(names):
        x = 0.1 + (index + 0.5) * step
        box(axes, x - 0.28, 0.32, 0.56, 0.44, name, tone="cool", code=True)
        arrow(axes, (x - 0.14, 1.12), (x - 0.14, 0.76), color=COOL)
        arrow(axes, (x + 0.14, 0.76), (x + 0.14, 1.12), color=COOL)
        label(axes, x, 2.19, name, code=True)
        if index:
            arrow(axes, (x - step + 0.22, 2.19), (x - 0.22, 2.19))
    first, last = 0.1 + step / 2, 5.3 - step / 2
    arrow(axes, (first, 2.77), (first, 2.41), color=ACCENT)
    arrow(axes, (last, 2.41), (last, 2.77), color=ACCENT)
    return figure


def compiler_stages(records: Records, _: Translate) -> Figure:
    stages = [
        ("Dynamo", _("one graph, and its guards"), "eager"),
        ("AOTAutograd", _("a forward and a backward graph"), "aot_eager"),
        ("Inductor", _("compiled loops"), "inductor"),
    ]
    figure, axes = canvas(2.95)
    box(axes, 0.05, 0.05, 3.0, 0.36, _("your Python function"))
    for row, (stage, product, backend) in enumerate(stages):
        y = 0.41 + row * 0.82
        arrow(axes, (0.6, y), (0.6, y + 0.46), color=ACCENT, lw=1.6)
        label(axes, 0.75, y + 0.23, stage, ha="left", color=ACCENT, weight="bold")
        box(axes, 0.05, y + 0.46, 3.0, 0.36, product)
        arrow(axes, (3.05, y + 0.64), (3.55, y + 0.64))
        label(axes, 3.62, y + 0.64, f'backend="{backend}"', code=True, ha="left")
    return figure


def broken_graph(records: Records, _: Translate) -> Figure:
    before, *sides = records["graph_break"]["branch"]
    (whole,) = records["graph_break"]["select"]
    figure, axes = canvas(2.35)
    label(axes, 1.65, 0.14, "branch", code=True, weight="bold")
    box(axes, 0.65, 0.34, 2.0, 0.42, "  ".join(before), tone="cool", code=True)
    arrow(axes, (1.65, 0.76), (1.65, 1.06))
    box(axes, 0.65, 1.06, 2.0, 0.42, _("Python decides"), tone="accent")
    for side, x in zip(sides, (0.75, 2.55), strict=True):
        arrow(axes, ((1.65 + x) / 2, 1.48), (x, 1.86))
        box(axes, x - 0.6, 1.86, 1.2, 0.42, "  ".join(side), tone="cool", code=True)
    label(axes, 0.72, 1.62, _("true"), size=SMALL, color=MUTED, ha="right")
    label(axes, 2.58, 1.62, _("false"), size=SMALL, color=MUTED, ha="left")
    label(axes, 4.5, 0.14, "select", code=True, weight="bold")
    box(axes, 3.8, 0.34, 1.4, 1.94, "\n".join(whole), tone="cool", code=True, linespacing=2)
    return figure


def recompile_steps(records: Records, _: Translate) -> Figure:
    run = records["recompiles"]
    figure, axes = canvas(2.15)
    label(axes, 0.05, 0.14, _("Size of the input, call by call"), ha="left", color=MUTED)
    label(axes, 0.05, 2.02, _("Compiled versions"), ha="left", color=MUTED)
    step = 5.38 / len(run["sizes"])
    for version, shape in enumerate(run["shapes"], start=1):
        calls = [call for call, total in enumerate(run["totals"]) if total == version]
        text = _("any size from 2 up") if shape == "s" else _("size {n}").format(n=shape)
        box(axes, 0.05 + calls[0] * step, 1.42, len(calls) * step - 0.08, 0.42, text, tone="cool")
        for call in calls:
            x, new = 0.05 + call * step, call == calls[0]
            middle, colour = x + step / 2 - 0.04, ACCENT if new else MUTED
            size = str(run["sizes"][call])
            box(axes, x, 0.32, step - 0.08, 0.38, size, tone="accent" if new else "plain")
            label(axes, middle, 0.86, _("compile") if new else _("reuse"), size=SMALL, color=colour)
            arrow(axes, (middle, 1.0), (middle, 1.42), color=colour)
    return figure


def gpt_break_strips(records: Records, _: Translate) -> Figure:
    run = records["gpt_breaks"]
    places, before = run["places"], run["before"]
    total, block = places["nowhere"]["calls"], places["block"]["sizes"][0]
    titles = {
        "nowhere": _("No check"),
        "norm": _("A check on the last norm"),
        "block": _("A check on each block"),
        "attention": _("A check on each attention"),
        "asserted": _("An assert on each attention"),
    }
    unit = 5.3 / total
    figure, axes = canvas(3.6)
    for number in range(2):
        left = 0.05 + (before + number * block) * unit
        label(axes, left + block * unit / 2, 0.1, _("Block {n}").format(n=number + 1), size=SMALL)
        arrow(axes, (left, 0.24), (left + block * unit, 0.24), arrowstyle="<|-|>")
    for row, (place, title) in enumerate(titles.items()):
        y, lost = 0.6 + row * 0.56, total - places[place]["calls"]
        label(axes, 0.05, y - 0.11, title, ha="left", size=SMALL)
        pieces = [(size, "cool") for size in places[place]["sizes"]]
        if lost:
            pieces = [(before, "accent"), *pieces, (lost - before, "accent")]
        x = 0.05
        for size, tone in pieces:
            box(axes, x + 0.012, y, size * unit - 0.024, 0.26, tone=tone)
            x += size * unit
    for x, tone, text in ((0.06, "cool", _("one graph")), (2.0, "accent", _("left in eager mode"))):
        box(axes, x, 3.32, 0.3, 0.18, tone=tone)
        label(axes, x + 0.38, 3.41, text, ha="left", size=SMALL, color=MUTED)
    return figure


def fusion_bars(records: Records, _: Translate) -> Figure:
    runs = records["fusion"]["ways"]
    ways = {
        "eager": _("Eager") + "\n" + _("8 passes, 8 new tensors"),
        "in_place": _("Eager, in place") + "\n" + _("8 passes, 1 new tensor"),
        "fused": _("Fused") + "\n" + _("1 pass, 1 new tensor"),
    }
    figure, axes = chart(2.1)
    names = list(ways.values())
    kept = [runs[way]["kept"]["ms"] for way in ways]
    extra = [runs[way]["returned"]["ms"] - runs[way]["kept"]["ms"] for way in ways]
    axes.barh(names, kept, 0.6, color=COOL, ec=COOL, label=_("passes over memory"))
    axes.barh(names, extra, 0.6, left=kept, color=ACCENT_FILL, ec=ACCENT, label=_("page faults"))
    axes.legend(loc="lower right", frameon=False, fontsize=SMALL, labelcolor=INK)
    axes.invert_yaxis()
    axes.set_xlabel(_("Time per call (ms)"))
    return figure


def reduction_loops(records: Records, _: Translate) -> Figure:
    figure, axes = canvas(2.2)
    for left, title in ((0.05, _("Along rows")), (2.85, _("Along columns"))):
        label(axes, left + 1.25, 0.12, title, weight="bold")
        label(axes, left + 0.55, 0.42, _("sum"), size=SMALL, color=COOL)
        label(axes, left + 1.95, 0.42, _("scale"), size=SMALL, color=ACCENT)
    for i in range(4):
        y = 0.58 + i * 0.4
        box(axes, 0.05, y, 1.1, 0.3, str(2 * i + 1), tone="cool", size=SMALL)
        arrow(axes, (1.15, y + 0.15), (1.45, y + 0.15))
        box(axes, 1.45, y, 1.1, 0.3, str(2 * i + 2), tone="accent", size=SMALL)
        box(axes, 2.85 + i * 0.29, 0.58, 0.23, 1.5, str(i + 1), tone="cool", size=SMALL)
        box(axes, 4.25, y, 1.1, 0.3, str(i + 5), tone="accent", size=SMALL)
    arrow(axes, (3.95, 1.33), (4.25, 1.33))
    return figure


def gpt_compiled_bars(records: Records, _: Translate) -> Figure:
    kinds = records["gpt_compiled"]["kinds"]
    parts = {
        "products": (_("Matrix products"), FILL, LINE),
        "attention": (_("Attention"), COOL_FILL, COOL),
        "gelu": ("GELU", ACCENT, ACCENT),
        "rest": (_("All the rest"), ACCENT_FILL, ACCENT),
    }
    figure, axes = chart(2.2)
    names, left = [_("Eager"), _("The limit"), _("Compiled")], [0.0, 0.0, 0.0]
    for kind, (name, fill, edge) in parts.items():
        eager, compiled = kinds[kind]["eager"], kinds[kind]["compiled"]
        widths = [eager, eager if kind in ("products", "attention") else 0, compiled]
        edges = [edge if width else "none" for width in widths]
        axes.barh(names, widths, 0.6, left=left, color=fill, edgecolor=edges, label=name)
        left = [start + width for start, width in zip(left, widths, strict=True)]
    figure.legend(loc="outside upper center", ncols=2, frameon=False, fontsize=SMALL)
    axes.invert_yaxis()
    axes.set_xlabel(_("Time per step (ms)"))
    return figure
