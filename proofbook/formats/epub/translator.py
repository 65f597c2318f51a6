"""How proofbook's nodes, math and code are written for a reader."""

from __future__ import annotations

import re

from docutils import nodes
from sphinx.util import logging
from sphinx.util.math import get_node_equation_number
from sphinx.writers.html5 import HTML5Translator

from proofbook.formats.shared.contents import number_label
from proofbook.formats.shared.mathml import MathError, to_mathml
from proofbook.sphinxext.directives.nodes import measured, proof, proof_script
from proofbook.sphinxext.state import edition_of

logger = logging.getLogger(__name__)

_LISTING = re.compile(r"(?<=<pre>)<span></span>(.*?)(?=</pre>)", re.DOTALL)
_LINE = re.compile(r"(?:<span class=\"hll\">.*\n</span>|.*\n)")
_INDENT = re.compile(r"(?:<[^>]*>)*( +)")
_DEEPEST = 4  # the stylesheet has a rule for each depth
_WIDTHS = range(44, 73, 4)  # and for each of these widths of an output, in characters


def script_page(name: str) -> str:
    return f"_scripts/{name}"


def hang_lines(highlighted: str) -> str:
    """Makes each line a block, so that where it wraps it can hang and not pass for a new line."""

    def block(line: re.Match[str]) -> str:
        spaces = _INDENT.match(line[0])
        depth = min(len(spaces[1]) // 4, _DEEPEST) if spaces else 0
        return f'<span class="line-{depth}">{line[0]}</span>'

    return _LISTING.sub(lambda listing: _LINE.sub(block, listing[1]), highlighted)


class EpubTranslator(HTML5Translator):
    def visit_measured(self, node: measured) -> None:
        self.body.append(self.starttag(node, "span", "", **{"data-measured": node["target"]}))

    def depart_measured(self, node: measured) -> None:
        self.body.append("</span>")

    def visit_proof(self, node: proof) -> None:
        self.body.append(self.starttag(node, "div", **{"data-proof": node["name"]}))
        _ = edition_of(self.config).words
        self.body.append(f'<p class="proof-head">{self.encode(_("Proof"))}</p>\n')

    def depart_proof(self, node: proof) -> None:
        self.body.append("</div>\n")

    def visit_proof_script(self, node: proof_script) -> None:
        """Only a link, since the script is in the appendix."""
        href = self.builder.get_relative_uri(self.docnames[-1], script_page(node["name"]))
        link = f'<a href="{self.attval(href)}">{self.encode(node[0].astext())}</a>'
        self.body.append(f'<p class="proof-script">{link}</p>\n')
        raise nodes.SkipNode

    def visit_answer(self, node: nodes.Element) -> None:
        self.body.append(self.starttag(node, "div"))

    def depart_answer(self, node: nodes.Element) -> None:
        self.body.append("</div>\n")

    visit_notice, depart_notice = visit_answer, depart_answer

    def visit_reference(self, node: nodes.Element) -> None:
        if any("std-term" in child["classes"] for child in node.findall(nodes.inline)):
            node["classes"].append("term-link")
        super().visit_reference(node)

    def add_secnumber(self, node: nodes.Element) -> None:
        if number := self.get_secnumber(node):
            is_chapter = len(number) == 1 and self.config.proofbook_chapter_label
            kind = "chapter-label" if is_chapter else "section-number"
            label = self.encode(number_label(self.config, number))
            self.body.append(f'<span class="{kind}">{label} </span>')

    def visit_literal_block(self, node: nodes.literal_block) -> None:
        if "proof-output" in node["classes"]:
            longest = max(map(len, node.astext().split("\n")))
            node["classes"] += [f"width-{width}" for width in _WIDTHS if width >= longest][:1]
        try:
            super().visit_literal_block(node)
        except nodes.SkipNode:
            self.body[-1] = hang_lines(self.body[-1])
            raise

    def visit_Text(self, node: nodes.Text) -> None:
        # Sphinx would wrap each word of inline code in a span that no line may break.
        if self.protect_literal_text:
            self.body.append(re.sub(" (?= )", "\u00a0", self.encode(node.astext())))
        else:
            super().visit_Text(node)

    def visit_math(self, node: nodes.math, math_env: str = "") -> None:
        if self.builder.math_renderer_name == "imgmath":
            return super().visit_math(node)
        self.body.append(self.starttag(node, "span", "", CLASS="math"))
        self.body.append(f"{self._mathml(node, display=False)}</span>")
        raise nodes.SkipNode

    def visit_math_block(self, node: nodes.math_block, math_env: str = "") -> None:
        if self.builder.math_renderer_name == "imgmath":
            return super().visit_math_block(node)
        self.body.append(self.starttag(node, "div", "", CLASS="math"))
        if node.get("number"):
            self.body.append(f'<span class="eqno">({get_node_equation_number(self, node)})</span>')
        self.body.append(f"{self._mathml(node, display=True)}</div>\n")
        raise nodes.SkipNode

    def _mathml(self, node: nodes.Element, display: bool) -> str:
        try:
            return to_mathml(node.astext(), display)
        except MathError as error:
            logger.warning("%s", error, location=node, type="proofbook", subtype="math")
            return f"<code>{self.encode(node.astext())}</code>"
