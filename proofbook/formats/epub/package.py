"""Binds pages into an EPUB 3 file, with the files that they use and no others."""

from __future__ import annotations

import io
import os
import posixpath
import re
import time
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from pathlib import Path

from sphinx.config import Config

from proofbook.base.files import decode, digest
from proofbook.formats.epub import addresses
from proofbook.formats.epub.foreign import mend_svg_file
from proofbook.formats.epub.page import Page
from proofbook.formats.epub.stylesheet import FULL_SUFFIX, for_readers
from proofbook.formats.epub.tree import xml_safe
from proofbook.formats.shared.contents import Item
from proofbook.formats.shared.hypertext import locate
from proofbook.formats.shared.raw_html import is_external
from proofbook.formats.shared.templating import render
from proofbook.sphinxext.state import edition_of

NAVIGATION = "nav.xhtml"
_MEDIA_TYPES = {
    ".css": "text/css",
    ".gif": "image/gif",
    ".jpeg": "image/jpeg",
    ".jpg": "image/jpeg",
    ".otf": "font/otf",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".ttf": "font/ttf",
    ".woff": "font/woff",
    ".woff2": "font/woff2",
}
_COMPRESSED = {".gif", ".jpeg", ".jpg", ".png", ".woff", ".woff2"}


@dataclass
class _File:
    id: str
    media_type: str
    content: bytes = b""
    properties: set[str] = field(default_factory=set)


class Package:
    def __init__(self, folder: Path, config: Config) -> None:
        self._folder, self._config, self._edition = folder, config, edition_of(config)
        self._language = config.epub_language.replace("_", "-")
        self._right_to_left = self._edition.language.right_to_left
        self._files: dict[str, _File] = {}
        self.pages: dict[str, Page] = {}  # in reading order

    def add_page(self, name: str) -> None:
        html = decode((self._folder / name).read_bytes(), self._folder / name)
        page = Page(name, html, self._language, self._right_to_left, partial(self._has, name))
        self.pages[name] = page
        file = self._add(name, "application/xhtml+xml")
        file.properties = page.properties | ({"nav"} if name == NAVIGATION else set())

    def add_cover(self, name: str) -> bool:
        if taken := self._take(name):
            self._files[name].properties.add("cover-image")
        return taken

    def _add(self, name: str, media_type: str) -> _File:
        return self._files.setdefault(name, _File(f"item-{len(self._files)}", media_type))

    def _take(self, name: str) -> bool:
        if name in self._files:
            return True
        path, suffix = self._folder / name, posixpath.splitext(name)[1].lower()
        if suffix not in _MEDIA_TYPES or name.startswith(("../", "/")) or not path.is_file():
            return False
        file = self._add(name, _MEDIA_TYPES[suffix])
        file.content = path.read_bytes()
        if suffix == ".css":
            css, has = decode(file.content, path), partial(self._has, name)

            def split() -> list[bytes]:
                return [for_readers(css, has, each).encode() for each in (True, False)]

            # One that names files must be read each time, since that packs them.
            is_alone = not re.search(r"(?i)url|@import|\\", css)
            cache = self._edition.cache
            plain, full = cache.remember(f"css {name}", digest(css), split) if is_alone else split()
            file.content = plain
            if full != plain:
                self._add(name.removesuffix(".css") + FULL_SUFFIX, file.media_type).content = full
        elif suffix == ".svg":
            file.content = mend_svg_file(file.content)
        return True

    def _has(self, start: str, address: str) -> bool:
        name = locate(start, address)[0]
        return name != start and not is_external(address) and self._take(name)

    def bind(self, contents: Sequence[Item]) -> bytes:
        for name, page in self.pages.items():
            self._files[name].content = page.content(self.pages)
        now = int(os.environ.get("SOURCE_DATE_EPOCH") or time.time())
        about = {"config": self._config, "language": self._language, "addresses": addresses}
        manifest = render(
            "content.opf",
            **about,
            right_to_left=self._right_to_left,
            files=self._files,
            spine=self.pages,
            accessibility=self._accessibility(),
            modified=time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(now)),
        )
        ncx = render("toc.ncx", **about, contents=contents, next_number=count().__next__)
        files: dict[str, str | bytes] = {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": render("container.xml"),
            "content.opf": xml_safe(manifest),
            "toc.ncx": xml_safe(ncx),  # for readers that know only EPUB 2
        }
        return _zip(files | {addresses.packed(n): file.content for n, file in self._files.items()})

    def _accessibility(self) -> Iterator[tuple[str, str]]:
        """Only what is true of this book."""
        _, alts = self._edition.words, [alt for page in self.pages.values() for alt in page.alts]
        yield "accessMode", "textual"
        yield "accessMode", "visual"
        yield "accessModeSufficient", "textual" if all(alts) else "textual,visual"
        features = ["structuralNavigation", "tableOfContents", "readingOrder"]
        features += ["displayTransformability"] + ["alternativeText"] * all(alts)
        features += ["MathML"] * any("mathml" in page.properties for page in self.pages.values())
        yield from (("accessibilityFeature", feature) for feature in features)
        may_flash = any(file.media_type == "image/gif" for file in self._files.values())
        yield "accessibilityHazard", "unknown" if may_flash else "none"
        summary = _(
            "The text can be resized, and is divided by headings. Code and output are text."
        )
        yield "accessibilitySummary", summary


def _zip(files: Mapping[str, str | bytes]) -> bytes:
    """Equal files give equal bytes, on any day and any system."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            member.create_system, member.external_attr = 3, 0o100644 << 16
            stored = name == "mimetype" or posixpath.splitext(name)[1] in _COMPRESSED
            archive.writestr(
                member, content, zipfile.ZIP_STORED if stored else zipfile.ZIP_DEFLATED
            )
    return stream.getvalue()
