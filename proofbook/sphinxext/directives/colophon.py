"""`{colophon}` says which machines the book's numbers come from, and when."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from docutils import nodes
from sphinx.transforms import SphinxTransform
from sphinx.util.docutils import SphinxDirective

from proofbook.sphinxext.directives.nodes import colophon, generated
from proofbook.sphinxext.directives.proof import hardware
from proofbook.sphinxext.freshness import EVERY_PROOF, note_record
from proofbook.sphinxext.state import edition_of
from proofbook.translations.lookup import Words

if TYPE_CHECKING:
    from proofbook.measuring import Proofs, Record


class ColophonDirective(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        return [colophon(classes=["colophon"])]


class FillColophon(SphinxTransform):
    default_priority = 30

    def apply(self, **kwargs: Any) -> None:
        edition = edition_of(self.config)
        if edition.extracting:
            return
        for node in list(self.document.findall(colophon)):
            note_record(self.env, EVERY_PROOF)
            node.extend(_contents(edition.book.proofs, edition.words))


def _contents(proofs: Proofs, _: Words) -> Iterator[nodes.Element]:
    machines: dict[tuple[str, str], dict[str, Record]] = {}
    unmeasured = []
    # Python's first, so that a proof in another language joins those of its machine.
    for name in sorted(proofs.names(), key=lambda name: proofs.file_name(name)[-3:] != ".py"):
        if record := proofs.record(name):
            machine = hardware(record.machine, _), record.machine.python
            if record.machine.toolchain:
                machine = next((each for each in machines if each[0] == machine[0]), machine)
            machines.setdefault(machine, {})[name] = record
        else:
            unmeasured.append(name)
    for (computer, _python), records in machines.items():
        dates = sorted({record.date[:10] for record in records.values()})
        packages = {pair for each in records.values() for pair in each.machine.packages.items()}
        runners = dict.fromkeys(one for each in records.values() for one in each.machine.runners)
        versions = [*runners, *map(" ".join, sorted(packages))]
        which = ", ".join(records) if len(machines) > 1 else str(len(records))
        yield _facts(
            (_("Machine"), computer),
            (_("Software"), ", ".join(versions)),
            (_("Date"), " – ".join(dict.fromkeys([dates[0], dates[-1]]))),
            (_("Proofs measured"), which),
        )
    if unmeasured:
        yield _facts((_("Not measured for this edition"), ", ".join(unmeasured)))


def _facts(*rows: tuple[str, str]) -> nodes.definition_list:
    items = (
        nodes.definition_list_item("", nodes.term("", name), nodes.definition("", generated(fact)))
        for name, fact in rows
    )
    return nodes.definition_list("", *items, classes=["simple"])
