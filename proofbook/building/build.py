"""From a list of editions to finished files: proofs first, then a worker for each language."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby

from proofbook.base.faults import BookError, Fault, errors
from proofbook.book import Book
from proofbook.building.inputs import Inputs
from proofbook.building.jobs import Job, Report
from proofbook.building.stamps import Edition, Stamp, orphans, remove_orphans
from proofbook.formats.html.site import finish_site

Progress = Callable[[str], None]


@dataclass
class Result:
    built: list[Edition] = field(default_factory=list)
    current: list[Edition] = field(default_factory=list)
    failed: list[Edition] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)


def build_editions(
    book: Book,
    targets: Sequence[Edition],
    progress: Progress,
    *,
    keep_going: bool = False,
    install: bool = False,
) -> Result:
    result = Result(faults=book.proofs.ensure(progress, install))
    if errors(result.faults):
        raise BookError(*result.faults)
    if not _sort_out(book, targets, Inputs(book), result) and not orphans(book):
        finish_site(book)
        return result
    from filelock import FileLock

    book.workshop.mkdir(parents=True, exist_ok=True)
    with FileLock(book.workshop / "lock"):
        # Another build may have done the work while this one waited.
        book.proofs.refresh()
        remove_orphans(book)
        inputs = Inputs(book)
        stale = _sort_out(book, targets, inputs, result)
        _Schedule(progress, result).run(_jobs(_typesettable(stale, result), inputs, keep_going))
        finish_site(book)
    return result


def _sort_out(
    book: Book, targets: Sequence[Edition], inputs: Inputs, result: Result
) -> list[Edition]:
    digests = {language: inputs.of(language) for language in {each.language for each in targets}}
    result.current = [each for each in targets if each.is_current(digests[each.language])]
    return [each for each in targets if each not in result.current]


def _typesettable(targets: list[Edition], result: Result) -> list[Edition]:
    """A machine with no TeX still gets its other formats."""
    printed = [each for each in targets if each.format == "pdf"]
    if not printed:
        return targets
    from proofbook.formats.pdf.typeset import missing_tools

    for target in printed:
        if advice := missing_tools(target.language):
            result.faults.append(Fault(target.output.parent, 0, advice))
            result.failed.append(target)
    return [each for each in targets if each not in result.failed]


def _jobs(targets: list[Edition], inputs: Inputs, keep_going: bool) -> list[Job]:
    return [
        Job(tuple(group), inputs.of(language), inputs.layout, inputs.setup, keep_going)
        for language, group in groupby(targets, lambda target: target.language)
    ]


class _Schedule:
    def __init__(self, progress: Progress, result: Result) -> None:
        from proofbook.building.workers import Workers

        self._progress, self._result = progress, result
        self._workers = Workers()
        self._start = time.monotonic()

    def run(self, jobs: list[Job]) -> None:
        if not jobs:
            return
        from proofbook.building.language import write_formats
        from proofbook.building.preload import preload
        from proofbook.building.workers import Task

        if len(jobs) > 1:
            preload()
        for job in jobs:
            unreported = {target.format: target for target in job.targets}
            name = f"{job.targets[0].language.folder}: {', '.join(unreported)}"
            started = partial(self._progress, f"building {name}")
            heard, ended = partial(self._written, unreported), partial(self._ended, unreported)
            self._workers.waiting.append(Task(write_formats, job, started, heard, ended))
        self._workers.run()

    def _written(self, unreported: dict[str, Edition], report: Report) -> None:
        from proofbook.building.workers import Task

        target = unreported.pop(report.format)
        if report.stamp and target.format == "pdf":
            self._result.faults += report.faults
            waiting = {"pdf": target}
            started = partial(self._progress, f"typesetting {target.language.folder}")
            heard, ended = partial(self._typeset, waiting), partial(self._ended, waiting)
            self._workers.waiting.append(Task(_typeset, (target, report), started, heard, ended))
        else:
            self._done(target, report)

    def _typeset(self, unreported: dict[str, Edition], report: Report) -> None:
        self._done(unreported.pop(report.format), report)

    def _done(self, target: Edition, report: Report) -> None:
        self._result.faults += report.faults
        if report.stamp is None:
            self._result.failed.append(target)
            return
        target.mark(report.stamp)
        self._result.built.append(target)
        self._progress(f"finished {target} after {time.monotonic() - self._start:.1f} s")

    def _ended(self, unreported: dict[str, Edition], status: int) -> None:
        for target in unreported.values():
            fault = Fault(target.output, 0, f"the process that built it ended with status {status}")
            self._done(target, Report(target.format, [fault]))


def _typeset(argument: tuple[Edition, Report], tell: Callable[[Report], None]) -> None:
    from proofbook.formats.pdf.typeset import typeset

    target, written = argument
    try:
        with target.book.proofs.beside_timed_proofs():
            faults = typeset(target.book, target.language, target.workshop / "latex", target.output)
    except OSError as error:
        faults = [Fault(target.output, 0, error.strerror or str(error))]
    stamp: Stamp | None = None if errors(faults) else written.stamp
    tell(Report(target.format, faults, stamp))
