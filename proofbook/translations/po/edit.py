"""Changing some entries of a catalog's file, and no other byte of it."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from proofbook.base.faults import BookError, Fault, errors
from proofbook.base.files import write_atomically
from proofbook.translations.po import Catalog, Entry
from proofbook.translations.po.read import parse_catalog
from proofbook.translations.po.write import catalog_bytes, field_lines

_MSGID = re.compile(r"\s*(?:#~\s*)?msgid\b")
_FLAGS = ("#,", "#=", "#!")
_OTHER_NOTES = ("#:", "#.", "#|", "#~", *_FLAGS)
_FUZZY = re.compile(r"(?<![^\s,])fuzzy(?![^\s,])[ \t]*(?:,[ \t]*)?")


def with_entry(data: bytes, path: Path, wanted: Entry, after: Entry | None = None) -> bytes:
    """The file with this entry's msgstr, fuzzy flag and comments. Raises BookError.

    An entry that the file lacks is put after the one like `after`, or else before all others.
    """
    catalog = parse_catalog(data, path)
    old = catalog.get(wanted.msgid, wanted.context)
    if old is None and (faults := errors(catalog.faults)):
        raise BookError(*faults)  # the entry may be one of those that could not be read
    file = _File(data, catalog)
    try:
        if old is None:
            _add(file, catalog, wanted, after)
        if added := old or parse_catalog(file.joined(), path).get(wanted.msgid, wanted.context):
            _change(file, catalog, added, wanted)
    except UnicodeEncodeError as error:
        lacked, charset = error.object[error.start], catalog.saved.encoding.upper()
        problem = f"{charset} has no {lacked!r}; convert the catalog to UTF-8, or do without it"
        raise BookError(Fault(path, old.line if old else 0, problem)) from None
    _confirm(catalog, parse_catalog(edited := file.joined(), path), wanted)
    return edited


def with_comments(path: Path, entries: Iterable[Entry]) -> bytes:
    """The entries were read from this file, and have other `comments` now. Raises BookError."""
    catalog = parse_catalog(data := path.read_bytes(), path)
    if faults := errors(catalog.faults):
        raise BookError(*faults)
    file, known = _File(data, catalog), {entry.line: entry for entry in catalog.entries}
    for entry in sorted(entries, key=lambda each: -each.line):
        if not (old := known.get(entry.line)) or old.source != entry.source:
            raise BookError(Fault(path, entry.line, "this entry was changed meanwhile; try again"))
        _change(file, catalog, old, entry)
    return file.joined()


def replace_if_unchanged(path: Path, was: bytes | None, data: bytes) -> bool:
    """In one step. The file is looked at last of all, since syncing the new one takes a while."""
    ready = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        write_atomically(ready, data, durable=True)
        if path.exists():
            shutil.copymode(path, ready)
        if (path.read_bytes() if path.exists() else None) != was:
            return False
        os.replace(ready, path)
        return True
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        ready.unlink(missing_ok=True)


def first_line(entry: Entry) -> int:
    """Of the entry as it was typed, with its comments."""
    lines = entry.source.split("\n")
    return entry.line - next(n for n, line in enumerate(lines) if _MSGID.match(line))


class _File:
    """Its lines with their own ends. Some charsets would not give back the bytes they were read
    from, so a line is held as Latin-1, in which the syntax can still be seen."""

    def __init__(self, data: bytes, catalog: Catalog) -> None:
        self._saved = saved = catalog.saved
        self._codec = saved.encoding if saved.encoding.startswith("utf-16") else "latin-1"
        text = data[len(saved.mark) :].decode(self._codec)
        end = "\r" if "\r" in text and "\n" not in text else "\n"
        self.lines: list[str] = re.findall(f"[^{end}]*{end}|[^{end}]+", text)
        self.newline = end if end == "\r" else saved.newline
        self._is_open = bool(text) and not text.endswith(end)
        if self._is_open:
            self.lines[-1] += self.newline

    def place(self, entry: Entry) -> slice:
        start = first_line(entry) - 1
        return slice(start, start + entry.source.count("\n") + 1)

    def line(self, text: str, like: str = "") -> str:
        end = like[len(like.rstrip("\r\n")) :] or self.newline
        return text.encode(self._saved.encoding).decode(self._codec) + end

    def joined(self) -> bytes:
        text = "".join(self.lines)
        text = text.removesuffix(self.newline) if self._is_open else text
        return self._saved.mark + text.encode(self._codec)


def _change(file: _File, catalog: Catalog, old: Entry, wanted: Entry) -> None:
    place = file.place(old)
    # Each line as it is in the file, and as it reads.
    lines = list(zip(file.lines[place], map(str.strip, old.source.split("\n")), strict=True))
    first = next(n for n, (_, line) in enumerate(lines) if line.startswith("msg"))
    start = next(n for n, (_, line) in enumerate(lines) if line.startswith("msgstr"))
    ends = (n for n, (_, line) in enumerate(lines) if n > start and line.startswith("msgstr"))
    end = next(ends, len(lines))
    while not lines[end - 1][1]:
        end -= 1
    fields = [kept for kept, _ in lines]
    if wanted.msgstr != old.msgstr:
        keyword = "msgstr" if old.plural is None else "msgstr[0]"
        typed = field_lines(catalog, keyword, wanted.msgstr)
        fields[start:end] = [file.line(each, like=fields[start]) for each in typed]
    file.lines[place] = [*_notes(file, lines[: first + 1], old, wanted), *fields[first:]]


def _notes(file: _File, lines: list[tuple[str, str]], old: Entry, wanted: Entry) -> Iterator[str]:
    """In gettext's order. The last of the lines is the first field's, and is not given back."""
    comments = iter(old.comments)
    added = [f"# {each}" for each in wanted.comments if each not in old.comments]
    needs_flag = wanted.fuzzy and not old.fuzzy
    for kept, line in lines:
        if line.startswith(("msg", *_OTHER_NOTES)):
            yield from (file.line(each, like=kept) for each in added)
            added = []
        if needs_flag and line.startswith("#,"):
            kept, needs_flag = kept.replace("#,", "#, fuzzy,", 1), False
        elif needs_flag and line.startswith(("msg", "#|")):
            yield file.line("#, fuzzy", like=kept)
            needs_flag = False
        if line.startswith(_FLAGS) and not wanted.fuzzy and _FUZZY.search(line[2:]):
            if flags := _FUZZY.sub("", line[2:]).rstrip(", \t"):
                yield file.line(line[:2] + flags, like=kept)
        elif line.startswith(("#|", "#~|")):
            yield from [kept] * (wanted.fuzzy or wanted.previous is not None)
        elif line.startswith("#") and not line.startswith(_OTHER_NOTES):
            comment = next(comments, None)
            yield from [kept] * (comment is None or comment in wanted.comments)
        elif not line.startswith("msg"):
            yield kept


def _add(file: _File, catalog: Catalog, wanted: Entry, after: Entry | None) -> None:
    """As it is typed in its `source`, if it has one, which may hold another translation."""
    alone = Catalog(catalog.path, entries=[wanted])
    lines = [file.line(each) for each in catalog_bytes(alone).decode().split("\n")[:-1]]
    before = (after and catalog.get(after.msgid, after.context)) or catalog.header
    at = file.place(before).stop if before else 0
    blank = [file.newline] * bool(file.lines)
    edits = [(slice(at, at), [*blank, *lines] if at else [*lines, *blank])]
    # gettext refuses a message that is also there as an obsolete one.
    for retired in (file.place(each) for each in catalog.entries if each.key == wanted.key):
        has_gap = retired.start > 0 and not file.lines[retired.start - 1].strip()
        edits.append((slice(retired.start - has_gap, retired.stop), []))
    for place, new in sorted(edits, key=lambda edit: (edit[0].start, edit[0].stop), reverse=True):
        file.lines[place] = new


def _confirm(before: Catalog, after: Catalog, wanted: Entry) -> None:
    """The reader has the last word on what was written."""

    def others(catalog: Catalog) -> list[Entry | None]:
        ours = catalog.get(wanted.msgid, wanted.context)
        rest = (e for e in catalog.entries if e is not ours and e.key != wanted.key)
        return [catalog.header, *rest]

    known = {fault.message for fault in errors(before.faults)}
    entry = after.get(wanted.msgid, wanted.context)
    is_written = entry and (entry.msgstr, entry.fuzzy) == (wanted.msgstr, wanted.fuzzy)
    if not is_written or others(before) != others(after):
        new = [fault for fault in errors(after.faults) if fault.message not in known]
        vague = Fault(before.path, 0, "this entry cannot be changed alone; edit it in the file")
        raise BookError(*new or [vague])
