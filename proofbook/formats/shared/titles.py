"""A heading's words in a link to it, where Sphinx would make 106 of a million."""

from __future__ import annotations

from docutils import nodes

from proofbook.formats.shared.raw_html import is_html, plain_text

_TAGS: dict[type, str] = {nodes.superscript: "sup", nodes.subscript: "sub"}


def as_words(title: nodes.Element) -> nodes.Element:
    if not title.next_node(lambda node: is_html(node) or type(node) in _TAGS):
        return title
    copy = title.deepcopy()
    for node in list(copy.findall(nodes.Element)):
        if tag := _TAGS.get(type(node)):
            node.insert(0, nodes.raw("", f"<{tag}>", format="html"))
            node.append(nodes.raw("", f"</{tag}>", format="html"))
        elif isinstance(node, nodes.raw) and not is_html(node):
            node.clear()
    return nodes.inline("", plain_text(copy))
