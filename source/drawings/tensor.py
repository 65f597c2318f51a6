"""Drawings for Part 1: how a tensor reads its storage."""

from collections.abc import Container
from itertools import pairwise

from _style import ACCENT, COOL, MUTED, SMALL, arrow, box, canvas, label
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from proofbook import Records, Translate


def _cells(
    axes: Axes, x: float, y: float, count: int, width: float, marked: Container[int] = ()
) -> None:
    """A row of cells, each holding its own position."""
    for cell in range(count):
        tone = "accent" if cell in marked else "plain"
        box(axes, x + cell * width, y, width - 0.03, 0.3, str(cell), tone=tone, code=True)


def tensor_and_storage(records: Records, _: Translate) -> Figure:
    views = records["strides"]
    figure, axes = canvas(2.35)
    fields = [_("sizes"), _("strides"), _("offset")]
    matrix = views["a"]["values"]
    sizes = {"a": (len(matrix), len(matrix[0])), "a[1]": (len(views["a[1]"]["values"]),)}
    for name, x, tone in [("a", 0.3, "plain"), ("a[1]", 3.0, "accent")]:
        view = views[name]
        box(axes, x, 0.08, 2.1, 1.08, tone=tone)
        label(axes, x + 1.05, 0.25, name, code=True, weight="bold")
        values = [sizes[name], tuple(view["strides"]), view["offset"]]
        for line, (field, value) in enumerate(zip(fields, values, strict=True)):
            y = 0.52 + line * 0.23
            label(axes, x + 0.15, y, field, ha="left", size=SMALL, color=MUTED)
            label(axes, x + 1.95, y, str(value), ha="right", code=True)
        start = 0.48 + 0.4 * view["offset"]
        arrow(axes, (x + 0.18, 1.16), (start, 1.68), color=ACCENT if view["offset"] else MUTED)
    _cells(axes, 0.3, 1.7, 12, 0.4, views["a[1]"]["values"])
    label(axes, 2.7, 2.19, _("one storage"), color=MUTED)
    return figure


def stride_paths(records: Records, _: Translate) -> Figure:
    figure, axes = canvas(2.45)
    for line, name in enumerate(["a[1]", "a[:, 2]", "a.diagonal()"]):
        view, y = records["strides"][name], 0.38 + line * 0.8
        label(axes, 0.05, y - 0.12, name, ha="left", code=True, weight="bold")
        offset = _("offset {n}").format(n=view["offset"])
        stride = _("stride {n}").format(n=view["strides"][0])
        label(axes, 0.05, y + 0.07, offset, ha="left", size=SMALL, color=MUTED)
        label(axes, 0.05, y + 0.25, stride, ha="left", size=SMALL, color=MUTED)
        _cells(axes, 1.4, y, 12, 0.33, view["values"])
        for here, there in pairwise(view["values"]):
            start, end = (1.58 + 0.33 * here, y), (1.52 + 0.33 * there, y)
            arrow(axes, start, end, color=ACCENT, bend=-0.9 / (there - here) ** 0.7)
    return figure


def tensor_owners(records: Records, _: Translate) -> Figure:
    figure, axes = canvas(2.95)
    for y, name in [(0.27, _("Python")), (1.12, "C++")]:
        label(axes, 0.03, y, name, ha="left", size=SMALL, color=MUTED)
    for name, x, tone, end in [
        ("y[:1]", 0.65, "accent", 2.6),
        ("y", 2.45, "plain", 3.0),
        ("y.detach()", 4.25, "cool", 3.4),
    ]:
        color = {"accent": ACCENT, "plain": MUTED, "cool": COOL}[tone]
        box(axes, x, 0.1, 1.1, 0.34, name, tone=tone, code=True)
        box(axes, x, 0.95, 1.1, 0.34, "TensorImpl", tone=tone, code=True)
        arrow(axes, (x + 0.55, 0.44), (x + 0.55, 0.95), color=color)
        target = (2.45, 2.6) if name == "y[:1]" else (end, 2.45)
        arrow(axes, (x + 0.55, 1.29), target, color=color)
    arrow(axes, (3.25, 0.95), (3.25, 0.44), linestyle=":")
    label(axes, 3.32, 0.7, "pyobj_slot_", ha="left", code=True, color=MUTED)
    arrow(axes, (1.75, 1.12), (2.45, 1.12), color=ACCENT)
    label(axes, 2.1, 0.98, "_base", code=True, color=ACCENT)
    box(axes, 2.05, 1.62, 0.82, 0.32, _("graph"), size=SMALL)
    arrow(axes, (2.7, 1.29), (2.5, 1.62))
    box(axes, 2.45, 2.45, 1.1, 0.34, "StorageImpl", code=True)
    box(axes, 4.25, 2.45, 1.1, 0.34, _("the bytes"), size=SMALL)
    arrow(axes, (3.55, 2.62), (4.25, 2.62))
    return figure


