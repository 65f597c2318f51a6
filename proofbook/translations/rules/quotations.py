"""A quoted error message stays as the program prints it, and every mark has its partner."""

from __future__ import annotations

import re
from collections.abc import Iterator

from proofbook.translations.inline.spans import GAP
from proofbook.translations.rules.said import QUOTED, Said, excerpt

#: Programs complain in English, whatever the book's language.
_COMPLAINT = re.compile(
    r"(?i)\b(?:can ?not|can't|could ?n[o']t|must|expected|failed|unable|invalid|unsupported|denied"
    r"|not (?:implemented|found|supported|defined|allowed)|no such|out of (?:memory|range|bounds)"
    r"|\w*(?:error|exception|warning))\b"
)
_INTRODUCTION = re.compile(
    r"(?i)(?:error|exception|warning|message|complain|fails with|raises|fehler|erreur|erro\b|errore"
    r"|ошибк|错误|錯誤|报错|エラー|오류)(?!.*\bmeans?\b)[^.。\"“”]{0,60}$"
)
_SINGLY_QUOTED = re.compile(
    r"(?<![A-Za-z\d])['‘]((?:[^'‘’]|(?<=\w)['’](?=\w)){1,200})['’](?![A-Za-z])"
)
_ANY_QUOTE = re.compile(r"""["„“”«»「『‘]|'(?<![A-Za-z]')""")
_PRINTABLE = re.compile(f"[\\s!-~‘’…{GAP}]+")
_WORD = re.compile(r"\w+(?:'\w+)*", re.ASCII)
_MOST = 20  # quotations of one entry that are looked into
_BRACKETS = {"(（": ")）", "[［": "]］", "{": "}", "【": "】", "《": "》", "〈": "〉", "〔": "〕"}
_BRACKETS |= {"「": "」", "『": "』"}
_ANY_MARK = re.compile(f'[{re.escape("".join([*_BRACKETS, *_BRACKETS.values()]))}"“”„«»]')
#: The bracket of "a)" in a list and of a smiley, and Hebrew's mark of an abbreviation.
_ALONE = re.compile(r"(?:(?<=\s)|^)[:;]-?[()]|(?<=[א-ת])\"(?=[א-ת])")
_ITEM = re.compile(r"(?:^|[\s，。：；、])(?:\d\d?|[^\W\d_]|[ivx]+)$")


def altered(ours: Said, theirs: Said) -> Iterator[str]:
    if not (_ANY_QUOTE.search(ours.text) and (quotes := _quotes(ours.text))):
        return
    whole, kept = _spaced(theirs.text), {_spaced(quote) for _, quote in quotes}
    changed = [each for _, quote in _quotes(theirs.text) if (each := _spaced(quote)) not in kept]
    for start, quote in quotes:
        words = _spaced(quote)
        if words in whole and not any(words in each for each in changed):
            continue
        is_introduced = _INTRODUCTION.search(ours.text[max(start - 90, 0) : start])
        if _COMPLAINT.search(quote) or (is_introduced and len(words.split()) > 2):
            yield f"the quoted message {excerpt(quote)} is altered; a reader will search for it"
        elif any(_is_near(words, each, theirs) for each in changed):
            yield f"the quotation {excerpt(quote)} is neither kept as it is nor translated"


def _quotes(text: str) -> list[tuple[int, str]]:
    """Those of several words that a program could print, and where each starts."""
    found = [*QUOTED.finditer(text), *_SINGLY_QUOTED.finditer(QUOTED.sub(_blank, text))]
    quotes = ((each.start(), each[each.lastindex or 0]) for each in found)
    return [(at, q) for at, q in quotes if " " in q.strip() and _PRINTABLE.fullmatch(q)][:_MOST]


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _spaced(text: str) -> str:
    """Its words alone. A sentence may start with a capital where the program has none."""
    words = _WORD.findall(text.replace("’", "'"))
    return f" {' '.join(word[0].lower() + word[1:] for word in words)} "


def _is_near(quote: str, other: str, theirs: Said) -> bool:
    """In the same script, a true translation may share a name or two."""
    ours, its = set(quote.lower().split()), set(other.lower().split())
    fewest, share = (3, 0.6) if theirs.language.cjk else (4, 0.7)
    is_alike = len(ours & its) >= share * max(len(ours), len(its))
    return len(ours) >= fewest and is_alike and quote.lower() != other.lower()


def unpaired(ours: Said, theirs: Said) -> Iterator[str]:
    """A mark that stands alone in the source may do so in the translation."""
    if (alone := list(_alone(theirs))) and len(alone) > len(known := list(_alone(ours))):
        marks = {ours.text[place] for place in known}
        place = next((each for each in alone if theirs.text[each] not in marks), alone[0])
        around = theirs.text[max(place - 12, 0) : place + 13]
        yield f"the mark {theirs.text[place]} has no partner in {excerpt(around)}"


def _alone(said: Said) -> Iterator[int]:
    """Where the marks are that have no partner."""
    if not _ANY_MARK.search(said.text):
        return
    text = _ALONE.sub(_blank, said.text)
    marks = [(found[0], found.start()) for found in _ANY_MARK.finditer(text)]
    # Elsewhere, which of these opens differs from one language to the next.
    pairs = _BRACKETS | ({"“": "”"} if said.language.cjk else {})
    for opening, closing in pairs.items():
        opened = list[int]()
        for mark, place in marks:
            if mark in opening:
                opened.append(place)
            elif mark in closing and opened:
                opened.pop()
            elif mark in closing and not (
                mark in ")）" and _ITEM.search(text[max(place - 5, 0) : place])
            ):
                yield place
        yield from opened
    for alike in ('"' if said.language.cjk else '"“”„', "«»"):
        if len(places := [place for mark, place in marks if mark in alike]) % 2:
            yield places[-1]
