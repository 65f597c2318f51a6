"""Points each image at a file that the format can show, or puts a stand-in in its place."""

from __future__ import annotations

import contextlib
import mimetypes
import re
import shutil
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from docutils import nodes
from docutils.utils import get_source_line
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.builders.latex import LaTeXBuilder
from sphinx.locale import __
from sphinx.util import logging
from sphinx.util.images import parse_data_uri
from sphinx.util.nodes import traverse_parent

from proofbook.base.files import digest, write_atomically
from proofbook.base.spelling import on_disk
from proofbook.formats import HTML, format_of
from proofbook.formats.shared.images.fetching import Fetched, fetch_all
from proofbook.formats.shared.images.picture import Picture, Unavailable, Unshowable
from proofbook.formats.shared.images.rasters import convert_raster
from proofbook.formats.shared.images.vectors import convert_pdf, convert_svg, is_pdf, is_svg
from proofbook.formats.shared.stand_ins import bracketed, warn_of_loss
from proofbook.sphinxext.names import image_name, is_address
from proofbook.sphinxext.state import edition_of
from proofbook.sphinxext.translate.images import SVG_WORDS

logger = logging.getLogger(__name__)

_SAFE_STEM = re.compile(r"[A-Za-z0-9][\w-]*", re.ASCII)  # for TeX, and in any EPUB reader
_TALLEST = 20  # height over width; beyond it, a given width could overflow TeX's lengths
_MAY_BREAK = r"\nobreak\hfil\penalty500\hfilneg{}"
_SIZES = "width", "height", "scale"


class Placer:
    def __init__(self, app: Sphinx, docname: str) -> None:
        self._app, self._env, self._docname = app, app.env, docname
        self._edition = edition_of(app.config)
        self._format = format_of(app.builder.name, app.builder.format) or HTML
        self._fetched: dict[str, Fetched] = {}

    def place_all(self, images: list[nodes.image]) -> None:
        images = [each for each in images if not _is_inside(each, nodes.substitution_definition)]
        for node in images:
            node["uri"] = self._chosen(node)
        if self._format.is_site:
            images = [node for node in images if not is_address(node["uri"])]
        remote = (node["uri"] for node in images if _is_remote(node["uri"]))
        self._fetched = fetch_all(remote, self._app.config, self._edition.cache)
        for node in images:
            try:
                self._place(node)
            except Unshowable as problem:
                self._edition.is_provisional |= isinstance(problem, Unavailable)
                warn_of_loss(node, f"the image {_shown(node['uri'])} {problem}")
                _stand_in(node)

    def place_logo(self) -> None:
        config, builder = self._app.config, self._app.builder
        path = on_disk(Path(self._app.confdir, config.latex_logo))
        if not path.is_file() or not isinstance(builder, LaTeXBuilder):
            return  # Sphinx says so
        try:
            data = path.read_bytes()
            picture = self._convert(data, path)
            if picture.content or not self._keeps_name(path.name, picture):
                path = self._write(path.name, picture, data)
            config.latex_logo, builder.context["logofilename"] = str(path), path.name
        except Unshowable as problem:
            logger.warning("latex_logo %s", str(problem), type="proofbook", subtype="stand-in")
            self._edition.is_provisional |= isinstance(problem, Unavailable)
            config.latex_logo = builder.context["logofilename"] = None

    def _chosen(self, node: nodes.image) -> str:
        """The file, from the source folder, or the address."""
        uri: str = node["uri"]
        if "candidates" not in node or ("?" in node["candidates"] and not is_address(uri)):
            # It was made after Sphinx had read the page, which then had no say in it.
            pages = traverse_parent(node, addnodes.start_of_file)
            page = next((each["docname"] for each in pages), self._docname)
            uri = image_name(self._env, uri, page)
            uri = uri if is_address(uri) else self._env.relfn2path(uri, page)[0]
            node["candidates"] = {"?" if is_address(uri) else "*": uri}
        candidates: dict[str, str] = node["candidates"]
        if "?" in candidates or "*" in candidates:
            return uri
        kinds = [*self._app.builder.supported_image_types, "image/svg+xml", "application/pdf"]
        kinds += sorted(candidates)
        return next((candidates[kind] for kind in kinds if kind in candidates), uri)

    def _place(self, node: nodes.image) -> None:
        uri = node["uri"]
        path = None if is_address(uri) else Path(self._env.srcdir, uri)
        try:
            data = path.read_bytes() if path and path.is_file() else self._content(uri)
        except OSError:
            # In Sphinx's words, so that the two warnings are one.
            missing = __("image file not readable: %s")
            logger.warning(missing, uri, location=node, type="image", subtype="not_readable")
            return _stand_in(node)
        picture = None
        if path and (words := node.get(SVG_WORDS, {}).get(uri)):
            from proofbook.formats.shared.images.labelled import labelled

            picture = labelled(node, path, words, self._edition, self._format)
        picture, name = picture or self._convert(data, path), _file_name(uri)
        if picture.loss:
            warn_of_loss(node, f"the image {_shown(uri)} {picture.loss}")
        is_sized = any(size in node for size in _SIZES)
        if picture.width and not is_sized:
            node["width"] = f"{picture.width}px"
        if self._format.is_printed:
            _fit_page(node, picture)
        # Sphinx links a sized image to its file, and does not quote that address.
        is_mislinked = is_sized and any(mark in name for mark in "%#?\\")
        if not path or picture.content or is_mislinked or not self._keeps_name(name, picture):
            uri = str(self._write(name, picture, data))
            if not self._format.is_printed:
                node.setdefault("alt", "")  # or it would be the name of our copy
        node["uri"], node["candidates"] = uri, {"*": uri}
        self._env.images.add_file(self._docname, uri)

    def _content(self, uri: str) -> bytes:
        if uri.startswith("data:"):
            with contextlib.suppress(ValueError):
                if parsed := parse_data_uri(uri):
                    return parsed.data
            raise Unshowable("is damaged")
        if uri not in self._fetched:
            raise FileNotFoundError(uri)
        if isinstance(content := self._fetched[uri], Unshowable):
            raise content
        return content

    def _convert(self, data: bytes, path: Path | None) -> Picture:
        format, kind = self._format, mimetypes.guess_type(path or "")[0] or ""
        if format.is_site and (kind.startswith("video/") or kind in {"image/jxl", "image/heic"}):
            return Picture("")
        if format.is_printed and path and path.suffix == ".eps" and shutil.which("gs"):
            return Picture(".eps")  # TeX's driver converts it

        def convert() -> Picture:
            if is_pdf(data):
                return convert_pdf(data, format)
            return convert_svg(data, path, format) if is_svg(data) else convert_raster(data, format)

        if is_svg(data) and (b"<image" in data or b"@import" in data):
            return convert()  # it may show another file, which may have changed
        name = f"image {format.name} {path or digest(data)}"
        return self._edition.cache.remember(name, digest(data), convert)

    def _keeps_name(self, name: str, picture: Picture) -> bool:
        stem, suffix = PurePosixPath(name).stem, PurePosixPath(name).suffix
        if self._format.is_site:  # a browser goes by the content, except for SVG
            is_true = (suffix.lower() == ".svg") == (picture.suffix == ".svg")
            return is_true and suffix.lower() not in {".svgz", ".pdf"}
        documents = {Path(each[1]).stem.lower() for each in self._app.config.latex_documents}
        is_taken = suffix == ".pdf" and (stem.lower() in documents or stem.startswith("proofbook"))
        is_true = suffix.replace(".jpeg", ".jpg") == picture.suffix
        return is_true and not is_taken and bool(_SAFE_STEM.fullmatch(stem))

    def _write(self, name: str, picture: Picture, original: bytes) -> Path:
        content, given = picture.content or original, PurePosixPath(name)
        stem = "-".join([*_SAFE_STEM.findall(given.stem[:40]), digest(content)[:10]])
        path = Path(self._env.doctreedir, "images", stem + (picture.suffix or given.suffix))
        write_atomically(path, content)
        return path


