"""One entry under the editor: which file has it, what a draft of it earns, and saving it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from proofbook.base.faults import BookError, Fault, errors
from proofbook.base.files import digest
from proofbook.base.limits import CATALOG_BYTES
from proofbook.building.lock import locked
from proofbook.translations.lookup import Found, Translations
from proofbook.translations.message import COMMENT, Extraction, Message
from proofbook.translations.po import Catalog, Entry
from proofbook.translations.po.edit import replace_if_unchanged, with_entry
from proofbook.translations.po.read import parse_catalog
from proofbook.translations.po.write import catalog_bytes
from proofbook.translations.refusals import refusals_in
from proofbook.translations.reviewed import with_review
from proofbook.translations.update import plan_update

_UNWRITABLE = re.compile("[\0\x04]")  # gettext ends a string at one, and a context at the other
_HEADER = b'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n'


class Draft(NamedTuple):
    """What a person has typed and ticked."""

    text: str
    reviewed: bool = False
    reason: str = ""  # why it differs from its source on purpose
    unfinished: bool = False


@dataclass
class _Supposed(Translations):
    """The lookup as it would be if one entry were saved."""

    path: Path = Path()
    entry: Entry = field(default_factory=lambda: Entry(""))

    def catalogs(self, name: str) -> list[Catalog]:
        return [
            replace(each, entries=[self.entry]) if each.path == self.path else each
            for each in super().catalogs(name)
        ]


class Editable:
    """A message of a catalog, with the files as they were when `translations` read them."""

    def __init__(
        self, translations: Translations, extraction: Extraction, name: str, message: Message
    ) -> None:
        self.translations, self.extraction = translations, extraction
        self.name, self.message = name, message
        self.holder, self.found = self._held()
        self.path = self.found.path

    def _uses(self, name: str) -> list[Message]:
        messages = self.extraction.catalogs.get(name, ())
        key = self.message.key
        return [each for each in messages if each.key == key]

    def _held(self) -> tuple[str, Found]:
        """Included text is translated at its own page, unless this page has its own wording."""
        find, home = self.translations.find, self.message.home
        own = find(self.name, replace(self.message, home=""))
        if own.state in {"missing", "outdated"} and (uses := self._uses(home)):
            lent = find(home, replace(uses[0], home=""))
            if own.state == "missing" or lent.state != "missing":
                return home, lent
        return self.name, own

    @property
    def version(self) -> str:
        """Changes with all that a save would overwrite."""
        entry = self.found.entry
        if entry is None or not (entry.msgstr or entry.comments):
            return ""  # so `update` may add the blank entry meanwhile
        return digest(str(self.path), entry.msgstr, str(entry.fuzzy), *entry.comments)

    @cached_property
    def _planned(self) -> Catalog:
        """The catalog as `update` would leave it, which says how a missing entry should look."""
        book, language = self.translations.book, self.translations.language
        plan = plan_update(book, language, {self.holder: self.extraction.catalogs[self.holder]})
        content = next((each.content for each in plan.changes if each.path == self.path), b"")
        return parse_catalog(content, self.path)

    @cached_property
    def entry(self) -> Entry:
        """If the file lacks it, this may hold the translation of the text that it replaced."""
        text, context = self.message.text, self.message.context
        entry = self.found.entry or self._planned.get(text, context)
        return entry or Entry(normalize("NFC", text), context=context)

    @property
    def reason(self) -> str:
        mark = next(filter(_is_deliberate, self.entry.comments), "")
        return mark.strip()[len("deliberate") :].strip(":： ") or mark.strip()

    def drafted(self, draft: Draft) -> Entry:
        entry, reason = self.entry, " ".join(draft.reason.split())
        if reason != " ".join(self.reason.split()):
            others = tuple(each for each in entry.comments if not _is_deliberate(each))
            entry = replace(entry, comments=others + (f"deliberate: {reason}",) * bool(reason))
        flags = (" ".join(w for w in flag.split() if w != "fuzzy") for flag in entry.flags)
        entry = replace(
            entry,
            msgstr=draft.text,
            flags=("fuzzy",) * draft.unfinished + tuple(filter(None, flags)),
            previous=entry.previous if draft.unfinished else None,
        )
        return with_review(entry, draft.reviewed and entry.translated)

    def judged(self, draft: Draft) -> tuple[Found, list[Fault]]:
        """For each use of the text, since a heading and a label are not read alike."""
        known = self.translations
        supposed = _Supposed(known.book, known.language, known.cache, known.glossary)
        supposed.path, supposed.entry = self.path, self.drafted(draft._replace(unfinished=False))
        uses = [replace(each, home="") for n in (self.name, self.holder) for each in self._uses(n)]
        found = [supposed.find(self.holder, each) for each in uses]
        faults = [fault for each in found if each.path == self.path for fault in each.faults]
        if any(each.kind == COMMENT for each in uses):
            faults += refusals_in(supposed, self.holder, self.extraction.listings[self.name], uses)
        return found[0], list(dict.fromkeys(faults))

    def save(self, draft: Draft) -> bool:
        """False if the file has changed since it was read. Raises BookError or OSError."""
        if not draft.unfinished and (faults := errors(self.judged(draft)[1])):
            raise BookError(*faults)
        if mark := _UNWRITABLE.search(draft.text + " ".join(draft.reason.split())):
            problem = f"a catalog cannot hold the control character U+{ord(mark[0]):04X}"
            raise BookError(Fault(self.path, 0, problem))
        if not draft.text and self.found.entry is None:
            return True
        real, wanted = self._real_path(), self.drafted(draft)
        after = None if self.found.entry else next(self._earlier(), None)
        with locked(self.translations.book.workshop / "editing"):  # against a second `serve`
            was = real.read_bytes() if real.exists() else None
            now = parse_catalog(was or b"", self.path).get(wanted.msgid, wanted.context)
            if now != self.found.entry:
                return False
            header = self._planned.header if not was else None
            start = was or (catalog_bytes(Catalog(real, header)) if header else _HEADER)
            data = with_entry(start, self.path, wanted, after)
            return data == was or replace_if_unchanged(real, was, data)

    def _earlier(self) -> Iterator[Entry]:
        """The entries of the messages before this one, the nearest first."""
        catalog = next(c for c in self.translations.catalogs(self.holder) if c.path == self.path)
        messages = {each.key: each for each in self.extraction.catalogs[self.holder]}
        before = list(messages.values())[: list(messages).index(self.message.key)]
        return filter(None, (catalog.get(each.text, each.context) for each in reversed(before)))

    def _real_path(self) -> Path:
        real, folders = Path(os.path.realpath(self.path)), self.translations.book.locale_dirs
        if real.suffix != ".po" or not any(map(real.is_relative_to, folders)):
            problem = "this leads out of the book's catalogs, so the editor does not write to it"
        elif real.exists() and not (real.is_file() and real.stat().st_size <= CATALOG_BYTES):
            problem = "this cannot be read as a catalog"
        elif real.exists() and not real.stat().st_mode & 0o222:
            problem = "this catalog is read-only"
        else:
            return real
        raise BookError(Fault(self.path, 0, problem))


def _is_deliberate(comment: str) -> bool:
    return Entry("", comments=(comment,)).deliberate
