"""How an SVG label's text falls into lines, and the styles that its elements declare."""

from __future__ import annotations

from collections.abc import Iterator
from xml.dom.minidom import Element, Text

import tinycss2  # type: ignore[import-untyped]

_BLOCKS = {"br", "div", "p", "li", "tr", "td", "th", "h1", "h2", "h3", "h4", "h5", "h6"}
_UNSEEN = {"title", "desc", "style", "script"}


def children(parent: Element) -> list[Element]:
    return [each for each in parent.childNodes if isinstance(each, Element)]


def lines_of(label: Element) -> list[list[Text]]:
    """The runs of text of each line that has any."""
    lines: list[list[Text]] = [[]]
    for run in _runs(label, [label.getAttribute("y")]):
        if run is None:
            lines.append([])
        elif lines[-1] or run.data.strip():
            lines[-1].append(run)
    return [line for line in lines if line]


def _runs(parent: Element, heights: list[str]) -> Iterator[Text | None]:
    """None stands for a line break."""
    for node in parent.childNodes:
        if isinstance(node, Text):
            yield node
        elif isinstance(node, Element) and node.localName not in _UNSEEN:
            is_block = node.localName in _BLOCKS
            height, step = node.getAttribute("y"), node.getAttribute("dy")
            # With no `x`, a step up or down is that of an exponent or an index.
            is_lower = node.hasAttribute("x") and step.strip("0.emptx") != ""
            if is_block or is_lower or height not in {"", heights[-1]}:
                yield None
            heights += [height] if height else []
            yield from _runs(node, heights)
            if is_block:
                yield None


def style_of(element: Element, name: str) -> str:
    """As this element or the nearest above it declares it. Style sheets are not read."""
    for rule in reversed(tinycss2.parse_blocks_contents(element.getAttribute("style"))):
        if rule.type == "declaration" and rule.lower_name == name:
            return str(tinycss2.serialize(rule.value)).strip()
    own = element.getAttribute(name) or element.getAttribute("face") * (name == "font-family")
    above = element.parentNode
    return own or (style_of(above, name) if isinstance(above, Element) else "")


def add_style(element: Element, name: str, value: str) -> None:
    given = element.getAttribute("style").strip().removesuffix(";")
    element.setAttribute("style", "; ".join(filter(None, [given, f"{name}: {value}"])))
