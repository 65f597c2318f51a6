"""Where each block comes from, and what is to stand in for one that TeX cannot set."""

from __future__ import annotations

import os
from functools import cached_property
from urllib.parse import quote

from docutils import nodes
from docutils.utils import get_source_line
from sphinx.writers.latex import LaTeXTranslator

from proofbook.formats.pdf import text
from proofbook.formats.pdf.log import SOURCE_MARK
from proofbook.formats.pdf.recovery import PREAMBLE, StandIn, appended, block_marks
from proofbook.formats.shared.stand_ins import stand_in
from proofbook.sphinxext.state import edition_of

_PLACED = (
    *(nodes.section, nodes.paragraph, nodes.math_block, nodes.raw),
    *(nodes.table, nodes.figure, nodes.image, nodes.literal_block),
)
#: Their LaTeX is whole: without it, what is round it can still be set.
_WHOLE = nodes.Body, nodes.topic, nodes.sidebar, nodes.Admonition


def is_latex(node: nodes.Node) -> bool:
    return isinstance(node, nodes.raw) and "latex" in node.get("format", "").split()


class BlockTranslator(LaTeXTranslator):
    @cached_property
    def _stand_ins(self) -> dict[str, StandIn]:
        return {}

    @cached_property
    def _closing(self) -> dict[nodes.Node, str]:
        return {}

    def astext(self) -> str:
        return super().astext() + appended(self._stand_ins)

    def visit_document(self, node: nodes.Element) -> None:
        is_first = PREAMBLE not in self._stand_ins
        if self.config.proofbook_keep_going and self.elements["preamble"] and is_first:
            self._stand_ins[PREAMBLE] = StandIn("", [], "preamble")
            opening, closing = block_marks(PREAMBLE)
            self.elements["preamble"] = f"{opening}{self.elements['preamble']}\n{closing}"
        super().visit_document(node)

    def dispatch_visit(self, node: nodes.Node) -> None:
        if isinstance(node, nodes.Element) and self._is_apart(node):
            if isinstance(node, _PLACED) and not self.table and (place := self._place(node)):
                self.body.append(f"{SOURCE_MARK}{place[1]} {quote(place[0])}\n")
            if self.config.proofbook_keep_going and not self.table and _is_whole(node):
                self._open_block(node)
        try:
            super().dispatch_visit(node)
        except (nodes.SkipNode, nodes.SkipDeparture):
            self._close_block(node)
            raise

    def dispatch_departure(self, node: nodes.Node) -> None:
        super().dispatch_departure(node)
        self._close_block(node)

    def _is_apart(self, node: nodes.Element) -> bool:
        """Whether a line of comment can come before it."""
        return not isinstance(node.parent, nodes.TextElement) and not self.in_parsed_literal

    def _open_block(self, node: nodes.Element) -> None:
        name, lines = str(len(self._stand_ins)), filter(str.strip, node.astext().split("\n"))
        words = "\\par\n".join(text.prose(line, any_font=True) for line in lines)
        latex = rf"\proofbookstandinblock{{{words}}}"
        self.note_stand_in(name, node, self.hypertarget_to(node) + latex)
        opening, self._closing[node] = block_marks(name)
        self.body.append(opening)

    def _close_block(self, node: nodes.Node) -> None:
        if isinstance(node, nodes.Element) and node in self._closing:
            self.body.append(self._closing.pop(node))

    def note_stand_in(self, name: str, node: nodes.Element, latex: str, formula: str = "") -> None:
        has_raw = any(map(is_latex, [node, *node.children]))
        kind = "formula" if formula else "raw" if has_raw else "block"
        known = self._stand_ins.setdefault(name, StandIn(latex, [], kind, formula))
        known.places += filter(None, [self._place(node)])

    def _place(self, node: nodes.Element) -> tuple[str, int] | None:
        # A table may have no line, and then its first cell is nearer than its section.
        placed = (each for each in node.findall(nodes.Element) if each.line)
        source, line = get_source_line(next(placed, node))
        if not (source and line):
            return None
        return os.path.relpath(source, edition_of(self.config).book.source), line

    def unknown_visit(self, node: nodes.Node) -> None:
        """A node of an extension that has no LaTeX for it."""
        is_block = not isinstance(node.parent, nodes.TextElement)
        self.body.append("\n\n" * is_block)
        if not node.children and not isinstance(node, nodes.Invisible):
            name = type(node).__name__
            problem = f"the PDF cannot show this {name}: its extension writes no LaTeX"
            stand_in(node, problem, name).walkabout(self)

    def unknown_departure(self, node: nodes.Node) -> None:
        self.body.append("\n\n" * (not isinstance(node.parent, nodes.TextElement)))


def _is_whole(node: nodes.Element) -> bool:
    if isinstance(node, nodes.title):
        return isinstance(node.parent, nodes.section)
    is_part = isinstance(node, nodes.Invisible | nodes.footnote | nodes.citation | nodes.Part)
    holds_pages = isinstance(node, nodes.compound) and "toctree-wrapper" in node["classes"]
    return isinstance(node, _WHOLE) and not is_part and not holds_pages
