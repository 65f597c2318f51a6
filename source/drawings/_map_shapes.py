"""Two shapes that the drawings of Part 0 share."""

from _style import MUTED, SMALL, TONES, label
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle


def block(axes: Axes, x: float, y: float, width: float, height: float, tone: str) -> None:
    """A rectangle with sharp corners, for things that are drawn to scale."""
    fill, edge = TONES[tone]
    layer = 1.5 if tone == "accent" else 1  # where blocks touch, the accent's edge shows
    axes.add_patch(Rectangle((x, y), width, height, fc=fill, ec=edge, lw=0.9, zorder=layer))


def note(axes: Axes, x: float, y: float, text: str, ha: str = "center", color: str = MUTED) -> None:
    label(axes, x, y, text, ha=ha, size=SMALL, color=color)
