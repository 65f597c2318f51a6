"""`{answer}` holds what the reader should first try to work out."""

from __future__ import annotations

from docutils import nodes
from sphinx.util.docutils import SphinxDirective

from proofbook.sphinxext.directives.nodes import answer, generated
from proofbook.sphinxext.state import edition_of


class AnswerDirective(SphinxDirective):
    has_content = True

    def run(self) -> list[nodes.Node]:
        self.assert_has_content()
        _ = edition_of(self.config).words
        label = generated(_("Answer"), "answer-label", translatable=False)
        return [answer("", label, *self.parse_content_to_nodes(), classes=["answer"])]
