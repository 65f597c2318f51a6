"""What reading each page taught us, kept in Sphinx's environment between builds."""

from __future__ import annotations

import pickle
from collections.abc import Set
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from docutils import nodes
from docutils.utils import get_source_line
from sphinx.domains import Domain
from sphinx.environment import BuildEnvironment

from proofbook.base.faults import Fault
from proofbook.measuring.errands.examples import Example
from proofbook.translations.message import Listing, Message, Shows
from proofbook.translations.outline import PageOutline


class Use(NamedTuple):
    """Where a page quotes a value, or shows a proof or a drawing."""

    name: str  # the proof's or the drawing's, or a value's expression
    path: Path
    line: int


@dataclass
class Page:
    messages: list[Message] = field(default_factory=list)
    skipped: list[Message] = field(default_factory=list)  # what is not to be translated
    unlisted: list[Message] = field(default_factory=list)  # names and switches of front matter
    quotes: list[Use] = field(default_factory=list)
    conditions: list[Use] = field(default_factory=list)
    wordings: list[tuple[str, str, Use]] = field(default_factory=list)  # after its role and words
    proofs: list[Use] = field(default_factory=list)
    outputs: list[Shows] = field(default_factory=list)  # those of `proofs` that have phrases
    listings: list[Listing] = field(default_factory=list)  # those with comments, if extracting
    reworded: list[str] = field(default_factory=list)  # the proofs whose output it translates
    #: The proofs that it quotes, each with the condition of `only` under which it does, if any.
    cited: dict[str, str] = field(default_factory=dict)
    unshown: list[str] = field(default_factory=list)  # those of `proofs` that the tool added
    symbols: list[Use] = field(default_factory=list)  # those whose place is not yet filled in
    examples: list[Example] = field(default_factory=list)
    drawings: list[tuple[Use, dict[str, str]]] = field(default_factory=list)  # with its labels
    outline: PageOutline = field(default_factory=PageOutline)
    targets: dict[str, str] = field(default_factory=dict)  # ids that have a preview, with kinds
    #: How many messages with words in them are translated, and how many are not.
    translated: int = 0
    untranslated: int = 0
    faults: list[Fault] = field(default_factory=list)
    glossary: str = ""  # a digest of it, if a translation's {term} role needed it
    #: Digests of what the page was made from. Times would miss a file that was put back.
    files: dict[str, str] = field(default_factory=dict)
    records: dict[str, str] = field(default_factory=dict)
    _packed: bytes = b""  # the messages, as they were last pickled

    def __getstate__(self) -> dict[str, Any]:
        """The messages are most of the environment, and a build changes those of few pages."""
        is_same = self._packed and self.messages == _unpacked(self._packed)
        packed = self._packed if is_same else pickle.dumps(self.messages)
        return vars(self) | {"messages": None, "_packed": packed}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if self._packed:  # which an earlier release's lacks
            self.messages = list(_unpacked(self._packed))


_unpacked = lru_cache(maxsize=1000)(pickle.loads)


class BookDomain(Domain):
    """A domain, because Sphinx clears and merges a domain's data page by page."""

    name = "proofbook"
    label = "proofbook"
    initial_data: ClassVar[dict[str, Any]] = {"pages": {}}

    def clear_doc(self, docname: str) -> None:
        self.data["pages"].pop(docname, None)

    def merge_domaindata(self, docnames: Set[str], otherdata: dict[str, Any]) -> None:
        pages = otherdata["pages"]
        self.data["pages"].update({name: pages[name] for name in docnames if name in pages})

    def resolve_any_xref(self, *args: Any, **kwargs: Any) -> list[tuple[str, nodes.reference]]:
        return []


def pages_of(env: BuildEnvironment) -> dict[str, Page]:
    pages: dict[str, Page] = env.domaindata[BookDomain.name]["pages"]
    return pages


def current_page(env: BuildEnvironment) -> Page:
    return pages_of(env).setdefault(env.docname, Page())


def in_book_order(env: BuildEnvironment) -> list[str]:
    """Page names as a reader meets them, then those that no toctree lists."""
    return list(dict.fromkeys([*env.collect_relations(), *sorted(env.found_docs)]))


_path = cache(Path)  # one object for each file, which is then pickled once


def use_at(node: nodes.Element, name: str) -> Use:
    source, line = get_source_line(node)
    return Use(name, _path(source or ""), line or 0)
