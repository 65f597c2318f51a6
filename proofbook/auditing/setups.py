"""The words that an edition must show for the set-ups."""

from __future__ import annotations

from collections.abc import Callable

from proofbook.measuring import setups_wording as wording
from proofbook.measuring.folder import ProofFolder
from proofbook.translations.inline.spans import GAP
from proofbook.translations.lookup import Words


def proof_wording(proofs: ProofFolder, name: str, _: Words, claim: Callable[[str], str]) -> str:
    """What follows a proof's machine. `claim` translates a sentence."""
    said = wording.statements(proofs, name, _)
    return " ".join(f"{each.text} {each.claim and claim(each.claim)}" for each in said)


def table_wording(proofs: ProofFolder, _: Words) -> str:
    """A gap follows each row, where print may repeat the head. Print confirms no sign."""
    runs, parts = wording.runs_by_setup(proofs), []
    for table in wording.tables(proofs):
        for setup, head in table.heads.items():
            parts.append(wording.title_of(setup, head))
            parts += (machine.cpu for machine in wording.machines_of(runs[setup]))
            parts += wording.software_of(runs[setup]), wording.dates_of(runs[setup])
        parts += (f"{wording.SIGNS[s]} {text}" for s, text in wording.key_of(table, _).items())
        parts += table.heads.values()
        for name, states in table.rows.items():
            parts.append(" ".join([name, *(wording.SIGNS[state] for state in states)]))
    return GAP.join(parts)
