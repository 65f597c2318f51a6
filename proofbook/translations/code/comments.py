"""The comments of some code: their words, and where a translation can take their place."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from proofbook.base.writing_systems import columns, joins_without_space
from proofbook.translations.code.lexing import Region, lex
from proofbook.translations.code.prose import PRAGMA, is_code, is_instruction, is_wordy

#: Openers, the longer first, each with its closer. Any other mark runs to the end of its line.
_BLOCKS = """
    <!-- -->   <%-- --%>   <#-- -->   {{!-- --}}   {{/* */}}   {{! }}   <%# %>   --[[ ]]   --[=[ ]=]
    /* */   /+ +/   /- -/   (* *)   (: :)   (; ;)   {- -}   {# #}   {* *}   @* *@   #| |#   #= =#
    #[ ]#   <# #>   %{ %}   #{ #}   =begin =end   =pod =cut   { }   ( )   " "
"""
CLOSERS = dict(zip(_BLOCKS.split()[::2], _BLOCKS.split()[1::2], strict=True))
_MARK = re.compile(r"(?i:@?rem|dnl|nb\.|btw|@c|c)(?=\s)|[^\w\s]+(?=\s|$)|([^\w\s])\1*")
_FOR_TOOLS = ("#|", "#!", "#%%", "#$", "#@", "!$", "/*+", "//#", "//@", "{$")
_LEAD = re.compile(r"\s*(?:[-=*#~_─━═]{2,}\s+|[|^]\s+)?")  # a rule, or Haddock's mark
_TAIL = re.compile(r"\s(?:[-=*#~_─━═/]{2,}|[#*])$")
_SECOND = re.compile(r"\s(?:#|//)\s*")
_OWN_LINE = re.compile(r"[-*+•] |\d+[.)] |[:@\\]\w|[\w*]+(?: \(.*\))? ?: |[-=~]{3}")
_HEADER = re.compile(r"(?m)^(#|//) /// [\w-]+[ \t]*\n(?:\1.*\n)*?\1 ///[ \t]*$")


@dataclass(frozen=True)
class Comment:
    """`code[start:end]` holds the words, and the marks that stand between their lines."""

    text: str
    start: int
    end: int
    mark: str  # that opens it
    closer: str
    margin: str | None  # what starts a further line, if it can have one

    @property
    def is_docstring(self) -> bool:
        return self.mark[0] in "\"'" and bool(self.closer)


@dataclass(frozen=True)
class _Row:
    """One line of a comment, which may be blank."""

    words: str
    start: int
    mark: str
    closer: str
    margin: str | None
    run: object  # rows of one comment share it
    is_head: bool = False  # code or an opener stands before it
    is_ruled: bool = False  # something follows it that must stay on its line


@lru_cache(maxsize=64)
def comments_of(code: str, language: str) -> list[Comment]:
    language, bare, regions = lex(code, language)
    headers = [range(*found.span()) for found in _HEADER.finditer(code)]
    rows = [row for region in regions for row in _rows(code, bare, region)]
    rows = [row for row in rows if not any(row.start in header for header in headers)]
    others = {row.words.lower() for row in rows}
    runs: list[list[_Row]] = []
    for before, row in zip([None, *rows], rows, strict=False):
        is_next = before and code.count("\n", before.start, row.start) == 1
        if before and is_next and before.run == row.run and not row.is_head:
            runs[-1].append(row)
        else:
            runs.append([row])
    groups = (group for run in runs for group in _prose(run, language, others))
    return [comment for group in groups if (comment := _comment(code, group))]


def _rows(code: str, bare: str, region: Region) -> Iterator[_Row]:
    at, end, quote = region
    if quote:
        yield from _block(code, bare, at, end, quote, quote)
        return
    while text := bare[at:end].lstrip():
        at = end - len(text)
        opener = next((each for each in CLOSERS if text.startswith(each)), "")
        inside, closer, rest = text[len(opener) :].partition(CLOSERS.get(opener, "\0"))
        if closer and not (opener in '("{' and rest.strip()):
            if opener in inside and rest.strip():  # comments inside each other
                return
            stop = end - len(rest)
            if not text.startswith(_FOR_TOOLS[1:]):
                yield from _block(code, bare, at, stop, opener, closer)
        else:
            line = text.partition("\n")[0]
            stop, mark = at + len(line), _MARK.match(line)
            if not mark or (len(opener) > 1 and opener[0] != "#"):  # of a form that is not known
                return
            if not line.startswith(_FOR_TOOLS):
                yield _line(code, bare, at, stop, mark[0])
        at = stop


def _line_start(code: str, at: int) -> int:
    return code.rfind("\n", 0, at) + 1


def _blank(code: str, bare: str, at: int) -> str | None:
    """What brings a further line to this column. Only Python's prompt is known to go on."""
    start = _line_start(code, at)
    blank = "".join(c if c == "\t" else " " * columns(c) for c in code[start:at])
    if code[start:at] == bare[start:at]:
        return blank
    return "..." + blank[3:] if code.startswith((">>>", "..."), start) else None


def _line(code: str, bare: str, at: int, end: int, mark: str) -> _Row:
    line = _line_start(code, at)
    is_head = bool(bare[line:at].strip())
    lead = _LEAD.match(bare, at + len(mark), end)
    start = lead.end() if lead else end
    words = bare[start:end].rstrip()
    tails = [each for each in _SECOND.finditer(words) if PRAGMA.match(words, each.end())]
    tail = tails[0] if tails else _TAIL.search(words)
    blank = _blank(code, bare, at) if is_head else code[line:at]
    margin = None if blank is None else f"{blank}{mark} "
    words = words[: tail.start()].rstrip() if tail else words
    is_ruled = bool(tail) or words.endswith("\\")
    return _Row(words, start, mark, "", margin, (mark, at - line), is_head, is_ruled)


def _block(code: str, bare: str, at: int, end: int, opener: str, closer: str) -> Iterator[_Row]:
    start, is_docstring = at + len(opener), opener[0] in "\"'"
    lines = bare[start : end - len(closer)].split("\n")
    has_stars = not is_docstring and all(each.lstrip()[:1] in "*" for each in lines[1:])
    after = bare[end : (bare + "\n").find("\n", end)].strip()
    is_shut = bool(after) or opener in {'"', "'"}
    for number, line in enumerate(lines):
        words = line.lstrip()
        if not is_docstring:
            words = re.sub(r"^[*!<|]+" if not number else r"^\*+" * has_stars, "", words).lstrip()
        first = start + len(line) - len(words)
        margin: str | None = code[_line_start(code, first) : first]
        if not number and (margin := _blank(code, bare, at if is_docstring else first)) is not None:
            has_gutter = has_stars and len(lines) > 1
            margin = f"{_blank(code, bare, at)} * " if has_gutter else margin
        words = words.rstrip() if is_docstring else _TAIL.sub("", words.rstrip()).rstrip()
        margin = None if is_shut and len(lines) == 1 else margin
        yield _Row(words, first, opener, closer, margin, at, not number)
        start += len(line) + 1


def _prose(run: list[_Row], language: str, others: set[str]) -> Iterator[list[_Row]]:
    """The stretches of words between examples, instructions and code."""
    group = list[_Row]()
    is_fenced = is_example = False
    for row in run:
        words, is_docstring = row.words, row.closer[:1] in {'"', "'"}
        is_fence = words.startswith("```")
        is_fenced ^= is_fence
        is_example = words.startswith(">>>") or (is_example and bool(words))
        if is_fence or is_fenced or is_example or words.endswith("\\"):
            is_words = False
        elif is_docstring or not words:
            is_words = True
        elif is_instruction(words, others):
            is_words = False
        else:
            before = group[-1].words if group else ""
            goes_on = columns(before) > 40 and before[-1].isalpha() and "=" not in words
            is_ending = goes_on and not words.endswith((")", ";", "--"))
            is_words = is_ending or (is_wordy(words) and not is_code(words, language))
        if not is_words or row.is_ruled:
            yield group
            group = []
        if is_words and row.is_ruled:
            yield [replace(row, margin=None)]
        elif is_words:
            group.append(row)
    yield group


def _comment(code: str, rows: list[_Row]) -> Comment | None:
    filled = [at for at, row in enumerate(rows) if row.words]
    if not any(is_wordy(row.words) for row in rows):
        return None
    rows = rows[filled[0] : filled[-1] + 1]
    first, last = rows[0], rows[-1]

    def column(row: _Row) -> int:
        return row.start - _line_start(code, row.start)

    # What follows an opener is not indented by it.
    placed = [row for row in rows if row.words and not (row.is_head and row.closer)] or [first]
    leftmost = min(placed, key=column)
    indents = {id(row): column(row) - column(leftmost) for row in placed if row is not first}
    text = first.words
    for before, row in pairwise(rows):
        indent = indents.get(id(row), 0)
        is_level = indent == indents.get(id(before), 0) and before.words and row.words
        is_item = indent and columns(before.words) < 40  # of a list, as it was not wrapped
        if (
            is_level
            and not is_item
            and not _OWN_LINE.match(row.words)
            and any(map(str.isalnum, before.words))
        ):
            text += " " * (not joins_without_space(text[-1], row.words[0])) + row.words
        else:
            text += "\n" + " " * indent + row.words
    end = last.start + len(last.words)
    return Comment(text, first.start, end, first.mark, first.closer, leftmost.margin)
