"""Swaps a paragraph for its translation after block parsing and before inline parsing.

A translation is then parsed once, by the page's own parser, and can never become a list or a
code block. Headings and terms wait for the transform, so that their ids come from the English.
"""

from __future__ import annotations

import re
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

from docutils import nodes
from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from sphinx.environment import BuildEnvironment

from proofbook.sphinxext.compat import after_rendering, message_id, number_equation_labels
from proofbook.sphinxext.state import EDITIONS, edition_of
from proofbook.sphinxext.translate.page import PageTranslations
from proofbook.sphinxext.translate.rst import mark_rst
from proofbook.sphinxext.translate.substitutions import has_words, substitution_value
from proofbook.translations.inline.markdown import cjk_friendly
from proofbook.translations.message import Message

_SWAPPED_AFTER = {"paragraph_open", "th_open", "td_open"}
_PARSER = "proofbook_markdown"


class Swapped(str):
    """The English source of a node whose children were parsed from the translation."""

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str.__str__(self),)


def prepare_parser(parser: MarkdownIt) -> None:
    parser.core.ruler.before("inline", "proofbook_swap", _swap)
    parser.core.ruler.after("inline", "proofbook_restore", _restore)
    number_equation_labels(parser)
    after_rendering(parser, "restructuredtext", lambda token, made: mark_rst(made))
    after_rendering(parser, "substitution_inline", partial(_expose_substitution, parser))


def _expose_substitution(parser: MarkdownIt, token: SyntaxTreeNode, made: list[nodes.Node]) -> None:
    """Makes a substitution's value a message, which Sphinx would leave in English for ever."""
    values = parser.options["myst_config"].substitutions
    value = values.get(token.content.strip())
    is_text = all(isinstance(node, nodes.Text) for node in made)
    if value is None and is_text and values.keys() & re.findall(r"\w+", token.content):
        value = "".join(node.astext() for node in made)  # an expression, such as `name | upper`
    is_inline = made and all(isinstance(node, nodes.Text | nodes.Inline) for node in made)
    if isinstance(value, str) and is_inline and has_words(value):
        parent = made[0].parent
        del parent[-len(made) :]
        wrapper = substitution_value(token.content.strip(), value, made)
        wrapper.source = parser.options["document"]["source"]
        wrapper.line = token.map[0] if token.map else 0
        parent.append(wrapper)


def _swap(state: StateCore) -> None:
    env = state.md.options["document"].settings.env
    if env.config not in EDITIONS or not edition_of(env.config).translated:
        return
    translations = PageTranslations.of(env)
    if not state.md.options.get(_PARSER):
        state.md.options[_PARSER] = True
        env.current_document.setdefault(_PARSER, state.md)
        translations.myst_extensions = frozenset(state.md.options["myst_config"].enable_extensions)
        cjk_friendly(state.md)
    source = Path(state.md.options["document"]["source"])
    fields = 0  # Sphinx rebuilds the fields of a description from their text, and lists that
    for opening, token in pairwise(state.tokens):
        fields += opening.nesting * opening.type.startswith("field_list")
        if token.type == "inline" and opening.type in _SWAPPED_AFTER and not fields:
            message = Message(message_id(token.content), source, 0, "markdown")
            if (translation := translations.get(message)) is not None:
                token.meta["english"] = Swapped(token.content)
                if translation != message.text:
                    token.content = translation


def _restore(state: StateCore) -> None:
    for token in state.tokens:
        if token.type == "inline":
            token.content = token.meta.pop("english", token.content)
            _keep_values_in_alt_text(token)


def _keep_values_in_alt_text(inline: Token) -> None:
    """MyST drops a role from alt text. As text, it is filled in later like any other."""
    for image in inline.children or ():
        for token in image.children or ():
            if token.type == "myst_role" and token.meta["name"] in {"measured", "constant"}:
                token.type, token.content = "text", f"{{{token.meta['name']}}}`{token.content}`"


def parse_markdown(env: BuildEnvironment, text: str, line: int) -> list[nodes.Node] | None:
    """Inline text, parsed with the page's link definitions and substitutions."""
    if _PARSER not in env.current_document:
        return None
    renderer: Any = env.current_document[_PARSER].renderer
    holder = nodes.Element()
    with renderer.current_node_context(holder):
        renderer.nested_render_text(text, max(line - 1, 0), inline=True)
    return holder.children
