"""Fits what matplotlib's `plot` directive writes to a book with several formats and languages."""

from __future__ import annotations

from itertools import pairwise
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.transforms import SphinxTransform


class MendPlots(SphinxTransform):
    default_priority = 9  # before messages are listed

    def apply(self, **kwargs: Any) -> None:
        if "matplotlib.sphinxext.plot_directive" not in self.config.extensions:
            return
        for link in self.document.findall(addnodes.download_reference):
            # Its address has the build's folder, which each language has, so no catalog could fit.
            if self._is_plot(link["reftarget"]):
                link.parent["translatable"] = False
        parts = list(self.document.findall(addnodes.only))
        for web, other in pairwise(parts):
            images = [image["uri"] for image in other.findall(nodes.image)]
            is_pair = (web["expr"], other["expr"]) == ("html", "not html")
            if is_pair and images and all(map(self._is_plot, images)):
                _keep_one_figure(web, other)

    def _is_plot(self, name: str) -> bool:
        folder = Path(self.env.doctreedir).parent.resolve() / "plot_directive"
        return Path(self.env.relfn2path(name)[1]).is_relative_to(folder)


def _keep_one_figure(web: addnodes.only, other: addnodes.only) -> None:
    """It writes each figure twice, and Sphinx would give the web's and the PDF's two numbers."""
    for figure in list(web.findall(nodes.figure)):
        captions = figure.findall(nodes.caption)
        links = [each for each in captions if not each.get("translatable", True)]
        kept = [nodes.paragraph("", "", *each.children, translatable=False) for each in links]
        figure.parent.replace(figure, kept)
    other.parent.replace(other, other.children)
