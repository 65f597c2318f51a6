"""The passages of each page in their order, and the formats that must show each."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count

from docutils import nodes
from sphinx import addnodes
from sphinx.environment import BuildEnvironment
from sphinx.util.nodes import extract_messages

from proofbook.building.omissions import is_conditional, is_shown, printed_pages, tags_of
from proofbook.formats import FORMATS
from proofbook.formats.shared.hypertext import conceals
from proofbook.sphinxext.compat import without_colours
from proofbook.sphinxext.directives.nodes import plain_message, proof
from proofbook.sphinxext.directives.setups import setups
from proofbook.sphinxext.extraction import catalog_name
from proofbook.sphinxext.pages import pages_of, use_at
from proofbook.sphinxext.translate.offered import context_of
from proofbook.sphinxext.translate.transform import is_sphinx_word
from proofbook.translations.inline.spans import Html
from proofbook.translations.message import Message, Passage

_PRINTED = frozenset(name for name, format in FORMATS.items() if format.is_printed)
#: Another extension's node may be written in any way, or not at all.
_KNOWN = ("docutils.", "sphinx.addnodes", "proofbook.")
_NO_TEXT = nodes.comment | nodes.system_message | nodes.meta | nodes.decoration | nodes.raw
_WORDED_APART = nodes.math_block | addnodes.toctree | plain_message
_MOVED = nodes.figure, nodes.footnote, nodes.citation, nodes.caption, nodes.Inline


def list_passages(env: BuildEnvironment) -> dict[str, tuple[str, list[Passage]]]:
    found, printed = {}, printed_pages(env)
    for docname in pages_of(env):
        formats = frozenset(FORMATS) - (frozenset() if docname in printed else _PRINTED)
        page = _Page(env, docname)
        found[docname] = catalog_name(env, docname), list(page.below(page.tree, formats, 0, False))
    return found


class _Page:
    def __init__(self, env: BuildEnvironment, docname: str) -> None:
        self.tree = env.get_doctree(docname)
        self._tags = {name: tags_of(env, format) for name, format in FORMATS.items()}
        self._flows = count(1)
        messages = [*pages_of(env)[docname].skipped, *pages_of(env)[docname].messages]
        by_text = {(each.text, each.context): each for each in messages}
        by_line = {((each.text, each.context), each.line): each for each in messages}
        self._messages = {}
        for node, text in extract_messages(self.tree):
            key = text, context_of(node)
            self._messages[id(node)] = by_line.get((key, use_at(node, "").line)) or by_text.get(key)
        starts = {env.config.root_doc, *(each[0] for each in env.config.latex_documents)}
        self._front_title = self.tree.next_node(nodes.title) if docname in starts else None

    def below(
        self, parent: nodes.Element, formats: frozenset[str], flow: int, is_called: bool
    ) -> Iterator[Passage]:
        for node in parent.children:
            if isinstance(node, nodes.raw) and _starts_concealing(node):
                formats = frozenset()
            if not isinstance(node, nodes.Element) or not (shown := self._formats(node, formats)):
                continue
            is_moved = isinstance(node, _MOVED) or isinstance(parent.parent, addnodes.glossary)
            own = next(self._flows) if is_moved else flow
            called = is_called or isinstance(node, nodes.footnote | nodes.Inline)
            if message := self._message(node):
                listing = node.get("listing")
                yield Passage(message, shown, own, node.astext(), "", called, listing)
            yield from self.below(node, shown, own, called)
            if isinstance(node, proof):
                _, path, line = use_at(node, "")
                yield Passage(
                    Message("", path, line, context=context_of(node)),
                    shown,
                    own,
                    proof=node["name"],
                )
            elif isinstance(node, setups):
                _, path, line = use_at(node, "")
                yield Passage(Message("", path, line, "setups"), shown, own)

    def _message(self, node: nodes.Element) -> Message | None:
        message = self._messages.get(id(node))
        if isinstance(node, nodes.image):  # in a paragraph, its alt text is the paragraph's affair
            is_alone = not isinstance(node.parent, nodes.TextElement)
            return message if message and is_alone and message.text == node.get("alt") else None
        is_code = isinstance(node, nodes.literal_block | nodes.doctest_block)
        if is_code and not message and node.rawsource == node.astext():
            _, path, line = use_at(node, "")
            is_coloured = node.get("language") in {"myst-ansi", "ipythontb"}  # a notebook's output
            code = without_colours(node.astext()) if is_coloured else node.astext()
            return Message(code, path, line, "code")
        return message

    def _formats(self, node: nodes.Element, formats: frozenset[str]) -> frozenset[str]:
        if is_conditional(node):
            return frozenset(name for name in formats if is_shown(node, self._tags[name]))
        is_foreign = not type(node).__module__.startswith(_KNOWN)
        # A notebook's cell has its output in several forms, of which a format takes one.
        is_choice = node.get("nb_element") == "mime_bundle"
        if is_foreign or is_choice:
            return frozenset()
        if isinstance(node, _NO_TEXT | _WORDED_APART) or is_sphinx_word(node):
            return frozenset()
        is_unprinted = (
            node is self._front_title
            or isinstance(node, nodes.image)
            or (isinstance(node, nodes.footnote) and not node["backrefs"])
            or (isinstance(node, nodes.rubric) and node.astext() == "Footnotes")
            or (isinstance(node, nodes.topic) and "contents" in node["classes"])
        )
        return formats - _PRINTED if is_unprinted else formats


def _starts_concealing(raw: nodes.raw) -> bool:
    """An author may wrap the blocks that follow in a hidden element."""
    html = Html(raw.astext())
    left_open = len(html.opened) > len(html.closed)
    return left_open and any(conceals(tag, attributes) for tag, attributes, _ in html.opened)
