"""Part 0: the program and its numbers, the source code, and the key."""

from math import log, sqrt

from _map_shapes import block, note
from _style import (
    ACCENT,
    COOL,
    COOL_FILL,
    INK,
    MUTED,
    SMALL,
    WIDTH,
    arrow,
    box,
    canvas,
    chart,
    label,
)
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from proofbook import Records, Translate


def map_program(records: Records, _: Translate) -> Figure:
    shapes = records["the_program"]["shapes"]
    figure, axes = canvas(1.75)
    scale, gap, middle = 0.0045, 0.5, 0.72
    steps = [("x", "Linear"), ("hidden", "ReLU"), ("hidden", "Linear"), ("output", "sum")]
    x = 0.15
    for tensor, step in steps:
        rows, columns = shapes[tensor]
        width, height = columns * scale, rows * scale
        block(axes, x, middle - height / 2, width, height, "cool")
        note(axes, x + width / 2, middle + 0.3, f"{rows} × {columns}")
        x += width
        arrow(axes, (x + 0.04, middle), (x + gap - 0.04, middle))
        label(axes, x + gap / 2, middle - 0.3, step, code=True)
        x += gap
    label(axes, 0.15 + shapes["x"][1] * scale / 2, middle, "x", code=True)
    x += 0.06
    axes.add_patch(Circle((x, middle), 0.045, color=ACCENT))
    label(axes, x + 0.02, middle + 0.3, "loss", code=True, color=ACCENT)
    note(axes, WIDTH / 2, 0.14, _("forward: you write each step"))
    axes.plot([x, x], [1.15, 1.35], color=ACCENT, lw=1)
    arrow(axes, (x, 1.35), (0.95, 1.35), color=ACCENT, shrinkA=0)
    note(axes, WIDTH / 2, 1.55, _("backward: PyTorch finds the way back"), color=ACCENT)
    return figure


def map_box_muller(records: Records, _: Translate) -> Figure:
    drawn = records["randn_by_hand"]
    fractions, normals = drawn["fractions"], drawn["normals"]
    figure, axes = canvas(2.75)
    left, top, side = 0.3, 0.4, 1.9
    centre, middle, scale = 4.1, top + side / 2, 0.29
    edge = 0.9  # points whose first fraction is above this are marked
    block(axes, left, top, side * edge, side, "cool")
    block(axes, left + side * edge, top, side * (1 - edge), side, "accent")
    radius = scale * sqrt(-2 * log(1 - edge))
    axes.add_patch(Circle((centre, middle), radius, fc=COOL_FILL, ec=ACCENT, lw=0.9))
    for i in (i for i in range(len(fractions)) if i % 16 < 8):
        xs = [left + side * fractions[i], centre + scale * normals[i]]
        ys = [top + side * (1 - fractions[i + 8]), middle - scale * normals[i + 8]]
        axes.plot(xs, ys, "o", ms=2.2, mew=0, color=ACCENT if fractions[i] > edge else COOL)
    arrow(axes, (left + side + 0.15, middle), (left + side + 0.7, middle))
    label(axes, left + side / 2, 0.17, _("two fractions"))
    label(axes, centre, 0.17, _("two elements of x"))
    note(axes, left + side / 2, 2.53, _("across: sets the distance\nup: sets the angle"))
    return figure


