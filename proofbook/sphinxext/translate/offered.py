"""Which of a page's texts are offered to translators, and under what context."""

from __future__ import annotations

import re
from collections.abc import Iterator

from docutils import nodes
from sphinx.util.nodes import traverse_parent

from proofbook.sphinxext.translate.marks import UNMARKED, Marks, marks_of

_SWITCH = re.compile(r'(?is)true|false|none|null|[-\d.]+|\{".*\}')


def front_settings(document: nodes.document) -> Iterator[nodes.Node]:
    """What is no text for readers in the page's metadata, as in `orphan: true`."""
    body = (node for node in document.children if not isinstance(node, nodes.PreBibliographic))
    if isinstance(fields := next(body, None), nodes.field_list):
        for node in fields.findall(nodes.TextElement):
            if isinstance(node, nodes.field_name) or _SWITCH.fullmatch(node.astext()):
                yield node


def message_marks(node: nodes.Element) -> Marks:
    """A context or a note is meant for the text that uses a substitution, and not for its value."""
    marks = marks_of(node)
    is_used_value = marks != UNMARKED and "substitution" in node and not is_defined(node)
    return UNMARKED if is_used_value and not marks.is_skipped else marks


def context_of(node: nodes.Element) -> str | None:
    return message_marks(node).context


def is_defined(node: nodes.Element) -> bool:
    return any(traverse_parent(node, nodes.substitution_definition))
