"""`{measured}` quotes a value from a record, and `{constant}` marks a number that is not one."""

from __future__ import annotations

import re
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.errors import NoUri
from sphinx.transforms import SphinxTransform
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.docutils import SphinxRole
from sphinx.util.nodes import make_refnode, traverse_parent

from proofbook.base.faults import Fault
from proofbook.measuring.quoting import MEASURED_ROLE, QuoteError, outdated_runs, proof_names, quote
from proofbook.sphinxext.compat import builder_of
from proofbook.sphinxext.directives.nodes import measured
from proofbook.sphinxext.directives.proof import proof_id
from proofbook.sphinxext.freshness import note_record
from proofbook.sphinxext.pages import current_page, in_book_order, pages_of, use_at
from proofbook.sphinxext.state import edition_of
from proofbook.translations.inline.spans import bare_spans

_PLAIN_ATTRIBUTES = {"alt", "content", "reftitle", "title"}
_IN_A_NUMBER = str.maketrans({",": "{,}", "%": r"\%", "±": r"\pm", "\xa0": r"\,", "\u202f": r"\,"})
# Browsers and TeX agree on no escape for the last marks, so signs that look like them stand in.
_IN_TEXT = str.maketrans(
    {mark: f"\\{mark}" for mark in "%$&#_"} | dict(zip("{}\\^~\n", "❴❵∖ˆ˜ ", strict=True))
)


def value_node(expression: str, page: str) -> measured:
    # The key stands in for the value while ids are made, so measuring again moves no anchor.
    node = measured("", expression.partition(":")[0], classes=["measured"])
    node.attributes.update(expression=expression, page=page, support_smartquotes=False)
    return node


class MeasuredRole(SphinxRole):
    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        node = value_node(" ".join(self.text.split("\n")).strip(), self.env.docname)
        node.rawsource = self.rawtext
        self.set_source_info(node)
        return [node], []


class ConstantRole(SphinxRole):
    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        return [nodes.inline(self.rawtext, self.text, classes=["constant"])], []


class FillValues(SphinxTransform):
    default_priority = 30  # after translating

    def apply(self, **kwargs: Any) -> None:
        for node in list(self.document.findall(nodes.Element)):
            if isinstance(node, measured):
                node[:] = [nodes.Text(self._value(node["expression"], node))]
            elif isinstance(node, nodes.math | nodes.math_block) and "`" in node.astext():
                self._fill_formula(node)
            elif isinstance(node, nodes.image | nodes.reference | nodes.meta):
                for name in sorted(node.attributes.keys() & _PLAIN_ATTRIBUTES):
                    node[name] = self._filled(node[name], node)
            elif isinstance(node, nodes.paragraph) and node.rawsource.startswith("```{"):
                self._refuse_fence(node)
            elif isinstance(node, addnodes.toctree):
                node["caption"] = node["caption"] and self._filled(node["caption"], node)
                entries = node["entries"]
                entries[:] = [(title and self._filled(title, node), doc) for title, doc in entries]

    def _fill_formula(self, node: nodes.Element) -> None:
        tex = MEASURED_ROLE.sub(lambda r: _as_tex(self._value(r[1].strip(), node)), node.astext())
        if not edition_of(self.config).extracting:
            node[:] = [nodes.Text(tex)]

    def _refuse_fence(self, node: nodes.paragraph) -> None:
        """Markdown reads such a line as a paragraph, and what follows its end as a code block."""
        first = node.rawsource.partition("\n")[0]
        if "`" in first[3:] and not first.endswith("```"):
            _, path, line = use_at(node, "")
            problem = "a directive whose first line holds a backtick needs a fence of ~~~, not ```"
            is_mild = all(span.name != "measured" for span in bare_spans(first))
            current_page(self.env).faults.append(Fault(path, line, problem, warning=is_mild))

    def _filled(self, text: str, node: nodes.Element) -> str:
        spans = bare_spans(text)
        filled = "".join(
            self._value(s.text, node) if s.name == "measured" else s.text for s in spans
        )
        # Sphinx's gettext builder takes its message from the attribute, after this.
        return text if edition_of(self.config).extracting else filled

    def _value(self, expression: str, node: nodes.Element) -> str:
        edition, page = edition_of(self.config), current_page(self.env)
        use = use_at(node, expression)
        page.quotes.append(use)
        if edition.extracting:
            return expression
        for name in proof_names(expression):
            note_record(self.env, name)
        for warning in outdated_runs(edition.book.proofs, expression):
            page.faults.append(Fault(use.path, use.line, warning, warning=True))
        try:
            return quote(edition.book.proofs, expression, edition.marks_language)
        except QuoteError as error:
            page.faults.append(Fault(use.path, use.line, str(error)))
            return expression


def _as_tex(value: str) -> str:
    """One group. A comma in braces is not followed by a space."""
    if re.fullmatch(r"[-+\d.,%\s±]+", value):
        return "{" + value.translate(_IN_A_NUMBER) + "}"
    return r"{\text{" + value.translate(_IN_TEXT) + "}}"


def find_shown_proofs(app: Sphinx, env: BuildEnvironment) -> None:
    pages, shown_on = pages_of(env), edition_of(app.config).shown_on
    shown_on.clear()
    for docname in in_book_order(env) if any(page.proofs for page in pages.values()) else ():
        for use in pages[docname].proofs if docname in pages else ():
            shown_on.setdefault(use.name, []).append(docname)


class LinkValues(SphinxPostTransform):
    """Leads from a value to its proof: on the same page, or else where the book first shows it."""

    default_priority = 15  # after other links are resolved, so that none ends up inside another

    def run(self, **kwargs: Any) -> None:
        values = list(self.document.findall(measured))
        if not values:
            return
        shown_on, builder = edition_of(self.config).shown_on, builder_of(self.env)
        for node in values:
            shown = (name for name in proof_names(node["expression"]) if name in shown_on)
            name, here = next(shown, ""), node["page"]
            if not name or any(traverse_parent(node, nodes.reference)):
                continue
            there = here if here in shown_on[name] else shown_on[name][0]
            # A value may have been copied to this page with the title that holds it.
            start = here if builder.format == "latex" else self.env.docname
            try:
                link = make_refnode(builder, start, there, proof_id(name), [])
            except NoUri:
                continue
            link["classes"].append("measured-link")
            node.parent.replace(node, link)
            link += node
