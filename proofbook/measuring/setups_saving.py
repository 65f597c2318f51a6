"""From the outcome of a run to a set-up's file, which says nothing of who made it."""

from __future__ import annotations

import contextlib
import dataclasses
import datetime
import getpass
import os
import platform
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from proofbook.base.faults import BookError, Fault
from proofbook.base.files import sweep, write_atomically
from proofbook.measuring import machine
from proofbook.measuring.fingerprint import InputError
from proofbook.measuring.folder import ProofFolder
from proofbook.measuring.interpreter import Interpreter, inspect_interpreter
from proofbook.measuring.record import DamagedRecord, Machine, strings_in
from proofbook.measuring.run import Outcome
from proofbook.measuring.script import Proof
from proofbook.measuring.setups import NAME_RULE, NO_LINKS, SETUP_NAME, setups_of, version_of
from proofbook.measuring.setups_file import FILE_BYTES, LABEL_CHARACTERS, Run, dump_run, load_run

_GO_ON = "PROOFBOOK_ALL_CLAIMS"  # the harness then goes on after a claim that fails
#: An absolute path that is not below a placeholder such as <home>, and is no unit such as GB/s.
_PATH = r"""(?<![\w>/.:)\]])(?:/[\w.~-]+/|[A-Za-z]:\\)[^\s'",;)]*"""


@contextlib.contextmanager
def trying_every_claim() -> Iterator[None]:
    os.environ[_GO_ON] = "1"
    try:
        yield
    finally:
        del os.environ[_GO_ON]


class Saver:
    """Make it before any proof runs: it refuses a bad name, and notes the scripts as they are."""

    def __init__(self, proofs: ProofFolder, setup: str) -> None:
        self._proofs, self.folder = proofs, proofs.setups_folder / setup
        self.saved = 0
        if not SETUP_NAME.fullmatch(setup):
            raise BookError(Fault(proofs.setups_folder, 0, f"cannot save {setup!r}: {NAME_RULE}"))
        for folder in (proofs.setups_folder, self.folder):
            if folder.is_symlink():
                raise BookError(Fault(folder, 0, NO_LINKS))
            if folder.exists() and not folder.is_dir():
                raise BookError(Fault(folder, 0, "this must be a folder; move or delete it"))
        if twin := setups_of(proofs).twin_of(setup):
            message = f"{setup} differs from the set-up {twin} only in case"
            raise BookError(Fault(proofs.setups_folder, 0, message))
        sweep(self.folder)
        found = filter(None, map(proofs.get, proofs.names()))
        self._versions = {proof.name: self._version(proof) for proof in found}

    def save(self, outcome: Outcome) -> Fault | None:
        """Returns why it could not. A faulty script is no run, and has its own faults."""
        proof = outcome.proof
        if proof.faults:
            return None
        path, version = self.folder / f"{proof.name}.json", self._version(proof)
        try:
            if not version or version != self._versions.get(proof.name):
                raise DamagedRecord("is of files that changed meanwhile")
            text = dump_run(self._run(outcome, *version))
            load_run(proof.name, text.encode())  # what `check` would refuse is not written
            if path.is_symlink():  # writing would follow it
                path.unlink()
            write_atomically(path, text, durable=True)
        except DamagedRecord as damage:
            return Fault(path, 0, f"this run was not saved, as it {damage}")
        except OSError as error:
            return Fault(path, 0, f"this run was not saved: {error.strerror}")
        self.saved += 1
        return None

    def _version(self, proof: Proof) -> tuple[str, dict[str, str]] | None:
        try:
            return version_of(self._proofs, proof)
        except (OSError, InputError):
            return None

    def _run(self, outcome: Outcome, fingerprint: str, helpers: dict[str, str]) -> Run:
        proof, book = outcome.proof, self._proofs.record(outcome.proof.name)
        failed = dict.fromkeys(claim.text for claim in outcome.broken)
        held = dict.fromkeys(claim.text for claim in outcome.held if claim.text not in failed)
        ending = "failed" if failed else "passed" if outcome.record else "crashed"
        public = set(strings_in(book.values)) if book else set()
        fits = outcome.record or len(repr(outcome.values)) <= FILE_BYTES // 4
        return Run(
            name=proof.name,
            result="unavailable" if outcome.unmet else ending,
            held=list(held),
            failed=list(failed),
            values=self._nameless(outcome.values, public, proof.source) if fits else {},
            date=datetime.datetime.now(datetime.UTC).date().isoformat(),
            machine=_tidy(outcome.record.machine if outcome.record else self._machine(proof)),
            fingerprint=fingerprint,
            helpers=helpers,
        )

    @cached_property
    def _interpreter(self) -> Interpreter:
        return inspect_interpreter(self._proofs.python)

    def _machine(self, proof: Proof) -> Machine:
        """Of a run that left no record to tell it."""
        book, versions = self._proofs.record(proof.name), self._interpreter.versions
        packages = book.machine.packages if book else self._proofs.pins_by_package
        return Machine(
            cpu=machine.cpu(),
            cores=machine.cores(),
            system=machine.system(),
            python=self._interpreter.version if proof.path.suffix == ".py" else "",
            gpu=machine.gpu() if "cuda" in map(str.lower, proof.needs) else None,
            packages={name: versions[name] for name in sorted(packages) if name in versions},
        )

    @cached_property
    def _private(self) -> re.Pattern[str]:
        host = platform.node()
        names = {"host": [host, host.partition(".")[0]], "user": []}
        with contextlib.suppress(KeyError, OSError):  # a container's user may have no name
            names["user"].append(getpass.getuser())
        words = {kind: "|".join(map(re.escape, filter(None, each))) for kind, each in names.items()}
        either = "|".join(f"(?P<{kind}>{each or '(?!)'})" for kind, each in words.items())
        return re.compile(rf"(?P<path>{_PATH})|(?<![^\W_]|<)(?:{either})(?![^\W_])", re.IGNORECASE)

    def _nameless(self, value: Any, public: set[str], source: str) -> Any:
        """A user may be called "root", so what the book itself says stays as it is."""
        if isinstance(value, list):
            return [self._nameless(item, public, source) for item in value]
        if isinstance(value, dict):
            pairs = self._nameless([list(pair) for pair in value.items()], public, source)
            return dict(pairs)
        if not isinstance(value, str) or value in public or f'"{value}"' in source:
            return value
        return self._private.sub(lambda found: f"<{found.lastgroup}>", value)


def _tidy(found: Machine) -> Machine:
    def label(text: str) -> str:
        return "".join(filter(str.isprintable, text))[:LABEL_CHARACTERS]

    packages = {label(name): label(version) for name, version in found.packages.items()}
    return dataclasses.replace(
        found,
        cpu=label(found.cpu),
        gpu=found.gpu and label(found.gpu),
        packages=packages,
        toolchain=[*map(label, found.toolchain)],
    )
