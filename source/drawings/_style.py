"""The book's visual language: its colours, and the few shapes that every drawing is made of."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.container import BarContainer
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch, FancyBboxPatch

INK = "#1f2933"
MUTED = "#5b6672"
LINE = "#b9c1ca"
FILL = "#eef1f4"
ACCENT = "#c2410c"  # "you are here": the one thing to look at
ACCENT_FILL = "#fde7d9"
COOL = "#1f6f8b"  # what the accent is compared with
COOL_FILL = "#dcecf2"

WIDTH = 5.4  # inches: the text block of the PDF, so that type is printed at its stated size
TEXT = 10.0
SMALL = 9.0  # anything smaller cannot be read on a phone
MONO = "DejaVu Sans Mono"

Point = tuple[float, float]
Piece = tuple[str, str, list[float]]  # a title, a colour, and its length in each bar
TONES = {
    "plain": (FILL, LINE),
    "accent": (ACCENT_FILL, ACCENT),
    "cool": (COOL_FILL, COOL),
    "empty": ("none", LINE),
}


def canvas(height: float) -> tuple[Figure, Axes]:
    """A blank sheet for a diagram. Coordinates are inches from the top left corner."""
    figure = Figure(figsize=(WIDTH, height))
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set(xlim=(0, WIDTH), ylim=(height, 0))
    axes.set_axis_off()
    return figure, axes


def chart(height: float) -> tuple[Figure, Axes]:
    """One pair of axes for measurements."""
    figure = Figure(figsize=(WIDTH, height), layout="constrained")
    return figure, quiet(figure.add_subplot())


def quiet(axes: Axes) -> Axes:
    """Keep two thin spines, so that the data is the darkest thing on the chart."""
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[["left", "bottom"]].set_color(LINE)
    axes.tick_params(color=LINE, labelcolor=INK, labelsize=SMALL)
    for axis in (axes.xaxis, axes.yaxis):
        axis.label.set(color=MUTED, fontsize=SMALL)
    return axes


def stacked(
    axes: Axes, names: list[str], pieces: list[Piece], **style: Any
) -> tuple[list[BarContainer], list[float]]:
    """A bar for each name, from the top down. Returns the pieces, and where the bars end."""
    left, bars = [0.0] * len(names), []
    for title, colour, sizes in pieces:
        bars.append(axes.barh(names, sizes, 0.6, left, color=colour, label=title, **style))
        left = [start + size for start, size in zip(left, sizes, strict=True)]
    axes.invert_yaxis()
    return bars, left


def label(axes: Axes, x: float, y: float, text: str, *, code: bool = False, **style: Any) -> None:
    """Text centred on a point, unless `ha` or `va` says otherwise."""
    defaults: dict[str, Any] = {"ha": "center", "va": "center", "color": INK}
    defaults["size"] = SMALL if code else TEXT
    if code:
        defaults["family"] = MONO
    axes.text(x, y, text, **(defaults | style))


def box(
    axes: Axes,
    x: float,
    y: float,
    width: float,
    height: float,
    text: str = "",
    *,
    tone: str = "plain",
    **style: Any,
) -> None:
    """A rounded box with its top left corner at (x, y). `style` goes to its label."""
    fill, edge = TONES[tone]
    shape = "round,pad=0,rounding_size=0.04"
    axes.add_patch(FancyBboxPatch((x, y), width, height, shape, fc=fill, ec=edge, lw=0.9))
    if text:
        label(axes, x + width / 2, y + height / 2, text, **style)


def arrow(
    axes: Axes, start: Point, end: Point, *, color: str = MUTED, bend: float = 0, **style: Any
) -> None:
    """An arrow, curved when `bend` is not zero."""
    defaults: dict[str, Any] = {"arrowstyle": "-|>", "mutation_scale": 9, "lw": 1.0}
    defaults |= {"shrinkA": 1, "shrinkB": 1, "connectionstyle": f"arc3,rad={bend}"}
    axes.add_patch(FancyArrowPatch(start, end, color=color, **(defaults | style)))
