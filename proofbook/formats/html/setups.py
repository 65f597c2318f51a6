"""Gives a page the values that its numbers have on other set-ups, for their previews."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from docutils import nodes
from jinja2.utils import htmlsafe_json_dumps
from sphinx.application import Sphinx

from proofbook.measuring.quoting import QuoteError, proof_names, quote
from proofbook.measuring.record import Machine
from proofbook.measuring.setups import setups_of
from proofbook.measuring.setups_wording import meanings, runners_of
from proofbook.sphinxext.directives.nodes import measured, proof
from proofbook.sphinxext.directives.setups import setups
from proofbook.sphinxext.state import EditionState, edition_of

_LONGEST = 60  # characters of a value
_WORST_FIRST = ("outdated", "failed", "crashed")


def join_builder(app: Sphinx) -> None:
    app.connect("doctree-resolved", _explain_signs)
    app.connect("html-page-context", _add_values)


def _explain_signs(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """Only on the web, since print would spell an abbreviation out in its cell."""
    for table in list(doctree.findall(setups)):
        for node in list(table.findall(nodes.inline)):
            if node.get("meaning", "") not in {"", text := node.astext()}:
                node[:] = [nodes.abbreviation("", text, explanation=node["meaning"])]


def _add_values(
    app: Sphinx, name: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    edition = edition_of(app.config)
    saved, _ = setups_of(edition.book.proofs), edition.words
    if doctree is None or not saved.names():
        return
    expressions = dict.fromkeys(node["expression"] for node in doctree.findall(measured))
    values = {each: rows for each in expressions if (rows := list(_rows(edition, each)))}
    if values:
        data = {"book": _("This book"), "values": values}
        body = str(htmlsafe_json_dumps(data, ensure_ascii=False))
        app.add_js_file(None, body=body, type="application/json", id="proofbook-setups")
    # A page that shows nothing of them is not written again when the first one is saved.
    has_runs = any(saved.runs(node["name"]) for node in doctree.findall(proof))
    if values or has_runs or any(node.next_node(nodes.table) for node in doctree.findall(setups)):
        app.add_css_file("proofbook/setups.css", priority=410)


def _rows(edition: EditionState, expression: str) -> Iterator[dict[str, str]]:
    proofs, names = edition.book.proofs, list(proof_names(expression))
    saved = setups_of(proofs)
    if not names or any(f"@{setup}" in expression for setup in saved.names()):
        return  # it is one set-up's value, or compares two
    book = proofs.record(names[0])
    for setup in saved.names():
        runs = [run for name in names if (run := saved.run(setup, name))]
        if len(runs) < len(names):
            continue
        try:
            value = quote(proofs, expression, edition.marks_language, setup=setup)
        except QuoteError:
            continue
        states = set(map(saved.state, runs))
        state = next((each for each in _WORST_FIRST if each in states), "")
        yield {
            "setup": setup,
            "value": value[:_LONGEST] + "…" * (len(value) > _LONGEST),
            "machine": _differences(runs[0].machine, book.machine if book else None),
            "state": state,
            "note": meanings(edition.words)[state] if state else "",
        }


def _differences(theirs: Machine, ours: Machine | None) -> str:
    """What sets it apart from the book's machine, as far as a line has room."""

    def facts(machine: Machine) -> list[str]:
        packages = map(" ".join, machine.packages.items())
        return [machine.gpu or "", machine.cpu, *packages, *runners_of(machine)]

    known = {"", *(facts(ours) if ours else ())}
    return " · ".join([fact for fact in facts(theirs) if fact not in known][:3])
