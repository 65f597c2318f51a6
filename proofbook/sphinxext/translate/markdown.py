"""Swaps a paragraph for its translation after block parsing and before inline parsing.

The page's own parser then reads the translation, which can never become a list or a code block.
Headings and terms wait for the transform, so that their ids come from the source.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, cast

from docutils import nodes
from markdown_it import MarkdownIt, rules_core
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.wordcount import basic_count
from sphinx.environment import BuildEnvironment

from proofbook.base.faults import Fault
from proofbook.base.limits import LIST_DEPTH, NESTING
from proofbook.base.segments import split_words
from proofbook.sphinxext.compat import (
    after_rendering,
    around_rendering,
    message_id,
    number_equation_labels,
)
from proofbook.sphinxext.nesting import TOO_DEEP, first_line
from proofbook.sphinxext.pages import current_page
from proofbook.sphinxext.state import edition_of, reading_env
from proofbook.sphinxext.translate.marking import (
    MARKS,
    mark_tokens,
    refuse_inline_marks,
    rendering_marked,
)
from proofbook.sphinxext.translate.marks import UNMARKED, put_marks
from proofbook.sphinxext.translate.page import find, substitution_value, value_roles
from proofbook.sphinxext.translate.rst import mark_rst
from proofbook.translations.inline.cjk import cjk_rules, reading_cjk
from proofbook.translations.inline.markdown import (
    dialect_of,
    judged_tokens,
    keep_values_in_alt_text,
)
from proofbook.translations.inline.spans import Span
from proofbook.translations.message import Dialect, Links, Message

_SWAPPED_AFTER = {"paragraph_open", "th_open", "td_open"}
#: Tokens that become nodes with no `Source`, or whose text is parsed when they are rendered.
_WHOLE = {"fence", "colon_fence", "code_block", "html_block", "substitution_block", "inline"}
_WHOLE |= {"math_block", "math_block_label", "amsmath", "nb_cell_code"}
_PARSERS, _DIALECT, _COUNTS = "proofbook_parsers", "proofbook_dialect", "proofbook_counts_words"
_DEFINITIONS = "proofbook_definitions"
#: A list and its item are two levels. markdown-it's own limit is 20, and drops the rest in silence.
_DEEPEST = 2 * LIST_DEPTH + 2


class Source(str):
    """The source of a node, with the parser that read it. Its children may be a translation."""

    parser: MarkdownIt
    dialect: Dialect
    marks = UNMARKED
    swapped = False

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str.__str__(self),)


def prepare_parser(parser: MarkdownIt) -> None:
    """Rules are replaced and not added, as a preset or a notebook would switch a new one off."""
    parser.core.ruler.at("block", _parse_blocks)
    parser.core.ruler.at("inline", _parse_inline)
    cjk_rules(parser)
    number_equation_labels(parser)
    after_rendering(parser, "restructuredtext", lambda token, made: mark_rst(made))
    after_rendering(parser, "substitution_inline", partial(_expose_substitution, parser))
    for kind in _WHOLE:
        around_rendering(parser, kind, partial(_render_marked, parser))


def _render_marked(
    parser: MarkdownIt, token: SyntaxTreeNode, render: Callable[[], list[nodes.Node]]
) -> None:
    marks = token.meta.get(MARKS, UNMARKED)
    if marks == UNMARKED or not (env := reading_env(parser.options.get("document"))):
        render()
        return
    with rendering_marked(env, marks):
        for node in render():
            put_marks(node, marks)


def _parse_blocks(state: StateCore) -> None:
    options = state.md.options
    usual, options.maxNesting = options.maxNesting, _DEEPEST
    rules_core.block(state)
    options.maxNesting = usual
    cut = next((t for t in state.tokens if t.nesting > 0 and t.level >= _DEEPEST - 1), None)
    if cut and (env := reading_env(options.get("document"))):
        problem = f"this is nested too deeply: the limit is {LIST_DEPTH} levels of a list"
        _refuse(env, state.md, cut, problem)


def _refuse(env: BuildEnvironment, parser: MarkdownIt, token: Token, problem: str) -> None:
    line = first_line(env) + (token.map[0] if token.map else 0)
    current_page(env).faults.append(
        Fault(Path(parser.options["document"]["source"]), line, problem)
    )


def _depth(tokens: Sequence[Token]) -> int:
    """markdown-it's limit does not hold for emphasis."""
    levels = (t.level + (_depth(t.children) if t.children else 0) for t in tokens)
    return max(levels, default=0)


