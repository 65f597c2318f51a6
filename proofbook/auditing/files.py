"""The files that a reader saves: scripts, a page's downloads, and the site's PDFs and EPUBs."""

from __future__ import annotations

import io
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from proofbook.base.faults import Fault, shown_path
from proofbook.base.files import file_digest, files_below
from proofbook.book import Book
from proofbook.building.stamps import Edition
from proofbook.formats import FORMATS, HTML
from proofbook.formats.html.site import DOWNLOADS, EDITIONS_FILE
from proofbook.formats.shared.hypertext import Document, locate
from proofbook.measuring.folder import ProofFolder

_ADVICE = "run `proofbook site`"


def wrong_scripts(
    proofs: ProofFolder, shown: Iterable[str], files: Mapping[str, bytes]
) -> Iterator[tuple[str, str]]:
    """The name of each file that is wrong, and how."""
    for name in shown:
        if proofs.get(name):
            wanted = [proofs.file_name(name), f"{name}.zip"][: 1 + proofs.has_bundle(name)]
            yield from ((file, "this file is missing") for file in wanted if file not in files)
    for file, data in sorted(files.items()):
        name, _, suffix = file.rpartition(".")
        script = proofs.get(name)
        if script and file == script.file_name and _unix(data) != _unix(script.path.read_bytes()):
            yield file, f"this differs from {shown_path(script.path)}"
        bundle = script and suffix == "zip" and proofs.bundle(name)
        # By their members, as another machine may compress the same ones otherwise.
        if script and bundle and _members(data) != _members(bundle):
            yield file, f"this differs from {shown_path(script.path)} and the files it needs"


def _unix(data: bytes) -> bytes:
    """A checkout on Windows has other line ends."""
    return data.replace(b"\r\n", b"\n")


def _members(data: bytes) -> list[tuple[str, bytes]]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return [(each.filename, archive.read(each)) for each in archive.infolist()]
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError):
        return []


def wrong_downloads(site: Path, downloads: Mapping[str, Path]) -> Iterator[Fault]:
    """Of the {download} role. One that is missing is a broken link."""
    for name, source in downloads.items():
        copy = site / "_downloads" / name
        is_comparable = copy.is_file() and source.is_file()
        if is_comparable and _unix(copy.read_bytes()) != _unix(source.read_bytes()):
            yield Fault(copy, 0, f"this differs from {shown_path(source)}")


def _site(book: Book) -> Path:
    return HTML.output(book, book.source_language).parent


def file_of(edition: Edition) -> Path:
    """What to read: the site's copy, where only the site is at hand."""
    copy = _site(edition.book) / DOWNLOADS / edition.output.name
    is_only_copy = not edition.format.is_site and not edition.output.exists() and copy.is_file()
    return copy if is_only_copy else edition.output


def shared_faults(book: Book, chosen: Sequence[Edition]) -> Iterator[tuple[Edition | None, Fault]]:
    """In what the languages' sites share, each with the edition that it spoils."""
    site, has_site = _site(book), any(each.format.is_site for each in chosen)
    root, folder = site / "index.html", site / DOWNLOADS
    if not any(path.exists() for path in (root, folder, site / EDITIONS_FILE)):
        return  # the editions are not yet gathered into a site
    kinds = [format for format in FORMATS.values() if not format.is_site]
    editions = [Edition(book, language, kind) for language in book.languages for kind in kinds]
    by_copy = {folder / each.output.name: each for each in editions}
    page = Document(root.read_text("utf-8", "replace") if root.is_file() else "")
    offered = {site / locate(root.name, address)[0] for address in page.addresses}
    languages = {each.language for each in chosen if each.format.is_site}
    for copy, edition in by_copy.items():
        if edition not in chosen and edition.language not in languages:
            continue
        if not copy.is_file() and (edition.output.exists() or copy in offered):
            yield edition, Fault(copy, 0, f"this file is missing; {_ADVICE}")
        elif edition.output.exists() and file_digest(copy) != file_digest(edition.output):
            problem = f"this differs from {shown_path(edition.output)}; {_ADVICE}"
            yield edition, Fault(copy, 0, problem)
    if has_site:
        yield from ((None, Fault(root, 0, f"{each}; {_ADVICE}")) for each in page.problems)
        for path in files_below([folder]):
            if path not in by_copy:
                yield None, Fault(path, 0, f"this is no edition of the book; {_ADVICE}")
