"""A formula's tokens, and the macros that an author has defined for MathJax."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

_TOKEN = re.compile(r"(?s)\\(?:begin|end)\s*\{[\w*]*\}|\\[A-Za-z]+|\\.|\s+|[^\0-\x7f]+|.")
_DEFINING = {r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareMathOperator", r"\def"}
_MOST_TOKENS = 100_000  # that the macros of one formula may give
NUMBER_SETS = {rf"\{name}": rf"\mathbb{{{name}}}" for name in "CNQRZ"}
_CLOSING = {"{": "}", r"\left": r"\right"}


class MathError(ValueError):
    """Says, for the author, why a formula cannot be converted."""


def tokens_of(tex: str) -> deque[str]:
    """A run of spaces is one token, and so are a run that is not ASCII and `\\begin{name}`."""
    found = _TOKEN.findall(tex)
    return deque("".join(each.split()) if each[-1] == "}" else each for each in found)


def joined(tokens: Iterable[str]) -> str:
    """No two run together: as a longer command, or as ^^5c, which to TeX is a backslash."""
    parts = [""]
    for token in filter(None, tokens):
        is_after_name = parts[-1][:1] == "\\" and parts[-1][-1].isalpha()
        if (is_after_name and token[0].isalpha()) or token[0] == parts[-1][-1:] == "^":
            parts.append(" ")
        parts.append(token)
    return "".join(parts)


def take(tokens: deque[str], wanted: str) -> bool:
    """Removes the next token, if it is that one."""
    while tokens and tokens[0].isspace():
        tokens.popleft()
    return bool(tokens and tokens[0] == wanted and tokens.popleft())


def argument(tokens: deque[str]) -> list[str]:
    if take(tokens, "{"):
        return _up_to(tokens, "}")
    if not tokens or tokens[0] == "}":
        raise MathError("it is incomplete")
    return [tokens.popleft()]


def option(tokens: deque[str]) -> list[str] | None:
    return _up_to(tokens, "]") if take(tokens, "[") else None


def _up_to(tokens: deque[str], last: str) -> list[str]:
    taken, depth = list[str](), 0
    while tokens:
        if (token := tokens.popleft()) == last and not depth:
            return taken
        depth += (token == "{") - (token == "}")
        taken.append(token)
    raise MathError("its braces do not match")


def with_depths(tokens: Iterable[str]) -> Iterator[tuple[str, int]]:
    """Each token, and how many groups and environments are round it. They have to pair up."""
    awaited: list[str] = []
    for token in tokens:
        closes = token in _CLOSING.values() or token.startswith(r"\end{")
        if closes and (not awaited or awaited.pop() != token):
            raise MathError(f"its {token} closes nothing")
        yield token, len(awaited)
        if token in _CLOSING or token.startswith(r"\begin{"):
            awaited.append(_CLOSING.get(token) or token.replace("begin", "end", 1))
    if awaited:
        raise MathError(f"it lacks a {awaited[-1]}")


@dataclass
class _Macro:
    body: list[str]
    count: int = 0
    default: list[str] | None = None


class Macros:
    """Those of `mathjax3_config` and its kin, and of a page's formulas so far."""

    def __init__(self, config: Any, leave: Container[str] = ()) -> None:
        self._known: dict[str, _Macro] = {}
        for setting in ("mathjax_config", "mathjax2_config", "mathjax3_config", "mathjax4_config"):
            given = getattr(config, setting, None)
            tex = (given.get("tex") or given.get("TeX") or {}) if isinstance(given, dict) else {}
            for name, meaning in (tex.get("macros") or tex.get("Macros") or {}).items():
                body, count, default, *_ = [*_listed(meaning), None, None]
                if f"\\{name}" not in leave and isinstance(body, str):
                    first = [*tokens_of(default)] if isinstance(default, str) else None
                    self._known[f"\\{name}"] = _Macro([*tokens_of(body)], int(count or 0), first)

    def expand(self, tex: str) -> str:
        """With no definition left in it, and no use of one. Raises MathError."""
        tokens, done, room = tokens_of(tex), list[str](), _MOST_TOKENS
        while tokens:
            token = tokens.popleft()
            if token in _DEFINING and done[-1:] != [r"\global"] and self._define(token, tokens):
                continue
            if macro := self._known.get(token):
                meaning = _meaning(macro, tokens)
                if (room := room - len(meaning) - 1) < 0:
                    raise MathError(f"{token} has no end")
                # As in x^\macro, where MathJax takes all of it.
                is_script = done[-1:] in (["^"], ["_"])
                tokens.extendleft(reversed(["{", *meaning, "}"] if is_script else meaning))
            else:
                done.append(token)
        return joined(done)

    def _define(self, command: str, tokens: deque[str]) -> bool:
        if r"\arraystretch" in islice(tokens, 2):  # a setting of TeX's, and no macro
            return False
        star = "*" * take(tokens, "*")
        name, count, default = joined(argument(tokens)).strip(), "", None
        if command == r"\def":
            while take(tokens, "#"):
                count = joined(argument(tokens))
            if not tokens or tokens[0] != "{":  # its arguments have delimiters, so TeX must read it
                numbers = range(1, int(count) + 1) if count.isdecimal() else ()
                tokens.extendleft(reversed([name, *(t for n in numbers for t in f"#{n}")]))
                return False
        else:
            count, default = joined(option(tokens) or ()).strip(), option(tokens)
        body = argument(tokens)
        if command == r"\DeclareMathOperator":
            body = [r"\operatorname", *star, "{", *body, "}"]
        if command != r"\providecommand" or name not in self._known:
            self._known[name] = _Macro(body, int(count) if count.isdecimal() else 0, default)
        return True


def _listed(meaning: object) -> list[Any]:
    return [*meaning] if isinstance(meaning, list | tuple) and meaning else [meaning]


def _meaning(macro: _Macro, tokens: deque[str]) -> list[str]:
    given = []
    if macro.default is not None:
        given.append(macro.default if (first := option(tokens)) is None else first)
    given += [argument(tokens) for _ in range(macro.count - len(given))]
    arguments = {str(number): each for number, each in enumerate(given, 1)}
    body, meaning = deque(macro.body), list[str]()
    while body and len(meaning) <= _MOST_TOKENS:
        token = body.popleft()
        is_parameter = token == "#" and body and body[0] in arguments
        meaning += arguments[body.popleft()] if is_parameter else [token]
    return meaning
