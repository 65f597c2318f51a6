"""What a book prints differently with other records: sentences, tables, outputs and claims."""

from __future__ import annotations

import re
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import suppress
from difflib import unified_diff
from pathlib import Path
from typing import NamedTuple

from proofbook.base.faults import BookError, Fault
from proofbook.base.files import decode
from proofbook.book import Book
from proofbook.measuring import Record
from proofbook.measuring.folder import ProofFolder
from proofbook.measuring.quoting import MEASURED_ROLE, QuoteError, quote
from proofbook.measuring.record import DamagedRecord, load_record
from proofbook.measuring.wording import ROLES, word_for
from proofbook.translations.inline import parse
from proofbook.translations.inline.spans import Span, split_target
from proofbook.translations.message import Extraction, Message

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?![a-z0-9])|(?<=[。！？])")
_PLACE = "\0"  # of a value, so that its own full stop ends no sentence
_ABSENT = "(none)"
_SHOWN = {"text", "escaped", "address", "unclosed", "code", "formula", "role"}


class Change(NamedTuple):
    path: Path
    line: int
    what: str
    lines: list[str]  # each after "- " if it was lost, or "+ " if it was gained


class Earlier(ProofFolder):
    """The book's proofs, with other records."""

    def __init__(self, proofs: ProofFolder, records: Mapping[str, Record]) -> None:
        super().__init__(proofs.root, proofs.folder, proofs.python)
        self._earlier = records

    def record(self, name: str) -> Record | None:
        return self._earlier.get(name)


def records_at(book: Book, revision: str) -> dict[str, Record]:
    """As git has them. One that is damaged there counts as absent."""
    folder = book.proofs.records_folder
    start = next(each for each in (folder, *folder.parents) if each.is_dir())
    tree = _git(start, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{tree}}")
    listed = _git(start, "ls-tree", "-z", tree.decode().strip(), "--", f"{folder}/").split(b"\0")
    records = {}
    for entry, _, file in (each.decode().partition("\t") for each in listed if b" blob " in each):
        with suppress(DamagedRecord):
            name = Path(file).stem
            records[name] = load_record(name, _git(start, "cat-file", "blob", entry.split()[2]))
    return records


def _git(folder: Path, *arguments: str) -> bytes:
    done = subprocess.run(["git", *arguments], cwd=folder, capture_output=True, check=False)
    if done.returncode:
        said = done.stderr.decode("utf-8", "replace").strip().removeprefix("fatal: ")
        said = said.replace(
            "Needed a single revision", f"no revision is named {arguments[-1][:-7]!r}"
        )
        raise BookError(Fault(folder, 0, f"git: {said}"))
    return done.stdout


def changes(book: Book, found: Extraction, earlier: Earlier) -> list[Change]:
    both, told = (earlier, book.proofs), set[tuple[str, Path]]()
    listed = list[Change]()
    for message in dict.fromkeys(each for page in found.catalogs.values() for each in page):
        if "`" in message.text and message.kind not in {"literal", "plain", "comment", "printed"}:
            listed += _sentences(book, message, both)
            told.update((each.strip(), message.path) for each in _expressions(message))
    cells: dict[tuple[Path, int], list[str]] = {}
    for expression, path, line in dict.fromkeys(u for uses in found.quotes.values() for u in uses):
        old, new = (_shown(book, proofs, expression) for proofs in both)
        if old != new and (expression, path) not in told:
            cells.setdefault((path, line), []).extend(
                [f"- {expression}: {old}", f"+ {expression}: {new}"]
            )
    listed += [Change(*place, "table", lines) for place, lines in cells.items()]
    return [*sorted(listed, key=lambda each: each[:2]), *_proofs(book, earlier)]


def _expressions(message: Message) -> list[str]:
    roles = (span.text for span in parse(message) if span.name == "measured")
    return [*roles, *MEASURED_ROLE.findall(message.text)]


def _shown(book: Book, proofs: ProofFolder, expression: str, word: Span | None = None) -> str:
    try:
        if word is None:
            return quote(proofs, expression, book.marks_language(book.source_language))
        words, own = split_target(word.text)
        return word_for(proofs, word.name, words, own or expression, book.source_language)
    except QuoteError:
        return _ABSENT


def _sentences(book: Book, message: Message, both: tuple[ProofFolder, ...]) -> Iterator[Change]:
    text, values, expression = "", list[tuple[str, ...]](), ""
    for span in _with_formulas_opened(parse(message)):
        if span.kind == "role" and span.name in {"measured", *ROLES}:
            word = None if span.name == "measured" else span
            expression = expression if word else span.text
            values.append((span.text, *(_shown(book, each, expression, word) for each in both)))
            text += _PLACE
        elif span.kind in _SHOWN:
            text += split_target(span.text)[0] if span.kind == "role" else span.text
    for sentence in _SENTENCE_END.split(" ".join(text.split())):
        between = sentence.split(_PLACE)
        own, values = values[: len(between) - 1], values[len(between) - 1 :]
        if changed := [typed for typed, old, new in own if old != new]:
            old, new = (
                between[0]
                + "".join(v[n] + after for v, after in zip(own, between[1:], strict=True))
                for n in (1, 2)
            )
            yield Change(message.path, _line_of(changed[0], message), "", [f"- {old}", f"+ {new}"])


def _with_formulas_opened(spans: list[Span]) -> Iterator[Span]:
    for span in spans:
        if span.kind == "formula" or span.name == "math":
            for index, part in enumerate(MEASURED_ROLE.split(span.text)):
                yield Span("role", part, "measured") if index % 2 else Span("text", part)
        else:
            yield span


def _line_of(typed: str, message: Message) -> int:
    """A paragraph may have many lines."""
    with suppress(OSError, BookError):
        lines = decode(message.path.read_bytes(), message.path).split("\n")
        for number, line in enumerate(lines[max(message.line - 1, 0) :], max(message.line, 1)):
            if typed in line:
                return number
    return message.line


def _proofs(book: Book, earlier: Earlier) -> Iterator[Change]:
    for name in book.proofs.names():
        old, new, proof = earlier.record(name), book.proofs.record(name), book.proofs.get(name)
        if not new or not proof:
            continue
        outputs = old.output.splitlines() if old else [], new.output.splitlines()
        lines = list(unified_diff(*outputs, n=0, lineterm=""))[2:]
        if lines := [f"{line[0]} {line[1:]}" for line in lines if not line.startswith("@@")]:
            yield Change(proof.path, 0, f"the output of {name}", lines)
        before = old.claims if old else []
        lines = [f"- {claim}" for claim in before if claim not in new.claims]
        if lines := lines + [f"+ {claim}" for claim in new.claims if claim not in before]:
            yield Change(proof.path, 0, f"the claims of {name}", lines)
