"""Shown code with its comments translated, and every other character as it was."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path

from proofbook.base.writing_systems import columns, joins_without_space, unbreakable
from proofbook.translations.code.comments import Comment, comments_of
from proofbook.translations.code.excerpts import excerpt_text
from proofbook.translations.code.files import Translate
from proofbook.translations.code.lexing import lex
from proofbook.translations.code.prose import PRAGMA
from proofbook.translations.message import COMMENT, Dialect, Listing, Message

_NARROWEST, _WIDEST = 74, 88  # columns; the PDF's listings hold as many
_LEAST_ROOM = 24
_LEAST_ROW = 8  # a last row of one character looks like a slip


@dataclass
class Shown:
    text: str
    #: For each line of the source, those that stand for it.
    lines: list[range]
    #: Each comment's passage, and its characters in `text`.
    passages: list[tuple[str, str]] = field(default_factory=list)
    #: Those whose translation the language's lexer would not take for a comment.
    refused: list[Message] = field(default_factory=list)


def messages_of(listing: Listing, path: Path = Path(), line: int = 0) -> list[Message]:
    comments = comments_of(listing.code, listing.language)
    return [_message(listing, each, path, line) for each in comments]


def _message(listing: Listing, comment: Comment, path: Path = Path(), line: int = 0) -> Message:
    language = lex(listing.code, listing.language).language
    dialect = Dialect(json.dumps([language, comment.mark, comment.closer]))
    what, where = "docstring" if comment.is_docstring else "comment", listing.file or "code"
    note = f"A {what} in {where}. Plain text."
    return Message(comment.text, path, line, COMMENT, note, dialect, context=listing.context)


def translated(listing: Listing, translate: Translate) -> Shown:
    code, language = listing.code, listing.language
    width = min(max(_NARROWEST, *map(columns, code.split("\n"))), _WIDEST)
    comments = {each: _message(listing, each) for each in comments_of(code, language)}
    texts = {c: text for c, m in comments.items() if (text := translate(m)) and text != c.text}
    rows = {each: _rows(code, each, texts[each], width, listing.is_numbered) for each in texts}

    def is_same_code(rows: dict[Comment, str]) -> bool:
        return lex(_spliced(code, rows), language).skeleton == lex(code, language).skeleton

    refused = []
    if rows and not is_same_code(rows):
        wrapped, rows = rows, {}
        for each, text in texts.items():  # in YAML, say, a further line may be a part of a string
            ways = wrapped[each], _rows(code, each, text, width, True)
            if safe := next((way for way in ways if is_same_code(rows | {each: way})), None):
                rows[each] = safe
            else:
                refused.append(comments[each])
    passages = [
        (m.passage, rows.get(c, code[c.start : c.end]).strip()) for c, m in comments.items()
    ]
    shown = Shown(_spliced(code, rows), _line_map(code, rows), passages, refused)
    if listing.lines is None:
        return shown
    chosen = list[int]()
    for before, at in pairwise([-2, *listing.lines]):
        is_shared = at == before + 1  # two lines of a comment may have become one
        chosen += [n for n in shown.lines[at] if not (is_shared and n in shown.lines[before])]
    return replace(shown, text=excerpt_text(shown.text, chosen))


def _spliced(code: str, rows: dict[Comment, str]) -> str:
    parts, done = list[str](), 0
    for comment, text in rows.items():
        parts += code[done : comment.start], text
        done = comment.end
    return "".join(parts) + code[done:]


def _line_map(code: str, rows: dict[Comment, str]) -> list[range]:
    lines, done = [range(1)], 0

    def go_on(end: int) -> None:
        first = lines[-1].stop
        lines.extend(range(n, n + 1) for n in range(first, first + code.count("\n", done, end)))

    for comment, text in rows.items():
        go_on(comment.start)
        old, new = code.count("\n", comment.start, comment.end) + 1, text.count("\n") + 1
        own = lines.pop()
        for at in range(old):
            start, stop = (own[-1] + each * new // old for each in (at, at + 1))
            lines.append(range(start if at else own.start, max(stop, start + 1)))
        done = comment.end
    go_on(len(code))
    return lines


def _rows(code: str, comment: Comment, text: str, width: int, keeps_lines: bool) -> str:
    """What takes the place of the comment's words."""
    margin, is_spaced = comment.margin or "", not comment.is_docstring
    margin += " " * (is_spaced and bool(margin[-1:].strip()))
    # Without a space, `--` and `[[` or `#` and `!` would be another mark.
    lead = " " * (is_spaced and not code[comment.start - 1].isspace())
    tail = " " * (is_spaced and bool(code[comment.end : comment.end + 1].strip()))
    before = code[code.rfind("\n", 0, comment.start) + 1 : comment.start] + lead
    after = code[comment.end :].partition("\n")[0] if comment.closer else ""
    taken = [columns(each.expandtabs()) for each in (before, margin, after)]
    width = max(width, taken[1] + _LEAST_ROOM)
    first, later = width - taken[0], width - taken[1]
    rows = list(_wrapped(text, first, later, taken[2]))
    if len(rows) > text.count("\n") + 1 and columns(rows[-1].strip()) < _LEAST_ROW:
        fuller = list(_wrapped(text, first - _LEAST_ROW, later - _LEAST_ROW, taken[2]))
        rows = fuller if len(fuller) == len(rows) else rows
    if keeps_lines or comment.margin is None:
        count = code.count("\n", comment.start, comment.end) + 1
        if len(rows) > count:
            text = _one_line(text)
            room = max(first, columns(text) // count)
            while len(rows := list(_wrapped(text, room, room, 0))) > count:
                room += 1 + room // 16
        rows += [""] * (count - len(rows))
    further = [(margin + row).rstrip() for row in rows[1:]]
    if further and not rows[-1] and after:  # the closer keeps its indentation
        further[-1] = margin
    return "\n".join([lead + rows[0], *further]) + tail


def _one_line(text: str) -> str:
    first, *others = filter(None, map(str.strip, text.split("\n")))
    for line in others:
        first += " " * (not joins_without_space(first[-1], line[0])) + line
    return first


def _wrapped(text: str, room: int, later_room: int, closer: int) -> Iterator[str]:
    lines = text.split("\n")
    for number, line in enumerate(lines, 1):
        row = indent = line.removesuffix(line.lstrip())
        pieces = _pieces(line.strip())
        for at, piece in enumerate(pieces, 1):
            needed = columns(row + piece.rstrip()) + closer * (number + at == len(lines + pieces))
            if needed > room and row.strip():
                yield row.rstrip()
                row, room = indent, later_room
            row += piece
        yield row.rstrip()
        room = later_room


def _pieces(line: str) -> list[str]:
    """A name is not cut at its hyphen, and no break makes a continued line or an instruction."""
    pieces, at = list[str](), 0
    for piece in unbreakable(line):
        last = pieces[-1] if pieces else ""
        is_inside = last[-1:].strip() and (last[-1] + piece[0]).isascii()
        if last and (
            is_inside or last.rstrip().endswith(("\\", "??/", " _")) or PRAGMA.match(line, at)
        ):
            pieces[-1] += piece
        else:
            pieces.append(piece)
        at += len(piece)
    return pieces
