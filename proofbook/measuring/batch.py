"""Running several proofs: the untimed ones side by side, then each timed one alone."""

from __future__ import annotations

import contextlib
import itertools
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property

from proofbook.base.faults import Fault, errors
from proofbook.base.files import write_atomically
from proofbook.measuring import machine
from proofbook.measuring.dependencies import unmet_dependencies
from proofbook.measuring.fingerprint import InputError
from proofbook.measuring.folder import ProofFolder
from proofbook.measuring.installing import install_declared, install_missing
from proofbook.measuring.interpreter import Interpreter, inspect_interpreter
from proofbook.measuring.locks import Busy, Progress
from proofbook.measuring.order import in_rounds, values_data, values_file
from proofbook.measuring.pins import Pin, unmet_pins
from proofbook.measuring.processes import Supervisor
from proofbook.measuring.record import dump_record
from proofbook.measuring.run import Outcome, run_proof
from proofbook.measuring.script import Proof
from proofbook.measuring.stage import Stage


@dataclass
class Batch:
    """Its caller holds the book's lock on running."""

    proofs: ProofFolder
    progress: Progress
    keep: bool  # whether a run that passes replaces the record
    install: bool = False
    ignore_pins: bool = False
    finished: Callable[[Outcome], None] = lambda outcome: None
    only_stale: bool = False  # spare a proof if those that it uses gave the same values again
    _speaking: threading.Lock = field(default_factory=threading.Lock, init=False)

    def run(self, wanted: list[Proof]) -> list[Outcome]:
        # A program that a proof needs may be among the packages to install.
        unmet_needs = (self.proofs.unmet_needs(proof.name) for proof in wanted if not proof.faults)
        if self.install and any(map(set(self.proofs.pins_by_package).issuperset, unmet_needs)):
            self._install()
        outcomes, ready = [], []
        for proof in wanted:
            unmet = [] if proof.faults else self.proofs.unmet_needs(proof.name)
            if proof.faults or unmet:
                outcomes.append(Outcome(proof, faults=list(proof.faults), unmet=unmet))
                self.finished(outcomes[-1])
            else:
                ready.append(proof)
        if (
            self.install
            and ready
            and install_declared(
                self.interpreter, ready, self.proofs.requirements, self.progress, self.ignore_pins
            )
        ):
            del self.interpreter
        return outcomes + (self._run_all(ready) if ready else [])

    @cached_property
    def interpreter(self) -> Interpreter:
        return inspect_interpreter(self.proofs.python)

    def _unmet_pins(self) -> list[Pin]:
        return unmet_pins(self.proofs.pins, self.interpreter.versions, self.interpreter.version)

    def _install(self) -> None:
        requirements = self.proofs.requirements
        if install_missing(self.interpreter, requirements, self.progress, self.ignore_pins):
            del self.interpreter  # its packages have changed

    def _run_all(self, ready: list[Proof]) -> list[Outcome]:
        self._missed = [p for p in self._unmet_pins() if p.package in self.interpreter.versions]
        self._labels = (f"[{n}/{len(ready)}]" for n in itertools.count(1))
        if self.keep:
            for leftover in self.proofs.records_folder.glob(".*.json.*.tmp"):  # of a killed build
                leftover.unlink(missing_ok=True)
        used = {name for proof in ready for name in proof.uses} - {proof.name for proof in ready}
        self._lent = self.proofs.values_files(sorted(used))
        self._values = dict(self._lent)
        self._supervisor = Supervisor()
        with contextlib.closing(self._supervisor), ThreadPoolExecutor(machine.cores()) as pool:
            try:
                return [each for due in in_rounds(ready) for each in self._run_round(due, pool)]
            finally:
                pool.shutdown(wait=False, cancel_futures=True)
                self._supervisor.stop()

    def _run_round(self, due: list[Proof], pool: ThreadPoolExecutor) -> list[Outcome]:
        if self.only_stale and any(proof.uses for proof in due):
            self.proofs.refresh()
            spared = [proof.name for proof in due if self.proofs.record(proof.name)]
            self._values |= self.proofs.values_files(spared)
            due = [proof for proof in due if proof.name not in spared]
        outcomes = list(pool.map(self._run_one, [proof for proof in due if not proof.timed]))
        outcomes += self._run_timed([proof for proof in due if proof.timed])
        for record in filter(None, (outcome.record for outcome in outcomes)):
            self._values[values_file(record.name)] = values_data(record.values)
        return outcomes

    def _run_timed(self, timed: list[Proof]) -> list[Outcome]:
        if not timed:
            return []
        try:
            with self.proofs.locks.alone(self.progress):
                return [self._run_one(proof) for proof in timed]
        except Busy as busy:
            return [Outcome(proof).fail(0, str(busy)) for proof in timed]

    def _run_one(self, proof: Proof) -> Outcome:
        with self._speaking:
            self.progress(f"{next(self._labels)} running {proof.name}")
        try:
            outcome = self._attempt(proof)
        except InputError as error:
            outcome = Outcome(proof).fail(0, str(error))
        except OSError as error:
            outcome = Outcome(proof).fail(0, f"it could not be run: {error}")
        if self.keep and outcome.record:
            path = self.proofs.record_path(proof.name)
            try:
                write_atomically(path, dump_record(outcome.record), durable=True)
            except OSError as error:
                outcome.fail(0, f"its record could not be written: {error.strerror}")
        with self._speaking:
            self.finished(outcome)
        return outcome

    def _attempt(self, proof: Proof) -> Outcome:
        proofs = self.proofs
        stage = Stage(
            proof, proofs.root, proofs.modules, proofs.helpers, self.interpreter.providers
        )
        notes, line = [], proof.header.line_of("uses")
        for used in proof.uses:
            if (file := values_file(used)) not in self._values:
                return Outcome(proof).fail(line, f"it was not run, since {used} gave no values")
            stage.values[file] = self._values[file]
            if file in self._lent and not self.keep:
                message = f"proof {proof.name}: {used} cannot run here, so it has the book's values"
                notes.append(Fault(proof.path, line, message, warning=True))
        notes += unmet_dependencies(proof, self.interpreter, self.ignore_pins or not self.keep)
        # What the script names is checked first, to spare a run whose record would be refused.
        faults = self._pin_faults(proof, self.interpreter.packages_of(stage.imports))
        if errors(faults + notes):
            return Outcome(proof, faults=faults + notes)
        outcome = run_proof(stage, self.interpreter, proofs.pins_by_package, self._supervisor)
        if outcome.record:
            faults = self._pin_faults(proof, set(outcome.record.depends.packages))
            if faults and not faults[0].warning:
                outcome.record = None
        outcome.faults += faults + notes
        return outcome

    def _pin_faults(self, proof: Proof, packages: set[str]) -> list[Fault]:
        allowed = self.ignore_pins or not self.keep
        remedy = f"; install that, or record with `proofbook measure --ignore-pins {proof.name}`"
        return [
            Fault(
                pin.path,
                pin.line,
                f"proof {proof.name}: {pin.package} {self.interpreter.versions[pin.package]} is "
                f"installed, and the pin is {pin.text}{'' if allowed else remedy}",
                warning=allowed,
            )
            for pin in self._missed
            if pin.package in packages
        ]
