"""Images, films and sounds that only raw HTML names, which Sphinx would neither notice nor copy."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterator
from functools import partial
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

from docutils import nodes
from docutils.utils import get_source_line
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.environment import BuildEnvironment
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.i18n import search_image_for_language
from sphinx.util.osutil import relative_uri
from sphinx.util.typing import ExtensionMetadata

from proofbook.formats import EPUB, HTML, format_of
from proofbook.formats.shared.hypertext import locate
from proofbook.formats.shared.raw_html import (
    PRIORITY,
    Tag,
    is_external,
    is_html,
    note_lines,
    rewritten,
    show_stray_tags,
    tags,
)
from proofbook.sphinxext.compat import builder_of
from proofbook.sphinxext.names import image_name, is_address

_NAMING: dict[str, tuple[str, ...]] = dict.fromkeys(("img", "source"), ("src", "srcset"))
_NAMING |= dict.fromkeys(("audio", "track", "embed"), ("src",))
_NAMING |= {"video": ("src", "poster"), "object": ("data",), "a": ("href",)}
_MAY_NAME = re.compile(rf"<(?:{'|'.join(_NAMING)})\s", re.IGNORECASE)
_SUFFIXES = {".apng", ".avif", ".bmp", ".gif", ".ico", ".jpeg", ".jpg", ".png", ".svg", ".svgz"}
_SUFFIXES |= {".tif", ".tiff", ".webp", ".pdf", ".vtt", ".m4v", ".mov", ".mp4", ".ogv", ".webm"}
_SUFFIXES |= {".aac", ".flac", ".m4a", ".mp3", ".oga", ".ogg", ".opus", ".wav"}
_SHOWN = "alt", "width", "height", "style", "align", "title", "hidden"
_ON_THE_WEB = re.compile("(?:https?:)?//", re.IGNORECASE)
_CHOICE = re.compile(r"(?:^|(?<=,))(\s*)([^\s,]+)")  # an address in a srcset


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("doctree-read", note_lines)
    app.connect("doctree-read", show_stray_tags)
    app.connect("doctree-read", note_images)
    app.add_post_transform(PublishImages)
    app.add_post_transform(ExtractImages)
    return {"parallel_read_safe": True, "parallel_write_safe": True}


def note_images(app: Sphinx, doctree: nodes.document) -> None:
    """Gives each raw node `images`: for each address in it, a file from the source folder.

    An `<img>` on the web has its whole address there, for the formats that fetch it.
    """
    env = app.env
    for raw in doctree.findall(nodes.raw):
        for tag in tags(raw) if is_html(raw) and _MAY_NAME.search(raw.astext()) else ():
            for address in _addresses(tag):
                if file := _find(env, address.strip()):
                    raw.attributes.setdefault("images", {})[address] = file
                    env.images.add_file(env.docname, file)
                    env.note_dependency(file)
                elif tag.name == "img" and _ON_THE_WEB.match(address.strip()):
                    whole = image_name(env, address.strip(), env.docname)
                    raw.attributes.setdefault("images", {})[address] = whole


def _addresses(tag: Tag) -> Iterator[str]:
    for name in _NAMING.get(tag.name, ()):
        value = tag.attributes.get(name, "")
        yield from [each[2] for each in _CHOICE.finditer(value)] if name == "srcset" else [value]


def _find(env: BuildEnvironment, address: str) -> str | None:
    """As an image in Markdown is found."""
    suffix = posixpath.splitext(locate("", address)[0])[1]
    if is_external(address) or suffix.lower() not in _SUFFIXES:
        return None
    name = image_name(env, address, env.docname)
    file, path = env.relfn2path(search_image_for_language(name, env), env.docname)
    if os.path.isfile(path):
        return file
    if not address.lstrip("./").startswith(("_static/", "_images/", "_downloads/")):
        env.note_dependency(path)  # it may come
    return None


def image_node(file: str, alt: str, source: str | None, line: int | None) -> nodes.image:
    """As Sphinx leaves one that it has read."""
    image = nodes.image(uri=file, candidates={"?" if is_address(file) else "*": file})
    image.source, image.line = source, line
    if alt:
        image["alt"] = alt
    return image


class PublishImages(SphinxPostTransform):
    """On the site a tag stays as it was written, but leads to a copy of its file."""

    default_priority = PRIORITY

    def is_supported(self) -> bool:
        builder = builder_of(self.env)
        is_site = format_of(builder.name, builder.format) is HTML
        return is_site and isinstance(builder, StandaloneHTMLBuilder)

    def run(self, **kwargs: Any) -> None:
        for raw in self.document.findall(nodes.raw):
            if files := raw.get("images"):
                raw[:] = [nodes.Text(rewritten(raw, partial(self._tag, files)))]

    def _tag(self, files: dict[str, str], tag: Tag) -> str:
        changed = dict(reversed(tag.attributes.items()))
        for name in changed.keys() & _NAMING.get(tag.name, ()):
            if name == "srcset":
                changed[name] = _CHOICE.sub(lambda c: c[1] + self._copy(files, c[2]), changed[name])
            else:
                changed[name] = self._copy(files, changed[name])
        if changed == tag.attributes:
            return tag.typed
        return f"<{tag.name}" + "".join(f' {n}="{escape(v)}"' for n, v in changed.items()) + ">"

    def _copy(self, files: dict[str, str], address: str) -> str:
        builder, docname, file = builder_of(self.env), self.env.docname, files.get(address)
        if not file or file not in self.env.images:
            return address
        # Sphinx has copied the static and the extra files by now.
        page = builder.get_target_uri(docname).partition("#")[0]
        served = locate(page, address.strip())[0]
        is_apart = served.startswith(("/", "../", builder.imagedir))
        if not is_apart and os.path.isfile(Path(builder.outdir, served)):
            return address
        name = builder.images[file] = self.env.images[file][1]
        folder = relative_uri(page, builder.imagedir)
        return posixpath.join(folder, quote(name)) + "".join(address.partition("#")[1:])


class ExtractImages(SphinxPostTransform):
    """For an EPUB each `<img>` of the book becomes a node, which may then be converted."""

    default_priority = PRIORITY

    def is_supported(self) -> bool:
        builder = builder_of(self.env)
        return format_of(builder.name, builder.format) is EPUB

    def run(self, **kwargs: Any) -> None:
        for raw in [each for each in self.document.findall(nodes.raw) if "images" in each]:
            raw.parent.replace(raw, list(self._parts(raw)))

    def _parts(self, raw: nodes.raw) -> Iterator[nodes.Node]:
        html, done, (source, line) = raw.astext(), 0, get_source_line(raw)
        for tag in tags(raw):
            given = tag.attributes
            if tag.name == "img" and (file := raw["images"].get(given.get("src"))):
                yield _raw_node(html[done : tag.start], source, line)
                image = image_node(file, given.get("alt", ""), source, tag.line)
                image["classes"], image["ids"] = (given.get(n, "").split() for n in ("class", "id"))
                image["html_attributes"] = {"alt": ""} | {n: given[n] for n in _SHOWN if n in given}
                # In a phrase, no line end follows it.
                yield nodes.inline("", "", image)
                done, line = tag.end, tag.line + tag.typed.count("\n")
        yield _raw_node(html[done:], source, line)


def _raw_node(html: str, source: str | None, line: int | None) -> nodes.raw:
    raw = nodes.raw("", html, format="html", counts_lines=True)
    raw.source, raw.line = source, line
    return raw
