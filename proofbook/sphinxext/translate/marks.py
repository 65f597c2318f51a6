"""What an author's comments say about translating: leave this, it means that, mind the other.

The words are those of mdbook-i18n-helpers, and gettext's `TRANSLATORS:`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from docutils import nodes

from proofbook.base.faults import Fault, near_miss
from proofbook.base.kinds import warning
from proofbook.translations.message import SKIPPED

Place = tuple[Path, int]
_COMMANDS = ("skip", "skip-start", "skip-end", "context", "comment")
_MARK = re.compile(r"(?i)\s*(?:(translators)\s*[:：]|i18n\s*[:：]\s*([\w-]*)\s*[:：]?)(.*)")
_ALMOST = re.compile(r"\s*(\w{3,12})(\W+)(\w*)")
_KEPT = "proofbook_marks"


class Marks(NamedTuple):
    context: str | None = None  # SKIPPED, for what is not to be translated
    note: str = ""

    @property
    def is_skipped(self) -> bool:
        return self.context == SKIPPED

    def within(self, outer: Marks) -> Marks:
        if outer == UNMARKED or outer.is_skipped:
            return outer if outer.is_skipped else self
        notes = dict.fromkeys([*outer.note.splitlines(), *self.note.splitlines()])
        return Marks(self.context or outer.context, "\n".join(notes))


UNMARKED, _SKIP = Marks(), Marks(SKIPPED)


def put_marks(node: nodes.Node, marks: Marks) -> None:
    """Not as an attribute, of which some nodes print every one."""
    if marks != UNMARKED and isinstance(node, nodes.Element):
        setattr(node, _KEPT, getattr(node, _KEPT, UNMARKED).within(marks))


def marks_of(node: nodes.Element) -> Marks:
    """Its own, and those of all that holds it."""
    marks = UNMARKED
    while node is not None:
        if own := getattr(node, _KEPT, None):
            marks = marks.within(own)
        node = node.parent
    return marks


def is_mark(line: str) -> bool:
    return bool(_MARK.match(line))


@dataclass
class MarkReader:
    """Is given a text's comments and blocks in their order."""

    faults: list[Fault]
    _waiting: list[tuple[Marks, Place]] = field(default_factory=list)
    _skips: list[Place] = field(default_factory=list)  # each skip-start that is open

    def comment(self, text: str, place: Place) -> bool:
        """Whether it held a mark."""
        found = list(self._commands(text, place))
        for command, words, at in found:
            self._obey(command, normalize("NFC", " ".join(words.split())), at)
        return bool(found)

    def block(self, is_seen: bool = True) -> Marks:
        """Those of the block that comes now. One that is not seen leaves them to the next."""
        marks = _SKIP if self._skips else UNMARKED
        while self._waiting and is_seen:
            marks = self._waiting.pop(0)[0].within(marks)
        return marks

    def end_of_blocks(self) -> None:
        for _, place in self._waiting:
            self.warn(place, "no text follows this mark; put it before the text, indented alike")
        self._waiting.clear()

    def end_of_text(self) -> None:
        self.end_of_blocks()
        for place in self._skips:
            self.warn(place, "this `i18n:skip-start` has no `i18n:skip-end`")

    def misplaced(self, place: Place) -> None:
        self.warn(place, "a mark does nothing here; give it lines of its own before a whole block")

    def warn(self, place: Place, problem: str) -> None:
        self.faults.append(warning(*place, problem, "mark"))

    def _commands(self, text: str, place: Place) -> Iterator[tuple[str, str, Place]]:
        """A note goes on to the next mark, or to the end of the comment."""
        found: list[tuple[str, list[str], Place]] = []
        for number, line in enumerate(text.split("\n")):
            at = place[0], place[1] + number
            if mark := _MARK.match(line):
                found.append(("comment" if mark[1] else mark[2].lower(), [mark[3]], at))
            elif meant := _misspelt(line):
                self.warn(at, f"this comment is no mark for translators; did you mean {meant!r}?")
            elif found and found[-1][0] == "comment":
                found[-1][1].append(line)
        return ((command, " ".join(lines), at) for command, lines, at in found)

    def _obey(self, command: str, words: str, place: Place) -> None:
        if command not in _COMMANDS:
            advice = near_miss(command, _COMMANDS) or f"; there are {', '.join(_COMMANDS)}"
            self.warn(place, f"there is no mark `i18n:{command}`{advice}")
        elif command.startswith("skip") and words:
            advice = near_miss(f"skip-{words}", _COMMANDS[1:3]) if " " not in words else ""
            self.warn(place, f"`i18n:{command}` does nothing with words after it{advice}")
        elif command == "skip-start":
            self._skips.append(place)
        elif command == "skip-end" and self._skips:
            self._skips.pop()
        elif command == "skip-end":
            self.warn(place, "this `i18n:skip-end` has no `i18n:skip-start`")
        elif command == "skip":
            self._waiting.append((_SKIP, place))
        elif not words or re.search("[\0-\x1f]", words):
            self.warn(place, f"this mark needs a {command} after it, in plain words")
        elif command == "comment":
            self._waiting.append((Marks(note=words), place))
        elif any(marks.context and not marks.is_skipped for marks, _ in self._waiting):
            self.warn(place, "this text has a context already")
        else:
            self._waiting.append((Marks(words), place))


def _misspelt(line: str) -> str:
    if not (found := _ALMOST.match(line)):
        return ""
    first, between, second = found[1].lower(), found[2], found[3].lower()
    if second in _COMMANDS and (first == "l10n" or _likeness(first, "i18n") >= 0.75):
        return f"i18n:{second}"
    is_note = ":" in between or found[1].isupper()
    return "TRANSLATORS:" if is_note and _likeness(first, "translators") >= 0.9 else ""


def _likeness(word: str, meant: str) -> float:
    return SequenceMatcher(None, word, meant).ratio()
