"""Runs from other machines, builds and versions, each in `setups/<set-up>/<proof>.json`."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from proofbook.base.faults import Fault, fault_of, near_miss
from proofbook.base.files import digest, file_digest
from proofbook.measuring.fingerprint import (
    InputError,
    fingerprint,
    from_script,
    input_files,
    normalised,
)
from proofbook.measuring.folder import ProofFolder
from proofbook.measuring.record import DamagedRecord
from proofbook.measuring.script import Proof
from proofbook.measuring.setups_file import FILE_BYTES, Run, load_run

#: It is a folder's name on every system, and never that of a hidden or a parent folder.
SETUP_NAME = re.compile(r"(?!.*\.\.)[A-Za-z0-9](?:[A-Za-z0-9._-]{0,38}[A-Za-z0-9])?")
NAME_RULE = (
    "a set-up's name is 1 to 40 ASCII letters, digits, `.`, `_` and `-`, "
    "with a letter or digit at each end and no `..`"
)
NO_LINKS = "a set-up may hold no link, nor be one; remove it"
_STRAY = "only `verify --save` writes here, as setups/NAME/PROOF.json; move or delete this"


class Setups:
    """It reads each file once, when it is asked for, and follows no link."""

    def __init__(self, proofs: ProofFolder) -> None:
        self._proofs = proofs
        self._paths: dict[str, dict[str, Path]] = {}  # by set-up and proof
        self._strays: list[Fault] = []
        self._runs: dict[Path, Run | Fault] = {}
        self._versions: dict[str, tuple[str, dict[str, str]]] = {}
        for folder in self._listed(proofs.setups_folder) if proofs.has_setups else ():
            self._add(folder)

    def names(self) -> list[str]:
        return list(self._paths)

    def run(self, setup: str, name: str) -> Run | None:
        """Only a sound one, of a proof that the book has. It may be outdated."""
        found = self._load(setup, name)
        return found if isinstance(found, Run) else None

    def runs(self, name: str) -> dict[str, Run]:
        """By set-up."""
        return {setup: run for setup in self._paths if (run := self.run(setup, name))}

    def is_outdated(self, run: Run) -> bool:
        if run.name not in self._versions:
            proof = self._proofs.get(run.name)
            assert proof
            try:
                self._versions[run.name] = version_of(self._proofs, proof)
            except (OSError, InputError):  # which is told as the script's fault
                self._versions[run.name] = "", {}
        script, helpers = self._versions[run.name]
        # A helper may be loaded on one system alone, so only those of both are compared.
        return script != run.fingerprint or any(
            run.helpers.get(path, known) != known for path, known in helpers.items()
        )

    def state(self, run: Run) -> str:
        """Its result, `outdated`, or `partial` if it passed by a claim that the book shows."""
        if self.is_outdated(run):
            return "outdated"
        record = self._proofs.record(run.name)
        shown = set(record.claims) if record else self._sentences(run.name)
        return "partial" if run.result == "passed" and shown - set(run.held) else run.result

    def faults(self) -> list[Fault]:
        """Errors, and as warnings the runs whose script is gone."""
        found = (self._load(setup, name) for setup, names in self._paths.items() for name in names)
        return sorted([*self._strays, *(each for each in found if isinstance(each, Fault))])

    def digest(self) -> str:
        """Changes with anything that an edition shows of them, given the records. Parses none."""
        paths = [path for each in self._paths.values() for path in each.values()]
        names = {name for each in self._paths.values() for name in each}
        for name in sorted(names):
            if self._proofs.get(name) and not self._proofs.record(name):
                paths += self._proofs.files(name)
        return digest(*map(repr, self._strays), *(f"{path}:{file_digest(path)}" for path in paths))

    def _listed(self, folder: Path) -> list[Path]:
        """Hidden files are a system's own, or unfinished, and nothing reads them."""
        if folder.is_symlink():
            self._strays.append(Fault(folder, 0, NO_LINKS))
            return []
        try:
            return [folder / name for name in sorted(os.listdir(folder)) if name[0] != "."]
        except FileNotFoundError:
            pass
        except NotADirectoryError:
            if folder != self._proofs.setups_folder:
                self._refuse(folder, _STRAY)
        except OSError as error:
            self._strays.append(fault_of(error, folder))
        return []

    def _add(self, folder: Path) -> None:
        if not (paths := self._listed(folder)):
            return
        if not SETUP_NAME.fullmatch(folder.name):
            return self._refuse(folder, NAME_RULE)
        if twin := self.twin_of(folder.name):
            return self._refuse(folder, f"this differs from the set-up {twin} only in case")
        runs = self._paths[folder.name] = {}
        for path in paths:
            if path.is_symlink():
                self._refuse(path, NO_LINKS)
            elif path.suffix == ".json" and path.name.isprintable() and path.is_file():
                runs[unicodedata.normalize("NFC", path.stem)] = path
            else:
                self._refuse(path, _STRAY)

    def twin_of(self, setup: str) -> str | None:
        """Another set-up that would have the same folder on macOS."""
        return next((s for s in self._paths if s != setup and s.lower() == setup.lower()), None)

    def _refuse(self, path: Path, message: str) -> None:
        # A file's name could hold commands for the terminal.
        shown = "".join(each if each.isprintable() else ascii(each)[1:-1] for each in str(path))
        self._strays.append(Fault(Path(shown), 0, message))

    def _sentences(self, name: str) -> set[str]:
        proof = self._proofs.get(name)
        return {claim.text for claim in proof.claims} if proof else set()

    def _load(self, setup: str, name: str) -> Run | Fault | None:
        path = self._paths.get(setup, {}).get(name)
        if path and path not in self._runs:
            self._runs[path] = self._read(setup, name, path)
        return self._runs[path] if path else None

    def _read(self, setup: str, name: str, path: Path) -> Run | Fault:
        try:
            with path.open("rb") as stream:
                run = load_run(name, stream.read(FILE_BYTES + 1))
            if not (proof := self._proofs.get(name)):
                return Fault(path, 0, "no proof has this name; delete it", warning=True)
            is_foreign = {*run.held, *run.failed} - self._sentences(name)
            if is_foreign and not proof.faults and not self.is_outdated(run):
                raise DamagedRecord("names a claim that the script does not make")
        except OSError as error:
            return fault_of(error, path)
        except DamagedRecord as damage:
            remedy = f"delete it, or run `proofbook verify --save {setup} {name}` there again"
            return Fault(path, 1, f"this run {damage}; {remedy}")
        return run


