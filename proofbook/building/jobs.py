"""What a worker process is asked to do, and what it says back."""

from __future__ import annotations

from dataclasses import dataclass

from proofbook.base.faults import Fault
from proofbook.building.stamps import Edition, Stamp


@dataclass(frozen=True)
class Job:
    targets: tuple[Edition, ...]  # of one language
    inputs: str
    layout: str
    setup: str
    keep_going: bool


@dataclass(frozen=True)
class Report:
    format: str
    faults: list[Fault]
    stamp: Stamp | None = None  # none when it failed
