"""Reads the editions side by side. One that passed is not read again until something changes."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Sequence
from functools import partial
from itertools import groupby
from pathlib import Path

from proofbook.auditing.comparison import Comparison, Tally
from proofbook.auditing.expected import Expectations
from proofbook.auditing.files import file_of, wrong_downloads
from proofbook.base.faults import BookError, Fault
from proofbook.base.files import digest, file_digest
from proofbook.base.languages import Language
from proofbook.book import Book
from proofbook.building.extraction import extract
from proofbook.building.stamps import Edition
from proofbook.building.workers import Task, run_tasks
from proofbook.formats.shared.readback import Readback
from proofbook.measuring.setups import setups_of
from proofbook.translations.lookup import Translations
from proofbook.translations.message import WORDS, Extraction


def audit_editions(book: Book, editions: Sequence[Edition]) -> dict[Edition, Tally]:
    found, tallies, keys = extract(book), dict[Edition, Tally](), dict[Edition, str]()
    proofs = _proofs_digest(book)
    for language, group in groupby(editions, lambda each: each.language):
        wanted = digest(found.key, proofs, _catalogs_digest(book, found, language))
        for edition in group:
            keys[edition] = digest(wanted, _edition_digest(edition))
            if tally := book.cache.get(f"audit {edition}", keys[edition]):
                tallies[edition] = tally
    expectations: dict[Language, Expectations] = {}

    def compare(edition: Edition, readback: Readback | None, faults: list[Fault]) -> None:
        tallies[edition] = Tally(faults=faults)
        if readback:
            if edition.language not in expectations:
                expectations[edition.language] = Expectations(book, found, edition.language)
            wanted = expectations[edition.language]
            comparison = Comparison(edition, readback, found.engine, wanted.code)
            tallies[edition] = comparison.tally(wanted.of(edition.format.name))
        if not tallies[edition].faults:
            book.cache.put(f"audit {edition}", keys[edition], tallies[edition])

    unread = [each for each in editions if each not in tallies]
    slowest_first = sorted(unread, key=lambda each: not each.format.is_printed)
    run_tasks(deque(Task([each], _read, compare) for each in slowest_first))
    for edition in editions:
        if edition.format.is_site:
            tallies[edition].faults += wrong_downloads(edition.output, found.downloads)
    return tallies


def _read(edition: Edition) -> tuple[Readback, list[Fault]]:
    try:
        return edition.format.read(file_of(edition)), []
    except BookError:
        raise
    except Exception as error:  # a damaged file can fail anywhere in a reader
        message = f"this file is damaged ({type(error).__name__}: {error})"
        raise BookError(Fault(file_of(edition), 0, message)) from None


def _proofs_digest(book: Book) -> str:
    proofs = book.proofs
    files = {path for name in proofs.names() for path in proofs.files(name)}
    files |= set(map(proofs.record_path, proofs.names()))
    states = setups_of(proofs).digest(), *map(proofs.state, proofs.names())
    return digest(*states, *map(file_digest, sorted(files)))


def _catalogs_digest(book: Book, found: Extraction, language: Language) -> str:
    translations = Translations(book, language, book.cache)
    return digest(repr(translations.terms), *map(translations.digest, [WORDS, *found.catalogs]))


def _edition_digest(edition: Edition) -> str:
    path = file_of(edition)
    if not edition.format.is_site:
        return file_digest(path)
    # A page may link to any file beside its site, and that file must exist.
    beside = _files(path.parent, {each.folder for each in edition.book.languages})
    return digest(*beside, *(f"{name} {file_digest(name)}" for name in _files(path, set())))


def _files(folder: Path, skipped: set[str]) -> list[str]:
    found: list[str] = []
    for parent, children, names in os.walk(folder):
        children[:] = set(children) - skipped
        found += map(partial(os.path.join, parent), names)
    return sorted(found)
