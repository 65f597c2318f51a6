"""A script's copy while it runs, and what it gave, whatever its language."""

from __future__ import annotations

import signal
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from proofbook.measuring.interpreter import Interpreter, environment
from proofbook.measuring.output import Cleaner
from proofbook.measuring.processes import Ending, Supervisor
from proofbook.measuring.script import Claim, Proof


@dataclass(frozen=True)
class Trial:
    proof: Proof
    script: Path  # the copy
    folder: Path  # the run's own, which holds the copy of the book
    interpreter: Interpreter
    supervisor: Supervisor
    clean: Cleaner

    def start(self, *command: str) -> Ending:
        variables = environment(self.interpreter.path)
        place = self.script.parent
        return self.supervisor.run([*command], self.folder, place, variables, self.proof.timeout)


@dataclass
class Result:
    seconds: float = 0.0
    output: str = ""
    stderr: bytes = b""
    values: dict[str, Any] = field(default_factory=dict)
    held: set[Claim] = field(default_factory=set)
    broken: list[Claim] = field(default_factory=list)
    failure: tuple[int, str] | None = None  # the line and the reason
    loaded: dict[str, str] = field(default_factory=dict)  # the files of Python's modules
    toolchain: list[str] = field(default_factory=list)


def limit_passed(proof: Proof, ending: Ending) -> str:
    if ending.overflowed:
        return "it printed more than 1 MiB"
    if ending.timed_out:
        return f"timed out after {proof.timeout:g} s; set `timeout` in its header to allow more"
    return ""


def bad_exit(code: int) -> str:
    if code < 0:
        names = {each.value: each.name for each in signal.Signals}
        return f"killed by signal {names.get(-code, -code)} ({signal.strsignal(-code)})"
    return f"it exited with status {code}" if code else ""
