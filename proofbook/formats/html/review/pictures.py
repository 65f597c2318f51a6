"""The picture that a label belongs to, as the review pages show it."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping
from pathlib import Path

from proofbook.base.files import digest
from proofbook.sphinxext.directives.drawing import FOLDER, stem_of
from proofbook.translations.lookup import Translations
from proofbook.translations.outline import PageOutline

#: Its address from the folder of the review pages, its content if it belongs there, its labels.
Shown = tuple[str, str | None, list[str]]


def pictures_of(
    page: PageOutline, words: Mapping[str, tuple[str, str]], translations: Translations, site: Path
) -> Iterator[Shown]:
    """`words` has the source and the translation of each passage that differs from its source."""
    for name, labels in page.drawings.items():
        stem = stem_of(name, dict(words[each] for each in labels if each in words))
        # After a build that failed, the site has it with the labels of the last good one.
        files = site / FOLDER / f"{stem}.svg", site / FOLDER / f"{name}.svg"
        file = next(filter(Path.is_file, files), None)
        if file := file or min((site / FOLDER).glob(f"{name}-??????.svg"), default=None):
            yield f"../{FOLDER}/{file.name}", None, labels
    for name, labels in page.images.items():
        from proofbook.translations.svg import translated_svg

        path, own = translations.book.source / name, dict(words[e] for e in labels if e in words)
        with contextlib.suppress(OSError, ValueError):  # the page's build says what is wrong
            text = translated_svg(path.read_bytes(), path, own, translations.language).decode()
            yield f"pictures/{digest(text)[:10]}.svg", text, labels
