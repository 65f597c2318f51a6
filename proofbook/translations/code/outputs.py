"""A proof's output with its phrases translated, and all that fills them as it was printed."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from proofbook.base.faults import Fault
from proofbook.base.kinds import warning
from proofbook.base.writing_systems import columns
from proofbook.translations.code.aligning import Marks, Piece, aligned, edges_of
from proofbook.translations.code.files import Translate
from proofbook.translations.code.phrases import FIELD, message_of, words_in
from proofbook.translations.message import Phrase, Shows

_LONGEST = 1000  # characters of a line; a longer one is data
_VALUE = r"(?:\[[^\]]*\]|\([^)]*\)|[^\s\[(])+?"  # a word, which may hold spaces in brackets
_LATIN = "[0-9A-Za-z_]"
_CELL_END = re.compile(r"\s{2}|[|│]")


class Output(NamedTuple):
    text: str
    #: Where each translated phrase starts and ends, with its passage.
    passages: list[tuple[int, int, str]]


@dataclass
class _Hit:
    phrase: Phrase
    start: int
    end: int
    fields: dict[str, tuple[int, int]] = field(default_factory=dict)


@cache
def _split(text: str) -> tuple[list[str], list[str]]:
    """The words around the fields, and the fields' names."""
    words, names, done = [""], [], 0
    for found in FIELD.finditer(text):
        words[-1] += text[done : found.start()] + ("" if found[1] else found[0][0])
        if found[1]:
            words.append("")
            names.append(found[1])
        done = found.end()
    words[-1] += text[done:]
    return words, names


@cache
def _pattern(phrase: Phrase) -> re.Pattern[str]:
    """A field is filled up to the first place where the next words follow, so time is bounded."""
    first, *others = _split(phrase.text)[0]

    def typed(words: str) -> str:
        return " +".join(map(re.escape, words.split(" ")))

    pattern, end = typed(first), r"(?=[,;:]?(?:[\s|│]|$))"
    for at, words in enumerate(others):
        if not at and not first:
            pattern += rf"(?>(\S+?){typed(words)})"
        elif not words:
            pattern += rf" *(?>({_VALUE}){end})"
        else:
            pattern += rf" *(?>(\S.*?){' *' * (words[0] != ' ')}{typed(words)})"
    if not phrase.is_listed:
        return re.compile(rf"(?<![^\s|│]){pattern}{end}")
    # Not inside a longer word. Chinese has no spaces to tell by.
    before = rf"(?<!{_LATIN})" * phrase.text[0].isascii()
    return re.compile(before + pattern + rf"(?!{_LATIN})" * phrase.text[-1].isascii())


def _hits(line: str, phrases: Sequence[Phrase]) -> list[_Hit]:
    """The longest phrases first. A word inside a library's own sentence is left alone."""
    hits = list[_Hit]()
    for phrase in phrases if len(line) <= _LONGEST else ():
        words, names = _split(phrase.text)
        if max(" ".join(words).split(), key=len) not in line:
            continue
        at = 0
        while found := _pattern(phrase).search(line, at):
            is_free = all(found.end() <= h.start or h.end <= found.start() for h in hits)
            if is_free:
                fields = {name: found.span(n) for n, name in enumerate(names, 1)}
                hits.append(_Hit(phrase, *found.span(), fields))
            at = found.end() if is_free else found.start() + 1
    rest = line
    for hit in hits:
        rest = rest[: hit.start] + "\0" * (hit.end - hit.start) + rest[hit.end :]
    return sorted((hit for hit in hits if _is_own(hit, line, rest)), key=lambda hit: hit.start)


def _is_own(hit: _Hit, line: str, rest: str) -> bool:
    before = words_in(_CELL_END.split(rest[: hit.start])[-1])
    if hit.fields and line[: hit.start].rstrip().endswith(":"):
        before = []
    after = words_in(_CELL_END.split(rest[hit.end :])[0])
    is_label = ":" in line[hit.end - 1 : hit.end + 1]
    if len(words_in(FIELD.sub(" ", hit.phrase.text))) > 1:
        return hit.phrase.is_listed or not (before and after)
    return hit.phrase.is_listed or not (before or (after and not is_label))


def absent(output: str, shows: Shows) -> Iterator[Fault]:
    """A warning for each phrase that the page lists and the output does not hold."""
    lines = [line for line in output.expandtabs().split("\n") if len(line) <= _LONGEST]
    for phrase in shows.phrases:
        if phrase.is_listed and not any(map(_pattern(phrase).search, lines)):
            problem = f":translate: {phrase.text!r} is not in the output of {shows.proof}"
            yield warning(shows.path, shows.line, problem, "code")