def _parse_inline(state: StateCore) -> None:
    parser = state.md
    if (env := reading_env(parser.options.get("document"))) is None:
        return rules_core.inline(state)
    file, dialect = parser.options["document"]["source"], current_dialect(parser, state.env)
    markdown_parsers(env).setdefault(file, parser)
    edition, path = edition_of(env.config), Path(file)
    translated, language = edition.translated, edition.book.source_language
    if any("wordcount" in token.content for token in state.tokens):
        state.env[_COUNTS] = True
    mark_tokens(env, state.tokens, path)
    fields, opening = 0, ""  # Sphinx rebuilds the fields of a description from their text
    for token in state.tokens:
        fields += token.nesting * token.type.startswith("field_list")
        if token.type == "inline":
            text, source = token.content, Source(token.content)
            token.content = source
            source.parser, source.dialect, original = parser, dialect, None
            marks = source.marks = token.meta.get(MARKS, UNMARKED)
            if translated and opening in _SWAPPED_AFTER and not fields and not marks.is_skipped:
                message = Message(
                    message_id(text), path, 0, "markdown", dialect=dialect, context=marks.context
                )
                if (found := find(env, message)).text is not None:
                    source.swapped = True
                    text = text if found.text == message.text else found.text
                    original = found.verdict.source
            token.children = judged_tokens(text, dialect) if source.swapped else None
            if token.children is None:
                with reading_cjk(parser, translated or language.cjk):
                    token.children = parser.inline.parse(text, parser, state.env, [])
            if "<!--" in source and not source.swapped:
                refuse_inline_marks(env, token, path)
            if _depth(token.children) > NESTING:
                _refuse(env, parser, token, TOO_DEEP)
                token.children = []
            if state.env.get(_COUNTS) and (source.swapped or language.base != "en"):
                _count_source_words(state, original, token.children)
            for image in (child for child in token.children if child.type == "image"):
                keep_values_in_alt_text(image)
        opening = token.type


def _count_source_words(state: StateCore, source: list[Span] | None, shown: list[Token]) -> None:
    """MyST's reading time counts spaces. Every edition goes by the words of the source."""
    texts = [token.content for token in shown if token.type == "text"]
    typed = texts if source is None else [span.text for span in source if span.kind == "text"]
    ours = sum(basic_count(" ".join(split_words(text))) for text in typed)
    theirs = sum(map(basic_count, texts))
    count = state.env.setdefault("wordcount", {})
    count["words"] = count.get("words", 0) + ours - theirs


def current_dialect(parser: MarkdownIt, state: Any = None) -> Dialect:
    """With the link definitions that the parser has met so far."""
    renderer: Any = parser.renderer
    definitions: Any = (renderer.md_env if state is None else state).get("references", {})
    roles = tuple(value_roles().items())
    known: Dialect = parser.options.get(_DIALECT) or dialect_of(parser)
    # A page's definitions are only ever added to.
    if len(known.links) != len(definitions) or parser.options.get(_DEFINITIONS) is not definitions:
        parser.options[_DEFINITIONS] = definitions
        links = Links((label, each["href"]) for label, each in definitions.items())
        known = known if known.links == links else known._replace(links=links)
    if known.roles != roles:
        known = known._replace(roles=roles)
    parser.options[_DIALECT] = known  # one object for many messages is pickled once
    return known


def _expose_substitution(parser: MarkdownIt, token: SyntaxTreeNode, made: list[nodes.Node]) -> None:
    values, name = parser.options["myst_config"].substitutions, token.content.strip()
    value = values.get(name)
    is_text = all(isinstance(node, nodes.Text) for node in made)
    if value is None and is_text and values.keys() & re.findall(r"\w+", name):
        value = "".join(node.astext() for node in made)  # an expression, such as `name | upper`
    is_inline = made and all(isinstance(node, nodes.Text | nodes.Inline) for node in made)
    if isinstance(value, str) and is_inline and reading_env(parser.options.get("document")):
        parent, line = made[0].parent, token.map[0] if token.map else 0
        message = Message(value, line=line, kind="markdown", dialect=current_dialect(parser))
        if wrapper := substitution_value(name, message, made, parser.options["document"]["source"]):
            del parent[-len(made) :]
            parent.append(wrapper)


def markdown_parsers(env: BuildEnvironment) -> dict[str, MarkdownIt]:
    """By file: the parsers that have read a part of this page."""
    return cast("dict[str, MarkdownIt]", env.current_document.setdefault(_PARSERS, {}))


def parse_markdown(parser: MarkdownIt, text: str, line: int) -> list[nodes.Node]:
    """Inline text, parsed with the page's link definitions and substitutions."""
    renderer: Any = parser.renderer
    holder = nodes.Element()
    with renderer.current_node_context(holder):
        renderer.nested_render_text(text, max(line - 1, 0), inline=True)
    return holder.children
