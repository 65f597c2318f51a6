"""A toctree can be a part of the book, or hold its appendices."""

from __future__ import annotations

from typing import Any

from docutils import nodes
from docutils.parsers.rst import Directive, directives
from roman_numerals import RomanNumeral
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.transforms import SphinxTransform
from sphinx.util import logging
from sphinx.util.nodes import traverse_parent

from proofbook.sphinxext.compat import registered_directive
from proofbook.sphinxext.state import edition_of

logger = logging.getLogger(__name__)

_FLAGS = "part", "appendix"
_EVERY_DEPTH = 999  # as a bare :numbered: is


def add_options(app: Sphinx, config: Config) -> None:
    """To whichever directive has the name, once the other extensions have had their say."""
    usual: Any = registered_directive("toctree")

    def run(self: Directive) -> list[nodes.Node]:
        made: list[nodes.Node] = usual.run(self)
        for toctree in (each for node in made for each in node.findall(addnodes.toctree)):
            toctree.attributes |= {flag: True for flag in _FLAGS if flag in self.options}
            if toctree.get("appendix"):
                toctree["numbered"] = toctree["numbered"] or _EVERY_DEPTH
        return made

    options = usual.option_spec | dict.fromkeys(_FLAGS, directives.flag)
    extended = type("BookTocTree", (usual,), {"option_spec": options, "run": run})
    app.add_directive("toctree", extended, override=True)


class FindParts(SphinxTransform):
    """Gives each part's toctree, and the node round it, a `part_label` and a `part_title`."""

    default_priority = 500  # once the captions are translated

    def apply(self, **kwargs: Any) -> None:
        toctrees = list(self.document.findall(addnodes.toctree))
        is_front = self.env.docname == self.config.root_doc
        outermost = [each for each in toctrees if is_front and _is_outermost(each)]
        if is_front and len({id(each.parent.parent) for each in toctrees}) == 1:
            outermost = toctrees  # all under one heading, from which the PDF lifts them
        for toctree in toctrees:
            if toctree.get("part") and toctree not in outermost:
                problem = ":part: has no effect here; put this under the front page's title"
                logger.warning(problem, location=toctree, type="proofbook", subtype="part")
                del toctree["part"]
        captioned = [each for each in outermost if each.get("caption") and each["includefiles"]]
        captioned = captioned if len(captioned) > 1 else []  # a lone one is such as "Contents:"
        _, count = edition_of(self.config).words, 0
        for toctree in outermost:
            title, label = toctree.get("caption") or "", ""
            if toctree.get("part") and not toctree.get("appendix"):
                count += 1
                label = _("Part {numeral}").replace("{numeral}", str(RomanNumeral(count)))
                toctree["caption"] = " · ".join(filter(None, [label, title]))
            elif not title or not (toctree.get("part") or toctree in captioned):
                continue
            for node in (toctree, toctree.parent):
                node["part_label"], node["part_title"] = label, title


def _is_outermost(toctree: nodes.Element) -> bool:
    return len(list(traverse_parent(toctree, nodes.section))) <= 1
