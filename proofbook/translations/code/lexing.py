"""Where the comments and docstrings of some code are, as Pygments reads it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import groupby
from typing import Any, NamedTuple

from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Error, Generic, String
from pygments.util import ClassNotFound

_PYTHON = {"py", "python", "py3", "python3", "default"}  # as Sphinx reads them
_HAS_DOCSTRINGS = re.compile("python|pycon|cython|mojo|numpy|sage|elixir")
_DEFINITION = re.compile(r"(?:async\s+)?(?:c?p?def|class|fn)\b.*:|@\w*doc", re.DOTALL)
_QUOTED = re.compile(r"[rRuU]?(\"\"\"|'''|\"|')((?:\\.|(?!\1)[^\\])*+)\1", re.DOTALL)


class Region(NamedTuple):
    start: int
    end: int
    quote: str = ""  # of a docstring


class Lexed(NamedTuple):
    language: str  # the lexer's first name
    bare: str  # the code, with spaces for its prompts
    regions: list[Region]

    @property
    def skeleton(self) -> str:
        """All that is no comment, without its white space."""
        starts, ends = [0, *(r.end for r in self.regions)], [*(r.start for r in self.regions), None]
        parts = (self.bare[start:end] for start, end in zip(starts, ends, strict=True))
        return "".join("".join(parts).split())


@cache
def _lexer(language: str, is_inline: bool) -> Any:
    try:
        return get_lexer_by_name(language, startinline=is_inline)  # PHP, with no <?php
    except ClassNotFound:
        return None


@lru_cache(maxsize=64)
def lex(code: str, language: str) -> Lexed:
    """With no regions if the language is unknown, or its lexer loses text."""
    name = {"pycon3": "pycon", "none": "text"}.get(language, language)
    if name in _PYTHON:
        name = "pycon" if code.startswith(">>>") else "python"
    lexer = _lexer(name, "<?" not in code)
    tokens = [each[1:] for each in lexer.get_tokens_unprocessed(code + "\n")] if lexer else []
    is_other = language == "default" and any(kind is Error for kind, _ in tokens)
    if is_other or "".join(text for _, text in tokens) != code + "\n":
        return Lexed(name, code, [])
    name = next(iter(lexer.aliases), name)
    bare = "".join(re.sub(".", " ", t) if kind in Generic.Prompt else t for kind, t in tokens)
    return Lexed(name, bare[:-1], list(_regions(tokens, bare, name)))


def _runs(tokens: list[tuple[Any, str]]) -> Iterator[tuple[str, int, int]]:
    """Tokens of one sort, joined. A prompt does not end a string."""
    sorts, sort = [], ""
    for kind, text in (each for each in tokens if each[1]):
        if kind in Comment:
            is_code = kind in (Comment.Preproc, Comment.PreprocFile, Comment.Hashbang)
            sort = "code" if is_code else "comment"
        elif kind in String.Doc:
            sort = "doc"
        elif kind in String:
            sort = "string"
        elif kind in Generic:
            sort = sort if kind in Generic.Prompt and sort == "doc" else "output"
        else:
            sort = "code"
        sorts.append((sort, len(text)))
    start = 0
    for sort, group in groupby(sorts, lambda each: each[0]):
        end = start + sum(length for _, length in group)
        yield sort, start, end
        start = end


def _regions(tokens: list[tuple[Any, str]], bare: str, language: str) -> Iterator[Region]:
    """Pygments takes any long string that starts a line for a docstring, an argument too."""
    has_docstrings, is_session = _HAS_DOCSTRINGS.search(language), "con" in language
    depth, statement, last, done = 0, "", "", 0
    for sort, start, end in _runs(tokens):
        if sort == "comment" or (sort == "doc" and not has_docstrings):
            yield Region(start, min(end, len(bare) - 1))
        elif not has_docstrings or sort == "output" or end <= done:
            continue
        elif sort == "code":
            for line in bare[start:end].splitlines(keepends=True):
                depth = max(0, depth + sum(map(line.count, "([{")) - sum(map(line.count, ")]}")))
                statement += line
                if not depth and line.endswith("\n") and not line.endswith("\\\n"):
                    statement, last = "", statement.strip() or last
        else:
            quoted = _QUOTED.match(bare, start)
            after = bare[quoted.end() : bare.find("\n", quoted.end())].strip() if quoted else "."
            is_first = _DEFINITION.fullmatch(statement.strip() or last)
            is_alone = not statement.strip() and not is_session and (sort == "doc" or not last)
            # Lines that start inside a docstring show the code up to the next one as a string.
            if quoted and _DEFINITION.fullmatch(quoted[2].strip().rpartition("\n")[2].strip()):
                is_alone = False
            if quoted and not depth and after[:1] in {"", "#"} and (is_first or is_alone):
                yield Region(quoted.start(1), done := quoted.end(), quoted[1])
            statement += '""'
