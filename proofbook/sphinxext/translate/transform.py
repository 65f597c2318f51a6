"""Lists a page's messages, and translates those that the Markdown parser has not swapped."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from docutils import nodes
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

from proofbook.sphinxext.compat import message_id
from proofbook.sphinxext.directives.nodes import plain_message
from proofbook.sphinxext.pages import current_page, use_at
from proofbook.sphinxext.state import edition_of
from proofbook.sphinxext.translate.markdown import Swapped, parse_markdown
from proofbook.sphinxext.translate.page import PageTranslations
from proofbook.sphinxext.translate.registry import follow_reading_order, replacing_children
from proofbook.sphinxext.translate.rst import expose_substitutions, is_rst, parse_rst
from proofbook.sphinxext.translate.substitutions import has_words, substitution_values
from proofbook.translations.message import GLOSSARY_TERM, Message

_IMAGE = ".. image:: "


class Translate(SphinxTransform):
    default_priority = 20  # that of Sphinx's own Locale transform, which this replaces

    def apply(self, **kwargs: Any) -> None:
        self.page = current_page(self.env)
        expose_substitutions(self.document)
        for subtitle in self.document.findall(nodes.subtitle):  # docutils gives it no source
            subtitle.source, subtitle.line = subtitle.parent[0].source, subtitle.parent[0].line
        found = [(node, self._message(node, text)) for node, text in self._messages()]
        self.page.messages = [
            message
            for node, message in found
            if "substitution" in node
            or not any(traverse_parent(node, nodes.substitution_definition))
        ]
        translated = edition_of(self.config).translated
        if translated:
            self.translations = PageTranslations.of(self.env)
            for node, message in found:
                self._translate(node, message)
            follow_reading_order(self.document)
        if not edition_of(self.config).extracting:
            for wrapper in substitution_values(self.document):
                wrapper.parent.replace(wrapper, wrapper.children)
        if "index" in self.config.gettext_additional_targets:
            self._index_entries(translated)

    def _messages(self) -> list[tuple[nodes.Element, str]]:
        # The images of a swapped paragraph came with their alt text in the translation.
        return [
            (node, text)
            for node, text in extract_messages(self.document)
            if not isinstance(node, nodes.image)
            or not any(isinstance(above.rawsource, Swapped) for above in traverse_parent(node))
            or PageTranslations.of(self.env).get(self._message(node, text)) is not None
        ]

    def _message(self, node: nodes.Element, text: str) -> Message:
        if isinstance(node, plain_message):
            kind = "plain"
        elif isinstance(node, nodes.math_block):
            kind = "math"
        elif isinstance(node, LITERAL_TYPE_NODES) and not _is_parsed_literal(node):
            kind = "literal"
        elif isinstance(node, nodes.image | nodes.meta | addnodes.translatable):
            kind = "alt"
        else:
            kind = "rst" if is_rst(self.env, node) else "markdown"
        _, path, line = use_at(node, text)
        is_term = isinstance(node, nodes.term) and node["ids"]
        comment = node.get("comment", GLOSSARY_TERM if is_term else "")
        return Message(str.__str__(text), path, line, kind, comment)

    def _translate(self, node: nodes.Element, message: Message) -> None:
        swapped = isinstance(node.rawsource, Swapped)
        text = message.text if swapped else self.translations.get(message)
        if not isinstance(node, nodes.meta):  # which prints every attribute that it has
            node["translated"] = text is not None
        if (
            message.kind not in {"literal", "math"}
            and has_words(message.text)
            and not _is_sphinx_word(node)
        ):
            self.page.translated += text is not None
            self.page.untranslated += text is None
            if text is None and isinstance(node, nodes.TextElement):
                _mark_english(node)
        if text is not None and text != message.text:
            self._replace(node, message, text)

    def _replace(self, node: nodes.Element, message: Message, text: str) -> None:
        if isinstance(node, addnodes.translatable):
            node.apply_translated_message(message.text, text)
        elif isinstance(node, nodes.meta):
            node["content"] = text
        elif isinstance(node, nodes.image) and message.text.startswith(_IMAGE):
            node["uri"] = text.removeprefix(_IMAGE).strip()
        elif isinstance(node, nodes.image):
            node["alt"] = text
        elif message.kind in {"literal", "math"}:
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
            parsed = parse_markdown(self.env, text, message.line) if message.kind != "rst" else None
            node[:] = parse_rst(self.document, text, node) if parsed is None else parsed
        for wrapper in substitution_values(node):
            self._translate(wrapper, self._message(wrapper, message_id(wrapper.rawsource)))
        if isinstance(index, addnodes.index):
            kind, _, anchor, main, _ = index["entries"][0]
            index["entries"] = [(kind, node.astext(), anchor, main, key)]
            node += index

    def _index_entries(self, translated: bool) -> None:
        for node, entries in traverse_translatable_index(self.document):
            _, path, line = use_at(node, "")
            node["raw_entries"], node["entries"] = entries, []
            for kind, value, anchor, main, key in entries:
                parts = [_index_message(part, path, line) for part in split_index_msg(kind, value)]
                self.page.messages += parts
                if translated:
                    # A semicolon would start a subentry.
                    texts = (self.translations.get(part) or part.text for part in parts)
                    value = ";".join(text.replace(";", ",") for text in texts)
                node["entries"].append((kind, value, anchor, main, key))


def _index_message(text: str, path: Path, line: int) -> Message:
    return Message(text, path, line, "plain", "An entry of the index.")


def _is_sphinx_word(node: nodes.Element) -> bool:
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


def _mark_english(node: nodes.TextElement) -> None:
    """Docutils turns the class into `lang="en"`, and picks quotation marks by it."""
    node["classes"].append("language-en")
    text = [child for child in node.children if not isinstance(child, addnodes.index)]
    rest = [child for child in node.children if isinstance(child, addnodes.index)]
    node[:] = [nodes.inline("", "", *text, classes=["untranslated", "language-en"]), *rest]
