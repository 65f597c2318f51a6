"""A gettext catalog and its entries."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any
from unicodedata import normalize

from proofbook.base.faults import Fault
from proofbook.base.writing_systems import joins_without_space

_MARK = re.compile(r"\s*deliberate\s*(?:[:：]|$)", re.IGNORECASE)
#: Sphinx's own way to say that a translation differs on purpose. A run of spaces is tried once.
NOQA = re.compile(r"(?<!\s)\s*#\s*noqa\s*$")


def entry_key(msgid: str, context: str | None = None) -> str:
    """Equal for two entries that gettext would call duplicates."""
    return normalize("NFC", msgid if context is None else f"{context}\x04{msgid}")


@dataclass(slots=True)
class Entry:
    msgid: str
    msgstr: str = ""
    flags: tuple[str, ...] = ()
    comments: tuple[str, ...] = ()  # the translator's
    extracted: tuple[str, ...] = ()
    references: tuple[str, ...] = ()
    previous: str | None = None  # the msgid that a fuzzy msgstr was written for
    obsolete: bool = False
    context: str | None = None
    plural: str | None = None
    plural_msgstrs: tuple[str, ...] = ()  # those after the first
    line: int = field(default=0, compare=False)  # of msgid
    source: str = field(default="", compare=False, repr=False)  # the entry as it was typed
    #: What a changed entry was made from. The parts that are the same stay as they were typed.
    was: Entry | None = field(default=None, compare=False, repr=False)
    gap: int = field(default=1, compare=False, repr=False)  # blank lines before it

    @property
    def key(self) -> str:
        return entry_key(self.msgid, self.context)

    def changed(self, **parts: Any) -> Entry:
        """A copy with other parts. The rest will be written as it was typed."""
        return replace(self, **parts, source="", was=self if self.source else self.was)

    @property
    def fuzzy(self) -> bool:
        return "fuzzy" in " ".join(self.flags).split()  # gettext parts them at spaces too

    @property
    def translated(self) -> bool:
        """Whether there is a translation to publish."""
        return bool(self.msgstr.strip().strip("\u200b\ufeff")) and not self.fuzzy

    @property
    def deliberate(self) -> bool:
        """Whether the translator has said that this entry differs from the source on purpose."""
        marks = (*self.comments, *self.flags)
        return any(map(_MARK.match, marks)) or (
            "noqa" in self.msgstr and bool(NOQA.search(self.msgstr))
        )


@dataclass(frozen=True)
class Saved:
    """How an editor saved the file."""

    encoding: str = "utf-8"
    mark: bytes = b""
    newline: str = "\n"

    def encode(self, text: str) -> bytes:
        return self.mark + text.replace("\n", self.newline).encode(self.encoding)


@dataclass
class Catalog:
    path: Path
    header: Entry | None = None
    entries: list[Entry] = field(default_factory=list)  # obsolete ones too, but not the header
    faults: list[Fault] = field(default_factory=list)
    trailer: str = ""  # comments after the last entry
    margins: tuple[str, str] = "", "\n"  # around the entries, where Babel leaves blank lines
    saved: Saved = field(default_factory=Saved)

    def get(self, msgid: str, context: str | None = None) -> Entry | None:
        """A space left at the end of a page's line changes the msgid, but not the message."""
        key = entry_key(msgid, context)
        return self._current.get(key) or self._respaced.get(single_spaced(key))

    @cached_property
    def _respaced(self) -> dict[str, Entry]:
        return {single_spaced(key): entry for key, entry in self._current.items()}

    @cached_property
    def _current(self) -> dict[str, Entry]:
        return {entry.key: entry for entry in reversed(self.entries) if not entry.obsolete}


def single_spaced(msgid: str) -> str:
    """Only a code block keeps its line breaks, and there the spaces count.

    Sphinx puts a space where a line ended, so wrapping Chinese anew would change the msgid.
    """

    def space(gap: re.Match[str]) -> str:
        before, after = msgid[gap.start() - 1 : gap.start()], msgid[gap.end() : gap.end() + 1]
        return "" if joins_without_space(before, after) else " "

    if "\n" in msgid or (msgid.isascii() and "  " not in msgid and "\t" not in msgid):
        return msgid
    return re.sub("[ \t]+", " " if msgid.isascii() else space, msgid)
