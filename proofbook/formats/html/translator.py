"""The HTML of proofbook's nodes, and of math."""

from __future__ import annotations

from html import escape
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from docutils import nodes
from sphinx.util import logging
from sphinx.util.math import get_node_equation_number
from sphinx.util.osutil import relative_uri

from proofbook.formats.html.context import THEME
from proofbook.formats.html.publishing import SCRIPTS
from proofbook.formats.shared.mathml import MathError, to_mathml
from proofbook.measuring.quoting import proof_name
from proofbook.sphinxext.directives.proof import proof_id
from proofbook.sphinxext.state import edition_of

if TYPE_CHECKING:
    from sphinx.writers.html5 import HTML5Translator as _Translator
else:
    _Translator = object

logger = logging.getLogger(__name__)
_FOLDED_LABELS = {"answer-label": "answer", "proof-label": "proof-script"}


def translator_for(base: type[nodes.NodeVisitor], mathml: bool) -> type[nodes.NodeVisitor]:
    """Mixed into the theme's translator. `add_node` would reach the EPUB builder as well."""
    ours = (_BookNodes, _MathML) if mathml else (_BookNodes,)
    return type("BookTranslator", (*ours, base), {})


class _BookNodes(_Translator):
    def _word(self, english: str) -> str:
        return escape(edition_of(self.config).words(english))

    def visit_measured(self, node: nodes.Element) -> None:
        target, value = escape(node["target"]), self.encode(node.astext())
        self.body.append(f'<span class="measured" data-measured="{target}">{value}</span>')
        raise nodes.SkipNode

    def visit_reference(self, node: Any) -> None:
        if "measured-link" in node["classes"]:
            _ = edition_of(self.config).words
            file = f"{proof_name(node[0]['target'])}.py"
            node["reftitle"] = _("Measured by {file}").format(file=file)
        super().visit_reference(node)

    def visit_proof(self, node: nodes.Element) -> None:
        name, _ = node["name"], self._word
        attributes: dict[str, Any] = {"data-proof": name}
        self.body.append(self.starttag(node, "div", **attributes))
        link = f'<a href="#{quote(proof_id(name))}">{escape(name)}</a>'
        self.body.append(f'<p class="proof-head"><span>{_("Proof")}</span> {link}</p>\n')

    def depart_proof(self, node: nodes.Element) -> None:
        self.body.append("</div>\n")

    def visit_proof_script(self, node: nodes.Element) -> None:
        self.body.append(self.starttag(node, "div") + "<details>")

    def depart_proof_script(self, node: nodes.Element) -> None:
        name, _ = node["name"], self._word
        downloads = {f"{name}.py": _("Download")}
        if len(edition_of(self.config).book.proofs.files(name)) > 1:
            downloads[f"{name}.zip"] = _("All files (zip)")
        page = self.builder.get_target_uri(self.builder.current_docname)
        self.body.append('</details>\n<p class="proof-files">')
        for file, label in downloads.items():
            address = relative_uri(page, f"{SCRIPTS}/{quote(file)}")
            named = f'aria-label="{label}: {escape(file)}"'
            self.body.append(f'<a href="{address}" download {named}>{label}</a> ')
        self.body.append("</p></div>\n")

    def visit_answer(self, node: nodes.Element) -> None:
        self.body.append(self.starttag(node, "details"))

    def depart_answer(self, node: nodes.Element) -> None:
        self.body.append("</details>\n")

    def visit_notice(self, node: nodes.Element) -> None:
        self.body.append(self.starttag(node, "div", role="note"))

    def depart_notice(self, node: nodes.Element) -> None:
        self.body.append("</div>\n")

    def visit_paragraph(self, node: Any) -> None:
        if any(_FOLDED_LABELS.get(name) in node.parent["classes"] for name in node["classes"]):
            self.body.append(f"{self.starttag(node, 'summary', '')}{escape(node.astext())}")
            self.body.append("</summary>\n")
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
        if edition.translated and self.body[start:]:  # its caption may be left in English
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


class _MathML(_Translator):
    def visit_math(self, node: Any, math_env: str = "") -> None:
        self.body.append(self.starttag(node, "span", "", CLASS="math"))
        self.body.append(f"{_formula(node, display=False)}</span>")
        raise nodes.SkipNode

    def visit_math_block(self, node: Any, math_env: str = "") -> None:
        self.body.append(self.starttag(node, "div", "", CLASS="math mathml"))
        self.body.append(f'<div class="formula">{_formula(node, display=True)}</div>')
        if node.get("number"):
            number = escape(get_node_equation_number(self, node))
            self.body.append(f'<span class="equation-number">({number})</span>')
        self.body.append("</div>\n")
        raise nodes.SkipNode


def _formula(node: nodes.Element, display: bool) -> str:
    try:
        return to_mathml(node.astext(), display)
    except MathError as error:
        logger.warning("%s", error, location=node, type="proofbook", subtype="math")
        return f'<code class="tex">{escape(node.astext())}</code>'
