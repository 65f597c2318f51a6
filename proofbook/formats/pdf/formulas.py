"""Formulas, as the web shows them."""

from __future__ import annotations

from docutils import nodes
from sphinx.util.math import wrap_displaymath
from sphinx.writers.latex import LaTeXTranslator

from proofbook.formats.shared.contents import equation_number


class FormulaTranslator(LaTeXTranslator):
    def visit_math_block(self, node: nodes.math_block) -> None:
        if number := equation_number(self.builder.env, node):
            self.body.append(rf"\proofbookitem{{equation}}{{{self.encode(number)}}}")
        elif not node.get("no-wrap", node.get("nowrap")):
            # Under `math_number_all`, Sphinx would number Markdown's $$ in LaTeX alone.
            self.body.append(wrap_displaymath(node.astext(), None, False))
            raise nodes.SkipNode
        super().visit_math_block(node)
