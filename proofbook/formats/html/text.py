"""The text of a written page, section by section, as a reader sees it."""

from __future__ import annotations

import re
from html import unescape
from typing import NamedTuple

_SECTION = re.compile(r'(?=<(?:section|dt)\b[^>]*?\bid="([^"]*)")')  # a term is found by itself
_HEADING = re.compile(r"<(h[1-6]|dt)\b[^>]*>(.*?)</\1>", re.DOTALL)
_UNSEEN = re.compile(
    r'<!--.*?-->|<(script|style)\b.*?</\1>|<a class="headerlink".*?</a>'
    r'|<p class="proof-files">.*?</p>|<span class="linenos">.*?</span>',
    re.DOTALL,
)
_BLOCK_END = re.compile(r"</(?:p|div|pre|li|d[td]|t[dh]|h[1-6]|summary|caption)>|<br\b[^>]*>")
_TAG = re.compile(r"<[^>]*>")
_FOLDED = re.compile(r"<details>.*?</details>", re.DOTALL)
_CJK = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_WORDS_A_MINUTE, _CJK_CHARACTERS_A_MINUTE = 200, 350


class Section(NamedTuple):
    anchor: str
    heading: str
    text: str


def sections(body: str) -> list[Section]:
    parts = ["", *_SECTION.split(_UNSEEN.sub("", body))]
    found = []
    for anchor, html in zip(parts[::2], parts[1::2], strict=True):
        heading = _HEADING.search(html) if anchor else None
        text = html[: heading.start()] + html[heading.end() :] if heading else html
        found.append(Section(unescape(anchor), plain(heading[2] if heading else ""), plain(text)))
    return [section for section in found if section.heading or section.text]


def plain(html: str) -> str:
    return " ".join(unescape(_TAG.sub("", _BLOCK_END.sub(" ", html))).split())


def reading_minutes(body: str) -> int:
    """Folded scripts do not count."""
    text, characters = _CJK.subn(" ", _TAG.sub("", _FOLDED.sub("", body)))
    words = sum(any(map(str.isalnum, word)) for word in text.split())
    return max(1, round(words / _WORDS_A_MINUTE + characters / _CJK_CHARACTERS_A_MINUTE))
