"""How the tool that last saved a catalog breaks long strings, and doing the same."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice, pairwise
from typing import Any, NamedTuple

from proofbook.translations.po import Catalog, Entry

_ESCAPES = str.maketrans(
    {raw: f"\\{letter}" for raw, letter in zip('\n\t\r\a\b\f\v\\"', 'ntrabfv\\"', strict=True)}
)
_FIELD = re.compile(r"(?:#~\s*)?(msg\w+(?:\[\d+\])?)")
_NOTES = {"#.": "extracted", "#:": "references", "#|": "previous", "#~|": "previous"}
_NOTES |= dict.fromkeys(("#,", "#=", "#!"), "flags")
_SAMPLES = 24
_LONG = 80  # characters, at which every tool would break a line


class Wrapping(NamedTuple):
    tool: str = ""  # "babel", "gettext", "crowdin", or none, which breaks only after a \n
    width: int = 0

    def field(self, keyword: str, text: str, prefix: str = "") -> list[str]:
        lines = re.findall(r"[^\n]*\n|[^\n]+", text)
        if self.tool == "babel" and "|" in prefix:  # which it does not write itself
            lines = _as_babel(text, "", self.width - len(prefix))
        elif self.tool == "babel":
            lines = _as_babel(text, prefix, self.width)
        else:
            lines = [line.translate(_ESCAPES) for line in lines]
        is_alone = len(lines) == 1
        if self.tool == "gettext":
            room = self.width - len(prefix) - 2
            is_alone = is_alone and len(_as_gettext(lines[0], room - len(keyword) - 1)) == 1
            lines = [part for line in lines for part in _as_gettext(line, room)]
        first = lines.pop(0) if is_alone or (lines and self.tool == "crowdin") else ""
        return [f'{prefix}{keyword} "{first}"', *(f'{prefix}"{line}"' for line in lines)]


#: A search then finds any phrase, and a diff shows one entry.
UNWRAPPED = Wrapping()
_BABEL, _GETTEXT, _CROWDIN = Wrapping("babel", 76), Wrapping("gettext", 79), Wrapping("crowdin")


def wrapping_of(catalogs: Iterable[Catalog]) -> Wrapping:
    """That of the first to have a long string. Failing that, what the first one's header says."""
    header = None
    for catalog in catalogs:
        header = header or catalog.header
        # People type translations in their own way, so the sources are the better witness.
        for keyword in ("msgid", "msgstr"):
            if samples := list(islice(_samples(catalog, keyword), _SAMPLES)):
                return _fitting(keyword, samples)
    said = header.msgstr if header else ""
    if "X-Crowdin" in said:
        return _CROWDIN
    if re.search("X-Generator: (Poedit|Weblate)", said):
        return _GETTEXT
    return _BABEL if "Generated-By: Babel" in said else UNWRAPPED


def typed_parts(entry: Entry) -> dict[str, list[str]]:
    """The lines of an entry that was read, by their keyword or the name of their kind of note."""
    parts, keyword = dict[str, list[str]](), ""
    for line in entry.source.split("\n"):
        if not (bare := line.strip()):
            continue
        if found := _FIELD.match(bare):
            keyword = found[1]
        name = keyword or _NOTES.get(bare[:2]) or _NOTES.get(bare[:3]) or "comments"
        parts.setdefault(name, []).append(line)
    return parts


def _samples(catalog: Catalog, keyword: str) -> Iterator[tuple[str, list[str]]]:
    for entry in catalog.entries:
        text: str = getattr(entry, keyword)
        if not entry.obsolete and len(text) > _LONG // 3:
            typed = typed_parts(entry).get(keyword, [])
            if len(typed) > 1 or (typed and len(text) > _LONG and " " in text):
                yield text, typed


def _fitting(keyword: str, samples: list[tuple[str, list[str]]]) -> Wrapping:
    def fit(wrapping: Wrapping) -> int:
        return sum(wrapping.field(keyword, text) == typed for text, typed in samples)

    fits = dict[Wrapping, int]()
    for wrapping in _candidates(samples):
        fits[wrapping] = fit(wrapping)
        if fits[wrapping] == len(samples):
            break
    best = max(fits, key=fits.__getitem__)
    return best if fits[best] else _GETTEXT  # wrapped by hand, or by an unknown tool


def _candidates(samples: list[tuple[str, list[str]]]) -> Iterator[Wrapping]:
    yield from (UNWRAPPED, _CROWDIN, _BABEL, _GETTEXT)
    # A line that could have been broken, and was not, was within the width.
    full = [line for _, typed in samples for line in typed[1:-1] if " " in line[1:-2].strip()]
    for measure, tool in ((len, "babel"), (_columns, "gettext")) if full else ():
        widest = max(map(measure, full))
        yield from (Wrapping(tool, widest + more) for more in range(4))


def _as_babel(text: str, prefix: str, width: int) -> list[str]:
    from babel.messages.pofile import normalize

    lines = [line.removeprefix(prefix) for line in normalize(text, prefix, width).split("\n")]
    return [line[1:-1] for line in lines[len(lines) > 1 :]]


def _as_gettext(escaped: str, room: int) -> list[str]:
    """At Unicode's line breaks, but never inside an escape or before the last one, if it is \\n."""
    if _columns(escaped) <= room:
        return [escaped]
    barred = {found.start() + 1 for found in re.finditer(r"\\.", escaped)}
    barred |= {len(escaped) - 2} if escaped.endswith("\\n") else set()
    # ICU counts in UTF-16, where these would be two.
    _breaker().setText(re.sub("[\U00010000-\U0010ffff]", "\u4e00", escaped))
    breaks = [0, *(at for at in _breaker() if at not in barred)]
    lines, used = [""], 0
    for start, end in pairwise(breaks):
        width = _columns(piece := escaped[start:end])
        if lines[-1] and used + width > room:
            lines.append("")
            used = 0
        lines[-1] += piece
        used += width
    return lines


def _columns(text: str) -> int:
    if text.isascii():
        return len(text)
    from wcwidth import wcwidth

    return sum(max(wcwidth(character), 0) for character in text)


@cache
def _breaker() -> Any:
    import icu

    return icu.BreakIterator.createLineInstance(icu.Locale.getRoot())
