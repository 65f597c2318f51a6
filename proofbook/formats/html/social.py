"""The card that is shown for a shared link: Open Graph's and Twitter's tags, and a picture."""

from __future__ import annotations

import io
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from docutils import nodes
from markupsafe import Markup
from PIL import Image, ImageOps
from sphinx.application import Sphinx
from sphinx.config import Config

from proofbook.base.files import digest
from proofbook.formats.epub.cover import Cover
from proofbook.formats.html.addresses import edition_address, site_address
from proofbook.formats.html.site import ASSETS
from proofbook.formats.shared.identity import accent, cover_drawing
from proofbook.formats.shared.templating import render
from proofbook.sphinxext.compat import set_by_author
from proofbook.sphinxext.state import Stop, edition_of
from proofbook.translations.inline.spans import Html

IMAGE = "social.png"  # in ASSETS
_WIDTH, _HEIGHT, _MARGIN = 1200, 630, 30
_GROUND = 0xEE, 0xEA, 0xE2
_LONGEST = 200  # characters of a description
_UNSPOKEN = nodes.footnote_reference | nodes.citation_reference | nodes.system_message


def image(config: Config) -> bytes:
    """The cover on a wide ground, since every site would crop an upright picture."""
    edition = edition_of(config)
    try:
        drawing = cover_drawing(config, ".png")
    except Stop:  # its letters are not installed, which the site's own SVG does not need
        drawing = None
    author = config.author if set_by_author(config, "author") else ""
    words = config.project, config.proofbook_subtitle, author
    cover = Cover(*words, accent(config), edition.language, drawing)
    suffix, content = cover.file(edition.cache)
    if suffix != ".png":  # no font has the words; the tags still give them
        suffix, content = replace(cover, title="", subtitle="", author="").file(edition.cache)
    name = f"social {edition.language.folder}"
    return edition.cache.remember(name, digest(content), lambda: _widened(content))


def _widened(cover: bytes) -> bytes:
    with Image.open(io.BytesIO(cover)) as upright:
        fitted = ImageOps.contain(
            upright.convert("RGB"), (_WIDTH, _HEIGHT - 2 * _MARGIN), Image.Resampling.LANCZOS
        )
    card, stream = Image.new("RGB", (_WIDTH, _HEIGHT), _GROUND), io.BytesIO()
    card.paste(fitted, ((_WIDTH - fitted.width) // 2, _MARGIN))
    card.save(stream, "PNG")
    return stream.getvalue()


def for_site(app: Sphinx) -> dict[str, str]:
    """The tags of the root page."""
    config = app.config
    description = config.proofbook_subtitle or _opening(app.env.get_doctree(config.root_doc))
    return _tags(config, config.project, description, site_address(config), {})


def add_tags(
    app: Sphinx, name: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    """Only those that the page or another extension has not given."""
    config = app.config
    if "ogp_disable" in (context.get("meta") or {}):
        return
    given = _meta_tags(context["metatags"])
    is_home = name == config.root_doc
    title = "" if is_home else Markup(context.get("title") or "").striptags()
    description = (
        given.get("description")
        or (config.proofbook_subtitle if is_home else "")
        or _opening(doctree)
        or config.proofbook_subtitle
    )
    tags = _tags(config, title or config.project, description, context["pageurl"], given)
    context["metatags"] += f"\n{render('social.html', tags=tags)}"


def _tags(
    config: Config, title: str, description: str, address: str, given: dict[str, str]
) -> dict[str, str]:
    language = edition_of(config).language
    tags = {
        "og:type": "website",
        "og:site_name": config.project,
        "og:title": title,
        "og:description": description,
        "og:url": address,
        "og:locale": language.sphinx,
    }
    if "og:image" not in given:
        tags["og:image"] = f"{edition_address(config)}{ASSETS}/{IMAGE}"
        tags |= {"og:image:width": str(_WIDTH), "og:image:height": str(_HEIGHT)}
        tags["og:image:alt"] = config.project
    tags["twitter:card"] = "summary_large_image"
    for part in ("title", "description", "image"):
        tags[f"twitter:{part}"] = (tags | given)[f"og:{part}"]
    return {key: content for key, content in tags.items() if content and key not in given}


def _meta_tags(html: str) -> dict[str, str]:
    metas = (values for tag, values, _typed in Html(html).opened if tag == "meta")
    return {m.get("property") or m.get("name") or "": m.get("content") or "" for m in metas}


def _opening(doctree: nodes.document | None) -> str:
    """The first paragraph of running text, which no notice, box or table holds."""
    for paragraph in doctree.findall(nodes.paragraph) if doctree else ():
        is_running = isinstance(paragraph.parent, nodes.section | nodes.document)
        if is_running and (text := " ".join("".join(_spoken(paragraph)).split())):
            return _shortened(text)
    return ""


def _spoken(node: nodes.Node) -> Iterator[str]:
    if isinstance(node, nodes.Text):
        yield node.astext()
    elif isinstance(node, nodes.raw):
        yield " "  # or 15<br>30 would read as 1530
    elif not isinstance(node, _UNSPOKEN):
        if isinstance(node, nodes.superscript | nodes.subscript):
            yield "^" if isinstance(node, nodes.superscript) else "_"
        for child in node.children:
            yield from _spoken(child)


def _shortened(text: str) -> str:
    """Never inside a word or a number, in a script that parts them."""
    if len(text) <= _LONGEST:
        return text
    end = _LONGEST - 1
    while end and text[end] != " " and text[end - 1].isascii() and text[end].isascii():
        end -= 1
    spaced = text.rfind(" ", _LONGEST - 30, _LONGEST)
    return f"{text[: spaced if spaced > 0 else end or _LONGEST - 1].rstrip()}…"
