"""Puts stand-ins in the place of what TeX failed on, so that its next run gets further.

The .tex file marks each formula, and under --keep-going each block. Its last line, which TeX never
reaches, lists their stand-ins.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

from proofbook.base.faults import Fault
from proofbook.book import Book
from proofbook.formats.pdf.log import Failure
from proofbook.formats.shared.tex import MathError, tokens_of, with_depths

PREAMBLE = "preamble"
_LIST = "\n%stand-ins "
_USED = "proofbook-stand-ins.json"
_FORMULA = re.compile(r"(?s)(?:\\\()?\\proofbookformula\{(\w+)\}.*?\\proofbookdone\{\}")
_BLOCK_EDGE = re.compile(r"(?<!\\)%(block|end) (\w+)\n")
#: After these TeX reads on as it should, so a later error is one of its own.
_CONTAINED = "Undefined control sequence", "Environment ", "Undefined color", "Package xcolor"
_RUNS_WITH_CARE = 8


@dataclass
class StandIn:
    latex: str
    places: list[tuple[str, int]]
    kind: str  # formula, raw, block or preamble
    formula: str = ""


def formula_marks(name: str, *, is_inline: bool) -> tuple[str, str]:
    """They write to the log: a formula in a heading or a caption is set far from its line."""
    opening, closing = rf"\proofbookformula{{{name}}}", r"\proofbookdone{}"
    if is_inline:  # a command that lacks an argument takes \endgroup, and so fails in time
        return rf"\({opening}\begingroup ", rf"\endgroup\){closing}"
    return opening, closing


def block_marks(name: str) -> tuple[str, str]:
    return f"%block {name}\n", f"%end {name}\n"


def appended(stand_ins: dict[str, StandIn]) -> str:
    listed = {name: asdict(each) for name, each in stand_ins.items()}
    return f"{_LIST}{json.dumps(listed)}\n" if listed else ""


def not_set(formula: str, reason: str) -> str:
    shown = " ".join(formula.split())
    shown = shown if len(shown) <= 60 else f"{shown[:60]}…"
    return f"the formula {shown} cannot be set in the PDF, and is shown as TeX: {reason}"


class Recovery:
    def __init__(self, document: Path) -> None:
        self._document, self.runs = document, 0
        self._reasons: dict[str, str] = {}
        self._written = self._text = ""
        self._stand_ins: dict[str, StandIn] = {}

    def mend(self, failures: list[Failure]) -> bool:
        """Rewrites the document, and says whether another run is worth it."""
        if not self.runs:
            self._written, self._stand_ins = _parts_of(self._document)
            self._text = self._written
        self.runs += 1
        if not (blamed := self._blamed(failures) if failures else {}):
            return False
        self._reasons |= blamed
        self._text, used = self._rewritten()
        self._document.write_text(self._text, encoding="utf-8")
        notes = [asdict(self._stand_ins[name]) | {"reason": self._reasons[name]} for name in used]
        self._document.with_name(_USED).write_text(json.dumps(notes), encoding="utf-8")
        return True

    def _blamed(self, failures: list[Failure]) -> dict[str, str]:
        left = {name: each for name, each in self._stand_ins.items() if name not in self._reasons}
        blocks = {name: lines for name, *lines in _blocks(self._text) if name in left}
        first, blamed = failures[0], dict[str, str]()

        def innermost(line: int) -> str:
            return next((name for name, (a, b) in blocks.items() if a <= line <= b), "")

        if first.is_early and not first.formula:
            return {PREAMBLE: first.message} if PREAMBLE in left else {}
        # What is left open spoils all that follows, and fails only there.
        raw = [name for name in blocks if left[name].kind == "raw"]
        lines = self._text.split("\n")
        sources = {name: lines[blocks[name][0] : blocks[name][1]] for name in raw}
        if not first.formula and (unpaired := _unpaired(sources)):
            return dict.fromkeys(unpaired, "it does not close what it opens")
        if first.formula or innermost(first.line) not in raw:
            formulas = (each for each in reversed(failures) if each.formula in left)
            if blamed := {each.formula: each.message for each in formulas}:
                return blamed
        for failure in failures:
            if name := innermost(failure.line):
                blamed.setdefault(name, failure.message)
            is_careful = self.runs <= _RUNS_WITH_CARE and not failure.message.startswith(_CONTAINED)
            if is_careful:
                break
        if blamed:
            return blamed
        earlier = [name for name in raw if not first.line or blocks[name][0] <= first.line]
        suspects = earlier[-1:] if self.runs <= _RUNS_WITH_CARE else earlier
        if not suspects and PREAMBLE in blocks:
            suspects = [PREAMBLE]
        return dict.fromkeys(suspects or (blocks if first.line else ()), first.message)

    def _rewritten(self) -> tuple[str, list[str]]:
        parts, used, start, skipped = [], list[str](), 0, ""
        for edge in _BLOCK_EDGE.finditer(self._written):
            if not skipped and edge[1] == "block" and edge[2] in self._reasons:
                parts += [self._written[start : edge.end()], self._stand_ins[edge[2]].latex, "\n"]
                used.append(skipped := edge[2])
            elif edge[2] == skipped:
                start, skipped = edge.start(), ""

        def formula(found: re.Match[str]) -> str:
            if found[1] not in self._reasons:
                return found[0]
            used.append(found[1])
            return self._stand_ins[found[1]].latex

        text = _FORMULA.sub(formula, "".join([*parts, self._written[start:]]))
        return text, list(dict.fromkeys(used))


def _parts_of(document: Path) -> tuple[str, dict[str, StandIn]]:
    text, mark, listed = document.read_text(encoding="utf-8", errors="replace").rpartition(_LIST)
    try:
        return text, {name: StandIn(**each) for name, each in json.loads(mark and listed).items()}
    except (ValueError, TypeError, AttributeError):
        return "", {}


def _blocks(text: str) -> Iterator[tuple[str, int, int]]:
    """Each with its first and last line, and before the blocks that hold it."""
    starts, line, position = {}, 1, 0
    for edge in _BLOCK_EDGE.finditer(text):
        line, position = line + text.count("\n", position, edge.start()), edge.start()
        if edge[1] == "block":
            starts[edge[2]] = line
        elif edge[2] in starts:
            yield edge[2], starts[edge[2]], line


def _unpaired(sources: dict[str, list[str]]) -> list[str]:
    """One raw block may well close what another opened."""

    def pairs_up(*names: str) -> bool:
        lines = (tokens_of(line) for name in names for line in sources[name])
        code = ([*line][: line.index("%") if "%" in line else None] for line in lines)
        try:
            list(with_depths(token for line in code for token in line))
        except MathError:
            return False
        return True

    return [] if pairs_up(*sources) else [name for name in sources if not pairs_up(name)]


def warnings(book: Book, document: Path) -> list[Fault]:
    """Of the stand-ins in a document that was typeset, in this build or an earlier one."""
    path, faults = document.with_name(_USED), list[Fault]()
    for note in json.loads(path.read_bytes()) if path.is_file() else ():
        places = [(book.source / page, line) for page, line in note["places"]]
        for place in dict.fromkeys(places or [(book.conf_dir / "conf.py", 0)]):
            if note["kind"] == "formula":
                faults.append(Fault(*place, not_set(note["formula"], note["reason"]), warning=True))
            else:
                is_preamble = note["kind"] == PREAMBLE
                cure = "the preamble is left out" if is_preamble else "this is shown as plain text"
                problem = f"LaTeX: {note['reason']} ({cure})"
                faults.append(Fault(*place, problem, warning=True, excused=True))
    return faults
