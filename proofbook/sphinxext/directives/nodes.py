"""The nodes that each format draws. A builder that knows none of them still prints their text.

Each carries its own name, with hyphens, as a class.
"""

from __future__ import annotations

from typing import Any

from docutils import nodes
from sphinx import addnodes


class measured(nodes.inline):
    """A quoted value, as text. `expression` is `name.key:spec`, and `page` the page that quotes it.

    When written, it is wrapped in a reference of class `measured-link`, if its proof is shown
    somewhere and it is not inside a link already.
    """


class proof(nodes.container):
    """`name` is the proof's, and the first one of a page has the id `proof-<name>`. It holds:

    a container `proof-caption`, unless the caption is empty;
    a literal block `proof-excerpt`, if its options choose lines of the script;
    a literal block `proof-output`, unless nothing was printed;
    an `as_printed`, if that block is translated and so has the class `proof-translated` too;
    a container `proof-claims` with a paragraph `proof-label` and a list, unless there are none;
    a paragraph `proof-machine`, or with no record a paragraph `proof-unmeasured`;
    a `proof_script`.
    """


class proof_script(nodes.container):
    """A paragraph `proof-label`, then a literal block. `name` is the proof's."""


class as_printed(nodes.container):
    """A paragraph `proof-label`, then a literal block `proof-output`. `name` is the proof's."""


class answer(nodes.container):
    """A paragraph `answer-label`, then the answer."""


class notice(nodes.container):
    """A paragraph under a page's title, on the state of its translation."""


class drawing(nodes.image):
    """An image in a figure of class `drawing`. Its file is made when the page is written."""


class colophon(nodes.container):
    """The machines that the records come from."""


class reference(nodes.container):
    """A source, until the page's sources are numbered and become a list `references`."""


class cite(nodes.inline):
    """A citation, until it becomes a link of class `citation-link`."""


class plain_message(nodes.paragraph, addnodes.translatable):
    """A claim or a label. It is translated as text, and `comment` tells translators what it is."""

    def preserve_original_messages(self) -> None:
        pass

    def extract_original_messages(self) -> list[str]:
        return [self.rawsource]  # with its line breaks, which Sphinx would turn into spaces

    def apply_translated_message(self, original_message: str, translated_message: str) -> None:
        self[:] = [nodes.Text(translated_message)]


def plain(text: str, comment: str, beside: nodes.Element) -> plain_message:
    node = plain_message(text, text, comment=comment, support_smartquotes=False)
    node.source, node.line = beside.source, beside.line
    return node


def generated(text: str, *classes: str, **attributes: Any) -> nodes.paragraph:
    """A paragraph that the tool wrote, in the edition's language."""
    return nodes.paragraph("", text, classes=list(classes), support_smartquotes=False, **attributes)
