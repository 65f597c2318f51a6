"""MyST's inline syntax, made to work in text that has no spaces between its words."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from functools import partial
from unicodedata import category

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, emphasis, strikethrough
from markdown_it.token import Token
from mdit_py_plugins.attrs import attrs_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.footnote.index import footnote_ref
from mdit_py_plugins.myst_role import myst_role_plugin
from mdit_py_plugins.substitution import substitution_plugin

from proofbook.base.writing_systems import is_cjk, joins_without_space
from proofbook.translations.inline.tidying import tidy

__all__ = ["cjk_friendly", "make_parser", "tidy"]

_DUNDER = re.compile(r"__[a-z][a-z0-9_]*__")


def make_parser(extensions: Iterable[str]) -> MarkdownIt:
    """A parser of inline text for these `myst_enable_extensions`. It needs no docutils."""
    enabled = set(extensions)
    md = MarkdownIt("commonmark").use(myst_role_plugin)
    md.use(footnote_plugin, inline=False, move_to_end=False, always_match_refs=True)
    if "strikethrough" in enabled:
        md.enable("strikethrough")
    if "dollarmath" in enabled:
        md.use(dollarmath_plugin)
    if "substitution" in enabled:
        md.use(substitution_plugin)
    if "attrs_inline" in enabled:
        after = ("image", "code_inline", "link_close", "span_close")
        md.use(attrs_plugin, after=after, spans=True, span_after="footnote_ref")
    elif "attrs_image" in enabled:
        md.use(attrs_plugin, after=("image",))
    return md.use(cjk_friendly)


def cjk_friendly(md: MarkdownIt) -> None:
    """A markdown-it plugin. It may be applied twice, or from a core rule in mid parse."""
    if "cjk_breaks" in md.inline.ruler2.get_all_rules():
        return
    md.inline.ruler.at("emphasis", partial(_cjk_marks, emphasis.tokenize))
    md.inline.ruler.at("strikethrough", partial(_cjk_marks, strikethrough.tokenize))
    md.inline.ruler2.push("cjk_breaks", _drop_breaks)
    if "footnote_ref" in md.inline.ruler.get_active_rules():
        md.inline.ruler.before("link", "footnote_before_link", _footnote_before_link)


def _cjk_marks(
    tokenize: Callable[[StateInline, bool], bool], state: StateInline, silent: bool
) -> bool:
    """CommonMark wants a space outside a mark where CJK text has none, so let CJK count as one."""
    start, known = state.pos, len(state.delimiters)
    if not tokenize(state, silent):
        return False
    before = state.src[start - 1] if start else " "
    after = state.src[state.pos] if state.pos < len(state.src) else " "
    if state.src[start] != "_":
        opens = closes = is_cjk(before) or is_cjk(after)
    else:
        # Only the outer side counts, so that the names in add_和mul_ keep their underscores.
        opens = is_cjk(before) and not _DUNDER.match(state.src, start)
        closes = is_cjk(after)
    opens = opens and not after.isspace() and category(after) != "Pe"
    closes = closes and not before.isspace() and category(before) != "Ps"
    for delimiter in state.delimiters[known:]:
        delimiter.open |= opens
        delimiter.close |= closes
    return True


def _footnote_before_link(state: StateInline, silent: bool) -> bool:
    """In `[^d](text)` the brackets are an aside, not the address of a link."""
    return state.src.startswith("[^", state.pos) and footnote_ref(state, silent, always_match=True)


def _drop_breaks(state: StateInline) -> None:
    if "\n" in state.src and not state.src.isascii():
        state.tokens[:] = _without_breaks(state.tokens)


def _without_breaks(tokens: list[Token]) -> list[Token]:
    def shown(around: Iterable[Token]) -> str:
        return next((token.content for token in around if token.content), "")

    return [
        token
        for index, token in enumerate(tokens)
        if token.type != "softbreak"
        or not joins_without_space(shown(tokens[index::-1])[-1:], shown(tokens[index:])[:1])
    ]
