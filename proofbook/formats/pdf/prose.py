"""A page's words, in the edition's language or left in the source's."""

from __future__ import annotations

import re

from docutils import nodes
from sphinx.writers.latex import LaTeXTranslator

from proofbook.formats.pdf import text
from proofbook.sphinxext.state import edition_of


class ProseTranslator(LaTeXTranslator):
    _in_english = 0

    def encode(self, words: str) -> str:
        has_xecjk = edition_of(self.config).language.cjk and not self._in_english
        if self.literal_whitespace:
            latex = text.escape(words, any_font=not has_xecjk)
            return latex.replace("\n", "~\\\\\n").replace(" ", "~")
        latex = text.prose(words, any_font=not has_xecjk)
        if not has_xecjk:
            return latex
        # xeCJK would drop the spaces round a dot that parts a list, and before a link or a value.
        latex = latex.replace(" · ", r"\ \proofbooklatin{·}\ ")
        return re.sub(r"(?<=[^\0-\x7f]) \Z", r"\\ ", latex)

    def visit_inline(self, node: nodes.Element) -> None:
        if "untranslated" in node["classes"]:
            self._in_english += 1
            self.body.append(r"\proofbookenglish{")
            self.context.append("}")
        else:
            super().visit_inline(node)

    def depart_inline(self, node: nodes.Element) -> None:
        self._in_english -= "untranslated" in node["classes"]
        super().depart_inline(node)