def setups_of(proofs: ProofFolder) -> Setups:
    """The same until `proofs.refresh`."""
    if "setups" not in proofs.derived:
        proofs.derived["setups"] = Setups(proofs)
    setups: Setups = proofs.derived["setups"]
    return setups


def version_of(proofs: ProofFolder, proof: Proof) -> tuple[str, dict[str, str]]:
    """A digest of the script with its inputs, and one of each helper. No pin is in them."""
    inputs = input_files(proof.path, proof.inputs, proofs.root)
    contents = {from_script(proof.path, path): path.read_bytes() for path in inputs}
    helpers = {
        unicodedata.normalize("NFC", from_script(proof.path, path)): digest(
            normalised(path.name, path.read_bytes())
        )
        for path in sorted(set(proofs.files(proof.name)) - {proof.path, *inputs})
    }
    return fingerprint(proof.path.read_bytes(), contents, (), {}), helpers


def values_on(proofs: ProofFolder, setup: str, name: str) -> Mapping[str, Any]:
    """What a proof left in `measured` there, outdated or not. Raises LookupError."""
    run = _run_on(proofs, setup, name)
    if run.result == "unavailable":
        raise LookupError(f"{name} could not run on the set-up {setup}, so it has no values there")
    if run.result != "passed" and not run.values:
        raise LookupError(f"{name} {run.result} on the set-up {setup} before it had any values")
    return run.values


def is_outdated(proofs: ProofFolder, setup: str, name: str) -> bool:
    """Whether the run is of an older script, helper or input. One that is missing is not."""
    setups = setups_of(proofs)
    run = setups.run(setup, name)
    return run is not None and setups.is_outdated(run)


def _run_on(proofs: ProofFolder, setup: str, name: str) -> Run:
    setups = setups_of(proofs)
    if run := setups.run(setup, name):
        return run
    if not proofs.get(name):
        raise LookupError(f"there is no proof named {name!r}{near_miss(name, proofs.names())}")
    if setup not in (names := setups.names()):
        known = f"; the book has {', '.join(names[:12]) or 'none'}"
        raise LookupError(f"there is no set-up named {setup!r}{near_miss(setup, names) or known}")
    remedy = f"run `proofbook verify --save {setup} {name}` there"
    raise LookupError(f"the set-up {setup} has no usable run of {name}; {remedy}")
