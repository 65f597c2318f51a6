"""One run of one proof, from its copy to a record or to what went wrong."""

from __future__ import annotations

import datetime
import os
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from proofbook.base.faults import Fault
from proofbook.measuring import machine
from proofbook.measuring.dependencies import declared
from proofbook.measuring.fingerprint import fingerprint, from_script, part_digests
from proofbook.measuring.interpreter import PROGRAMS, Interpreter
from proofbook.measuring.kinds import PYTHON
from proofbook.measuring.output import Cleaner
from proofbook.measuring.pictures import BadPicture, read_picture
from proofbook.measuring.pins import package_name
from proofbook.measuring.processes import Supervisor
from proofbook.measuring.programs.reaper import remove
from proofbook.measuring.record import Depends, Machine, Record, format_of
from proofbook.measuring.run_program import run_program
from proofbook.measuring.run_python import run_python
from proofbook.measuring.script import Claim, Proof
from proofbook.measuring.stage import Stage
from proofbook.measuring.trial import Result, Trial

_STDERR_LINES = 20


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
    clean = Cleaner(stage.root, folder, copy, interpreter)
    try:
        trial = Trial(proof, stage.copy_to(copy), folder, interpreter, supervisor, clean)
        result = run_python(trial) if proof.kind is PYTHON else run_program(trial)
        pictures = _pictures(trial, result)
    finally:
        remove(str(folder))

    outcome = Outcome(proof, output=result.output, values=clean.value(result.values))
    outcome.broken = result.broken
    outcome.held = [each for each in proof.claims if each in result.held - {*result.broken}]
    failures = [(each.line, f"this claim does not hold: {each.text}") for each in result.broken]
    if result.failure and not failures:
        failures.append((result.failure[0], clean.text(result.failure[1])))
    for number, (line, reason) in enumerate(failures, 1):
        outcome.fail(line, reason + (_end_of(result, clean) if number == len(failures) else ""))
    if failures:
        return outcome

    never = "never ran in the main process" if proof.kind is PYTHON else "was never printed"
    for claim in proof.claims:
        if claim not in result.held:
            message = f"proof {proof.name}: this claim {never}: {claim.text}"
            outcome.faults.append(Fault(proof.path, claim.line, message, warning=True))
    loaded = result.loaded
    modules = _local_modules(stage, loaded, copy, interpreter)
    named = interpreter.packages_of(stage.imports)
    named |= {package_name(need) for need in proof.needs} & interpreter.versions.keys()
    named |= {pin.package for pin in declared(proof)} & interpreter.versions.keys()
    installed = {name for name, file in loaded.items() if not file.startswith(str(copy))}
    packages = named | interpreter.packages_of(installed)
    files = {
        from_script(proof.path, path): stage.contents.get(path) or path.read_bytes()
        for path in (*modules, *stage.inputs)
    } | stage.values
    script = stage.contents[proof.path]
    shown = sorted(named | (packages & pins.keys()))
    outcome.record = Record(
        name=proof.name,
        output=outcome.output,
        values=outcome.values,
        claims=list(dict.fromkeys(claim.text for claim in outcome.held)),
        seconds=round(result.seconds, 3),
        date=datetime.datetime.now(datetime.UTC).date().isoformat(),
        machine=Machine(
            cpu=machine.cpu(),
            cores=machine.cores(),
            system=machine.system(),
            python=interpreter.version if proof.kind is PYTHON else "",
            gpu=machine.gpu() if "cuda" in map(str.lower, proof.needs) else None,
            packages={package: interpreter.versions[package] for package in shown},
            toolchain=[clean.text(each) for each in result.toolchain],
        ),
        depends=Depends(
            modules=sorted(from_script(proof.path, path) for path in modules),
            inputs=proof.inputs,
            packages=sorted(packages),
            uses=proof.uses,
            parts=part_digests(proof.path.name, script, files, packages, pins),
        ),
        fingerprint=fingerprint(script, files, packages, pins),
        pictures=pictures,
    )
    if format_of(outcome.record) == 1:  # which has no place for them
        outcome.record.depends.parts.clear()
    return outcome


def _pictures(trial: Trial, result: Result) -> dict[str, str]:
    pictures = {}
    for file in () if result.failure or result.broken else trial.proof.pictures:
        try:
            pictures[file] = read_picture(trial.script.parent / file, trial.clean.text)
        except BadPicture as problem:
            result.failure = trial.proof.header.line_of(file), f"the picture {file} {problem}"
    return pictures


def _end_of(result: Result, clean: Cleaner) -> str:
    lines = [line.rstrip() for line in clean.output(result.stderr).split("\n") if line.strip()]
    shown = "".join(f"\n  | {line[:300]}" for line in lines[-_STDERR_LINES:])
    return f"\n  The end of its stderr:{shown}" if shown else ""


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
