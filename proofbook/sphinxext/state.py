"""What one Sphinx run is building: which book, in which language."""

from __future__ import annotations

from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from proofbook.base.cache import Cache
from proofbook.base.faults import Fault
from proofbook.base.languages import Language
from proofbook.book import Book
from proofbook.drawings.pictures import Pictures
from proofbook.translations.lookup import Translations, Words
from proofbook.translations.message import Message
from proofbook.translations.report import Progress

if TYPE_CHECKING:
    from sphinx.config import Config
    from sphinx.environment import BuildEnvironment


@dataclass
class EditionState:
    book: Book
    language: Language
    cache: Cache
    #: Whether this run only lists the messages. It then runs no proof and reads no record.
    extracting: bool = False
    image_suffix: str = ""  # of a drawing; none for a builder that shows no images
    #: The next build must try again: a program or a server was wanting, or a passage is not true.
    is_provisional: bool = False
    settings_messages: list[Message] = field(default_factory=list)
    glossary_digest: str = ""  # of the glossary that pages are being read with
    shared_digest: str = ""  # of all that one page can show of another
    shown_on: dict[str, list[str]] = field(default_factory=dict)  # by proof: its pages, in order
    unshown: dict[str, list[str]] = field(default_factory=dict)  # by page: the proofs to add
    drawn: dict[str, bytes] = field(default_factory=dict)  # each drawing, by its file's name
    report: Progress = field(default_factory=Progress)  # known once the pages have been read
    #: Held while Sphinx works, so that no timed proof starts beside it.
    machine: ExitStack = field(default_factory=ExitStack)

    @property
    def translated(self) -> bool:
        return self.language != self.book.source_language

    @property
    def marks_language(self) -> Language:
        return self.book.marks_language(self.language)

    @cached_property
    def translations(self) -> Translations:
        return Translations(self.book, self.language, self.cache)

    @property
    def words(self) -> Words:
        return self.translations.words

    @cached_property
    def pictures(self) -> Pictures:
        return Pictures(self.book, self.language, self.cache)


class Stop(SystemExit):
    """Ends a Sphinx run. Sphinx would answer any ordinary exception with a traceback."""

    def __init__(self, *faults: Fault) -> None:
        self.faults = sorted(set(faults))
        super().__init__("\n".join(map(str, self.faults)))


EDITIONS: WeakKeyDictionary[Config, EditionState] = WeakKeyDictionary()


def edition_of(config: Config) -> EditionState:
    """Known from `config-inited` on, for handlers of the default priority."""
    return EDITIONS[config]


def reading_env(document: object) -> BuildEnvironment | None:
    """None unless the document is a page of a book, and is being read."""
    env = getattr(getattr(document, "settings", None), "env", None)
    return env if env and env.config in EDITIONS and env.docname else None
