"""The HTML of proofbook's nodes, on the web."""

from __future__ import annotations

from typing import Any

from docutils import nodes

from proofbook.formats.html.theme import NAME as THEME
from proofbook.formats.html.translator.links import link_classes
from proofbook.formats.html.translator.previews import PreviewTranslator
from proofbook.measuring.quoting import proof_names
from proofbook.sphinxext.state import edition_of

_FOLDED_LABELS = {"answer-label": "answer", "proof-label": "proof-script"}


def translator_for(base: type[nodes.NodeVisitor], mathml: bool) -> type[nodes.NodeVisitor]:
    """Mixed into the theme's translator. `add_node` would reach the EPUB builder as well."""
    return type("BookTranslator", (_SiteTranslator, base), {"uses_mathml": mathml})


class _SiteTranslator(PreviewTranslator):
    equation_class, number_class = "math mathml", "equation-number"
    equation_html = '<div class="formula">{math}</div>{number}'

    def starttag(self, node: Any, tagname: str, *args: Any, **attributes: Any) -> str:
        """Other themes run from the left in every language, so the text turns within them.

        `data-passage` names a message, by which scripts find it in any language.
        """
        is_outermost = isinstance(getattr(node, "parent", None), nodes.document)
        if is_outermost and edition_of(self.config).language.right_to_left:
            attributes.setdefault("dir", "rtl")
        passage = node.get("passage")
        # A figure's caption has two tags.
        if passage and not (tagname == "span" and isinstance(node.parent, nodes.figure)):
            attributes["data-passage"] = passage
        if tagname == "a" and (page := self.previewed_page(node.get("refuri", ""))):
            attributes["data-preview"] = page
        return super().starttag(node, tagname, *args, **attributes)

    def visit_reference(self, node: Any) -> None:
        if "measured-link" in node["classes"]:
            _, proofs = self.words, edition_of(self.config).book.proofs
            file = ", ".join(map(proofs.file_name, proof_names(node[0]["expression"])))
            node["reftitle"] = _("Measured by {file}").format(file=file)
        node["classes"] += link_classes(node)
        if node.get("refuri", "").startswith("#document-") and self.builder.name == "singlehtml":
            # Sphinx 9 gives both the page's fragment and the target's, which leads nowhere.
            node["refuri"] = f"#{node['refuri'].rpartition('#')[2]}"
        super().visit_reference(node)

    def visit_as_printed(self, node: nodes.Element) -> None:
        self.body.append(self.starttag(node, "details"))
        self.add("<summary>{}</summary>\n", node[0].astext())
        node[1].walkabout(self)
        self.body.append("</details>\n")
        raise nodes.SkipNode

    def visit_answer(self, node: nodes.Element) -> None:
        self.body.append(self.starttag(node, "details"))

    def depart_answer(self, node: nodes.Element) -> None:
        self.body.append("</details>\n")

    def visit_notice(self, node: nodes.Element) -> None:
        self.body.append(self.starttag(node, "div", role="note"))

    def visit_paragraph(self, node: Any) -> None:
        if any(_FOLDED_LABELS.get(name) in node.parent["classes"] for name in node["classes"]):
            self.body.append(self.starttag(node, "summary", ""))
            self.add("{}</summary>\n", node.astext())
            raise nodes.SkipNode
        super().visit_paragraph(node)

    def visit_title(self, node: Any) -> None:
        start = len(self.body)
        super().visit_title(node)
        if node.parent.get("toctree"):  # Sphinx gives its caption a role that needs a level
            self.body[start] = self.body[start].replace(' role="', ' aria-level="2" role="')

    def add_fignumber(self, node: Any) -> None:
        start, edition = len(self.body), edition_of(self.config)
        super().add_fignumber(node)
        if edition.translated and self.body[start:]:  # its caption may be left untranslated
            self.body[start] = f'<span class="caption-number" lang="{edition.language.tag}">'

    def visit_image(self, node: Any) -> None:
        if node.get("drawing"):
            node["classes"].append("dark-light")  # or the pydata themes put it on white
        super().visit_image(node)

    def visit_table(self, node: Any) -> None:
        if self.config.html_theme == THEME:
            self.body.append('<div class="table-frame">')
        super().visit_table(node)

    def depart_table(self, node: Any) -> None:
        super().depart_table(node)
        if self.config.html_theme == THEME:
            self.body.append("</div>\n")
