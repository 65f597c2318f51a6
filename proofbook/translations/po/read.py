"""A strict reader of .po files: what it cannot read whole it reports, and never half uses."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from unicodedata import normalize

from proofbook.base.faults import BookError, Fault, near_miss
from proofbook.base.limits import CATALOG_BYTES
from proofbook.translations.po import Catalog, Entry
from proofbook.translations.po.charsets import catalog_text

_STRING = re.compile(r'"([^"\\]*(?:\\.[^"\\]*)*)"[ \t]*')
_KEYWORD = re.compile(r"(msgctxt|msgid_plural|msgid|msgstr(?:\[[0-9]{1,2}\])?)(?![\w\[])[ \t]*")
_ESCAPE = re.compile(r"((?:\\[0-7]{1,3}|\\x[0-9a-fA-F]+)+)|\\(.)")
_ESCAPED = dict(zip('ntrabfv\\"', '\n\t\r\a\b\f\v\\"', strict=True))
_MOST_FAULTS = 100
_NOTES = {":": "references", ".": "extracted", "|": "previous", "~": "previous"}
_NOTES |= dict.fromkeys(",=!", "flags")
_CONFLICT = ("<<<<<<<", "|||||||", "=======", ">>>>>>>")


def read_catalog(path: Path) -> Catalog:
    """The sound entries and every fault. A file that does not exist is an empty catalog."""
    try:
        if path.is_symlink() and path.resolve().suffix != ".po":  # its faults would quote it
            return Catalog(
                path, faults=[Fault(path, 1, "this is a link to a file that is no catalog")]
            )
        if (size := path.stat().st_size) > CATALOG_BYTES:
            problem = f"this catalog has {size:,} bytes; the limit is {CATALOG_BYTES:,}"
            return Catalog(path, faults=[Fault(path, 1, problem)])
        return parse_catalog(path.read_bytes(), path)
    except FileNotFoundError:
        return Catalog(path)
    except OSError as error:
        return Catalog(path, faults=[Fault(path, 0, error.strerror or str(error))])


@lru_cache(maxsize=256)  # a build and its review pages read the same bytes; neither changes them
def parse_catalog(data: bytes, path: Path) -> Catalog:
    try:
        text, saved, faults = catalog_text(data, path)
    except BookError as error:
        return Catalog(path, faults=list(error.faults))
    catalog = Catalog(path, faults=faults, saved=saved)
    if text.strip():
        catalog.margins = "\n" * text.startswith("\n"), "\n" * (1 + text.endswith("\n\n"))
    _Reader(catalog, text.split("\n")).read()
    _refuse_duplicates(catalog)
    for entry in catalog.entries:
        if not entry.msgid and entry.context is None and not entry.obsolete:
            catalog.header = entry
            catalog.entries = [other for other in catalog.entries if other is not entry]
            break
    catalog.faults.sort()
    return catalog


@dataclass(slots=True)
class _Draft:
    """An entry while its lines are read."""

    start: int
    notes: list[str] = field(default_factory=list)
    fields: dict[str, list[str]] = field(default_factory=dict)
    keyword: str = ""  # the last one, which a bare string continues
    keyword_line: int = 0
    has_string: bool = True
    msgid_line: int = 0
    obsolete: bool = False
    broken: bool = False


class _Reader:
    def __init__(self, catalog: Catalog, lines: list[str]) -> None:
        self.catalog = catalog
        self.lines = lines
        self.draft = _Draft(0)
        self.number = 0
        self.last_marker = -1  # the line of a conflict marker

    def read(self) -> None:
        in_conflict = False
        for typed in self.lines:
            self.number += 1
            if len(self.catalog.faults) >= _MOST_FAULTS:
                self.fault("there are too many faults to read on; none of this catalog is used")
                self.catalog.entries.clear()
                return
            line = typed.strip(" \t\r\f\v")
            if not line:
                if self.draft.broken and not self.draft.fields and not in_conflict:
                    self.draft = _Draft(self.number, self.draft.notes)  # the next entry is sound
            elif line.startswith(_CONFLICT):
                self.last_marker = self.number
                if not in_conflict:
                    self.fault("a git conflict marker; keep one side and delete the marker lines")
                in_conflict = line[0] == "<" or (in_conflict and line[0] != ">")
                self.draft.broken = True
            elif in_conflict:
                continue
            elif line[0] != "#":
                self.statement(line, obsolete=False)
            elif line[1:2] == "~" and line[2:3] != "|":
                if line := line[2:].lstrip(" \t"):
                    (self.note if line[0] == "#" else self.obsolete_statement)(line)
            else:
                self.note(line)
        self.number += 1
        if self.draft.fields:
            self.finish()
        elif self.draft.notes:
            self.catalog.trailer = "\n".join(self.lines[self.draft.start :]).strip("\n")

    def fault(self, message: str, line: int = 0) -> None:
        if len(self.catalog.faults) <= _MOST_FAULTS:
            self.catalog.faults.append(Fault(self.catalog.path, line or self.number, message))
        self.draft.broken = True

    def note(self, line: str) -> None:
        if self.draft.fields:
            self.finish()
        self.draft.notes.append(line)

    def obsolete_statement(self, line: str) -> None:
        self.statement(line, obsolete=True)

    def statement(self, line: str, obsolete: bool) -> None:
        position = 0
        if line[0] != '"':
            keyword = _KEYWORD.match(line)
            if not keyword:
                self.fault(_not_a_statement(line))
                return
            self.begin(keyword[1], obsolete)
            position = keyword.end()
        elif not self.draft.keyword:
            if not self.draft.broken:
                self.fault("this string belongs to no msgid or msgstr")
                self.finish_stray()
            return
        draft = self.draft
        if obsolete != draft.obsolete and not draft.broken:
            self.fault("only some lines of this entry start with #~")
        while position < len(line):
            string = _STRING.match(line, position)
            if not string:
                self.fault(_not_a_string(line, position))
                return
            text, position = string[1], string.end()
            if "\\" in text:
                text = _ESCAPE.sub(self.unescape, text)
            draft.fields[draft.keyword].append(text)
            draft.has_string = True

    def finish_stray(self) -> None:
        """A comment has cut a msgstr in two, so the entry before it is not whole."""
        entries = self.catalog.entries
        if entries and entries[-1].msgid:
            entries.pop()

    def begin(self, keyword: str, obsolete: bool) -> None:
        last = self.draft.keyword
        if last and (keyword == "msgctxt" or (keyword == "msgid" and last != "msgctxt")):
            self.finish()
            last = ""
        draft = self.draft
        self.expect_string()
        if keyword not in _allowed_after(last) and not draft.broken:
            self.fault(f"{keyword} cannot follow {last}" if last else f"{keyword} has no msgid")
        if not last:
            draft.obsolete = obsolete
        if keyword == "msgid":
            draft.msgid_line = self.number
        draft.fields[keyword] = []
        draft.keyword, draft.keyword_line, draft.has_string = keyword, self.number, False

    def expect_string(self) -> None:
        draft = self.draft
        if not draft.has_string and not draft.broken:
            self.fault(f'{draft.keyword} needs a string, even if only ""', draft.keyword_line)

    def finish(self) -> None:
        draft = self.draft
        self.expect_string()
        if not draft.keyword.startswith("msgstr") and not draft.broken:
            self.fault("this entry has no msgstr", draft.keyword_line)
        source = "\n".join(self.lines[draft.start : self.number - 1]).strip("\n")
        if not draft.broken:
            self.catalog.entries.append(entry := _entry(draft, source))
            entry.gap = self.gap_above(draft.start)
        # An entry that starts right after a conflict may have lost its flags in it.
        self.draft = _Draft(self.number - 1, broken=self.last_marker == self.number - 1)

    def gap_above(self, start: int) -> int:
        above = start
        while above and not self.lines[above - 1]:
            above -= 1
        return start - above if above else 1

    def unescape(self, escape: re.Match[str]) -> str:
        if escape[2] in _ESCAPED:
            return _ESCAPED[escape[2]]
        if escape[1]:
            codes = escape[1].split("\\")[1:]
            try:
                data = bytes(
                    int(code[1:], 16) if code[0] == "x" else int(code, 8) for code in codes
                )
                return data.decode(self.catalog.saved.encoding)
            except ValueError:
                pass
        self.fault(f"{escape[0]} is no escape; in a catalog a backslash is written \\\\")
        return ""


def _allowed_after(keyword: str) -> tuple[str, ...]:
    if keyword.endswith("]"):
        return (f"msgstr[{int(keyword[7:-1]) + 1}]",)
    return _NEXT[keyword]


_NEXT = {
    "": ("msgctxt", "msgid"),
    "msgctxt": ("msgid",),
    "msgid": ("msgstr", "msgid_plural"),
    "msgid_plural": ("msgstr[0]",),
    "msgstr": (),
}


def _not_a_statement(line: str) -> str:
    word = re.split(r'[\s"]', line[:40])[0]
    if guess := near_miss(word.lower(), ("msgid", "msgstr", "msgctxt")):
        return f"unknown keyword {word!r}{guess}"
    return f'expected msgid, msgstr, a # comment or text in straight "quotes", not {line[:20]!r}'


def _not_a_string(line: str, position: int) -> str:
    if position and line[:position].rstrip().endswith('"'):
        return 'text follows the closing quote; a quote inside the text is written \\"'
    if line[position] == '"':
        return 'the closing " is missing'
    return f'the text must start with a straight ", not {line[position]!r}'


def _entry(draft: _Draft, source: str) -> Entry:
    fields = {keyword: "".join(strings) for keyword, strings in draft.fields.items()}
    entry = Entry(fields["msgid"], fields.get("msgstr", ""), line=draft.msgid_line, source=source)
    entry.obsolete, entry.context = draft.obsolete, fields.get("msgctxt")
    if "msgid_plural" in fields:
        forms = [text for keyword, text in fields.items() if keyword.endswith("]")]
        entry.plural, entry.msgstr = fields["msgid_plural"], forms[0]
        entry.plural_msgstrs = tuple(forms[1:])
    if not draft.notes:
        return entry
    notes: dict[str, list[str]] = defaultdict(list)
    for note in draft.notes:
        notes[_NOTES.get(note[1:2], "comment")].append(note)
    entry.references = tuple(word for note in notes["references"] for word in note[2:].split())
    entry.extracted = tuple(note[2:].strip() for note in notes["extracted"])
    flags = (flag.strip() for note in notes["flags"] for flag in note[2:].split(","))
    entry.flags = tuple(filter(None, flags))
    entry.comments = tuple(note[1:].removeprefix(" ") for note in notes["comment"])
    previous = "".join(note.partition("|")[2] for note in notes["previous"])
    if previous and (found := re.search(rf"\bmsgid\s*((?:{_STRING.pattern})+)", previous)):
        typed = "".join(_STRING.findall(found[1]))
        entry.previous = _ESCAPE.sub(lambda escape: _ESCAPED.get(escape[2], escape[0]), typed)
    return entry


def _refuse_duplicates(catalog: Catalog) -> None:
    first: dict[tuple[str | None, str], Entry] = {}
    disputed = set()
    for entry in catalog.entries:
        if entry.obsolete:
            continue
        key = (entry.context, normalize("NFC", entry.msgid))
        earlier = first.setdefault(key, entry)
        if earlier is entry:
            continue
        same = (earlier.msgstr, earlier.fuzzy) == (entry.msgstr, entry.fuzzy)
        how = "the same" if same else "another"
        message = f"this msgid is also at line {earlier.line}, with {how} translation; keep one"
        catalog.faults.append(Fault(catalog.path, entry.line, message, warning=same))
        if not same:
            disputed |= {id(earlier), id(entry)}
    catalog.entries = [entry for entry in catalog.entries if id(entry) not in disputed]
