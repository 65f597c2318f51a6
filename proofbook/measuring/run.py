"""One run of one proof, from its copy to a record or to what went wrong."""

from __future__ import annotations

import datetime
import json
import os
import re
import signal
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from proofbook.base.faults import Fault
from proofbook.measuring import machine
from proofbook.measuring.fingerprint import fingerprint, from_script
from proofbook.measuring.interpreter import PROGRAMS, Interpreter, environment
from proofbook.measuring.output import Cleaner
from proofbook.measuring.pins import package_name
from proofbook.measuring.processes import OUTPUT_LIMIT, Ending, Supervisor
from proofbook.measuring.programs.reaper import remove
from proofbook.measuring.record import Depends, Machine, Record
from proofbook.measuring.script import Claim, Proof
from proofbook.measuring.stage import Stage

VALUES_LIMIT = 2**20


@dataclass
class Outcome:
    proof: Proof
    record: Record | None = None  # of a run that passed
    faults: list[Fault] = field(default_factory=list)
    unmet: list[str] = field(default_factory=list)  # the needs that kept it from running
    output: str = ""
    values: dict[str, Any] = field(default_factory=dict)
    held: list[Claim] = field(default_factory=list)
    broken: list[Claim] = field(default_factory=list)

    def fail(self, line: int, message: str) -> Outcome:
        self.record = None
        self.faults.append(Fault(self.proof.path, line, f"proof {self.proof.name}: {message}"))
        return self


def run_proof(
    stage: Stage, interpreter: Interpreter, pins: dict[str, str], supervisor: Supervisor
) -> Outcome:
    proof = stage.proof
    folder = Path(tempfile.mkdtemp(dir=supervisor.folder))
    copy = folder / "book"
    try:
        script = stage.copy_to(copy)
        command = [interpreter.path, str(PROGRAMS / "harness.py"), str(script), str(folder)]
        variables = environment(interpreter.path)
        ending = supervisor.run(command, folder, script.parent, variables, proof.timeout)
        broken, crash = _read(folder / "broken").split(), _read(folder / "crash")
        try:
            report: dict[str, Any] = json.loads(_read(folder / "report.json"))
        except ValueError:
            report = {}
    finally:
        remove(str(folder))

    clean = Cleaner(stage.root, folder, copy, interpreter)
    outcome = Outcome(proof, output=clean.output(ending.stdout[:OUTPUT_LIMIT]))
    outcome.values = clean.value(report.get("values", {}))
    held = {Claim(text, line) for line, text in report.get("held", ())}
    outcome.broken = [claim for claim in proof.claims if str(claim.line) in broken]
    outcome.held = [each for each in proof.claims if each in held and each not in outcome.broken]
    for claim in outcome.broken:
        outcome.fail(claim.line, f"this claim does not hold: {claim.text}")
    if outcome.broken:
        return outcome
    if failure := _failure(proof, ending, report, crash):
        return outcome.fail(failure[0], clean.text(failure[1]))

    for claim in proof.claims:
        if claim not in held:
            message = f"proof {proof.name}: this claim never ran in the main process: {claim.text}"
            outcome.faults.append(Fault(proof.path, claim.line, message, warning=True))
    loaded: dict[str, str] = report["modules"]
    modules = _local_modules(stage, loaded, copy, interpreter)
    named = interpreter.packages_of(stage.imports)
    named |= {package_name(need) for need in proof.needs} & interpreter.versions.keys()
    installed = {name for name, file in loaded.items() if not file.startswith(str(copy))}
    packages = named | interpreter.packages_of(installed)
    files = {
        from_script(proof.path, path): stage.contents.get(path) or path.read_bytes()
        for path in (*modules, *stage.inputs)
    }
    shown = sorted(named | (packages & pins.keys()))
    outcome.record = Record(
        name=proof.name,
        output=outcome.output,
        values=outcome.values,
        claims=list(dict.fromkeys(claim.text for claim in outcome.held)),
        seconds=round(ending.seconds, 3),
        date=datetime.datetime.now(datetime.UTC).date().isoformat(),
        machine=Machine(
            cpu=machine.cpu(),
            cores=machine.cores(),
            system=machine.system(),
            python=interpreter.version,
            gpu=machine.gpu() if "cuda" in map(str.lower, proof.needs) else None,
            packages={package: interpreter.versions[package] for package in shown},
        ),
        depends=Depends(
            modules=sorted(from_script(proof.path, path) for path in modules),
            inputs=proof.inputs,
            packages=sorted(packages),
        ),
        fingerprint=fingerprint(stage.contents[proof.path], files, packages, pins),
    )
    return outcome


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""


