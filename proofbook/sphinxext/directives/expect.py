"""`{expect}` states what this run must bear out for the passage before it to be true."""

from __future__ import annotations

import re
from typing import Any

from docutils import nodes
from sphinx.transforms import SphinxTransform
from sphinx.util.docutils import SphinxDirective

from proofbook.measuring.quoting import QuoteError, doubt_of, proof_names
from proofbook.sphinxext.directives.nodes import generated, notice
from proofbook.sphinxext.freshness import note_record
from proofbook.sphinxext.pages import current_page, use_at
from proofbook.sphinxext.state import edition_of

_GOES_ON = re.compile(r"([-+*/<>=(,]|\b(?:and|or|not))\n|\n(?=(?:and|or)\s|[*/<>=)])")


class expect(nodes.Invisible, nodes.Element):
    """Its `conditions`, until they are checked."""


class ExpectDirective(SphinxDirective):
    has_content = True  # with no arguments, that takes in the directive's own line too

    def run(self) -> list[nodes.Node]:
        lines = _GOES_ON.sub(r"\1 ", "\n".join(map(str.strip, self.content))).split("\n")
        conditions = [" ".join(line.split()) for line in lines if line.strip()]
        node = expect(conditions=conditions or [""])
        self.set_source_info(node)
        return [node]


class CheckExpectations(SphinxTransform):
    """Faults are told later, since a record may change while a page does not."""

    default_priority = 30

    def apply(self, **kwargs: Any) -> None:
        page = current_page(self.env)
        for node in list(self.document.findall(expect)):
            page.conditions += [use_at(node, each) for each in node["conditions"]]
            if not edition_of(self.config).extracting:
                at = node.parent.index(node)
                node.parent.insert(at, [*filter(None, map(self._notice, node["conditions"]))])
            node.parent.remove(node)

    def _notice(self, condition: str) -> notice | None:
        edition = edition_of(self.config)
        for name in proof_names(f"={condition}"):
            note_record(self.env, name)
        try:
            if (values := doubt_of(edition.book.proofs, condition)) is None:
                return None
        except QuoteError:
            return None
        _ = edition.words
        said = generated(_("This edition's measurements do not bear out the passage above."))
        facts = generated("")
        facts += [nodes.literal("", condition), nodes.Text(" — "), nodes.literal("", values)]
        return notice("", said, facts, classes=["notice", "notice-unmet"])
