"""The Python that runs the proofs: its packages and its environment."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from proofbook.base.faults import BookError, Fault
from proofbook.measuring.machine import search_path
from proofbook.measuring.pins import package_name

PROGRAMS = Path(__file__).with_name("programs")
_DROPPED = ("PYTHONOPTIMIZE", "PYTHONINSPECT", "PYTHONUNBUFFERED", "PYTHONSAFEPATH", "MAKEFLAGS")
_SET = {
    "PYTHONDONTWRITEBYTECODE": "1",
    "PYTHONUTF8": "1",
    "PYTHONIOENCODING": "utf-8:backslashreplace",
    "PYTHONBREAKPOINT": "0",
    "NO_COLOR": "1",
    "COLUMNS": "80",
}


@dataclass(frozen=True)
class Interpreter:
    path: str
    version: str
    prefixes: list[str]
    libraries: list[str]  # the standard library's folder, and those of installed packages
    versions: dict[str, str]  # by package
    providers: dict[str, list[str]]  # the packages behind each top-level module

    def packages_of(self, modules: set[str]) -> set[str]:
        tops = {module.partition(".")[0] for module in modules}
        return {package for top in tops for package in self.providers.get(top, ())}


def environment(python: str) -> dict[str, str]:
    variables = {name: value for name, value in os.environ.items() if name not in _DROPPED}
    if folders := variables.get("PYTHONPATH"):  # a run has another working folder
        variables["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, folders.split(os.pathsep)))
    return {**variables, **_SET, "PATH": search_path(python)}


def inspect_interpreter(python: str) -> Interpreter:
    found = shutil.which(python)
    if not found:
        raise BookError(Fault(Path(python), 0, "the proofs' interpreter is not found"))
    path = os.path.abspath(found)
    command = [path, str(PROGRAMS / "survey.py")]
    done = subprocess.run(
        command, env=environment(path), stdin=subprocess.DEVNULL, capture_output=True
    )
    try:
        facts = json.loads(done.stdout.splitlines()[-1])
    except (IndexError, ValueError):
        reason = done.stderr.decode("utf-8", "replace").strip().rpartition("\n")[2]
        message = f"the proofs' interpreter does not run Python: {reason or 'it gave no answer'}"
        raise BookError(Fault(Path(python), 0, message)) from None
    versions: dict[str, str] = {}
    providers: dict[str, list[str]] = {}
    for name, version, modules in facts["packages"]:
        versions.setdefault(package_name(name), version)
        for module in modules:
            providers.setdefault(module, []).append(package_name(name))
    return Interpreter(
        path, facts["version"], facts["prefixes"], facts["libraries"], versions, providers
    )
