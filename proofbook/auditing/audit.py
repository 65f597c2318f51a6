"""Reads the editions side by side, and judges each."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Sequence
from functools import partial

from proofbook.auditing.compare import Verdict, judge
from proofbook.auditing.expected import Expectations
from proofbook.base.faults import Fault
from proofbook.book import Book
from proofbook.building.extraction import extract
from proofbook.building.stamps import Edition
from proofbook.building.workers import Task, Workers
from proofbook.formats.shared.readback import Seen

_READERS = {"html": "site", "pdf": "pdf", "epub": "epub"}


def audit_editions(book: Book, targets: Sequence[Edition]) -> dict[Edition, Verdict]:
    found = extract(book)
    readings: dict[Edition, Seen | str] = dict.fromkeys(targets, "reading it ended the process")
    workers = Workers()
    for target in sorted(targets, key=lambda each: each.format != "pdf"):  # the slowest first
        heard = partial(readings.__setitem__, target)
        workers.waiting.append(Task(_read, target, lambda: None, heard, lambda status: None))
    workers.run()
    expectations = {each.language: Expectations(book, found, each.language) for each in targets}
    verdicts = {}
    for target, seen in readings.items():
        if isinstance(seen, str):
            verdicts[target] = Verdict(faults=[Fault(target.output, 0, seen)])
        else:
            verdicts[target] = judge(target, seen, expectations[target.language].of(target.format))
    return verdicts


def _read(target: Edition, tell: Callable[[Seen | str], None]) -> None:
    name = _READERS[target.format]
    read = getattr(
        importlib.import_module(f"proofbook.formats.{target.format}.readback"), f"read_{name}"
    )
    try:
        tell(read(target.output))
    except Exception as error:  # a damaged file can fail anywhere in a reader
        tell(f"this file is damaged ({type(error).__name__}: {error})")
