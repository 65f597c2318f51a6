"""A book's proofs, and which of them have a record that can be shown."""

from __future__ import annotations

import contextlib
import enum
import os
import sys
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from proofbook.base.faults import BookError, Fault, near_miss, shown_path
from proofbook.measuring.fingerprint import (
    InputError,
    book_file,
    fingerprint,
    from_script,
    input_files,
)
from proofbook.measuring.locks import Busy, Locks
from proofbook.measuring.pins import Pin, canonical_pins, read_pins
from proofbook.measuring.record import DamagedRecord, NewerRecord, Record, load_record
from proofbook.measuring.script import Proof, read_proof

if TYPE_CHECKING:
    from proofbook.measuring.run import Outcome

Progress = Callable[[str], None]


class State(enum.StrEnum):
    fresh = "fresh"
    stale = "stale"
    missing = "missing"
    damaged = "damaged"
    unavailable = "unavailable"  # no fresh record, and this machine cannot run it


@dataclass(frozen=True)
class _Standing:
    state: State
    record: Record | None = None
    damage: DamagedRecord | None = None


class Proofs:
    """It reads each file once. `refresh`, `ensure`, `measure` and `verify` look again."""

    def __init__(self, root: Path, folder: Path, python: str | None = None) -> None:
        self.root = Path(os.path.abspath(root))
        self.folder = Path(os.path.abspath(folder))
        self.python = python or sys.executable
        self.records_folder = self.folder / "records"
        self.requirements = self.folder / "requirements.txt"
        self.locks = Locks(self.folder)
        self.refresh()

    def refresh(self) -> None:
        self._proofs: dict[str, Proof] = {}
        self._standings: dict[str, _Standing] = {}
        for cached in ("pins", "modules", "helpers", "_scripts", "_canonical_pins"):
            vars(self).pop(cached, None)

    @cached_property
    def pins(self) -> list[Pin]:
        return read_pins(self.requirements)

    @cached_property
    def modules(self) -> list[Path]:
        """Every Python file among the proofs."""
        found = []
        for parent, folders, files in os.walk(self.folder):
            if "pyvenv.cfg" in files:
                folders.clear()
                continue
            folders[:] = [name for name in folders if name[0] != "." and name != "__pycache__"]
            found += [Path(parent, name) for name in files if name[-3:] == ".py" and name[0] != "."]
        return sorted(found, key=str)

    @cached_property
    def helpers(self) -> list[Path]:
        root = self.root.resolve()
        helpers = filter(self._is_helper, self.modules)
        return [path for path in helpers if path.exists() and path.resolve().is_relative_to(root)]

    def names(self) -> list[str]:
        return sorted(self._scripts)

    def get(self, name: str) -> Proof | None:
        return self._proof(name) if name in self._scripts else None

    def record_path(self, name: str) -> Path:
        return self.records_folder / f"{name}.json"

    def record(self, name: str) -> Record | None:
        return self._standing(name).record if name in self._scripts else None

    def state(self, name: str) -> State:
        if name not in self._scripts:
            return State.missing
        state = self._standing(name).state
        if state in (State.stale, State.missing) and self.unmet_needs(name):
            return State.unavailable
        return state

    def unmet_needs(self, name: str) -> list[str]:
        from proofbook.measuring.machine import unmet_needs

        return unmet_needs(self._proof(name).needs, self.python)

    def faults(self) -> list[Fault]:
        """What is wrong with the scripts themselves."""
        return sorted(fault for name in self._scripts for fault in self._proof(name).faults)

    def record_faults(self) -> list[Fault]:
        """Records that are damaged, and, as warnings, those whose script is gone."""
        faults = [self._damage(name) for name in self.names() if self._standing(name).damage]
        for path in sorted(self.records_folder.glob("*.json")):
            if unicodedata.normalize("NFC", path.stem) not in self._scripts:
                faults.append(Fault(path, 0, "no proof has this name; delete it", warning=True))
        return faults

    def files(self, name: str) -> list[Path]:
        """The script, then the helpers that its fresh record lists, and its inputs."""
        script = self._scripts[name][0]
        if record := self.record(name):
            return [script, *self._dependencies(script, record)]
        if self._proof(name).faults:
            return [script]
        from proofbook.measuring.stage import Stage

        stage = Stage(self._proof(name), self.root, self.modules, [])
        return [script, *sorted({*stage.local, *stage.inputs})]

    def bundle(self, name: str) -> bytes | None:
        files = self.files(name)
        if len(files) == 1:
            return None
        from proofbook.measuring.bundle import bundle

        return bundle(name, files)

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
                    if damage := self._standing(proof.name).damage:
                        progress(f"{shown_path(self.record_path(proof.name))} {damage}")
                outcomes = Batch(self, progress, keep=True, install=install).run(due)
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
            wanted = [self._proof(name) for name in dict.fromkeys(names or self.names())]
            outcomes = Batch(self, progress, keep, install, ignore_pins, finished).run(wanted)
        self.refresh()
        return outcomes

    def _name_of(self, word: str) -> str:
        """A shell completes a script's path more readily than its name."""
        is_script = Path(os.path.abspath(word)) in self.modules
        name = unicodedata.normalize("NFC", Path(word).stem if is_script else word)
        if name not in self._scripts:
            message = f"no proof is named {word!r}{near_miss(name, self._scripts)}"
            raise BookError(Fault(self.folder, 0, message))
        return name

    def _is_helper(self, path: Path) -> bool:
        return any(part[0] == "_" for part in path.parts[len(self.folder.parts) :])

    @cached_property
    def _scripts(self) -> dict[str, list[Path]]:
        """Each name's script, then any others whose record would be the same file on macOS."""
        alike: dict[str, list[Path]] = {}
        for path in self.modules:
            if not self._is_helper(path):
                alike.setdefault(unicodedata.normalize("NFC", path.stem).lower(), []).append(path)
        return {unicodedata.normalize("NFC", paths[0].stem): paths for paths in alike.values()}

    @cached_property
    def _canonical_pins(self) -> dict[str, str]:
        return canonical_pins(self.pins)

    def _proof(self, name: str) -> Proof:
        if name not in self._proofs:
            path, *others = self._scripts[name]
            proof = self._proofs[name] = read_proof(name, path, self.root)
            for other in others:
                proof.add_fault(1, f"{shown_path(other)} has the same name; rename one of the two")
        return self._proofs[name]

    def _standing(self, name: str) -> _Standing:
        if name not in self._standings:
            self._standings[name] = self._judge(name)
        return self._standings[name]

    def _judge(self, name: str) -> _Standing:
        try:
            record = load_record(name, self.record_path(name).read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            return _Standing(State.missing)
        except OSError as error:
            return _Standing(
                State.damaged, damage=DamagedRecord(f"is unreadable: {error.strerror}")
            )
        except DamagedRecord as damage:
            return _Standing(State.damaged, damage=damage)
        script, *others = self._scripts[name]
        try:
            paths = self._dependencies(script, record)
            files = {from_script(script, path): path.read_bytes() for path in paths}
            now = fingerprint(
                script.read_bytes(), files, record.depends.packages, self._canonical_pins
            )
        except (OSError, InputError):
            return _Standing(State.stale)
        if others or now != record.fingerprint:
            return _Standing(State.stale)
        return _Standing(State.fresh, record)

    def _dependencies(self, script: Path, record: Record) -> list[Path]:
        modules = [book_file(script, name, self.root) for name in record.depends.modules]
        return sorted({*modules, *input_files(script, record.depends.inputs, self.root)})

    def _damage(self, name: str) -> Fault:
        damage = self._standing(name).damage
        first = "upgrade proofbook" if isinstance(damage, NewerRecord) else "restore it"
        message = f"the record of {name} {damage}; {first}, or run `proofbook measure {name}`"
        return Fault(self.record_path(name), 1, message)

    def _due(self, install: bool) -> tuple[list[Proof], list[Fault]]:
        """The proofs to run, and the faults of those that cannot be."""
        due, faults = [], []
        installable = self._canonical_pins.keys() if install else set()
        for name in self.names():
            standing = self._standing(name)
            if standing.record:
                continue
            proof = self._proof(name)
            unmet = set(self.unmet_needs(name)) - installable
            if proof.faults:
                faults += proof.faults
            elif isinstance(standing.damage, NewerRecord) or (standing.damage and unmet):
                faults.append(self._damage(name))
            elif not unmet:
                due.append(proof)
        return due, faults
