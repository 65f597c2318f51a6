"""From a list of editions to finished files: proofs first, then a worker for each language."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING

from proofbook.base.faults import BookError, Fault, errors, fault_of
from proofbook.base.files import own_folders, remove, sweep
from proofbook.base.folders import leftovers, recover
from proofbook.base.occasion import announce
from proofbook.book import Book
from proofbook.building.orphans import orphans, remove_orphans
from proofbook.building.stamps import Edition, Inputs, Stamp
from proofbook.formats import FORMATS, HTML
from proofbook.formats.html.site import finish_site
from proofbook.measuring import Progress

if TYPE_CHECKING:
    from proofbook.building.workers import Crew


@dataclass
class Result:
    built: list[Edition] = field(default_factory=list)
    current: list[Edition] = field(default_factory=list)
    failed: list[Edition] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)


def build_editions(
    book: Book,
    editions: Sequence[Edition],
    progress: Progress,
    *,
    keep_going: bool = False,
    install: bool = False,
    crew: Crew | None = None,
) -> Result:
    result = Result(faults=book.proofs.ensure(progress, install))
    if errors(result.faults):
        raise BookError(*result.faults)
    if book.overrides.fail_on_warning and not result.faults:
        result.faults += _unchecked_claims(book)
    sweep(book.scratch)
    is_tidy = not orphans(book) and not leftovers(book.build / HTML.name, book.build)
    inputs = Inputs(book)
    if not (stale := _stale(editions, inputs, result)) and is_tidy:
        finish_site(book)
        return result
    from proofbook.building.lock import locked

    with locked(book.workshop) as has_waited:
        _clear_up(book)
        if has_waited:  # for another build, which may have done the work
            book.proofs.refresh()
            inputs = Inputs(book)
        if has_waited or not is_tidy:
            stale = _stale(editions, inputs, result)
        if due := [each for each in stale if _has_tools(each, result)]:
            languages = len({each.language for each in due})
            announce(install=install, afresh=book.overrides.fresh_env, languages=languages)
            _build(due, inputs, keep_going, progress, result, crew)
        remove_orphans(book, result.failed)
        finish_site(book)
    return result


def _unchecked_claims(book: Book) -> Iterator[Fault]:
    """A proof warns of these only as it runs, and -W must not pass at the second try."""
    for name in book.proofs.names():
        if (proof := book.proofs.get(name)) and (record := book.proofs.record(name)):
            for claim in (each for each in proof.claims if each.text not in record.claims):
                problem = f"proof {name}: its record lacks this claim, which never ran"
                yield Fault(proof.path, claim.line, problem, warning=True)


def _clear_up(book: Book) -> None:
    """After a build that was killed."""
    own_folders(book.scratch)
    recover(book.build / HTML.name, book.build)
    for folder in (book.cache.folder, *(book.build / name for name in FORMATS)):
        sweep(folder)


def _stale(editions: Sequence[Edition], inputs: Inputs, result: Result) -> list[Edition]:
    digests = {language: inputs.of(language) for language in {each.language for each in editions}}
    result.current = [each for each in editions if _is_current(each, digests[each.language])]
    return [each for each in editions if each not in result.current]


def _is_current(edition: Edition, inputs: str) -> bool:
    overrides = edition.book.overrides
    return not (overrides.fresh_env or overrides.write_all) and edition.is_current(inputs)


def _has_tools(edition: Edition, result: Result) -> bool:
    """A machine with no TeX still gets its other formats."""
    missing_tools = edition.format.missing_tools
    if advice := missing_tools(edition.book, edition.language) if missing_tools else None:
        result.faults.append(Fault(edition.output.parent, 0, advice))
        result.failed.append(edition)
    return not advice


def _build(
    editions: list[Edition],
    inputs: Inputs,
    keep_going: bool,
    progress: Progress,
    result: Result,
    crew: Crew | None,
) -> None:
    start, book = time.monotonic(), editions[0].book
    overrides = book.overrides
    from proofbook.building.preparing import preparing
    from proofbook.building.starting import preload, typeset_edition, write_edition
    from proofbook.building.workers import Task, run_tasks

    def written(edition: Edition, stamp: Stamp | None, faults: list[Fault]) -> None:
        if stamp and edition.format.typeset:
            result.faults += faults
            if faults and overrides.fail_on_warning:
                stamp.distrust()
            started = partial(progress, f"typesetting {edition.language.folder}")
            tasks.append(Task([edition], partial(typeset_edition, stamp), finished, started))
        else:
            finished(edition, stamp, faults)

    def finished(edition: Edition, stamp: Stamp | None, faults: list[Fault]) -> None:
        result.faults += faults
        if stamp and faults and overrides.fail_on_warning:
            stamp.distrust()
        try:
            if stamp:
                edition.mark(stamp)
        except OSError as error:  # which must not stop the other editions
            stamp = None
            result.faults.append(fault_of(error, edition.output))
        (result.built if stamp else result.failed).append(edition)
        if stamp:
            progress(f"finished {edition} after {time.monotonic() - start:.1f} s")

    tasks = deque[Task]()
    for language, group in groupby(editions, lambda edition: edition.language):
        # TeX can then work while the other formats are written.
        ordered = sorted(group, key=lambda edition: not edition.format.typeset)
        if overrides.fresh_env:
            remove(ordered[0].doctrees)
        names = ", ".join(edition.format.name for edition in ordered)
        work = partial(write_edition, inputs.of(language), inputs.layout, inputs.setup, keep_going)
        started = partial(progress, f"building {language.folder}: {names}")
        tasks.append(Task(ordered, work, written, started, f"{language.folder} {inputs.setup}"))
        tasks[-1].gives_way = language == book.source_language != editions[-1].language
    with preparing(book.cache, dict.fromkeys(each.format for each in editions)):
        if len(tasks) > 1:  # one worker would only have to copy this process's memory
            preload(book.cache)
        run_tasks(tasks, overrides.jobs, crew)
