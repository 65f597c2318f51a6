"""The boxes of sphinx-design and sphinx-proof, whose own LaTeX falls short of their HTML."""

from __future__ import annotations

from docutils import nodes
from sphinx import addnodes
from sphinx.locale import get_translation
from sphinx.writers.latex import LaTeXTranslator

_PANELS = {"card", "dropdown", "tab-item"}


def is_panel(node: nodes.Node | None) -> bool:
    """A card, a dropdown or a tab. One that holds whole pages cannot be a box."""
    is_one = isinstance(node, nodes.container) and node.get("design_component") in _PANELS
    return bool(is_one and node and not node.next_node(addnodes.start_of_file))


class PanelTranslator(LaTeXTranslator):
    def visit_container(self, node: nodes.Element) -> None:
        if is_panel(node):
            self.no_latex_floats += 1
            self.body.append(f"\n{self.hypertarget_to(node)}\\begin{{proofbookpanel}}\n")
        elif _is_card_title(node):
            self.body.append("\n\\begin{proofbookpaneltitle}\n")
        else:
            super().visit_container(node)

    def depart_container(self, node: nodes.Element) -> None:
        if is_panel(node):
            self.no_latex_floats -= 1
            self.body.append("\n\\end{proofbookpanel}\n")
        elif _is_card_title(node):
            self.body.append("\n\\end{proofbookpaneltitle}\n")
        else:
            super().depart_container(node)

    def visit_rubric(self, node: nodes.rubric) -> None:
        if is_panel(node.parent) and node is node.parent[0]:
            self.body.append("\n\\begin{proofbookpaneltitle}\\leavevmode")
            self.body.append(self.hypertarget_to(node, anchor=True) + "{}")
            self.context.append("\\end{proofbookpaneltitle}\n")
        else:
            super().visit_rubric(node)

    def visit_section(self, node: nodes.Element) -> None:
        """sphinx-proof finds a theorem's page, and so its number, by a section named as the page
        is. Names come from the source, and one that is translated or has markup would not match."""
        page = node.setdefault("docname", self.curfilestack[-1])
        if "sphinx_proof" in self.config.extensions and page in self.builder.env.titles:
            node["names"].append(self.builder.env.titles[page].astext().lower())
        super().visit_section(node)

    def dispatch_visit(self, node: nodes.Node) -> None:
        if isinstance(node, nodes.Element) and "realtype" in node:
            node["written_from"] = len(self.body)
        super().dispatch_visit(node)

    def dispatch_departure(self, node: nodes.Node) -> None:
        super().dispatch_departure(node)
        if isinstance(node, nodes.Element) and "written_from" in node:
            self._translate_kind(node["realtype"].title(), node["written_from"])

    def _translate_kind(self, kind: str, start: int) -> None:
        """sphinx-proof has "Theorem" in many languages, but uses that only in HTML."""
        for index in range(start, len(self.body)):
            word, space, number = self.body[index].partition(" ")
            if word == kind:
                self.body[index] = self.encode(str(get_translation("proof")(kind))) + space + number
                return


def _is_card_title(node: nodes.Element) -> bool:
    return bool(node.get("design_component") == "card-title")
