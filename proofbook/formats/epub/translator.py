"""How proofbook's nodes and code are written for a reader."""

from __future__ import annotations

import re
from typing import Any

from docutils import nodes
from docutils.utils import get_source_line

from proofbook.base.writing_systems import columns
from proofbook.formats.epub.page import PLACE
from proofbook.formats.shared.contents import chapter_label, dotted
from proofbook.formats.shared.raw_html import PLAYED, Tag, is_html, rewritten
from proofbook.formats.shared.translator import SharedTranslator

_LISTING = re.compile(r"(?<=<pre>)<span></span>(.*?)(?=</pre>)", re.DOTALL)
_LINE = re.compile(r"(?:<span class=\"hll\">.*\n</span>|.*\n)")
_INDENT = re.compile(r"(?:<[^>]*>)*( +)")
_MAY_BE_LOST = PLAYED | {"a", "img", "svg", "math"}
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


class EpubTranslator(SharedTranslator):
    equation_class, number_class, equation_html = "math", "eqno", "{number}{math}"

    @property
    def uses_mathml(self) -> bool:  # type: ignore[override]
        return self.builder.math_renderer_name != "imgmath"

    def starttag(self, node: nodes.Element, tagname: str, *args: Any, **attributes: Any) -> str:
        """Only packing finds what is lost, so whatever may be carries its line there."""
        if tagname in _MAY_BE_LOST:
            source, line = get_source_line(node)
            attributes |= node.get("html_attributes", {})
            attributes |= {PLACE: f"{source}:{line}"} if source and line else {}
        return super().starttag(node, tagname, *args, **attributes)

    def visit_raw(self, node: nodes.raw) -> None:
        def placed(tag: Tag) -> str:
            is_placed = tag.name in _MAY_BE_LOST and source and tag.line
            return tag.adding(PLACE, f"{source}:{tag.line}") if is_placed else tag.typed

        if is_html(node):
            source = get_source_line(node)[0]
            node[:] = [nodes.Text(rewritten(node, placed))]
        super().visit_raw(node)

    def visit_proof(self, node: nodes.Element) -> None:
        _ = self.words
        super().visit_proof(node)
        self.add('<p class="proof-head">{}</p>\n', _("Proof"))

    def visit_proof_script(self, node: nodes.Element) -> None:
        """Only a link, since the script is in the appendix."""
        href = self.builder.get_relative_uri(self.docnames[-1], script_page(node["name"]))
        self.add('<p class="proof-script"><a href="{}">{}</a></p>\n', href, node[0].astext())
        raise nodes.SkipNode

    def visit_as_printed(self, node: nodes.Element) -> None:
        href = self.builder.get_relative_uri(self.docnames[-1], script_page(node["name"]))
        self.add(
            '<p class="proof-script"><a href="{}#printed">{}</a></p>\n', href, node[0].astext()
        )
        raise nodes.SkipNode

    def visit_answer(self, node: nodes.Element) -> None:
        self.body.append(self.starttag(node, "div"))

    visit_notice, depart_answer = visit_answer, SharedTranslator.depart_proof

    def visit_HideCodeCellNode(self, node: nodes.Element) -> None:
        """MyST-NB's folded cell is laid open, without its prompts to show and to hide it."""
        raise nodes.SkipDeparture

    def visit_reference(self, node: nodes.Element) -> None:
        if any("std-term" in child["classes"] for child in node.findall(nodes.inline)):
            node["classes"].append("term-link")
        super().visit_reference(node)

    def add_secnumber(self, node: nodes.Element) -> None:
        if number := dotted(self.get_secnumber(node)):
            label = chapter_label(self.config, number)
            kind = "chapter-label" if label else "section-number"
            self.add('<span class="{}">{} </span>', kind, label or number)

    def visit_literal_block(self, node: nodes.literal_block) -> None:
        if "proof-output" in node["classes"]:
            longest = max(map(columns, node.astext().split("\n")))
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
