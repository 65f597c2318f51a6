"""CommonMark's inline rules, made to work in text that has no spaces between its words."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from unicodedata import category

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.footnote.index import footnote_ref

from proofbook.base.writing_systems import is_cjk, joins_without_space

#: A list under this key of a parse's `env` is given the text and place of each emphasis mark.
MARKS = "proofbook_marks"
_ON = "proofbook_cjk"
_DUNDER = re.compile(r"__[a-z][a-z0-9_]*__")


def cjk_rules(md: MarkdownIt) -> None:
    """A plug-in that acts within `reading_cjk`. It adds no rule, as presets would switch it off."""
    md.inline.ruler.at("emphasis", partial(_marks, rules_inline.emphasis.tokenize))
    md.inline.ruler.at("strikethrough", partial(_marks, rules_inline.strikethrough.tokenize))
    md.inline.ruler.at("link", _link)
    md.inline.ruler2.at("fragments_join", _join)


@contextmanager
def reading_cjk(md: MarkdownIt, on: bool = True) -> Iterator[None]:
    before, md.options[_ON] = md.options.get(_ON), on
    try:
        yield
    finally:
        md.options[_ON] = before


def _marks(tokenize: Callable[[StateInline, bool], bool], state: StateInline, silent: bool) -> bool:
    """CommonMark wants a space outside a mark where CJK text has none, so let CJK count as one."""
    if state.src[state.pos] not in "*_~":
        return False
    start, known = state.pos, len(state.delimiters)
    if not (found := tokenize(state, silent)) or not state.md.options.get(_ON):
        return found
    state.env.get(MARKS, []).extend((state.src, place) for place in range(start, state.pos))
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


def _link(state: StateInline, silent: bool) -> bool:
    """In `[^d](text)` the brackets are an aside, not the address of a link."""
    if state.src[state.pos] != "[":
        return False
    if state.src.startswith("[^", state.pos) and state.md.options.get(_ON):
        has_footnotes = "footnote_ref" in state.md.inline.ruler.get_active_rules()
        if has_footnotes and footnote_ref(state, silent, always_match=True):
            return True
    return rules_inline.link(state, silent)


def _join(state: StateInline) -> None:
    """A line break between Chinese or Japanese characters stands for nothing."""

    def shown(places: range) -> str:
        return next(filter(None, (tokens[place].content for place in places)), "")

    def vanishes(index: int) -> bool:
        before, after = shown(range(index, -1, -1)), shown(range(index, len(tokens)))
        return joins_without_space(before[-1:], after[:1])

    rules_inline.fragments_join(state)
    if "\n" in state.src and not state.src.isascii() and state.md.options.get(_ON):
        tokens = state.tokens
        tokens[:] = [t for n, t in enumerate(tokens) if t.type != "softbreak" or not vanishes(n)]
