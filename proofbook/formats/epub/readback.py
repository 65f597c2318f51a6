"""Reads an EPUB as a reader does: by its package file, and only the pages of its spine."""

from __future__ import annotations

import zipfile
from pathlib import Path
from unicodedata import normalize
from xml.etree import ElementTree

from proofbook.base.files import decode
from proofbook.formats.epub.addresses import unpacked
from proofbook.formats.shared.hypertext import Document, locate, read_documents
from proofbook.formats.shared.readback import Mark, Readback
from proofbook.measuring.kinds import KINDS
from proofbook.translations.code.files import LARGEST_PRINTED


def read_epub(path: Path) -> Readback:
    with zipfile.ZipFile(path) as archive:
        if damaged := archive.testzip():
            raise zipfile.BadZipFile(f"{damaged} cannot be unpacked")
        container = ElementTree.fromstring(archive.read("META-INF/container.xml"))
        root = container.findall(".//{*}rootfile")[0].attrib["full-path"]
        package = ElementTree.fromstring(archive.read(root))
        items = package.findall(".//{*}item")
        files = {item.get("id"): locate(root, item.attrib["href"])[0] for item in items}
        present = set(files.values()).intersection(archive.namelist())
        spine = [files[each.get("idref")] for each in package.findall(".//{*}itemref")]
        pages = {name: archive.read(name) for name in spine if name in present}
    documents = {name: Document(decode(page, path / name)) for name, page in pages.items()}
    readback = read_documents(documents, present.__contains__)
    readback.texts = {unpacked(page): text for page, text in readback.texts.items()}
    readback.labels = {unpacked(page): labels for page, labels in readback.labels.items()}
    readback.marks = [mark._replace(page=unpacked(mark.page)) for mark in readback.marks]
    for name in sorted(set(files.values()) - present):
        readback.problems.append((root, f"{name} is listed, but is not in the file"))
    readback.languages[root] = package.findtext(".//{*}language", "")
    listed: set[str] = set()
    readback.marks = [_in_appendix(mark, listed) for mark in readback.marks]
    readback.largest_helper = LARGEST_PRINTED
    return readback


def _in_appendix(mark: Mark, listed: set[str]) -> Mark:
    """A script's page has its name, and lists the script and then its helpers."""
    if mark.kind != "helper":
        return mark
    name = mark.page.rpartition("/")[2]
    if (
        normalize("NFC", mark.expression) in {name + suffix for suffix in KINDS}
        and mark.page not in listed
    ):
        listed.add(mark.page)  # an input may have the same stem
        return mark._replace(kind="script", expression=name)
    return mark._replace(expression=f"{name}/{mark.expression}")
