"""A book's proofs, and which of them have a record that can be shown."""

from __future__ import annotations

import enum
import glob
import os
import sys
import unicodedata
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from proofbook.base.faults import Fault, near_miss, shown_path
from proofbook.measuring.fingerprint import InputError, files_used, fingerprint, from_script
from proofbook.measuring.kinds import KINDS, is_proof
from proofbook.measuring.locks import Locks
from proofbook.measuring.order import circle_through, values_data, values_file
from proofbook.measuring.pins import Pin, canonical_pins, read_pins
from proofbook.measuring.predating import predates_dependencies
from proofbook.measuring.record import DamagedRecord, NewerRecord, Record, load_record
from proofbook.measuring.script import Proof, read_proof


class State(enum.StrEnum):
    fresh = "fresh"
    stale = "stale"
    missing = "missing"
    damaged = "damaged"
    unavailable = "unavailable"  # no fresh record, and this machine cannot run it


class ProofFolder:
    """It reads each file once. `refresh` looks again."""

    def __init__(self, root: Path, folder: Path, python: str | None = None) -> None:
        self.root = Path(os.path.abspath(root))
        self.folder = Path(os.path.abspath(folder))
        self.python = python or sys.executable
        self.records_folder = self.folder / "records"
        self.setups_folder = self.folder / "setups"
        self.requirements = self.folder / "requirements.txt"
        self.locks = Locks(self.folder)
        self.refresh()

    def refresh(self) -> None:
        self._proofs: dict[str, Proof] = {}
        self._linked: set[str] = set()
        self._records: dict[str, Record | DamagedRecord | State] = {}
        self.derived: dict[str, Any] = {}  # what other modules read, to be forgotten with the rest
        for cached in ("pins", "sources", "modules", "helpers", "_scripts", "pins_by_package"):
            vars(self).pop(cached, None)

    @cached_property
    def pins(self) -> list[Pin]:
        return read_pins(self.requirements)

    @cached_property
    def modules(self) -> list[Path]:
        """Every Python file among the proofs."""
        return [path for path in self.sources if path.suffix == ".py"]

    @cached_property
    def sources(self) -> list[Path]:
        """Those, and the proofs in other languages."""
        found = []
        for parent, folders, files in os.walk(self.folder):
            if "pyvenv.cfg" in files or (Path(parent) == self.setups_folder and self.has_setups):
                folders.clear()
                continue
            folders[:] = [name for name in folders if name[0] != "." and name != "__pycache__"]
            found += [
                Path(parent, name) for name in files if name.endswith((*KINDS,)) and name[0] != "."
            ]
        return sorted(filter(is_proof, found), key=str)

    @property
    def has_setups(self) -> bool:
        """Whether setups/ holds strangers' data. An older book may keep recorded proofs there."""
        for script in self.setups_folder.glob("**/[!._]*.py"):
            is_only_one = len(list(self.folder.rglob(glob.escape(script.name)))) == 1
            if is_only_one and self.record_path(script.stem).is_file():
                return False
        return True

    @cached_property
    def helpers(self) -> list[Path]:
        root = self.root.resolve()
        helpers = filter(self._is_helper, self.modules)
        return [path for path in helpers if path.exists() and path.resolve().is_relative_to(root)]

    def names(self) -> list[str]:
        return sorted(self._scripts)

    def get(self, name: str) -> Proof | None:
        return self._proof(name) if name in self._scripts else None

    def script_path(self, name: str) -> Path | None:
        """Without reading the script, as `get` does."""
        return self._scripts[name][0] if name in self._scripts else None

    def file_name(self, name: str) -> str:
        """That of the script, as a reader sees it."""
        return name + (self._scripts[name][0].suffix if name in self._scripts else ".py")

    def record_path(self, name: str) -> Path:
        return self.records_folder / f"{name}.json"

    def record(self, name: str) -> Record | None:
        """Only a fresh one."""
        return found if isinstance(found := self._load(name), Record) else None

    def stored_record(self, name: str) -> Record | None:
        """Fresh or not."""
        try:
            return load_record(name, self.record_path(name).read_bytes())
        except (OSError, DamagedRecord):
            return None

    def damage(self, name: str) -> DamagedRecord | None:
        return found if isinstance(found := self._load(name), DamagedRecord) else None

    def state(self, name: str) -> State:
        state = self._load(name)
        if not isinstance(state, State):
            return State.fresh if isinstance(state, Record) else State.damaged
        return State.unavailable if name in self._scripts and self.unmet_needs(name) else state

    def unmet_needs(self, name: str) -> list[str]:
        from proofbook.measuring.machine import unmet_needs

        return unmet_needs(self.needs(name), self.python)

    def needs(self, name: str) -> list[str]:
        """Its own, and those of the proofs that would have to run before it."""
        names = [name]
        for each in names:
            uses = (used for used in self._proof(each).uses if used in self._scripts)
            names += [used for used in uses if used not in names and not self.record(used)]
        return list(dict.fromkeys(need for each in names for need in self._proof(each).needs))

    def faults(self) -> list[Fault]:
        """What is wrong with the scripts themselves."""
        return sorted(fault for name in self._scripts for fault in self._proof(name).faults)

    def record_faults(self) -> list[Fault]:
        """Records that are damaged, and, as warnings, those whose script is gone."""
        faults = [self._damage_fault(name) for name in self.names() if self.damage(name)]
        for path in sorted(self.records_folder.glob("[!.]*.json")):
            if unicodedata.normalize("NFC", path.stem) not in self._scripts:
                faults.append(Fault(path, 0, "no proof has this name; delete it", warning=True))
        return faults

    def files(self, name: str) -> list[Path]:
        """The script, then the helpers that its fresh record lists, and its inputs."""
        script = self._scripts[name][0]
        if record := self.record(name):
            return [script, *files_used(script, record.depends, self.root)]
        if self._proof(name).faults:
            return [script]
        from proofbook.measuring.stage import Stage

        stage = Stage(self._proof(name), self.root, self.modules, [])
        return [script, *sorted({*stage.local, *stage.inputs})]

    def has_bundle(self, name: str) -> bool:
        return bool(self._uses(name)) or len(self.files(name)) > 1

    def bundle(self, name: str) -> bytes | None:
        if not self.has_bundle(name):
            return None
        from proofbook.measuring.stage import bundle

        return bundle(name, self.files(name), self.values_files(self._uses(name)))

    def _uses(self, name: str) -> list[str]:
        return record.depends.uses if (record := self.record(name)) else self._proof(name).uses

    def values_files(self, names: list[str]) -> dict[str, bytes]:
        """What a script that uses these proofs finds beside it, of those that are fresh."""
        records = filter(None, map(self.record, names))
        return {values_file(each.name): values_data(each.values) for each in records}

    def _is_helper(self, path: Path) -> bool:
        return any(part[0] == "_" for part in path.parts[len(self.folder.parts) :])

    @cached_property
    def _scripts(self) -> dict[str, list[Path]]:
        """Each name's script, then any others whose record would be the same file on macOS."""
        alike: dict[str, list[Path]] = {}
        for path in self.sources:
            if not self._is_helper(path):
                alike.setdefault(unicodedata.normalize("NFC", path.stem).lower(), []).append(path)
        return {unicodedata.normalize("NFC", paths[0].stem): paths for paths in alike.values()}

    @cached_property
    def pins_by_package(self) -> dict[str, str]:
        return canonical_pins(self.pins)

    def _proof(self, name: str) -> Proof:
        proof = self._parsed(name)
        if proof.uses and name not in self._linked:
            self._linked.add(name)
            self._check_uses(proof)
        return proof

    def _check_uses(self, proof: Proof) -> None:
        line, known = proof.header.line_of("uses"), self._scripts
        for used in proof.uses:
            if used not in known:
                proof.add_fault(line, f"no proof is named {used!r}{near_miss(used, known)}")
            elif proof.path.with_name(file := values_file(used)).exists():
                proof.add_fault(line, f"a run would replace {file} beside it; rename that file")
        way = circle_through(proof.name, lambda n: self._parsed(n).uses if n in known else ())
        if way:
            proof.add_fault(line, f"these use each other in a circle: {' → '.join(way)}")

    def _parsed(self, name: str) -> Proof:
        if name not in self._proofs:
            path, *others = self._scripts[name]
            proof = self._proofs[name] = read_proof(name, path, self.root)
            for other in others:
                proof.add_fault(1, f"{shown_path(other)} has the same name; rename one of the two")
        return self._proofs[name]

    def _load(self, name: str) -> Record | DamagedRecord | State:
        """The record if it is fresh, or else why not."""
        if name not in self._records:
            self._records[name] = State.stale  # for a record that leads back to itself
            self._records[name] = self._read(name) if name in self._scripts else State.missing
        return self._records[name]

    def _read(self, name: str) -> Record | DamagedRecord | State:
        try:
            record = load_record(name, data := self.record_path(name).read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            return State.missing
        except OSError as error:
            return DamagedRecord(f"is unreadable: {error.strerror}")
        except DamagedRecord as damage:
            return damage
        script, *others = self._scripts[name]
        try:
            paths = files_used(script, record.depends, self.root)
            files = {from_script(script, path): path.read_bytes() for path in paths}
            files |= self.values_files(record.depends.uses)
            source, pins = script.read_bytes(), self.pins_by_package
        except (OSError, InputError):
            return State.stale
        is_fresh = fingerprint(source, files, record.depends.packages, pins) == record.fingerprint
        is_fresh = is_fresh or _predates(name, data, source, (*files.items(),), (*pins.items(),))
        return record if is_fresh and not others else State.stale

    def _damage_fault(self, name: str) -> Fault:
        damage = self.damage(name)
        first = "upgrade proofbook" if isinstance(damage, NewerRecord) else "restore it"
        message = f"the record of {name} {damage}; {first}, or run `proofbook measure {name}`"
        return Fault(self.record_path(name), 1, message)


@lru_cache(maxsize=1024)  # a build asks before it starts, and again in each Sphinx run
def _predates(
    name: str,
    record: bytes,
    script: bytes,
    files: tuple[tuple[str, bytes], ...],
    pins: tuple[tuple[str, str], ...],
) -> bool:
    return predates_dependencies(load_record(name, record), script, dict(files), dict(pins))
