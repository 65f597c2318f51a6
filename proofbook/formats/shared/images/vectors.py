"""SVG and PDF images, which stay vector wherever the format allows."""

from __future__ import annotations

import gzip
import io
import logging
import os
import shutil
import subprocess
import zlib
from pathlib import Path
from xml.etree import ElementTree

from proofbook.formats import Format
from proofbook.formats.shared.images.picture import MOST_POINTS, Picture, Unavailable, Unshowable
from proofbook.formats.shared.images.strict_svg import SVG, is_self_contained, survives_packing

_PACKAGES = {"rsvg-convert": "librsvg2-bin", "pdftocairo": "poppler-utils"}
_PATIENCE = 60  # seconds
_ZOOM = 2  # of an SVG that has to become pixels
_MOST_BYTES = 200_000_000  # of an SVGZ, unpacked


def is_svg(data: bytes) -> bool:
    start = data[:1024].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")
    return start.startswith((b"<", b"\x1f\x8b")) and data[4:8] != b"ftyp"  # as AVIF has


def is_pdf(data: bytes) -> bool:
    return data[:1024].lstrip().startswith(b"%PDF-")


def convert_svg(data: bytes, path: Path | None, format: Format) -> Picture:
    """With a `path`, it may show the images that lie beside it."""
    text, root = _parse(data)
    loss = "has HTML text (foreignObject), which is left out" if _has_html_text(root) else ""
    is_kept = format.is_site
    if not format.is_site and not format.is_printed and is_self_contained(root, text):
        # Readers show what is not quite valid, and that is better than a loss.
        is_kept = survives_packing(root) or bool(loss) or not shutil.which("rsvg-convert")
    if is_kept and root.tag == f"{SVG}svg":  # without its namespace, a browser shows nothing
        return Picture(".svg", None if text is data else text)
    source = [str(path)] if path else []
    if format.is_printed:
        pdf = _run(text, "rsvg-convert", "--format=pdf", *source)
        fitted = _fitted(pdf)
        return Picture(".pdf", fitted.content or pdf, fitted.tallness, loss=loss)
    png = _run(text, "rsvg-convert", f"--zoom={_ZOOM}", *source)
    return Picture(".png", png, width=int.from_bytes(png[16:20]) // _ZOOM, loss=loss)


def convert_pdf(data: bytes, format: Format) -> Picture:
    """Its first page."""
    if format.is_printed:
        return _fitted(data)
    return Picture(".svg", _run(data, "pdftocairo", "-svg", "-f", "1", "-l", "1", "-", "-"))


def _parse(data: bytes) -> tuple[bytes, ElementTree.Element]:
    try:
        if data.startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(_MOST_BYTES)
        root = ElementTree.fromstring(data)
    except (OSError, EOFError, ValueError, LookupError, zlib.error, SyntaxError) as error:
        raise Unshowable(f"is damaged ({error})") from None
    if root.tag.removeprefix(SVG) != "svg":
        raise Unshowable("is a web page or other text, not an image")
    return data, root


def _has_html_text(root: ElementTree.Element) -> bool:
    """Without the plain text that a `switch` offers in its place."""
    parents = (each for each in root.iter() if each.tag != f"{SVG}switch")
    parts = (part for each in parents for part in each.findall(f"{SVG}foreignObject"))
    return any("".join(part.itertext()).strip() for part in parts)


def _fitted(data: bytes) -> Picture:
    from pypdf import PdfReader, PdfWriter

    logging.getLogger("pypdf").setLevel(logging.ERROR)
    try:
        reader = PdfReader(io.BytesIO(data))
        page = reader.pages[0]
        width, height = abs(page.cropbox.width), abs(page.cropbox.height)
        if max(width, height) <= MOST_POINTS and not reader.is_encrypted:
            return Picture(".pdf", None, height / width)
        writer, stream = PdfWriter(), io.BytesIO()
        writer.add_page(page).scale_by(min(1, MOST_POINTS / max(width, height)))
        writer.write(stream)
        return Picture(".pdf", stream.getvalue(), height / width)
    except Exception as error:  # a damaged file can fail anywhere in a reader
        raise Unshowable(f"is damaged or locked ({error})") from None


def _run(given: bytes, program: str, *arguments: str) -> bytes:
    if not shutil.which(program):
        raise Unavailable(f"needs {program}, from Debian's package {_PACKAGES[program]}")
    env = os.environ | {"SOURCE_DATE_EPOCH": "0"}
    try:
        done = subprocess.run(
            [program, *arguments], input=given, env=env, capture_output=True, timeout=_PATIENCE
        )
    except subprocess.TimeoutExpired:
        raise Unavailable(f"took {program} more than {_PATIENCE} s") from None
    if done.returncode or not done.stdout:
        said = done.stderr.decode("utf-8", "replace").strip().partition("\n")[0]
        raise Unshowable(f"could not be converted ({program}: {said})")
    return done.stdout
