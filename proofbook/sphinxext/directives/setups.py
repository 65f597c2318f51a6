"""`{setups}` makes the table of proofs by set-ups, and each proof says where its claims held."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.builders.gettext import I18nBuilder
from sphinx.errors import NoUri
from sphinx.transforms import SphinxTransform
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.docutils import SphinxDirective
from sphinx.util.nodes import make_refnode

from proofbook.base.faults import errors
from proofbook.measuring import setups_wording as wording
from proofbook.measuring.setups import setups_of
from proofbook.sphinxext.compat import builder_of
from proofbook.sphinxext.directives.nodes import generated
from proofbook.sphinxext.directives.proof import hardware, proof_id
from proofbook.sphinxext.extraction import MessageLister
from proofbook.sphinxext.freshness import EVERY_PROOF, note_record
from proofbook.sphinxext.state import Stop, edition_of
from proofbook.translations.lookup import Words

if TYPE_CHECKING:
    from proofbook.measuring import Proofs


class setups(nodes.container):
    """For every few set-ups: a list of what they are, a key to the signs, and a table."""


def register(app: Sphinx) -> None:
    app.add_directive("setups", SetupsDirective)
    app.add_transform(FillSetups)
    app.add_post_transform(LinkRows)
    app.connect("builder-inited", _refuse_faulty, priority=60)  # before any proof runs


def _refuse_faulty(app: Sphinx) -> None:
    """`check` lists them itself, and messages are made from no set-up."""
    if isinstance(app.builder, I18nBuilder | MessageLister):
        return
    if faults := errors(setups_of(edition_of(app.config).book.proofs).faults()):
        raise Stop(*faults)


class SetupsDirective(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        node = setups(classes=["setups"], page=self.env.docname)
        self.set_source_info(node)
        return [node]


class FillSetups(SphinxTransform):
    default_priority = 31

    def apply(self, **kwargs: Any) -> None:
        edition = edition_of(self.config)
        if edition.extracting:
            return
        for table in list(self.document.findall(setups)):
            note_record(self.env, EVERY_PROOF)
            table.extend(_contents(edition.book.proofs, edition.words))
            for part in table.findall(nodes.Element):
                part.source, part.line = table.source, table.line


def _contents(proofs: Proofs, _: Words) -> Iterator[nodes.Element]:
    if not (runs := wording.runs_by_setup(proofs)):
        yield generated(_("No run from another set-up has been saved yet."))
    for table in wording.tables(proofs):
        described = nodes.definition_list(classes=["simple"])
        for setup, head in table.heads.items():
            machines = (hardware(each, _) for each in wording.machines_of(runs[setup]))
            facts = "; ".join(machines), wording.software_of(runs[setup])
            text = " · ".join(filter(None, [*facts, wording.dates_of(runs[setup])]))
            term = nodes.term("", wording.title_of(setup, head), support_smartquotes=False)
            described += nodes.definition_list_item("", term, nodes.definition("", generated(text)))
        yield described
        meanings, key = wording.key_of(table, _), nodes.line_block(classes=["setups-key"])
        for state, meaning in meanings.items():
            key += nodes.line("", "", _sign(state, ""), nodes.Text(f" {meaning}"))
        yield key
        yield _table(table, meanings, _)


def _sign(state: str, meaning: str) -> nodes.inline:
    return nodes.inline("", wording.SIGNS[state], classes=[f"setup-{state}"], meaning=meaning)


def _table(table: wording.Table, meanings: dict[str, str], _: Words) -> nodes.table:
    def cell(content: nodes.Node, *classes: str) -> nodes.entry:
        paragraph = generated("")
        paragraph += content
        return nodes.entry("", paragraph, classes=list(classes))

    def row(first: nodes.Node, others: list[nodes.inline]) -> nodes.row:
        return nodes.row("", cell(first), *(cell(each, "text-center") for each in others))

    heads = [
        nodes.inline("", head, classes=["setup-name"] * (head == setup), meaning=setup)
        for setup, head in table.heads.items()
    ]
    body = nodes.tbody()
    for name, states in table.rows.items():
        signs = [_sign(state, meanings[state]) for state in states]
        body += row(nodes.inline("", name, proof=name), signs)
    columns = [nodes.colspec(colwidth=1) for _each in range(len(heads) + 1)]
    head = nodes.thead("", row(nodes.Text(_("Proof")), heads))
    group = nodes.tgroup("", *columns, head, body, cols=len(columns))
    return nodes.table("", group, classes=["colwidths-auto", "setups-table"])


class LinkRows(SphinxPostTransform):
    """Leads from a row to its proof, which says which claim failed."""

    default_priority = 15

    def run(self, **kwargs: Any) -> None:
        shown_on, builder = edition_of(self.config).shown_on, builder_of(self.env)
        for table in list(self.document.findall(setups)):
            for node in list(table.findall(nodes.inline)):
                if pages := shown_on.get(name := node.get("proof", "")):
                    here = table["page"]
                    there = here if here in pages else pages[0]
                    try:
                        link = make_refnode(builder, here, there, proof_id(name), nodes.Text(name))
                    except NoUri:
                        continue
                    node.parent.replace(node, link)
