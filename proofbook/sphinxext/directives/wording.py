"""`{plural}` gives the form of a word that fits a number, and `{choice}` the words for a value."""

from __future__ import annotations

from typing import Any

from docutils import nodes
from sphinx.transforms import SphinxTransform
from sphinx.util.docutils import SphinxRole
from sphinx.util.nodes import traverse_parent

from proofbook.base.faults import Fault
from proofbook.measuring.quoting import QuoteError, proof_names
from proofbook.measuring.wording import word_for
from proofbook.sphinxext.directives.nodes import measured
from proofbook.sphinxext.freshness import note_record
from proofbook.sphinxext.pages import current_page, use_at
from proofbook.sphinxext.state import edition_of
from proofbook.translations.inline.spans import split_target


class worded(nodes.inline):
    """Its `role`, `words` and `expression`, until the value is known."""


class WordingRole(SphinxRole):
    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        words, expression = split_target(" ".join(self.text.split("\n")))
        node = worded(self.rawtext, words, role=self.name, words=words, expression=expression)
        self.set_source_info(node)
        return [node], []


class FillWords(SphinxTransform):
    default_priority = 31  # after the values

    def apply(self, **kwargs: Any) -> None:
        for node in list(self.document.findall(worded)):
            node.parent.replace(node, nodes.Text(self._word(node)))

    def _word(self, node: worded) -> str:
        edition, page = edition_of(self.config), current_page(self.env)
        above = list(traverse_parent(node, nodes.TextElement))
        use = use_at(node, node["expression"] or _value_before(above[-1], node))
        if not use.name:
            problem = "this role needs a {measured} before it, or its own value, as <name.key>"
            page.faults.append(Fault(use.path, use.line, problem))
            return ""
        if edition.extracting:
            page.wordings.append((node["role"], node["words"], use))
            return str(node["words"])
        for name in proof_names(use.name):
            note_record(self.env, name)
        is_translated = any(each.get("translated") for each in above)
        language = edition.language if is_translated else edition.book.source_language
        try:
            return word_for(edition.book.proofs, node["role"], node["words"], use.name, language)
        except QuoteError as error:
            page.faults.append(Fault(use.path, use.line, str(error)))
            return ""


def _value_before(passage: nodes.Element, word: worded) -> str:
    expression = ""
    for node in passage.findall(nodes.inline):
        if node is word:
            break
        expression = node["expression"] if isinstance(node, measured) else expression
    return expression
