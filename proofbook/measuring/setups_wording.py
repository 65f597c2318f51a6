"""What an edition says of the set-ups, as plain text. The build shows it and the audit seeks it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from proofbook.measuring.folder import ProofFolder
from proofbook.measuring.record import Machine
from proofbook.measuring.setups import setups_of
from proofbook.measuring.setups_file import Run

_Words = Callable[[str], str]
SIGNS = {
    "passed": "✓",
    "partial": "(✓)",
    "failed": "✗",
    "crashed": "!",
    "outdated": "○",
    "unavailable": "–",
    "missing": "·",
}
_COLUMNS = 8  # set-ups in one table
_HEAD_CHARACTERS = 44  # that a page has for their names; beyond it they get numbers


class Statement(NamedTuple):
    text: str
    claim: str = ""  # the script's own sentence, which follows it in the edition's language


class Table(NamedTuple):
    heads: dict[str, str]  # by set-up: its name, or its number
    rows: dict[str, list[str]]  # by proof: a state for each set-up


def meanings(_: _Words) -> dict[str, str]:
    return {
        "passed": _("the claims held"),
        "partial": _("only some claims were checked"),
        "failed": _("a claim failed"),
        "crashed": _("the script crashed"),
        "outdated": _("outdated: a run of an older script"),
        "unavailable": _("the script could not run"),
        "missing": _("not tried"),
    }


def statements(proofs: ProofFolder, name: str, _: _Words) -> Iterator[Statement]:
    """How a proof fared elsewhere."""
    setups, proof = setups_of(proofs), proofs.get(name)
    if not proof or not (runs := setups.runs(name)):
        return
    where: dict[str, list[str]] = {}
    for setup, run in runs.items():
        where.setdefault(setups.state(run), []).append(setup)

    def said(state: str, phrase: str) -> Iterator[Statement]:
        if state in where:
            yield Statement(phrase.format(setups=", ".join(where[state])))

    held = _("The claims held on: {setups}") if proof.claims else _("The script ran on: {setups}")
    yield from said("passed", held)
    yield from said("partial", _("Only some claims were checked, and held, on: {setups}"))
    for claim in dict.fromkeys(each.text for each in proof.claims):
        if there := [setup for setup in where.get("failed", ()) if claim in runs[setup].failed]:
            yield Statement(
                _("This claim failed on {setups}:").format(setups=", ".join(there)), claim
            )
    yield from said("crashed", _("The script crashed on: {setups}"))
    yield from said("unavailable", _("The script could not run on: {setups}"))
    yield from said("outdated", _("Outdated, as an older script was run, on: {setups}"))


def runs_by_setup(proofs: ProofFolder) -> dict[str, list[Run]]:
    """Of the set-ups that have any."""
    setups, names = setups_of(proofs), proofs.names()
    found = {each: [setups.run(each, name) for name in names] for each in setups.names()}
    return {each: [run for run in runs if run] for each, runs in found.items() if any(runs)}


def tables(proofs: ProofFolder) -> list[Table]:
    setups, names = setups_of(proofs), list(runs_by_setup(proofs))
    has_room = sum(len(name) + 2 for name in names) <= _HEAD_CHARACTERS
    heads = [(name, name if has_room else str(n)) for n, name in enumerate(names, 1)]

    def state(setup: str, name: str) -> str:
        run = setups.run(setup, name)
        return setups.state(run) if run else "missing"

    parts = (dict(heads[start : start + _COLUMNS]) for start in range(0, len(heads), _COLUMNS))
    return [
        Table(part, {name: [state(setup, name) for setup in part] for name in proofs.names()})
        for part in parts
    ]


def title_of(setup: str, head: str) -> str:
    return setup if head == setup else f"{head} · {setup}"


def runners_of(machine: Machine) -> list[str]:
    """A compiled proof that did not pass has named no compiler."""
    return machine.runners if machine.python or machine.toolchain else []


def machines_of(runs: list[Run]) -> list[Machine]:
    """Each once. Only a proof that needs the GPU names it, and that makes no second machine."""
    gpus: dict[tuple[str, int, str], dict[str | None, Machine]] = {}
    for machine in (run.machine for run in runs):
        gpus.setdefault((machine.cpu, machine.cores, machine.system), {})[machine.gpu] = machine
    return [m for each in gpus.values() for gpu, m in each.items() if gpu or len(each) == 1]


def software_of(runs: list[Run]) -> str:
    """A set-up that was saved in parts may have several versions of one package."""
    runners = sorted({each for run in runs for each in runners_of(run.machine)})
    packages = sorted({pair for run in runs for pair in run.machine.packages.items()})
    return ", ".join([*runners, *map(" ".join, packages)])


def dates_of(runs: list[Run]) -> str:
    dates = [run.date for run in runs]
    return " – ".join(dict.fromkeys([min(dates), max(dates)]))


def key_of(table: Table, _: _Words) -> dict[str, str]:
    """By state: the meaning of each sign that the table uses."""
    used = {state for row in table.rows.values() for state in row}
    return {state: meaning for state, meaning in meanings(_).items() if state in used}
