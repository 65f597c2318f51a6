"""Formulas, as the web shows them."""

from __future__ import annotations

from functools import cached_property

from docutils import nodes

from proofbook.base.files import digest
from proofbook.formats.pdf import displays, symbols, text
from proofbook.formats.pdf.blocks import BlockTranslator, is_latex
from proofbook.formats.pdf.recovery import formula_marks, not_set
from proofbook.formats.shared.contents import equation_number
from proofbook.formats.shared.mathml import to_text
from proofbook.formats.shared.stand_ins import warn_of_loss
from proofbook.formats.shared.tex import Macros, MathError, tokens_of, with_depths


class FormulaTranslator(BlockTranslator):
    @cached_property
    def _commands(self) -> set[str]:
        """That the formulas so far have used."""
        return set()

    @cached_property
    def _macros(self) -> dict[str, Macros]:
        """By page, as on the web."""
        return {}

    @cached_property
    def _in_preamble(self) -> set[str]:
        return set(tokens_of(self.config.latex_elements.get("preamble", "")))

    def astext(self) -> str:
        if self._commands:
            raw = (each.astext() for each in self.document.findall(nodes.raw) if is_latex(each))
            own = {each for latex in raw if "command" in latex for each in tokens_of(latex)}
            lines = [r"\usepackage{proofbookmath}", *symbols.definitions(self._commands - own)]
            self.elements["preamble"] = "\n".join([self.elements["preamble"], *lines])
        return super().astext()

    def visit_math(self, node: nodes.math) -> None:
        source, tex = self._source(node), node.astext()
        try:
            tex = self._expanded(node)
            latex = displays.inline(self._tokens(tex))
            opening, closing = self._marks(node, latex, source, is_inline=True)
            latex = f"{opening}{latex}{closing}"
        except MathError as error:
            warn_of_loss(node, not_set(node.astext(), str(error)))
            latex = source
        if self.in_title:
            latex = rf"\texorpdfstring{{{latex}}}{{{text.escape(to_text(tex))}}}"
        self.body.append(latex)
        raise nodes.SkipNode

    def visit_math_block(self, node: nodes.math_block) -> None:
        # Under `math_number_all`, Sphinx would number Markdown's $$ in LaTeX alone.
        number = self.encode(equation_number(self.builder.env, node))
        label = f"equation:{node['docname']}:{node['label']}" if node.get("label") else ""
        anchor = rf"\phantomsection\label{{{label}}}" if label else ""
        if number:
            self.body.append(rf"\proofbookitem{{equation}}{{{number}}}")
        tag = rf"\hfill({number})" if number else ""
        source = rf"\proofbookstandinblock{{{anchor}{self._source(node)}{tag}}}"
        try:
            if latex := self._display(node, number, label):
                opening, closing = self._marks(node, latex, source, is_inline=False)
                self.body.append(f"{opening}{latex}{closing}")
        except MathError as error:
            warn_of_loss(node, not_set(node.astext(), str(error)))
            self.body.append(source)
        raise nodes.SkipNode

    def _display(self, node: nodes.math_block, number: str, label: str) -> str:
        is_bare = node.get("no-wrap", node.get("nowrap"))
        try:
            tokens = self._tokens(self._expanded(node))
        except MathError:
            if not is_bare or "amsmath" in node["classes"]:
                raise
            tokens = [node.astext()]
        if not "".join(tokens).strip():
            return ""
        if is_bare and not displays.is_formula(tokens):
            return (rf"\label{{{label}}}" if label else "") + displays.as_written(tokens)
        return displays.display(tokens, number, label)

    def _expanded(self, node: nodes.Element) -> str:
        if (page := self.curfilestack[-1]) not in self._macros:
            self._macros[page] = Macros(self.config, leave=self._in_preamble)
        return self._macros[page].expand(node.astext())

    def _tokens(self, tex: str) -> list[str]:
        """Paired up, so that a fault in the formula cannot spread beyond it."""
        tokens = [token for token, _depth in with_depths(symbols.portable(tokens_of(tex)))]
        self._commands.update(tokens)
        return tokens

    def _source(self, node: nodes.Element) -> str:
        words = text.breakable(" ".join(node.astext().split()))
        return rf"\proofbookstandin{{\sphinxcode{{\proofbooklatin{{{words}}}}}}}"

    def _marks(
        self, node: nodes.Element, latex: str, source: str, *, is_inline: bool
    ) -> tuple[str, str]:
        # Named by content, so that an edit elsewhere changes no heading's line in the contents.
        name = digest(latex, source)[:12]
        self.note_stand_in(name, node, source, formula=node.astext())
        return formula_marks(name, is_inline=is_inline)
