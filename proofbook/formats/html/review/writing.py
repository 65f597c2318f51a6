"""Brings the folder of the review pages up to date."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from proofbook.base.files import digest, keep_only, write_atomically
from proofbook.formats.html.review import FOLDER
from proofbook.formats.html.review.pages import INDEX, Reviewer
from proofbook.formats.html.review.wording import Question
from proofbook.formats.shared.templating import render
from proofbook.translations.lookup import Translations
from proofbook.translations.message import Extraction
from proofbook.translations.report import Progress


class _Written(NamedTuple):
    """The files of one catalog, or the index, as a build left them."""

    key: str
    asked: dict[Question, str | None]
    title: str
    files: dict[str, tuple[int, int]]  # size and time


def write_review(
    translations: Translations,
    extraction: Extraction,
    site: Path,
    progress: Progress,
    address: Callable[[str], str],
) -> None:
    """A file is made again only when something that it shows has changed."""
    reviewer, folder = Reviewer(translations, extraction, progress, site, address), site / FOLDER
    wording, slot = reviewer.wording, f"review {site}"
    before: dict[str, _Written] = translations.cache.get(slot, reviewer.key) or {}
    now: dict[str, _Written] = {}

    def is_kept(name: str, key: str) -> bool:
        old = now[name] = before.get(name, _Written("", {}, "", {}))
        is_there = old.key == key and old.files == _states(folder, old.files)
        return is_there and all(wording.ask(*each) == said for each, said in old.asked.items())

    def write(files: Mapping[str, str]) -> dict[str, tuple[int, int]]:
        for name, content in files.items():
            write_atomically(folder / name, content)
        return _states(folder, files)

    for name in extraction.catalogs:
        if not is_kept(name, key := reviewer.key_of(name)):
            wording.asked = {}
            title = reviewer.title(name)
            files = write(reviewer.files(name, title))
            now[name] = _Written(key, dict(wording.asked), title, files)
    index = reviewer.index({name: each.title for name, each in now.items()})
    if not is_kept("", key := digest(repr(index))):
        now[""] = _Written(key, {}, "", write({INDEX: render(INDEX, **index)}))
    if now != before:
        old, new = ({file for e in each.values() for file in e.files} for each in (before, now))
        if old != new:
            keep_only(folder, {folder / file for file in new})
        translations.cache.put(slot, reviewer.key, now)


def _states(folder: Path, names: Iterable[str]) -> dict[str, tuple[int, int]]:
    found = {}
    for name in names:
        with contextlib.suppress(OSError):
            stat = os.stat(f"{folder}/{name}")
            found[name] = stat.st_size, stat.st_mtime_ns
    return found
