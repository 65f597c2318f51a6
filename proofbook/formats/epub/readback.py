"""Reads an EPUB as a reader does: by its package file, and only the pages of its spine."""

from __future__ import annotations

import zipfile
from pathlib import Path
from xml.etree import ElementTree

from proofbook.base.files import decode
from proofbook.formats.shared.hypertext import Document, locate, read_documents
from proofbook.formats.shared.readback import Readback


def read_epub(path: Path) -> Readback:
    with zipfile.ZipFile(path) as archive:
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
    for name in sorted(set(files.values()) - present):
        readback.problems.append((root, f"{name} is listed, but is not in the file"))
    return readback
