"""Runs the Python examples of each page, unless they have passed as they are."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from proofbook.base.cache import Cache
from proofbook.base.faults import Fault
from proofbook.measuring.errands.once import Problems, run_once
from proofbook.measuring.errands.receipts import Receipts
from proofbook.measuring.folder import ProofFolder
from proofbook.measuring.locks import Progress

if TYPE_CHECKING:
    from proofbook.measuring.errands.runner import Runner

_KIND = "examples"


class Example(NamedTuple):
    code: str
    is_session: bool
    path: Path
    line: int  # that of its first line of code


def run_examples(
    proofs: ProofFolder, pages: Mapping[str, Sequence[Example]], cache: Cache, progress: Progress
) -> dict[str, list[Fault]]:
    """The faults, by page."""
    receipts = Receipts(proofs, _KIND)

    def work(runner: Runner, names: list[str]) -> dict[str, Problems]:
        from concurrent.futures import ThreadPoolExecutor

        from proofbook.measuring.machine import cores

        for name in names:
            progress(f"running the examples of {name}")
        pool = ThreadPoolExecutor(cores())
        try:
            results = pool.map(lambda name: _run(runner, receipts, name, pages[name]), names)
            return dict(zip(names, results, strict=True))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    asked = {name: _asked(examples) for name, examples in pages.items() if examples}
    return {
        name: [
            Fault(pages[name][block].path, pages[name][block].line + line, f"example: {text}")
            for block, line, text in problems
        ]
        for name, problems in run_once(receipts, asked, cache, progress, work).items()
    }


def watched_files(proofs: ProofFolder, page: str, examples: Sequence[Example]) -> list[Path]:
    receipts = Receipts(proofs, _KIND)
    return receipts.watched(page, receipts.fresh(page, _asked(examples)))


def _asked(examples: Sequence[Example]) -> str:
    """Without their lines, so that an edit to the prose runs nothing."""
    return json.dumps([(each.code, each.is_session) for each in examples])


def _run(runner: Runner, receipts: Receipts, page: str, examples: Sequence[Example]) -> Problems:
    asked = _asked(examples)
    report = runner.run("run_examples.py", json.loads(asked))
    failures = (note for note in report.notes if "problem" in note)
    problems = [(n["at"][0], n["at"][1], report.clean.text(n["problem"])) for n in failures]
    if report.cut_short:
        block, line = next((n["at"] for n in reversed(report.notes) if "at" in n), (0, 0))
        problems.append((block, line, report.cut_short))
    if problems:
        return problems
    loaded: dict[str, str] = report.notes[-1]["modules"]
    packages = runner.interpreter.packages_of(set(loaded))
    if missed := runner.missed_pin(packages):
        return [(0, 0, missed)]
    found = {"blocks": len(examples), "python": runner.interpreter.version}
    receipts.keep(page, asked, found, packages, _own_modules(runner, loaded))
    return []


def _own_modules(runner: Runner, loaded: dict[str, str]) -> set[str]:
    """The project's own library, by an editable install or PYTHONPATH. It may lie beside docs/."""
    root = runner.proofs.root
    tops = (p for p in (root, *root.parents) if (p / ".git").exists())
    top = next(tops, root.parent if (root.parent / "pyproject.toml").exists() else root)
    elsewhere = (*runner.interpreter.libraries, str(runner.supervisor.folder))
    prefixes = tuple(folder + os.sep for folder in elsewhere)
    paths = (Path(file) for file in loaded.values() if not file.startswith(prefixes))
    own = (path for path in paths if path.is_relative_to(top) and path.suffix == ".py")
    return {Path(os.path.relpath(path, root)).as_posix() for path in own}
