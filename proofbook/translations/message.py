"""A piece of English that can be translated."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from proofbook.base.faults import Fault

GLOSSARY_TERM = "Glossary term."


@dataclass(frozen=True)
class Message:
    """`kind` says how the text is read, and so what its translation must keep:

    markdown  MyST inline text
    rst       reStructuredText inline text
    plain     no markup, except `{name}` fields: claims, labels, titles and interface words
    alt       no markup, except {measured} roles
    literal   a code block
    math      a displayed formula
    """

    text: str
    path: Path
    line: int
    kind: str
    comment: str = ""

    @property
    def is_interface(self) -> bool:
        """Whether these are the tool's own words, for which the package ships translations."""
        return self.comment.startswith("Interface:")


@dataclass
class Extraction:
    myst_extensions: list[str]
    repository: str
    catalogs: dict[str, list[Message]] = field(default_factory=dict)
    faults: list[Fault] = field(default_factory=list)
    #: By page, in the book's order: each `name.key:spec` with its file and line; each proof shown.
    quotes: dict[str, list[tuple[str, Path, int]]] = field(default_factory=dict)
    proofs: dict[str, list[str]] = field(default_factory=dict)
    #: By format and page: the quotes and proofs among those that the format need not show.
    left_out: dict[str, dict[str, list[str]]] = field(default_factory=dict)