def translated(
    output: str, proof: str, phrases: Sequence[Phrase], translate: Translate
) -> Output | None:
    """None if no word of it changes."""
    messages = {each: message_of(each, proof) for each in phrases}
    texts = {each: (text, m.passage) for each, m in messages.items() if (text := translate(m))}
    texts = {each: found for each, found in texts.items() if found[0] != each.text}
    ordered = sorted(phrases, key=lambda each: -len(FIELD.sub("", each.text)))
    printed = output.expandtabs().split("\n") if texts else []
    lines = [list(_Line(line, texts).pieces(0, len(line), ordered, ())) for line in printed]
    if not any(piece.passages for line in lines for piece in line):
        return None
    for before, piece in (pair for line in lines for pair in pairwise(line)):
        is_edge = before.passages[:1] != piece.passages[:1]
        outside = piece.text[0] if before.passages else before.text[-1]
        piece.space = piece.space or int(is_edge and outside.isdigit())
    _close_up(lines)
    return _joined(aligned(lines))


def _close_up(lines: list[list[Piece]]) -> None:
    """A full-width colon or comma holds its own space, unless a column follows it."""
    edges = [{edge for piece in line for edge in edges_of(piece)} for line in ([], *lines, [])]
    for above, line, below in zip(edges, lines, edges[2:], strict=False):
        for before, piece in pairwise(line):
            is_after_mark = before.passages and before.text[-1] in "：，；、。"
            is_column = any(edge in above or edge in below for edge in edges_of(piece))
            if is_after_mark and piece.gap == 1 and not is_column:
                piece.space = piece.gap = 0


@dataclass
class _Line:
    line: str
    texts: dict[Phrase, tuple[str, str]]  # each translation, with its passage

    def pieces(self, start: int, end: int, phrases: list[Phrase], within: Marks) -> Iterator[Piece]:
        done = start
        for hit in _hits(self.line[start:end], phrases):
            if hit.phrase in self.texts:
                yield from _untouched(self.line, done, start + hit.start, within)
                mark = self.texts[hit.phrase][1], start + hit.start
                inner = [each for each in phrases if not _split(each.text)[1]]
                yield from self._worded(start, hit, inner, (*within, mark))
                done = start + hit.end
        yield from _untouched(self.line, done, end, within)

    def _worded(self, offset: int, hit: _Hit, inner: list[Phrase], within: Marks) -> list[Piece]:
        (words, names), made = _split(self.texts[hit.phrase][0]), list[Piece]()
        line, start, end = self.line, offset + hit.start, offset + hit.end
        for text, name in zip(words, [*names, ""], strict=True):
            if text.strip():
                made.append(Piece(text.strip(), int(text[0] == " "), passages=within))
            if not name:
                break
            first, last = (offset + each for each in hit.fields[name])
            value = list(self.pieces(first, last, inner, within))
            value[0].space = int(text.endswith(" "))
            if names != list(hit.fields) or (first == start) != (not made):
                # Out of its column, a value takes its padding along.
                value[0].space += max(_gap(line, first) - 1, 0) * (first > start)
                for each in value:
                    each.start, each.end, each.gap = None, None, 0
            made += value
        made[0].start = columns(line[:start])
        made[0].gap = _gap(line, start)
        made[0].space = made[0].gap + made[0].space * (not words[0])
        made[-1].end, made[-1].is_worded = columns(line[:end]), True
        return made


def _gap(line: str, at: int) -> int:
    return at - len(line[:at].rstrip(" "))


def _untouched(line: str, start: int, end: int, within: Marks) -> Iterator[Piece]:
    column, done = columns(line[:start]), start
    for found in re.compile("[^ ]+").finditer(line, start, end):
        gap = found.start() - done if done > start else _gap(line, found.start())
        first = column + found.start() - done
        column, done = first + columns(found[0]), found.end()
        yield Piece(found[0], gap, first, column, gap, within)


def _joined(lines: list[list[Piece]]) -> Output:
    parts, length, spans = list[str](), 0, dict[object, tuple[int, int, str]]()
    for number, line in enumerate(lines):
        for piece in line:
            parts += " " * piece.space, piece.text
            length += piece.space + len(piece.text)
            for name in piece.passages:
                start = spans.get((number, name), (length - len(piece.text),))[0]
                spans[number, name] = start, length, name[0]
        parts.append("\n")
        length += 1
    return Output("".join(parts[:-1]), list(spans.values()))
