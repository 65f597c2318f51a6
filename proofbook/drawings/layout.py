"""Measures a figure's labels while it is saved, with the fonts and the layout that it then has."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

import numpy
from matplotlib.figure import Figure
from matplotlib.patches import Ellipse, FancyBboxPatch, Patch, Polygon, Rectangle, RegularPolygon
from matplotlib.text import Text
from matplotlib.transforms import Bbox, BboxBase

from proofbook.base.writing_systems import SHAPED
from proofbook.drawings.fit import Layout, Placed

_SHAPES = Rectangle, FancyBboxPatch, Ellipse, Polygon, RegularPolygon
_SLACK = 0.5  # points
_LEADING = 0.2  # of the type's size: the blank above and below the letters of a line
_GUESSED = 0.7  # of its width is all that is sure of a label in a font that only the browser has
_FIELD = re.compile(r"\{[^{}]*\}|%(?:\(\w+\))?[-\d.]*[sdfgr]")
_UNSEEN = re.compile(r"[\s\u202b\u202c{}]")


@contextmanager
def watched(figure: Figure, shown: Mapping[str, str], suffix: str) -> Iterator[Layout]:
    """`shown` has the text for each label. The layout is filled in as the figure is drawn."""
    layout, drawn, draw = Layout(), dict[Text, None](), Text.draw

    def noted(text: Text, renderer: Any) -> None:
        drawn[text] = None  # a figure also holds texts that it never draws, such as spare ticks
        draw(text, renderer)

    def measure(event: Any) -> None:
        texts = [each for each in drawn if each.get_visible() and each.get_text().strip()]
        drawn.clear()  # a layout engine draws more than once, and the last time counts
        layout[:] = _layout(figure, texts, shown, event.renderer, suffix == ".svg")

    if shown:
        figure.canvas.mpl_connect("draw_event", measure)
    with patch.object(Text, "draw", noted):
        yield layout


def _layout(
    figure: Figure, texts: list[Text], shown: Mapping[str, str], renderer: Any, is_live: bool
) -> Layout:
    point, parts = figure.dpi / 72, {label: _parts(text) for label, text in shown.items()}
    layout = [Placed(each.get_text(), _labels_in(each.get_text(), parts)) for each in texts]
    if not any(each.labels for each in layout):
        return layout
    lines = [_lines(each, renderer, point, is_live) for each in texts]
    # The box around a slanted text says little of where its letters are.
    upright = [n for n, text in enumerate(texts) if not text.get_rotation() % 90]
    owners = [n for n in upright for _ in lines[n]]
    extents = numpy.array([box.extents for n in upright for box in lines[n]]).reshape(-1, 4)
    shapes = _shapes(figure, renderer)
    for place, placed in enumerate(layout):
        if not placed.labels:
            continue
        own, whole = lines[place], Bbox.union(lines[place])
        anchor = _anchor(texts[place], whole, point)
        met = {owners[n] for box in own for n in _meeting(box, extents, _SLACK * point)}
        layout[place] = placed._replace(
            size=float(whole.width + whole.height),
            is_past_edge=not _holds(figure.bbox, whole.padded(-_SLACK * point)),
            boxes_left=sum(_leaves(own, *s, point) for s in shapes if s[1].contains(*anchor)),
            meets=tuple(sorted(met - {place})) if place in met else (),
        )
    return layout


def _leaves(lines: list[Bbox], shape: Patch, box: Bbox, point: float) -> bool:
    if not all(_holds(box, line.padded(-_SLACK * point)) for line in lines):
        return True
    if isinstance(shape, Rectangle | FancyBboxPatch):
        return False
    corners = (each for line in lines for each in line.padded(-3 * _SLACK * point).corners())
    return not all(shape.contains_point(each, 0) for each in corners)


def _parts(text: str) -> list[str]:
    """What stays of a label when the drawing fills in its fields and wraps it."""
    return [_UNSEEN.sub("", part).casefold() for part in _FIELD.split(text)]


def _labels_in(text: str, parts: Mapping[str, list[str]]) -> tuple[str, ...]:
    """One text may join several. A label that is only a part of another is not among them."""
    text = _UNSEEN.sub("", text).casefold()
    held = {k: "".join(each) for k, each in parts.items() if all(part in text for part in each)}
    words = {each for each in held.values() if each}
    whole = {each for each in words if not any(each in other for other in words - {each})}
    return tuple(label for label in held if held[label] in whole)


def _lines(text: Text, renderer: Any, point: float, is_live: bool) -> list[Bbox]:
    """Around the letters of each line, since a short line leaves room beside it."""
    box, words = Text.get_window_extent(text, renderer), text.get_text()
    blank = min(_LEADING * float(text.get_fontsize()) * point, box.height / 4, box.width / 4)
    if text.get_rotation():
        return [box.padded(-blank)]
    font, lines = text.get_fontproperties(), words.split("\n")
    widths = [box.width]
    if len(lines) > 1 and not text.get_wrap():
        widths = [renderer.get_text_width_height_descent(n or " ", font, False)[0] for n in lines]
    sure = _GUESSED if is_live and _is_guessed(words) else 1
    sides = {"left": 0, "center": 0.5, "right": 1}
    # matplotlib has a setter for the alignment of lines, and no getter.
    side = sides[getattr(text, "_multialignment", None) or text.get_horizontalalignment()]
    height, boxes = box.height / len(widths), []
    for row, width in enumerate(sure * min(each, box.width) for each in widths):
        left, top = box.x0 + side * (box.width - width), box.y1 - row * height
        boxes.append(Bbox.from_extents(left, top - height + blank, left + width, top - blank))
    return boxes


def _is_guessed(words: str) -> bool:
    """DejaVu has Arabic and Hebrew, and a Chinese character is as wide in any font."""
    from fontTools.unicodedata import script

    letters = (each for each in words if each > "\u0700" and unicodedata.category(each) == "Lo")
    return any(script(each) in SHAPED - {"Arab", "Hebr"} for each in letters)


def _shapes(figure: Figure, renderer: Any) -> list[tuple[Patch, Bbox]]:
    """Those that the drawing added, and that can be seen."""
    added = [*figure.patches, *figure.artists, *(p for axes in figure.axes for p in axes.patches)]
    shapes = [each for each in added if isinstance(each, _SHAPES) and each.get_visible()]
    boxes = (Bbox.union([each.get_window_extent(renderer)]) for each in shapes)
    return list(zip(shapes, boxes, strict=True))


def _anchor(text: Text, box: Bbox, point: float) -> tuple[float, float]:
    """A point that the label covers however short it is."""
    near, across = 2 * point, text.get_horizontalalignment()
    xs = {"left": box.x0 + near, "right": box.x1 - near}
    ys = {"top": box.y1 - near, "bottom": box.y0 + near, "baseline": box.y0 + near}
    middle = (box.x0 + box.x1) / 2, (box.y0 + box.y1) / 2
    return xs.get(across, middle[0]), ys.get(text.get_verticalalignment(), middle[1])


def _holds(outer: BboxBase, inner: Bbox) -> bool:
    return outer.contains(inner.x0, inner.y0) and outer.contains(inner.x1, inner.y1)


def _meeting(box: Bbox, extents: Any, slack: float) -> Any:
    shared = numpy.minimum(extents[:, 2:], box.p1) - numpy.maximum(extents[:, :2], box.p0)
    return numpy.flatnonzero((shared > slack).all(axis=1))
