"""sphinxcontrib-video's films, which it would drop with their words from all but the site."""

from __future__ import annotations

import posixpath

from docutils import nodes

from proofbook.formats.shared.stand_ins import stand_in


def replace_films(doctree: nodes.document) -> None:
    for film in [n for n in doctree.findall(nodes.Element) if n.tagname == "video_node"]:
        file, _kind, is_remote = film["sources"][0]
        words = film.get("alt") or posixpath.basename(file)
        notice = stand_in(film, f"only the site can play {file}", words, file * is_remote)
        caption = [nodes.paragraph("", film["caption"])] if film.get("caption") else []
        film.replace_self([nodes.paragraph("", "", notice), *caption])