def _local_modules(
    stage: Stage, loaded: dict[str, str], copy: Path, interpreter: Interpreter
) -> set[Path]:
    """The book's files that the run imported, or that its workers and children may have."""
    found = set(stage.local)
    elsewhere = tuple(folder + os.sep for folder in (*interpreter.libraries, str(PROGRAMS)))
    for file in loaded.values():
        if file.startswith(elsewhere):
            continue
        path = Path(os.path.normpath(copy / stage.proof.path.parent.relative_to(stage.root) / file))
        if path.is_relative_to(copy):
            path = stage.root / path.relative_to(copy)
            if path in stage.contents:  # not one that the script wrote
                found.add(path)
        elif path.is_relative_to(stage.root) and path.suffix == ".py" and path.is_file():
            found.add(path)  # the book's own library, by an editable install or PYTHONPATH
    return found - {stage.proof.path}


def _failure(
    proof: Proof, ending: Ending, report: dict[str, Any], crash: str
) -> tuple[int, str] | None:
    """The line and the reason, if the run failed."""
    if ending.overflowed:
        return 1, "it printed more than 1 MiB"
    if ending.timed_out:
        return 1, f"timed out after {proof.timeout:g} s; set `timeout` in its header to allow more"
    if error := report.get("error"):
        return error["line"] or 1, _explain(error)
    last_words = ending.stderr.decode("utf-8", "replace").strip().rpartition("\n")[2][-300:]
    last_words = f": {last_words}" if last_words else ""
    if ending.code < 0:
        line = re.search(rf'{re.escape(proof.path.name)}", line (\d+)', crash)
        names = {each.value: each.name for each in signal.Signals}
        name = f"{names.get(-ending.code, -ending.code)} ({signal.strsignal(-ending.code)})"
        return int(line[1]) if line else 1, f"killed by signal {name}{last_words}"
    if ending.code:
        return 1, f"it exited with status {ending.code}{last_words}"
    if not report:
        return 1, f"it ended before its values could be saved, as by os._exit{last_words}"
    found = re.search(r"(?m)^measured\b", proof.source)
    measured_line = proof.source.count("\n", 0, found.start()) + 1 if found else 1
    if "unstorable" in report:
        return measured_line, report["unstorable"]
    if len(json.dumps(report["values"])) > VALUES_LIMIT:
        return measured_line, "`measured` holds more than 1 MiB"
    return None


def _explain(error: dict[str, Any]) -> str:
    lines = [line[:300] for line in error["text"].strip().splitlines() if line.strip()]
    # A worker's error arrives with its traceback, and the cause is at the end of that.
    text = " … ".join(lines if len(lines) < 3 else [lines[0], lines[-1]])
    if error["type"] == "SystemExit":
        return f"it called sys.exit({text})"
    message = f"{error['type']}: {text}" if text else str(error["type"])
    if error["type"] == "EOFError":
        return f"{message} (a proof's stdin is empty)"
    if error["type"] == "FileNotFoundError":
        return f"{message} (a proof is given only the files that its header lists as `inputs`)"
    if error["missing"]:
        return f"{message}; pin its package in requirements.txt and install it (`--install` does)"
    return message