def index_block(records: Records, _: Translate) -> Figure:
    figure, axes = canvas(2.05)
    sizes, block, step = (2, 3, 4, 5), 7, 0.55
    for left, code, picked, place, note in [
        (0.25, "t[:, i, j, :]", (1, 2), 1, _("side by side: in their place")),
        (3.0, "t[:, i, :, j]", (1, 3), 0, _("apart: at the front")),
    ]:
        label(axes, left + 1.07, 0.15, code, code=True, weight="bold")
        result = [dim for dim in range(4) if dim not in picked]
        result.insert(place, -1)
        for slot, dim in enumerate(result):
            size, tone = (block, "accent") if dim < 0 else (sizes[dim], "plain")
            box(axes, left + (slot + 0.5) * step, 1.3, 0.5, 0.32, str(size), tone=tone, code=True)
        for dim, size in enumerate(sizes):
            slot = result.index(-1 if dim in picked else dim)
            tone, color = ("accent", ACCENT) if dim in picked else ("plain", MUTED)
            box(axes, left + dim * step, 0.35, 0.5, 0.32, str(size), tone=tone, code=True)
            start, end = left + dim * step + 0.25, left + (slot + 0.5) * step + 0.25
            arrow(axes, (start, 0.67), (end + (start - end) * 0.1, 1.3), color=color)
        label(axes, left + 1.07, 1.85, note, size=SMALL, color=MUTED)
    return figure


def broadcast_rows(records: Records, _: Translate) -> Figure:
    figure, axes = canvas(1.95)
    label(axes, 1.1, 0.17, _("what you see"), color=MUTED)
    label(axes, 4.3, 0.17, _("what is stored"), color=MUTED)
    for row in range(3):
        y = 0.4 + row * 0.36
        _cells(axes, 0.3, y, 4, 0.4, [0])
        arrow(axes, (1.93, y + 0.15), (3.47, 0.83 + row * 0.08), color=ACCENT)
    _cells(axes, 3.5, 0.76, 4, 0.4, [0])
    label(axes, 1.1, 1.62, "b.expand(3, 4)", code=True)
    label(axes, 1.1, 1.82, _("strides (0, 1)"), size=SMALL, color=ACCENT)
    label(axes, 4.3, 1.62, "b = torch.arange(4)", code=True)
    return figure


def float_bits(records: Records, _: Translate) -> Figure:
    figure, axes = canvas(1.75)
    left, bit = 0.95, 0.137
    for line, name in enumerate(["float32", "bfloat16", "float16"]):
        bits, y = records["dtype_edges"][name], 0.4 + line * 0.45
        label(axes, left - 0.12, y + 0.16, name, ha="right", code=True)
        x = left
        for count, tone in [(1, "plain"), (bits["exponent"], "accent"), (bits["fraction"], "cool")]:
            box(axes, x, y, count * bit - 0.015, 0.32, str(count), tone=tone, code=True)
            x += count * bit
    label(axes, left + bit, 0.2, _("sign"), ha="right", size=SMALL, color=MUTED)
    label(axes, left + 5 * bit, 0.2, _("exponent"), size=SMALL, color=ACCENT)
    label(axes, left + 20.5 * bit, 0.2, _("fraction"), size=SMALL, color=COOL)
    return figure