def map_fading(records: Records, _: Translate) -> Figure:
    squares = records["linear_start"]["squares"]
    depth = len(squares["default"]) - 1
    figure, axes = chart(2.6)
    axes.semilogy([0, depth], [1, 6.0**-depth], color=INK, lw=0.9, ls="--", zorder=3)
    lines = [
        ("kaiming", _("the bound for ReLU"), COOL),
        ("no_bias", _("the default, without biases"), MUTED),
        ("default", _("the default"), ACCENT),
    ]
    for key, name, color in lines:
        axes.semilogy(squares[key], "o-", color=color, ms=3, lw=1.2)
        at, drop = (depth * 3 // 4, 10) if key == "no_bias" else (depth, 15)
        note(axes, at, squares[key][at] / drop, name, "right", color)
    axes.minorticks_off()
    axes.set_xticks(range(0, depth + 1, 5))
    powers = range(0, -17, -4)
    axes.set_yticks([10.0**p for p in powers], [f"1e{p}" if p else "1" for p in powers])
    axes.set(xlabel=_("Layers passed"))
    axes.set_title(_("Mean square"), loc="left", size=SMALL, color=MUTED)
    return figure


def map_folders(records: Records, _: Translate) -> Figure:
    figure, axes = canvas(2.95)
    stack = [
        ("torch/", _("modules, optimizers, the compiler"), _("floor 2")),
        ("torch/csrc/", _("bindings, the autograd engine"), _("floors 3 and 5")),
        ("aten/", _("the dispatcher, operators, kernels"), _("floors 4, 6 and 7")),
        ("c10/", _("tensor, storage, device, keys"), _("floors 4 and 6")),
    ]
    for index, (folder, holds, floors) in enumerate(stack):
        y = 0.08 + 0.71 * index
        box(axes, 0.05, y, 3.5, 0.63, tone="cool" if index else "plain")
        label(axes, 0.18, y + 0.2, folder, code=True, ha="left", weight="bold")
        note(axes, 0.18, y + 0.44, holds, "left", INK)
        note(axes, 3.43, y + 0.2, floors, "right")
    box(axes, 4.0, 0.79, 1.35, 1.34, tone="accent")
    label(axes, 4.675, 1.22, "torchgen/\ntools/", code=True, weight="bold")
    note(axes, 4.675, 1.7, _("write C++\nfor the build"), color=INK)
    for y in (1.1, 1.81):
        arrow(axes, (4.0, y), (3.55, y), color=ACCENT)
    box(axes, 4.0, 2.21, 1.35, 0.63)
    label(axes, 4.675, 2.41, "test/", code=True, weight="bold")
    note(axes, 4.675, 2.65, _("checks it all"), color=INK)
    return figure


def map_python_lines(records: Records, _: Translate) -> Figure:
    lines = records["territory"]["lines"]
    daily, compiler = ["nn", "optim", "autograd"], ["_inductor", "_dynamo"]
    folders = sorted((name for name in lines if name != "*.py"), key=lines.get, reverse=True)
    shown = [name for rank, name in enumerate(folders) if rank < 9 or name in daily]
    figure, axes = canvas(0.15 + 0.27 * len(shown))
    for index, name in enumerate(shown):
        y, width = 0.2 + 0.27 * index, 3.5 * lines[name] / lines[shown[0]]
        tone = "accent" if name in daily else "cool" if name in compiler else "plain"
        label(axes, 1.05, y, name, code=True, ha="right")
        block(axes, 1.15, y - 0.095, width, 0.19, tone)
        note(axes, 1.23 + width, y, f"{lines[name]:,}", "left")
    for rise, tone, text in [(0.27, "cool", _("the compiler")), (0, "accent", _("daily use"))]:
        block(axes, 3.6, y - rise - 0.08, 0.2, 0.16, tone)
        note(axes, 3.88, y - rise, text, "left", INK)
    return figure


def map_storage(records: Records, _: Translate) -> Figure:
    figure, axes = canvas(2.5)
    cell, marked = 0.3, 4

    def grid(centre: float, bottom: float, rows: list[list[int]], tone: str) -> None:
        for r, row in enumerate(rows):
            for c, value in enumerate(row):
                x, y = centre + (c - len(row) / 2) * cell, bottom + (r - len(rows)) * cell
                block(axes, x, y, cell, cell, "accent" if value == marked else tone)
                label(axes, x + cell / 2, y + cell / 2, str(value), code=True)

    views = [
        (0.95, "a", [[0, 1, 2], [3, 4, 5]], "(3, 1)"),
        (2.7, "a.t()", [[0, 3], [1, 4], [2, 5]], "(1, 3)"),
        (4.45, "a[:, 1]", [[1, 4]], "(3,)"),
    ]
    for centre, name, rows, strides in views:
        label(axes, centre, 1.2 - len(rows) * cell - 0.15, name, code=True)
        grid(centre, 1.2, rows, "plain")
        note(axes, centre, 1.37, _("strides {strides}").format(strides=strides))
        arrow(axes, (centre, 1.52), (2.7 + (centre - 2.7) * 0.4, 1.88))
    grid(2.7, 2.22, [list(range(6))], "cool")
    note(axes, 2.7, 2.38, _("one storage"), color=COOL)
    return figure


def map_key(records: Records, _: Translate) -> Figure:
    figure, axes = canvas(0.95)
    meanings = {
        "accent": _("look here"),
        "cool": _("compare\nwith this"),
        "plain": _("surroundings"),
        "empty": _("no room,\nor no work"),
    }
    for index, (tone, meaning) in enumerate(meanings.items()):
        box(axes, 0.08 + 1.34 * index, 0.12, 1.22, 0.7, meaning, tone=tone, size=SMALL)
    return figure