def _is_inside(node: nodes.Element, kind: type[nodes.Element]) -> bool:
    return next(iter(traverse_parent(node, kind)), None) is not None


def _is_remote(uri: str) -> bool:
    return is_address(uri) and not uri.startswith("data:")


def _file_name(uri: str) -> str:
    if uri.startswith("data:"):
        return "image"
    return PurePosixPath(unquote(uri.partition("?")[0]) if is_address(uri) else uri).name


def _shown(uri: str) -> str:
    return f"{uri[:30]}…" if uri.startswith("data:") else uri


def _fit_page(node: nodes.image, picture: Picture) -> None:
    if picture.tallness > _TALLEST and "height" not in node:
        node.attributes.pop("width", None)  # the page's height decides
    inline = node.parent if isinstance(node.parent, nodes.reference) else node
    prose = inline.parent
    is_prose = isinstance(prose, nodes.paragraph) and not _is_inside(prose, nodes.entry)
    # TeX would sooner run into the margin than end a line early for a wide image.
    if is_prose and (place := prose.index(inline)):
        prose.insert(place, nodes.raw("", _MAY_BREAK, format="latex"))


def _stand_in(node: nodes.image) -> None:
    uri, place = node["uri"], node.parent
    is_linked = isinstance(place, nodes.reference)
    address = uri if _is_remote(uri) and not _is_inside(node, nodes.reference) else ""
    words = bracketed(node.get("alt") or (uri if _is_remote(uri) else _file_name(uri)), address)
    words["ids"] = node["ids"]
    words.source, words.line = get_source_line(node)
    place.replace(node, words)
    inline: nodes.Element = place if is_linked else words
    if not isinstance(inline.parent, nodes.TextElement):
        paragraph = nodes.paragraph()
        inline.parent.replace(inline, paragraph)
        paragraph += inline
