"""Values, outputs and code, in a line and in blocks."""

from __future__ import annotations

import re
from typing import Any

from docutils import nodes
from sphinx.writers.latex import LaTeXTranslator

from proofbook.formats.pdf import listing, text
from proofbook.sphinxext.state import edition_of


class CodeTranslator(LaTeXTranslator):
    _follows_value = False

    def visit_Text(self, node: nodes.Text) -> None:
        """A value stays on the line of a short word after it, which is often its unit."""
        if self._follows_value and not self.table and re.match(r"\s(?![!-~]{7})", node):
            self.body.append(r"\proofbooktie{}")
        self._follows_value = False
        super().visit_Text(node)

    def visit_measured(self, node: nodes.Element) -> None:
        self.body.append(listing.value(node["target"], node.astext()))
        self._follows_value = True
        raise nodes.SkipNode

    def visit_literal(self, node: nodes.Element) -> None:
        is_plain = all(isinstance(child, nodes.Text) for child in node.children)
        if not is_plain or (node.get("language") and "code" in node["classes"]):
            super().visit_literal(node)
            return
        command = "sphinxkeyboard" if "kbd" in node["classes"] else "sphinxcode"
        self.body.append(rf"\{command}{{\proofbooklatin{{{text.breakable(node.astext())}}}}}")
        raise nodes.SkipNode

    def visit_literal_block(self, node: nodes.Element) -> None:
        if "proof-output" in node["classes"]:
            self.body.append(listing.output(node.parent["name"], node.astext()))
            raise nodes.SkipNode
        if node.rawsource != node.astext():  # a parsed literal, whose text goes through `encode`
            super().visit_literal_block(node)
        elif self._needs_sphinx(node):
            self._verbatim(node)
        else:
            language = node.get("language", "default")
            options = self.config.highlight_options.get(language, {})
            lexer = self.highlighter.get_lexer(node.rawsource, language, options, True, node)
            self.body.append(listing.code(node.rawsource, lexer))
            raise nodes.SkipNode

    def _needs_sphinx(self, node: nodes.Element) -> bool:
        """Sphinx's blocks have more options. Ours keep their indentation when they are copied."""
        is_styled = self.config.latex_elements.keys() & {"sphinxsetup", "fvset"}
        highlighting: dict[str, Any] = node.get("highlight_args") or {}
        is_marked = node.get("linenos") or highlighting.get("hl_lines")
        has_caption = any(isinstance(each, nodes.caption) for each in node.parent.children)
        is_confined = self.table or self.in_footnote
        return bool(is_styled or is_marked or has_caption or node["ids"] or is_confined)

    def _verbatim(self, node: nodes.Element) -> None:
        any_font = not edition_of(self.config).language.cjk
        self.body.append("\n\\begingroup" + text.activated(node.rawsource, any_font=any_font))
        if node.get("linenos"):
            self.body.append(r"\proofbooklinenumbers")
        try:
            super().visit_literal_block(node)
        finally:  # Sphinx ends by raising SkipNode
            self.body.append("\\endgroup\n")
