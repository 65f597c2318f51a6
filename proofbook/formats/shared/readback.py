"""What was found in a finished edition. The readers fill it in knowing nothing of the book."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

WHOLE = ""  # stands for the page in a PDF, which has none of the source's pages


class Mark(NamedTuple):
    """The text that an edition shows as a quoted value, or as a proof's output."""

    kind: str  # "value" or "output"
    expression: str  # `name.key:spec`, or the proof's name
    text: str
    page: str
    place: str  # for a message: the file, or the printed page
    is_copy: bool = False  # as of a heading, in a sidebar


@dataclass
class Readback:
    marks: list[Mark] = field(default_factory=list)
    #: By page: alt texts and runs of text between tags, where a value can stand with no mark.
    labels: dict[str, set[str]] = field(default_factory=dict)
    links: int = 0
    #: Broken links and damage, each with its place.
    problems: list[tuple[str, str]] = field(default_factory=list)
