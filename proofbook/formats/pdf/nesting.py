"""Footnotes, figures and boxes in the places and forms that Sphinx's LaTeX does not expect."""

from __future__ import annotations

from typing import cast

from docutils import nodes
from sphinx.builders.latex.nodes import footnotemark, footnotetext
from sphinx.util.nodes import traverse_parent
from sphinx.writers.latex import LaTeXTranslator

from proofbook.formats.pdf.tables import lines_of

_FIRST_MARK = 9001
_TALLEST_FLOAT = 24  # lines


class NestingTranslator(LaTeXTranslator):
    def visit_document(self, node: nodes.Element) -> None:
        """LaTeX takes only numbers for footnotes, so each other mark gets one."""
        super().visit_document(node)
        numbers: dict[str, int] = {}
        for label in list(node.findall(_is_footnote_label)):
            if not (mark := label.astext().strip()).isdecimal() or len(mark) > 9:
                number = numbers.setdefault(mark, _FIRST_MARK + len(numbers))
                cast("nodes.Element", label)[:] = [nodes.Text(str(number))]
        for mark, number in numbers.items():
            self.body.append(rf"\proofbookfootnotemark{{{number}}}{{{self.encode(mark)}}}")

    def visit_section(self, node: nodes.Element) -> None:
        """sphinx-proof finds a theorem's page, and so its number, by a section named as the page
        is. Names come from the source, and one that is translated or has markup would not match."""
        page = node.setdefault("docname", self.curfilestack[-1])
        if "sphinx_proof" in self.config.extensions and page in self.builder.env.titles:
            node["names"].append(self.builder.env.titles[page].astext().lower())
        super().visit_section(node)

    def visit_footnote(self, node: nodes.Element) -> None:
        super().visit_footnote(node)
        self._confine(node)

    def visit_footnotetext(self, node: nodes.Element) -> None:
        self.in_footnote += 1
        super().visit_footnotetext(node)
        self._confine(node)

    def depart_footnotetext(self, node: nodes.Element) -> None:
        super().depart_footnotetext(node)
        self.in_footnote -= 1

    def _confine(self, note: nodes.Element) -> None:
        if not all(isinstance(each, nodes.paragraph | nodes.label) for each in note.children):
            self.body.append("\\proofbookconfined ")

    def visit_figure(self, node: nodes.Element) -> None:
        """Text can run round a figure only at the top level, and a float cannot cross pages."""
        if not isinstance(node.parent, nodes.section) and node.get("align") in {"left", "right"}:
            node["align"] = "center"
        is_confined = self.in_footnote or any(traverse_parent(node.parent, nodes.figure))
        node["in_place"] = bool(is_confined or lines_of(node) > _TALLEST_FLOAT)
        if node["in_place"]:
            node["align"] = "center"
        self.in_minipage += node["in_place"]
        super().visit_figure(node)

    def depart_figure(self, node: nodes.Element) -> None:
        super().depart_figure(node)
        self.in_minipage -= node["in_place"]

    def visit_admonition(self, node: nodes.Element) -> None:
        if node.children and isinstance(node[0], nodes.title):
            super().visit_admonition(node)
        else:
            self.no_latex_floats += 1
            self.body.append("\n\\begin{proofbookaside}\n")

    def depart_admonition(self, node: nodes.Element) -> None:
        if node.children and isinstance(node[0], nodes.title):
            super().depart_admonition(node)
        else:
            self.no_latex_floats -= 1
            self.body.append("\n\\end{proofbookaside}\n")


def _is_footnote_label(node: nodes.Node) -> bool:
    is_first = isinstance(node.parent, nodes.footnote | footnotetext)
    return isinstance(node, footnotemark) or (isinstance(node, nodes.label) and is_first)
