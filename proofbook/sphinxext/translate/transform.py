"""Lists a page's messages, and translates those that the Markdown parser has not swapped."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from posixpath import normpath
from typing import Any

from docutils import nodes
from markdown_it import MarkdownIt
from sphinx import addnodes
from sphinx.domains.std import split_term_classifiers
from sphinx.transforms import SphinxTransform
from sphinx.util.index_entries import split_index_msg
from sphinx.util.nodes import (
    LITERAL_TYPE_NODES,
    extract_messages,
    traverse_parent,
    traverse_translatable_index,
)

from proofbook.base.kinds import warning
from proofbook.sphinxext.compat import message_id
from proofbook.sphinxext.directives.nodes import plain_message
from proofbook.sphinxext.pages import current_page, use_at
from proofbook.sphinxext.state import edition_of
from proofbook.sphinxext.translate import markdown, rst
from proofbook.sphinxext.translate.anchors import follow_reading_order, replacing_children
from proofbook.sphinxext.translate.marking import mark_nodes
from proofbook.sphinxext.translate.marks import (
    MarkReader,
    is_mark,
    marks_of,
    put_marks,
)
from proofbook.sphinxext.translate.offered import front_settings, is_defined, message_marks
from proofbook.sphinxext.translate.page import find, note_words, with_home
from proofbook.sphinxext.translate.source import mark_skipped, mark_untranslated
from proofbook.translations.inline.spans import BLOCKS, Span, has_words, split_target
from proofbook.translations.lookup import Found
from proofbook.translations.message import GLOSSARY_TERM, IMAGE, SKIPPED, Dialect, Message
from proofbook.translations.rules.pieces import term_key


class Translate(SphinxTransform):
    default_priority = 20  # that of Sphinx's own Locale transform, which this replaces

    def apply(self, **kwargs: Any) -> None:
        self.page = current_page(self.env)
        note_words(self.env)
        rst.expose_substitutions(self.document)
        for subtitle in self.document.findall(nodes.subtitle):  # docutils gives it no source
            subtitle.source, subtitle.line = subtitle.parent[0].source, subtitle.parent[0].line
        mark_nodes(self.env, self.document)
        found = [
            (node, self._message(node, text)) for node, text in extract_messages(self.document)
        ]
        settings = set(front_settings(self.document))
        self.page.unlisted = [message for node, message in found if node in settings]
        found = [each for each in found if each[0] not in settings]
        skipped = [each for each in found if each[1].context == SKIPPED]
        found = [each for each in found if each[1].context != SKIPPED]
        self.page.skipped = [message for _, message in skipped]
        self.page.messages = list(self._in_source(found))
        for node, message in found:
            if isinstance(node, nodes.TextElement | nodes.image):
                node["passage"] = message.passage
        translated = edition_of(self.config).translated
        if translated:
            for node, message in found:
                self._translate(node, message)
            for node, message in skipped:
                self._leave(node, message)
            follow_reading_order(self.document)
        if not edition_of(self.config).extracting:
            for wrapper in _substitution_values(self.document):
                wrapper.parent.replace(wrapper, wrapper.children)
        if "index" in self.config.gettext_additional_targets:
            self._index_entries(translated)
        self.page.messages = [with_home(self.env, each) for each in self.page.messages]

    def _in_source(self, found: list[tuple[nodes.Element, Message]]) -> Iterator[Message]:
        """The same messages in every language, though a swapped paragraph has its own alt texts."""
        swapped: set[str] = set()
        for node, message in found:
            if message.kind == "alt" and message.text in swapped and _is_swapped(node):
                continue
            if "substitution" in node or not is_defined(node):
                yield message
            if getattr(node.rawsource, "swapped", False):
                verdict = find(self.env, message).verdict
                swapped.update(span.text for span in verdict.spans if span.kind == "image")
                alts = (span.text for span in verdict.source if span.kind == "image" and span.text)
                yield from (
                    replace(message, text=alt, kind="alt", comment="", dialect=Dialect())
                    for alt in alts
                )

    def _message(self, node: nodes.Element, text: str) -> Message:
        dialect = Dialect()
        if isinstance(node, plain_message):
            kind = "plain"
        elif isinstance(node, nodes.math_block):
            kind = "math"
        elif isinstance(node, nodes.raw):
            kind = "html" if node.get("format") == "html" else "raw"
        elif isinstance(node, nodes.meta) and "http-equiv" in node:
            kind = "fixed"
        elif isinstance(node, LITERAL_TYPE_NODES) and not _is_parsed_literal(node):
            kind = "literal"
        elif isinstance(node, nodes.image | nodes.meta | addnodes.translatable):
            kind = "alt"
        elif isinstance(node.rawsource, markdown.Source):
            kind, dialect = "markdown", node.rawsource.dialect
        elif parser := self._markdown_parser(node):
            kind, dialect = "markdown", markdown.current_dialect(parser)
        elif any(
            rst.is_rst(self.env, node, each) for each in (node.source, self.document["source"])
        ):
            kind, dialect = "rst", rst.rst_dialect(self.document, node)
        else:
            kind = "unknown"
        _, path, line = use_at(node, text)
        is_term = isinstance(node, nodes.term) and node["ids"]
        comment = node.get("comment", GLOSSARY_TERM if is_term else "")
        is_heading = isinstance(node, nodes.title | nodes.rubric)
        if isinstance(node.rawsource, markdown.Source):
            put_marks(node, node.rawsource.marks)
        context, note = message_marks(node)
        if text[0:1] == "%" and kind not in BLOCKS and is_mark(text[1:]):
            MarkReader(self.page.faults).misplaced((path, line))
        facts = path, line, kind, comment, dialect
        return Message(str.__str__(text), *facts, context=context, note=note, is_heading=is_heading)

    def _markdown_parser(self, node: nodes.Element) -> MarkdownIt | None:
        """The one that read the node, or that of its page if a directive made the node."""
        if isinstance(node.rawsource, markdown.Source):
            return node.rawsource.parser
        parsers = markdown.markdown_parsers(self.env)
        if not parsers or rst.is_rst(self.env, node, node.source):
            return None
        return parsers.get(str(node.source)) or parsers.get(self.document["source"])

    def _leave(self, node: nodes.Element, message: Message) -> None:
        if _is_swapped_wrongly(node, message):
            self._replace_inline(node, message, str.__str__(node.rawsource))
        is_prose = message.kind not in BLOCKS and not is_sphinx_word(node)
        if is_prose and isinstance(node, nodes.TextElement) and "substitution" not in node:
            mark_skipped(node, self.config)

    def _translate(self, node: nodes.Element, message: Message) -> None:
        if message.context == SKIPPED:
            return
        found = find(self.env, message)
        if found.text is None and isinstance(node, nodes.image) and _is_swapped(node):
            return  # its alt text came with the paragraph's translation
        if _is_swapped_wrongly(node, message):
            self._replace_inline(node, message, found.text or str.__str__(node.rawsource))
        if not isinstance(node, nodes.meta):  # which prints every attribute that it has
            node["translated"] = found.text is not None
        is_prose = message.kind not in BLOCKS and not is_sphinx_word(node)
        if is_prose and has_words(found.verdict.source):
            self.page.translated += found.text is not None
            self.page.untranslated += found.text is None
            if found.text is None and isinstance(node, nodes.TextElement):
                mark_untranslated(node, self.config)
        if found.text not in {None, message.text} and not getattr(node.rawsource, "swapped", False):
            self._replace(node, message, found.verdict.text)
        if found.text and any(span.kind == "link" for span in found.verdict.spans):
            self._drop_new_downloads(node, found)
        if found.text and found.headwords:
            _point_terms(node, found.headwords)

    def _drop_new_downloads(self, node: nodes.Element, found: Found) -> None:
        """MyST publishes any file that a link names, and only here is it known which it found."""
        ours = {normpath(_target(s)) for s in found.verdict.source if s.kind in {"link", "role"}}
        theirs = {normpath(_target(span)) for span in found.verdict.spans if span.kind == "link"}
        for link in list(node.findall(addnodes.download_reference)) if theirs - ours else ():
            if normpath(link["reftarget"]) not in ours:
                problem = f"a translation may not link to the file {link['reftarget']}"
                line = found.entry.line if found.entry else 0
                self.page.faults.append(warning(found.path, line, problem, "link"))
                link.parent.replace(link, link.children)

    def _replace(self, node: nodes.Element, message: Message, text: str) -> None:
        if isinstance(node, addnodes.translatable):
            node.apply_translated_message(message.text, text)
        elif isinstance(node, nodes.meta):
            node["content"] = text
        elif isinstance(node, nodes.image) and message.text.startswith(IMAGE):
            node["uri"] = text.removeprefix(IMAGE).strip()
        elif isinstance(node, nodes.image):
            node["alt"] = text
        elif message.kind in BLOCKS:
            node.rawsource = text  # highlighting takes a difference for inline markup
            node[:] = [nodes.Text(text)]
        else:
            self._replace_inline(node, message, text)

    def _replace_inline(self, node: nodes.Element, message: Message, text: str) -> None:
        # A glossary term ends with its entry for the index.
        is_term = isinstance(node, nodes.term) and node["ids"] and node.children
        index = node.pop() if is_term and isinstance(node[-1], addnodes.index) else None
        key = None
        if index is not None and index["entries"][0][4]:  # type: ignore[index]
            text, key = split_term_classifiers(text)
        with replacing_children(self.document, node):
            if parser := self._markdown_parser(node):
                node[:] = markdown.parse_markdown(parser, text, message.line)
            else:
                node[:] = rst.parse_rst(self.document, text, node, message.dialect)
        for wrapper in _substitution_values(node):
            self._translate(wrapper, self._message(wrapper, message_id(wrapper.rawsource)))
        if isinstance(index, addnodes.index):
            kind, _, anchor, main, _ = index["entries"][0]
            index["entries"] = [(kind, node.astext(), anchor, main, key)]
            node += index

    def _index_entries(self, translated: bool) -> None:
        for node, entries in traverse_translatable_index(self.document):
            if marks_of(node).is_skipped:
                continue
            _, path, line = use_at(node, "")
            node["raw_entries"], node["entries"] = entries, []
            for kind, value, anchor, main, key in entries:
                entry = Message(value, path, line, comment="An entry of the index.")
                parts = [replace(entry, text=part) for part in split_index_msg(kind, value)]
                self.page.messages += parts
                if translated:
                    # A semicolon would start a subentry.
                    texts = (find(self.env, part).text or part.text for part in parts)
                    value = ";".join(text.replace(";", ",") for text in texts)
                node["entries"].append((kind, value, anchor, main, key))


def _target(span: Span) -> str:
    if span.kind == "link":
        return span.name.removeprefix("path:").partition("#")[0]
    return split_target(span.text)[1] or span.text


def _point_terms(node: nodes.Element, headwords: dict[str, str]) -> None:
    """The glossary knows its entries by the source's words."""
    for link in node.findall(addnodes.pending_xref):
        if link["reftype"] == "term":
            link["reftarget"] = headwords.get(term_key(link["reftarget"]), link["reftarget"])


def _is_swapped(node: nodes.Element) -> bool:
    return any(getattr(above.rawsource, "swapped", False) for above in traverse_parent(node))


def _is_swapped_wrongly(node: nodes.Element, message: Message) -> bool:
    """Markdown that reStructuredText includes is parsed before the marks around it are known."""
    if not isinstance(source := node.rawsource, markdown.Source):
        return False
    return source.swapped and source.marks.context != message.context


def _substitution_values(root: nodes.Element) -> list[nodes.inline]:
    return [
        node for node in root.findall(nodes.inline, include_self=False) if "substitution" in node
    ]


def is_sphinx_word(node: nodes.Element) -> bool:
    """Such as "Parameters" in the description of a function, which Sphinx has translated."""
    if "stock_label" in node:
        return True
    return isinstance(node, nodes.field_name) and isinstance(
        node.parent.parent.parent, addnodes.desc_content
    )


def _is_parsed_literal(node: nodes.Element) -> bool:
    return isinstance(node, nodes.literal_block) and any(
        isinstance(child, nodes.Element) for child in node.children
    )
