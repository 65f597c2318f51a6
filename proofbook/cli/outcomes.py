"""How a run reads in a terminal: its progress, its claims, and its values beside the book's."""

from __future__ import annotations

import json
import re
import shutil
import sys
from collections.abc import Iterator
from typing import Any

import click

from proofbook.cli.options import table
from proofbook.measuring import Machine, Record
from proofbook.measuring.run import Outcome

_STEP = re.compile(r"\[\d+/\d+\] ")


class Ticker:
    """Unless `keeps_all`, a terminal shows each step in the place of the last, and a log none."""

    def __init__(self, keeps_all: bool) -> None:
        self._keeps_all, self._shown = keeps_all, ""

    def __call__(self, line: str) -> None:
        self.clear()
        if self._keeps_all or not _STEP.match(line):
            click.echo(line)
        elif sys.stdout.isatty():
            self._shown = line[: shutil.get_terminal_size().columns - 1]
            click.echo(self._shown, nl=False)

    def clear(self) -> None:
        if self._shown:
            self._shown = ""
            click.echo("\r\x1b[K", nl=False)


def describe(machine: Machine) -> str:
    parts = [machine.cpu, f"{machine.cores} cores", machine.gpu, machine.system]
    return ", ".join([*filter(None, parts), *machine.runners])


def claims(outcome: Outcome, with_unbroken: bool) -> Iterator[str]:
    for claim in outcome.proof.claims:
        if claim in outcome.broken:
            yield f"FAILED   {claim.text}"
        elif with_unbroken:
            yield f"{'held' if claim in outcome.held else 'not run':8} {claim.text}"


def side_by_side(book: Record | None, outcome: Outcome, limit: int | None) -> Iterator[str]:
    theirs = dict(_leaves(book.values)) if book else {}
    yours = dict(_leaves(outcome.values))
    keys = list(theirs | yours)
    if not keys or (limit and not yours):
        return
    rows = [("", "book", "yours")]
    rows += [(key, *_pair(theirs.get(key), yours.get(key))) for key in keys[:limit]]
    yield from table(rows)
    if limit and len(keys) > limit:
        yield f"and {len(keys) - limit} more: `proofbook verify {outcome.proof.name}` shows all"


def _leaves(value: Any, place: tuple[str, ...] = ()) -> Iterator[tuple[str, Any]]:
    """Each value under the key by which a page would quote it."""
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(item, (*place, str(key)))
    else:
        yield ".".join(place), value


def _pair(theirs: Any, yours: Any) -> tuple[str, str]:
    """Rounded, but never so far that two numbers which differ look the same."""
    for digits in range(3, 18):
        pair = _rounded(theirs, digits), _rounded(yours, digits)
        if pair[0] != pair[1] or theirs == yours:
            break
    return pair


def _rounded(value: Any, digits: int) -> str:
    if not isinstance(value, float):
        return cell(value)
    return f"{value:.0f}" if 10**digits - 1 <= abs(value) < 1e15 else f"{value:.{digits}g}"


def cell(value: Any, width: int = 36) -> str:
    if value is None:
        return "-"
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= width else text[: width - 1] + "…"
