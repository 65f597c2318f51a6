"""Runs one of `programs/` as a proof is run: in its interpreter, watched, and under its limits."""

from __future__ import annotations

import contextlib
import json
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from proofbook.base.occasion import occasion
from proofbook.measuring.folder import ProofFolder
from proofbook.measuring.installing import install_missing
from proofbook.measuring.interpreter import PROGRAMS, Interpreter, environment, inspect_interpreter
from proofbook.measuring.locks import Progress
from proofbook.measuring.output import Cleaner
from proofbook.measuring.pins import unmet_pins
from proofbook.measuring.processes import Ending, Supervisor
from proofbook.measuring.script import DEFAULT_TIMEOUT


@dataclass
class Report:
    notes: list[dict[str, Any]]  # what the program wrote down, up to where it ended
    cut_short: str  # why, if it did not reach its end
    clean: Cleaner


@dataclass
class Runner:
    proofs: ProofFolder
    interpreter: Interpreter
    supervisor: Supervisor

    def run(self, program: str, job: object) -> Report:
        folder = Path(tempfile.mkdtemp(dir=self.supervisor.folder))
        (work := folder / "work").mkdir()
        (folder / "job.json").write_text(json.dumps(job), encoding="utf-8")
        (written := folder / "notes.jsonl").touch()
        python = self.interpreter.path
        command = [python, "-P", str(PROGRAMS / program), str(folder)]
        ending = self.supervisor.run(command, folder, work, environment(python), DEFAULT_TIMEOUT)
        *lines, _unfinished = written.read_text(encoding="utf-8").split("\n")
        notes = list(map(json.loads, lines))
        is_whole = notes[-1:] == [{}] and not ending.overflowed
        clean = Cleaner(self.proofs.root, folder, work, self.interpreter)
        why = "" if is_whole else clean.text(_cut_short(ending))
        return Report(list(filter(None, notes)), why, clean)

    def missed_pin(self, packages: set[str]) -> str:
        """A receipt stands for the pins, so no other version may make one."""
        versions = self.interpreter.versions
        for pin in unmet_pins(self.proofs.pins, versions, self.interpreter.version):
            if pin.package in packages and pin.package in versions:
                installed = f"{pin.package} {versions[pin.package]} is installed"
                return f"{installed}, and the pin is {pin.text}; run `proofbook install`"
        return ""


@contextlib.contextmanager
def runner(proofs: ProofFolder, progress: Progress) -> Iterator[Runner]:
    interpreter = inspect_interpreter(proofs.python)
    if occasion().install and install_missing(interpreter, proofs.requirements, progress):
        interpreter = inspect_interpreter(proofs.python)
    with contextlib.closing(Supervisor()) as supervisor:
        try:
            yield Runner(proofs, interpreter, supervisor)
        finally:
            supervisor.stop()


def _cut_short(ending: Ending) -> str:
    if ending.overflowed:
        return "it printed more than 1 MiB"
    if ending.timed_out:
        return f"timed out after {DEFAULT_TIMEOUT} s"
    last_words = ending.stderr.decode("utf-8", "replace").strip().rpartition("\n")[2][-300:]
    how = f"signal {-ending.code}" if ending.code < 0 else f"status {ending.code}"
    return f"Python ended here, with {how}" + (f": {last_words}" if last_words else "")
