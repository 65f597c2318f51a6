"""What a translation means where only its English can tell."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from proofbook.translations.inline.rst import separate_names
from proofbook.translations.inline.tidying import tidy
from proofbook.translations.message import Message

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_NOT_PROSE = re.compile(
    r"(\\.|(?:\{[\w:+-]+\})?(?:``.+?``|`[^`]+`)|\$[^$]+\$|\{\{.*?\}\}|\{[#.][^{}]*\}"
    r"|\]\([^)]*\)|\]\[[^\]]*\]|\[\^[^\]]*\]|<[A-Za-z][^<>]*>)",
    re.DOTALL,
)
_NAME = re.compile(r"[A-Za-z0-9_*]+(?:[./]+[A-Za-z0-9_*]+)*")
_CODE = re.compile(r"(?<!`)`[^`]+`(?!`)")
_EMPHASIS = re.compile(r"(?<![\w*])(\*\*?)[^\W_](?:[^*_]*[^\W_])?\1(?!\*)")


def as_meant(message: Message, translation: str, md: MarkdownIt) -> str:
    """The text to judge and to parse."""
    text = tidy(translation, message.kind)
    if message.kind == "rst":
        return separate_names(message.text, text)
    if message.kind == "markdown":
        for mark in "*_":
            text = _with_literal(mark, message.text, text, md)
    return text


def _with_literal(mark: str, english: str, translation: str, md: MarkdownIt) -> str:
    """With the spaces gone, the marks of `2 * 3 * 4` or `_a and b_` would pair up and vanish."""
    if mark not in english or translation.count(mark) < 2:
        return translation
    if "\\" not in english and mark not in _EMPHASIS.sub("", _CODE.sub(" ", english)):
        return translation  # the English prints no such mark, which spares parsing it
    parts = _NOT_PROSE.split(translation)
    printed = _printed(english, md)
    names = {name for name in _NAME.findall(printed) if name.strip(mark)}
    typed = {"".join(each[::2]).count(mark) for each in (parts, _NOT_PROSE.split(english))}

    def escaped(found: re.Match[str]) -> str:
        is_text = found[0] in names or typed == {printed.count(mark)}
        return found[0].replace(mark, f"\\{mark}") if is_text else found[0]

    parts[::2] = [_NAME.sub(escaped, part) for part in parts[::2]]
    return "".join(parts)


def _printed(text: str, md: MarkdownIt) -> str:
    tokens = md.inline.parse(text, md, {}, [])
    return "".join(each.content if each.type.startswith("text") else " " for each in tokens)
