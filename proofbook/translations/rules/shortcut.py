"""Passing the usual, sound translation without parsing it. It never says that one is faulty."""

from __future__ import annotations

import re
from functools import lru_cache

# Only markup that means the same in any surroundings and with any of MyST's extensions.
_SIMPLE = re.compile(
    r"(?<!`)(?:\{[a-z:]+\})?`[^`\n]+`(?!`)"
    r"|\[\^[\w-]+\]"
    r"|(?<!!)\[(?P<text>[^\[\]`*_$<>{}\\&^]+)\](?P<address>\([\w:/.#?=%~+-]+\))"
)
_WORD_EMPHASIS = re.compile(r"(?<!\*)(\*\*?)[^\W_](?:[^*\ufffc]*[^\W_])?\1(?!\*)")
_SPECIAL = re.compile(r"[`*＊&$<\[\]{}\\｀｛【】［］]|(?<![A-Za-z0-9])_|://|:[a-z]+:")
_TERM = re.compile(r"\{term\}`(?:[^`<>]*<([^`<>]+)>|([^`<>]+))`")


@lru_cache(maxsize=2**14)  # the review pages ask again
def plainly_faithful(english: str, translation: str) -> bool:
    theirs = _skeleton(translation)
    return theirs is not None and theirs == _skeleton(english)


def _skeleton(text: str) -> list[str] | None:
    """The markup in a fixed order, or None when some of it needs a parser."""
    if not _SPECIAL.search(text):
        return []
    pieces = []

    def take(found: re.Match[str]) -> str:
        if found["address"]:
            pieces.append(found["address"])
            return f"\ufffc{found['text']}\ufffc"
        term = _TERM.fullmatch(found[0])
        pieces.append(f"term {term[1] or term[2]}" if term else found[0])
        return "\ufffc"

    rest = _SIMPLE.sub(take, text)
    if "*" in rest:
        rest = _WORD_EMPHASIS.sub("\ufffc", rest)
    return None if _SPECIAL.search(rest) else sorted(pieces)
