"""A page's words, in the edition's language or left in the source's."""

from __future__ import annotations

import re

from docutils import nodes
from sphinx.writers.latex import LaTeXTranslator

from proofbook.formats.pdf import text
from proofbook.sphinxext.state import edition_of

#: A sentence of the tool's own, in a language that it has no words for.
_ENGLISH = re.compile(r"[A-Z][ -~\n]*\.")
_LABEL = re.compile(r"^\\renewcommand\{\\(?:index|release)name\}.*", re.MULTILINE)


class ProseTranslator(LaTeXTranslator):
    _untranslated = 0

    def encode(self, words: str) -> str:
        edition = edition_of(self.config)
        is_latin = self._untranslated and not edition.book.source_language.cjk
        has_xecjk = edition.language.cjk and not is_latin
        if self.literal_whitespace:
            lines = words.replace(" ", "\N{NO-BREAK SPACE}").split("\n")
            return "~\\\\\n".join(text.escape(line, any_font=not has_xecjk) for line in lines)
        latex = text.prose(words, any_font=not has_xecjk)
        if self.config.latex_engine == "lualatex":  # which may draw either as the other
            return re.sub("[<>]", lambda sign: rf"\proofbooksign{{{sign[0]}}}", latex)
        if not has_xecjk:
            return latex
        # xeCJK would drop the spaces round a dot that parts a list, and before a link or a value.
        latex = latex.replace(" · ", r"\ \proofbooklatin{·}\ ")
        return re.sub(r"(?<=[^\0-\x7f]) \Z", r"\\ ", latex)

    def astext(self) -> str:
        return _LABEL.sub(lambda label: text.shaped(label[0]), super().astext())

    def dispatch_visit(self, node: nodes.Node) -> None:
        start = len(self.body)
        super().dispatch_visit(node)
        if isinstance(node, nodes.Admonition):
            self.body[start:] = map(text.shaped, self.body[start:])

    def visit_paragraph(self, node: nodes.Element) -> None:
        if self._runs_against_edition(node):
            self.body.append("\n\\proofbookturn")
        super().visit_paragraph(node)

    def depart_paragraph(self, node: nodes.Element) -> None:
        super().depart_paragraph(node)
        if self._runs_against_edition(node):
            self.body.append("\\proofbookturnback\n")

    def _runs_against_edition(self, paragraph: nodes.Element) -> bool:
        """A bullet or a number stays on the side of its fellows, and so does a table's cell."""
        edition = edition_of(self.config)
        is_backward = edition.language.right_to_left
        is_marked = isinstance(paragraph.parent, nodes.list_item | nodes.footnote | nodes.citation)
        if is_marked or self.table or not paragraph.children:
            return False
        if isinstance(first := paragraph[0], nodes.inline) and "untranslated" in first["classes"]:
            return is_backward != edition.book.source_language.right_to_left
        return is_backward and bool(_ENGLISH.fullmatch(paragraph.astext()))

    def visit_superscript(self, node: nodes.Element) -> None:
        """Sphinx would make a formula of it, which takes no part in the order of the words."""
        self.body.append(rf"\text{node.tagname}{{")

    def depart_superscript(self, node: nodes.Element) -> None:
        self.body.append("}")

    visit_subscript, depart_subscript = visit_superscript, depart_superscript

    def visit_inline(self, node: nodes.Element) -> None:
        if "untranslated" in node["classes"]:
            self._untranslated += 1
            self.body.append(r"\proofbooksource{")
            self.context.append("}")
        else:
            super().visit_inline(node)

    def depart_inline(self, node: nodes.Element) -> None:
        self._untranslated -= "untranslated" in node["classes"]
        super().depart_inline(node)
