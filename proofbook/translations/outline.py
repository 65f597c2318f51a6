"""Where a book's messages stand and what its references name, for use without Sphinx."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any


@dataclass
class PageOutline:
    """Messages are named by their `passage`, so it is the same in every language."""

    catalog: str = ""
    #: For each message: the id of its section, where that is known.
    sections: dict[str, str] = field(default_factory=dict)
    #: By id, by a heading's slug, and by "" for the page: the message that is its title.
    titles: dict[str, str] = field(default_factory=dict)
    #: What a "cite", a "footnote" or a "substitution" with no words prints, by its name.
    marks: dict[tuple[str, str], str] = field(default_factory=dict)
    #: The labels of each drawing by its name, and of each SVG image by its path in the source.
    drawings: dict[str, list[str]] = field(default_factory=dict)
    images: dict[str, list[str]] = field(default_factory=dict)


@dataclass
class Outline:
    pages: dict[str, PageOutline] = field(default_factory=dict)
    labels: dict[str, tuple[str, str]] = field(default_factory=dict)  # its page and id
    #: By label: its kind, such as "figure", and its number.
    numbers: dict[str, tuple[str, str]] = field(default_factory=dict)
    #: By a language's folder and a kind: its format, such as "Fig. %s".
    formats: dict[tuple[str, str], str] = field(default_factory=dict)
    #: The settings that define macros for formulas.
    math: dict[str, Any] = field(default_factory=dict)
    repository: str = ""
    by_model: list[str] = field(default_factory=list)  # the codes of those languages
