"""`{proof}` shows a script's run: its output, its claims, the machine and the script."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.transforms import SphinxTransform
from sphinx.util.docutils import SphinxDirective

from proofbook.base.faults import Fault
from proofbook.measuring import setups_wording as wording
from proofbook.measuring.quoting import unknown_proof
from proofbook.sphinxext.directives.excerpt import OPTIONS, NoMatch, chosen_lines
from proofbook.sphinxext.directives.nodes import (
    generated,
    plain,
    plain_message,
    proof,
    proof_script,
)
from proofbook.sphinxext.directives.pictures import alt_texts, take_pictures
from proofbook.sphinxext.freshness import note_record
from proofbook.sphinxext.pages import current_page, use_at
from proofbook.sphinxext.state import EditionState, edition_of
from proofbook.translations.code.excerpts import excerpt_text
from proofbook.translations.lookup import Words

if TYPE_CHECKING:
    from proofbook.measuring import Machine, Proof

_WORDING = "translate", "keep"  # the options that choose phrases of the output


def proof_id(name: str) -> str:
    return f"proof-{name}"


class ProofDirective(SphinxDirective):
    required_arguments = 1
    has_content = True
    option_spec = OPTIONS | dict.fromkeys(_WORDING, directives.unchanged)

    def run(self) -> list[nodes.Node]:
        name, page = self.arguments[0], current_page(self.env)
        proofs = edition_of(self.config).book.proofs
        node = proof(name=name, classes=["proof"])
        self.set_source_info(node)
        use = use_at(node, name)
        note_record(self.env, name)
        script = proofs.get(name)
        if script is None:
            page.faults.append(Fault(use.path, use.line, unknown_proof(proofs, name)))
            return []
        for option in (each for each in _WORDING if each in self.options):
            node[option] = self.options.pop(option) or ""
        if node.get("translate") == "":
            problem = ":translate: has no value; in Markdown, quote one that holds a #"
            page.faults.append(Fault(use.path, use.line, problem))
        if self.options and not script.faults:
            try:
                node["excerpt"] = chosen_lines(script, self.options)
            except NoMatch as error:
                page.faults.append(Fault(use.path, use.line, f"{script.path.name}: {error}"))
        if all(shown.name != name for shown in page.proofs):
            node["ids"].append(proof_id(name))
            self.state.document.ids[proof_id(name)] = node
        page.proofs.append(use)
        if caption := self.parse_content_to_nodes():
            node += nodes.container("", *caption, classes=["proof-caption"])
        comment = f"A claim of the proof {name}. Plain text, with no markup."
        sentences = dict.fromkeys(claim.text for claim in script.claims)
        node.extend(plain(sentence, comment, node) for sentence in sentences)
        node.extend(alt_texts(script, node))
        return [node]


class FillProofs(SphinxTransform):
    """Adds the record after translating, so that no output can become a message."""

    default_priority = 30

    def apply(self, **kwargs: Any) -> None:
        edition = edition_of(self.config)
        for node in list(self.document.findall(proof)):
            script = edition.book.proofs.get(node["name"])
            assert script
            if chosen := node.get("excerpt"):  # the audit looks for it too
                text = excerpt_text(script.source.rstrip("\n"), chosen)
                node += _listing(text, script.kind.language, "proof-excerpt", node)
            if not edition.extracting:
                fill(node, script, edition)


def fill(node: proof, script: Proof, edition: EditionState) -> None:
    proofs, _ = edition.book.proofs, edition.words
    record = proofs.record(script.name)
    pictures = take_pictures(node, record)
    claims = [child for child in node.children if isinstance(child, plain_message)]
    node[:] = [child for child in node.children if not isinstance(child, plain_message)]
    worded = {claim.rawsource: claim for claim in claims}
    on_setups = [
        _statement(each, worded.get(each.claim))
        for each in wording.statements(proofs, script.name, _)
    ]
    if record:
        claims = [claim for claim in claims if claim.rawsource in record.claims]
        if output := record.output.rstrip("\n"):
            node += _listing(output, "none", "proof-output", node)
    node.extend(pictures)
    if claims:
        label = _("Checked on every run") if record else _("Predicted, not checked")
        items = [nodes.list_item("", _as_paragraph(claim)) for claim in claims]
        parts = generated(label, "proof-label"), nodes.bullet_list("", *items)
        node += nodes.container("", *parts, classes=["proof-claims"])
    if record:
        where = _("Measured on {date}: {machine}")
        machine = " · ".join([hardware(record.machine, _), software(record.machine)])
        node += generated(where.format(date=record.date[:10], machine=machine), "proof-machine")
    else:
        missing = _("This script was not measured for this edition. It needs: {needs}.")
        needs = ", ".join(proofs.needs(script.name))
        node += generated(missing.format(needs=needs), "proof-unmeasured")
    node.extend(on_setups)
    title = generated(_("The script: {file}").format(file=script.path.name), "proof-label")
    code = _listing(script.source.rstrip("\n"), script.kind.language, "proof-source", node)
    node += proof_script("", title, code, name=script.name, classes=["proof-script"])


def _statement(statement: wording.Statement, claim: plain_message | None) -> nodes.paragraph:
    if not statement.claim:
        return generated(statement.text, "proof-machine", "proof-setups")
    paragraph = generated("", "proof-setups", "proof-failed")
    paragraph += nodes.strong("", statement.text), nodes.Text(" ")
    paragraph += claim.deepcopy().children if claim else [nodes.Text(statement.claim)]
    return paragraph


def _as_paragraph(claim: plain_message) -> nodes.paragraph:
    paragraph = generated("", passage=claim.get("passage"))
    paragraph.extend(claim.children)
    return paragraph


def _listing(text: str, language: str, kind: str, beside: nodes.Element) -> nodes.literal_block:
    node = nodes.literal_block(text, text, language=language, force=True, classes=[kind])
    node.source, node.line = beside.source, beside.line
    return node


def hardware(machine: Machine, _: Words) -> str:
    cores = _("1 core") if machine.cores == 1 else _("{count} cores").format(count=machine.cores)
    return " · ".join(filter(None, [machine.cpu, cores, machine.gpu, machine.system]))


def software(machine: Machine) -> str:
    packages = (f"{name} {version}" for name, version in sorted(machine.packages.items()))
    return ", ".join([*machine.runners, *packages])
