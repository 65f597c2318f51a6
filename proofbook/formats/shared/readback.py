"""What was found in a finished edition. The readers fill it in knowing nothing of the book."""

from __future__ import annotations

import zlib
from dataclasses import dataclass, field
from typing import NamedTuple

WHOLE = ""  # stands for the page in a PDF, which has none of the source's pages
LINE_END, PAGE_END = "\n", "\f"
SIGNS = range(0xF0000, 0xFFFFE)  # a plane for private use


def sign_of(expression: str) -> str:
    """The one character that stands in a page's text for a marked value."""
    return chr(SIGNS[zlib.crc32(expression.encode()) % len(SIGNS)])


class Mark(NamedTuple):
    """The text that an edition shows as a quoted value, or as a part of a proof."""

    kind: str  # "value", "output", "translated output", "script" or "helper"
    expression: str  # `name.key:spec`, the proof's name, or `name/path` for a helper
    text: str
    page: str
    place: str  # for a message: the file, or the printed page
    is_copy: bool = False  # as of a heading, in a sidebar
    #: What touches a value on each side, with no space between.
    before: str = ""
    after: str = ""


@dataclass
class Readback:
    marks: list[Mark] = field(default_factory=list)
    #: By page: what a reader sees, with a sign for each value and without outputs and scripts.
    texts: dict[str, str] = field(default_factory=dict)
    #: By page: alt texts and runs of text between tags, where a value can stand with no mark.
    labels: dict[str, set[str]] = field(default_factory=dict)
    #: By place: the language that it declares.
    languages: dict[str, str] = field(default_factory=dict)
    #: By name: the scripts that a reader can save. None in a format that offers none.
    files: dict[str, bytes] | None = None
    files_place: str = ""  # what comes before a name, in a message
    #: The size in bytes up to which a script's helpers are printed.
    largest_helper: int = 0
    links: int = 0
    #: Broken links and damage, each with its place.
    problems: list[tuple[str, str]] = field(default_factory=list)
