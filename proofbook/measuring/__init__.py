"""Proofs, their runs and their records. What only a run needs is imported when one starts."""

from __future__ import annotations

import contextlib
import os
import unicodedata
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from proofbook.base.faults import BookError, Fault, near_miss, shown_path
from proofbook.measuring.folder import ProofFolder, State
from proofbook.measuring.locks import Busy, Progress
from proofbook.measuring.record import Machine, NewerRecord, Record
from proofbook.measuring.script import Claim, Proof

if TYPE_CHECKING:
    from proofbook.measuring.run import Outcome

__all__ = ["Claim", "Machine", "Progress", "Proof", "Proofs", "Record", "State"]


class Proofs(ProofFolder):
    """A folder of proofs that can be run."""

    def beside_timed_proofs(self) -> contextlib.AbstractContextManager[None]:
        """Hold this while building, and no timed proof of the book starts. Call `ensure` first."""
        return self.locks.building()

    def ensure(self, progress: Progress, install: bool = False) -> list[Fault]:
        """Run each proof that has no fresh record. The faults may be warnings alone."""
        self.refresh()
        due, faults = self._due(install)
        if not due:
            return faults
        from proofbook.measuring.batch import Batch

        try:
            with self.locks.running(progress):
                self.refresh()  # another builder may have run them meanwhile
                due, faults = self._due(install)
                for proof in due:
                    if damage := self.damage(proof.name):
                        progress(f"{shown_path(self.record_path(proof.name))} {damage}")
                outcomes = Batch(self, progress, keep=True, install=install, only_stale=True).run(
                    due
                )
        except Busy as busy:
            return faults + [Fault(proof.path, 0, f"proof {proof.name}: {busy}") for proof in due]
        except BookError as error:
            return [*faults, *error.faults]
        except OSError as error:  # no room for a lock or a temporary folder
            return [*faults, Fault(self.folder, 0, f"the proofs could not be run: {error}")]
        self.refresh()
        for outcome in outcomes:
            if outcome.record and not self.record(outcome.proof.name):
                outcome.fail(0, "its files changed while it ran; build again")
            faults += outcome.faults
        return faults

    def run(
        self,
        names: Iterable[str],
        progress: Progress,
        finished: Callable[[Outcome], None],
        *,
        keep: bool,
        install: bool = False,
        ignore_pins: bool = False,
    ) -> list[Outcome]:
        """Run these proofs, or all, fresh or not. `keep` replaces their records."""
        from proofbook.measuring.batch import Batch

        names = [self._name_of(word) for word in names]
        with self.locks.running(progress):
            self.refresh()
            wanted = self._with_used(names or self.names(), keep)
            outcomes = Batch(self, progress, keep, install, ignore_pins, finished).run(wanted)
        self.refresh()
        return outcomes

    def _with_used(self, names: list[str], keep: bool) -> list[Proof]:
        """A run that is not kept takes no values from the book, where it can make its own."""
        wanted = {name: self._proof(name) for name in names}
        waiting = list(wanted.values())
        for proof in waiting:
            for used in () if proof.faults else proof.uses:
                can_lend = self.record(used) and (keep or self.unmet_needs(used))
                if used not in wanted and not can_lend:
                    wanted[used] = self._proof(used)
                    waiting.append(wanted[used])
        return waiting

    def _name_of(self, word: str) -> str:
        """A shell completes a script's path more readily than its name."""
        is_script = Path(os.path.abspath(word)) in self.sources
        name = unicodedata.normalize("NFC", Path(word).stem if is_script else word)
        if name not in self._scripts:
            message = f"no proof is named {word!r}{near_miss(name, self._scripts)}"
            raise BookError(Fault(self.folder, 0, message))
        return name

    def _due(self, install: bool) -> tuple[list[Proof], list[Fault]]:
        """The proofs to run, and the faults of those that cannot be."""
        due, faults = [], []
        installable = self.pins_by_package.keys() if install else set()
        for name in self.names():
            if self.record(name):
                continue
            proof, damage = self._proof(name), self.damage(name)
            unmet = set(self.unmet_needs(name)) - installable
            if proof.faults:
                faults += proof.faults
            elif isinstance(damage, NewerRecord) or (damage and unmet):
                faults.append(self._damage_fault(name))
            elif not unmet:
                due.append(proof)
        return due, faults
