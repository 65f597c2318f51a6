"""Where a symbol, or a text in a file, is in an installed package."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import quote

from proofbook.base.cache import Cache
from proofbook.base.faults import Fault
from proofbook.measuring.errands.once import Problems, run_once
from proofbook.measuring.errands.receipts import Receipts
from proofbook.measuring.folder import ProofFolder
from proofbook.measuring.locks import Progress
from proofbook.measuring.pins import package_name

if TYPE_CHECKING:
    from proofbook.measuring.errands.runner import Runner

_KIND = "symbols"
_PYTHON = "python"  # stands for the package of the standard library
_FIELD = re.compile(r"\{(\w*)\}")


class Place(NamedTuple):
    package: str
    version: str
    path: str  # from the folder that packages are installed in
    line: int

    def address(self, templates: Mapping[str, str]) -> str:
        """By the longest folder that has a template, or else by the package."""
        folders = [key for key in templates if key.endswith("/") and self.path.startswith(key)]
        folder = max(folders, key=len, default="")
        by_package = {package_name(key): value for key, value in templates.items()}
        top = package_name(self.path.partition("/")[0].removesuffix(".py"))
        template = templates.get(folder, by_package.get(self.package) or by_package.get(top, ""))
        # No tag is named for a build, such as the +cpu of 2.13.0+cpu.
        version, path = self.version.partition("+")[0], self.path.removeprefix(folder)
        fields = {"version": version, "path": path, "line": str(self.line)}
        return _FIELD.sub(lambda field: quote(fields[field[1]]), template)


def is_template(template: object) -> bool:
    return template == "" or (
        isinstance(template, str)
        and template.startswith(("https://", "http://"))
        and set(_FIELD.findall(template)) <= {"version", "path", "line"}
    )


def is_target(target: str) -> bool:
    """A dotted name, or a file's path with an optional `#text`."""
    path, mark, text = target.partition("#")
    top, *below = path.split("/")
    if not below:
        return not mark and "." in top and all(map(str.isidentifier, top.split(".")))
    is_inside = all(part not in {"", ".", ".."} and "\\" not in part for part in below)
    return top.isidentifier() and is_inside and bool(text.strip() or not mark)


def place_of(proofs: ProofFolder, target: str) -> Place | None:
    """Only from a fresh receipt."""
    receipt = Receipts(proofs, _KIND).fresh(target, target)
    return Place(**receipt.found) if receipt else None


def watched_files(proofs: ProofFolder, target: str) -> list[Path]:
    return Receipts(proofs, _KIND).watched(target, None)


def find_symbols(
    proofs: ProofFolder, uses: Iterable[tuple[str, Path, int]], cache: Cache, progress: Progress
) -> dict[tuple[str, Path, int], Fault]:
    """Finds, in one run, those that have no receipt. Returns the fault of each use that fails."""
    receipts, uses = Receipts(proofs, _KIND), list(uses)

    def work(runner: Runner, targets: list[str]) -> dict[str, Problems]:
        progress(f"looking for {len(targets)} of the symbols that pages point at")
        problems = {}
        while targets:  # after one whose import ends Python, the rest get another run
            report = runner.run("find_symbols.py", targets)
            for target, note in zip(targets, report.notes, strict=False):
                problem = note.get("problem") or _keep(runner, receipts, target, note)
                problems[target] = report.clean.text(problem)
            if targets := targets[len(report.notes) :]:
                problems[targets.pop(0)] = report.cut_short
        return {target: [(0, 0, problem)] for target, problem in problems.items() if problem}

    failed = run_once(receipts, {use[0]: use[0] for use in uses}, cache, progress, work)
    return {
        (target, path, line): Fault(path, line, f"{target}: {failed[target][0][2]}")
        for target, path, line in uses
        if target in failed
    }


def _keep(runner: Runner, receipts: Receipts, target: str, note: dict[str, Any]) -> str:
    """Returns why not, if it cannot be kept."""
    interpreter, top = runner.interpreter, note["path"].partition("/")[0].removesuffix(".py")
    if note["is_standard"]:
        package, version = _PYTHON, interpreter.version
    else:
        package = package_name(note["package"]) or min(interpreter.packages_of({top}), default="")
        if not (version := interpreter.versions.get(package, "")):
            return f"{note['path']} is in no installed package, so it has no version"
    # A name may lead from one package into another, and then both pins count.
    packages = {package, *interpreter.packages_of({target.partition("/")[0]})} - {_PYTHON}
    if missed := runner.missed_pin(packages):
        return missed
    place = Place(package, version, note["path"], note["line"])
    receipts.keep(target, target, place._asdict(), packages)
    return ""
