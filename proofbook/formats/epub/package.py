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
from itertools import count
from pathlib import Path

from proofbook.formats.epub.page import Page, is_external, locate
from proofbook.formats.epub.stylesheet import for_readers
from proofbook.formats.epub.templating import render
from proofbook.formats.shared.contents import Entry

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
_SVG_DOCTYPE = re.compile(rb"<!DOCTYPE[^>\[]*>")


@dataclass
class About:
    identifier: str
    title: str
    language: str
    right_to_left: bool
    vertical: bool
    accessibility_summary: str
    optional: Mapping[str, str]  # by Dublin Core name; an empty one is left out


@dataclass
class _Item:
    id: str
    media_type: str
    content: bytes = b""
    properties: set[str] = field(default_factory=set)


class Package:
    def __init__(self, folder: Path, about: About) -> None:
        self._folder, self._about = folder, about
        self._items: dict[str, _Item] = {}
        self.pages: dict[str, Page] = {}  # in reading order

    def add_page(self, name: str) -> None:
        html = (self._folder / name).read_text(encoding="utf-8", errors="replace")
        page = Page(name, html, self._about.language, self._about.right_to_left, self._take)
        self.pages[name] = page
        item = self._add(name, "application/xhtml+xml")
        item.properties = page.properties | ({"nav"} if name == NAVIGATION else set())

    def add_cover(self, name: str) -> bool:
        if taken := self._take(name):
            self._items[name].properties.add("cover-image")
        return taken

    def _add(self, name: str, media_type: str) -> _Item:
        return self._items.setdefault(name, _Item(f"item-{len(self._items)}", media_type))

    def _take(self, name: str) -> bool:
        if name in self._items:
            return True
        path, suffix = self._folder / name, posixpath.splitext(name)[1].lower()
        if suffix not in _MEDIA_TYPES or name.startswith(("../", "/")) or not path.is_file():
            return False
        item = self._add(name, _MEDIA_TYPES[suffix])
        item.content = path.read_bytes()
        if suffix == ".css":
            item.content = self._stylesheet(name, item.content.decode("utf-8-sig", "replace"))
        elif suffix == ".svg":
            item.content = _SVG_DOCTYPE.sub(b"", item.content, count=1)
        return True

    def _stylesheet(self, name: str, css: str) -> bytes:
        def has(address: str) -> bool:
            return not is_external(address) and self._take(locate(name, address)[0])

        return for_readers(css, has).encode("utf-8")

    def bind(self, entries: Sequence[Entry]) -> bytes:
        for name, page in self.pages.items():
            self._items[name].content = page.content(self.pages)
        now = int(os.environ.get("SOURCE_DATE_EPOCH") or time.time())
        manifest = render(
            "content.opf",
            about=self._about,
            items=self._items,
            spine=self.pages,
            accessibility=self._accessibility(),
            modified=time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(now)),
        )
        ncx = render("toc.ncx", about=self._about, entries=entries, next_number=count().__next__)
        files: dict[str, str | bytes] = {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": render("container.xml"),
            "content.opf": manifest,
            "toc.ncx": ncx,  # for readers that know only EPUB 2
        }
        return _zip(files | {name: item.content for name, item in self._items.items()})

    def _accessibility(self) -> Iterator[tuple[str, str]]:
        """Only what is true of this book."""
        alts = [alt for page in self.pages.values() for alt in page.alts]
        yield "accessMode", "textual"
        yield "accessMode", "visual"
        yield "accessModeSufficient", "textual" if all(alts) else "textual,visual"
        features = ["structuralNavigation", "tableOfContents", "readingOrder"]
        features += ["displayTransformability"] + ["alternativeText"] * all(alts)
        features += ["MathML"] * any("mathml" in page.properties for page in self.pages.values())
        yield from (("accessibilityFeature", feature) for feature in features)
        may_flash = any(item.media_type == "image/gif" for item in self._items.values())
        yield "accessibilityHazard", "unknown" if may_flash else "none"
        yield "accessibilitySummary", self._about.accessibility_summary


def _zip(files: Mapping[str, str | bytes]) -> bytes:
    """Equal files give equal bytes, on any day and any system."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = 3, 0o100644 << 16
            stored = name == "mimetype" or posixpath.splitext(name)[1] in _COMPRESSED
            archive.writestr(entry, content, zipfile.ZIP_STORED if stored else zipfile.ZIP_DEFLATED)
    return stream.getvalue()
