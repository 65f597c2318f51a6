"""What the converters take and give."""

from __future__ import annotations

from dataclasses import dataclass

#: TeX cannot compute with a length above 16,383 points, and any page is far smaller than this.
MOST_POINTS = 4000


@dataclass(frozen=True)
class Picture:
    suffix: str  # the true one; empty for a kind of file that is shown untouched
    content: bytes | None = None  # None where the file will do as it is
    tallness: float = 1  # its height over its width
    width: int = 0  # in CSS pixels, where it was drawn finer than that
    loss: str = ""  # what it does not show


class Unshowable(Exception):
    """Its text ends the sentence "the image x.png ..."."""


class Unavailable(Unshowable):
    """It lacks a program or a server, which the next build may have."""
