"""An edition's own copy of an SVG image whose labels are translated."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from unicodedata import category

from docutils import nodes

from proofbook.base.files import digest
from proofbook.base.fonts import font_file
from proofbook.formats import Format
from proofbook.formats.shared.images.picture import Picture
from proofbook.formats.shared.images.vectors import convert_svg
from proofbook.formats.shared.stand_ins import warn_of_loss
from proofbook.sphinxext.state import EditionState
from proofbook.translations.svg import translated_svg


def labelled(
    node: nodes.image, path: Path, words: Mapping[str, str], edition: EditionState, format: Format
) -> Picture | None:
    """None for a damaged file, which is then refused as in any other edition."""
    try:
        data = translated_svg(path.read_bytes(), path, words, edition.language)
    except ValueError:
        return None
    slot, key = f"image {format.name} {edition.language.folder} {path}", digest(data)
    picture: Picture = edition.cache.get(slot, key) or convert_svg(data, None, format)
    if picture.suffix == ".svg":  # the reader's own fonts draw it
        return Picture(".svg", data)
    letters = {c for text in words.values() for c in text if category(c)[0] in "LMN" and c > "~"}
    if letters and not _has_font(letters):
        for letter in (each for each in sorted(letters) if not _has_font({each})):
            advice = "try `proofbook tools --install`"
            warn_of_loss(node, f"no installed font has {letter!r}, for {path.name}; {advice}")
            edition.is_provisional = True
            return picture
    edition.cache.put(slot, key, picture)
    return picture


def _has_font(letters: set[str]) -> bool:
    return bool(font_file(":charset=" + " ".join(f"{ord(each):x}" for each in sorted(letters))))
