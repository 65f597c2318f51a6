"""Running a Python proof under the harness, which reports its values, claims and imports."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Any

from proofbook.measuring.interpreter import PROGRAMS
from proofbook.measuring.processes import OUTPUT_LIMIT, Ending
from proofbook.measuring.script import Claim, Proof
from proofbook.measuring.trial import Result, Trial, bad_exit, limit_passed

VALUES_LIMIT = 2**20


def run_python(trial: Trial) -> Result:
    proof, folder, harness = trial.proof, trial.folder, PROGRAMS / "harness.py"
    ending = trial.start(trial.interpreter.path, str(harness), str(trial.script), str(folder))
    broken, crash = _read(folder / "broken").split(), _read(folder / "crash")
    try:
        report: dict[str, Any] = json.loads(_read(folder / "report.json"))
    except ValueError:
        report = {}
    captured = report.get("error", {}).get("captured", "")
    return Result(
        seconds=ending.seconds,
        output=trial.clean.output(ending.stdout[:OUTPUT_LIMIT]),
        stderr=bytes(ending.stderr) + b"\n" + captured.encode("utf-8", "backslashreplace"),
        values=report.get("values", {}),
        held={Claim(text, line) for line, text in report.get("held", ())},
        broken=[claim for claim in proof.claims if str(claim.line) in broken],
        failure=_failure(proof, ending, report, crash),
        loaded=report.get("modules", {}),
    )


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""


def _failure(
    proof: Proof, ending: Ending, report: dict[str, Any], crash: str
) -> tuple[int, str] | None:
    """The line and the reason, if the run failed."""
    if reason := limit_passed(proof, ending):
        return 1, reason
    if error := report.get("error"):
        return error["line"] or 1, _explain(error)
    if reason := bad_exit(ending.code):
        line = re.search(rf'{re.escape(proof.path.name)}", line (\d+)', crash)
        return int(line[1]) if line else 1, reason
    if not report:
        return 1, "it ended before its values could be saved, as by os._exit"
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
