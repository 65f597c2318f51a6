"""What the stylesheets must know of a link, and cannot see for themselves."""

from __future__ import annotations

from collections.abc import Iterator

from docutils import nodes
from docutils.utils import column_width

_SHORT = 3  # columns, which can be narrower than a finger's 24 pixels


def link_classes(link: nodes.reference) -> Iterator[str]:
    first = link.children[0] if link.children else None
    if isinstance(first, nodes.inline) and "std-term" in first["classes"]:
        yield "term-link"
    is_in_list = "anchorname" in link  # a line of some contents, which its theme lays out
    text = link.astext()
    is_short = 0 < len(text) <= _SHORT and column_width(text) <= _SHORT
    if is_short and not is_in_list and not link.next_node(nodes.image):
        yield "short-link"
