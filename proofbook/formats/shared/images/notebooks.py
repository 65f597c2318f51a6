"""The output of a MyST-NB cell in print, which would often be the mere name of an object."""

from __future__ import annotations

import re
from typing import Any

from docutils import nodes
from sphinx.transforms.post_transforms import SphinxPostTransform

from proofbook.formats.shared.raw_html import plain_text
from proofbook.formats.shared.stand_ins import stand_in, warn_of_loss
from proofbook.sphinxext.compat import without_colours

_TEXT = "text/plain"
_PRINTED = {"application/pdf", "image/png", "image/jpeg", "text/latex", "text/markdown"}
_CONVERTED = "image/svg+xml", "image/gif", "image/webp"
_MERE_NAME = re.compile(r"<[\w.]+ (object|(object )?at 0x\w+)>")


class PrintOutputs(SphinxPostTransform):
    default_priority = 3  # before MyST-NB takes one form of each output
    formats = ("latex",)

    def run(self, **kwargs: Any) -> None:
        for bundle in list(self.document.findall(nodes.container)):
            if bundle.get("nb_element") == "mime_bundle":
                _choose(bundle)
        for block in self.document.findall(nodes.literal_block):
            if block.get("language") == "myst-ansi":
                block.rawsource = without_colours(block.astext())
                block[:] = [nodes.Text(block.rawsource)]


def _choose(bundle: nodes.Element) -> None:
    """MyST-NB takes the plain text last, so what is better than that is given its place."""
    forms = {each["mime_type"]: each for each in bundle if isinstance(each, nodes.Element)}
    if _PRINTED & forms.keys():
        return
    is_mere_name = _TEXT not in forms or _MERE_NAME.fullmatch(forms[_TEXT].astext().strip())
    has_html_text = "text/html" in forms and _shows_something(forms["text/html"])
    better = [*_CONVERTED, *(["text/html"] if is_mere_name and has_html_text else [])]
    if chosen := next((forms[kind] for kind in better if kind in forms), None):
        chosen["mime_type"] = _TEXT
        bundle[:] = [chosen]
    elif is_mere_name and _TEXT in forms and len(forms) > 1:
        warn_of_loss(bundle, "this output needs a browser, so the PDF has only its name")
    elif forms and _TEXT not in forms:
        problem = "this output needs a browser, so the PDF has only its type"
        note = nodes.paragraph("", "", stand_in(bundle, problem, next(iter(forms))))
        bundle[:] = [nodes.container("", note, mime_type=_TEXT)]


def _shows_something(html: nodes.Element) -> bool:
    """Without running a script."""
    return "<script" not in html.astext() or bool(plain_text(html))
