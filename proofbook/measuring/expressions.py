"""Arithmetic and conditions on values. Python parses one, and nothing of it is run as code."""

from __future__ import annotations

import ast
import json
import math
import operator
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from proofbook.base.faults import near_miss
from proofbook.base.limits import EXPRESSION_CHARACTERS

_MOST_BITS = 3400  # a record's integers have up to 1,000 digits
_STRING = r'"(?:[^"\\]|\\.)*"'
# A hyphen is part of a name, unless another value follows it at once, as in a.x-a.y.
_KEY = rf"(?:{_STRING}|\w+(?:(?::+|-(?![^\W\d][\w-]*\.))\w+)*)"
_TOKEN = re.compile(
    r"(?P<number>(?:\d[\d_]*\.?\d*|\.\d+)(?:[eE][-+]?\d+)?(?![\w.]))"
    rf"|(?P<string>{_STRING}|'[^'\\]*')"
    r"|(?P<word>(?:and|or|not|True|False)(?![\w.-])|\w+(?=\s*\())"
    rf"|(?P<name>\w+(?:-\w+)*)(?P<keys>(?:\.{_KEY})*)(?:@(?P<setup>\w(?:[\w.+-]*\w)?))?"
)
_SPEC = re.compile(r"(?<!:):(±?(?:[^:]?[<>=^])?[-+ ]?z?#?\d*[,_]?(?:\.\d+)?[a-zA-Z%]?)\Z")
_ARITHMETIC: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_COMPARISONS: dict[type, Callable[[Any, Any], bool]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
_OF_A_NUMBER: dict[str, Callable[..., Any]] = {"abs": abs, "round": round}
_OF_A_NUMBER |= {n: getattr(math, n) for n in ("ceil", "floor", "log", "log2", "log10", "sqrt")}
_OF_A_LIST = {"len", "max", "mean", "median", "min", "stdev", "sum"}
_NODES = (
    *(ast.Expression, ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.Call, ast.Constant),
    *(ast.Name, ast.Load, ast.Pow, ast.And, ast.Or, ast.Not, *_ARITHMETIC, *_COMPARISONS),
)


class QuoteError(ValueError):
    """Why a value cannot be quoted."""


class Reference(NamedTuple):
    typed: str
    name: str  # the proof's
    keys: tuple[str, ...]
    setup: str = ""


class Formula(NamedTuple):
    tree: ast.expr
    references: dict[str, Reference]  # by the name that stands for each in the tree

    def value(self, look_up: Callable[[Reference], Any]) -> Any:
        values = {name: look_up(reference) for name, reference in self.references.items()}
        try:
            return _value(self.tree, values)
        except ZeroDivisionError:
            raise QuoteError("it divides by zero") from None
        except OverflowError:
            raise QuoteError("its result is too large") from None


def split_spec(text: str) -> tuple[str, str]:
    """Arithmetic, and the format that follows it."""
    spec = _SPEC.search(text)
    return (text[: spec.start()], spec[1]) if spec else (text, "")


def with_key(path: str, key: str) -> str:
    """As arithmetic names it."""
    typed = key if re.fullmatch(r"\w+", key) else json.dumps(key, ensure_ascii=False)
    return f"{path}.{typed}"


def renamed(text: str, names: dict[str, str]) -> str:
    """With other words in the place of these proofs' names."""

    def rename(token: re.Match[str]) -> str:
        name = token["name"]
        return names[name] + token[0][len(name) :] if name in names else token[0]

    return _TOKEN.sub(rename, text)


@lru_cache(maxsize=4096)
def parse(text: str) -> Formula:
    if len(text) > EXPRESSION_CHARACTERS:
        raise QuoteError(f"it is too long: the limit is {EXPRESSION_CHARACTERS} characters")
    names: dict[Reference, str] = {}

    def stand_in(token: re.Match[str]) -> str:
        if not token["name"]:
            return token[0]
        keys = tuple(_unquoted(key) for key in re.findall(rf"\.({_KEY})", token["keys"]))
        reference = Reference(token[0], token["name"], keys, token["setup"] or "")
        return f" {names.setdefault(reference, f'_{len(names)}')} "

    code = _TOKEN.sub(stand_in, text).strip()
    try:
        if "#" in re.sub(f"{_STRING}|'[^']*'", "", code):  # which would hide the rest
            raise SyntaxError
        tree = ast.parse(code, mode="eval")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise QuoteError("it is not well formed") from None
    _check(tree, set(names.values()))
    if not names:
        raise QuoteError("it names no measured value")
    return Formula(tree.body, {name: reference for reference, name in names.items()})


def _unquoted(key: str) -> str:
    try:
        return str(json.loads(key)) if key.startswith('"') else key
    except ValueError:
        raise QuoteError(f"the key {key} is not well formed") from None


def _check(tree: ast.AST, names: set[str]) -> None:
    known = {*_OF_A_NUMBER, *_OF_A_LIST}
    for node in ast.walk(tree):
        if isinstance(node, ast.BitXor):
            raise QuoteError("a power is written **, not ^")
        is_odd = isinstance(node, ast.Constant) and not isinstance(node.value, int | float | str)
        if is_odd or not isinstance(node, _NODES):
            raise QuoteError("it may hold only values, numbers, + - * / // % **, and comparisons")
        if isinstance(node, ast.Call) and (name := getattr(node.func, "id", "")) not in known:
            hint = near_miss(name, known) or f"; there are {', '.join(sorted(known))}"
            raise QuoteError(f"there is no function {name!r}{hint}")
        if isinstance(node, ast.Name) and node.id not in names | known:
            raise QuoteError("it is not well formed")


def _value(node: ast.expr, values: dict[str, Any]) -> Any:
    match node:
        case ast.Constant(value):
            return value if isinstance(value, str) else _number(value)
        case ast.Name(name):
            return values[name]
        case ast.UnaryOp(ast.Not(), operand):
            return not truth(_value(operand, values))
        case ast.UnaryOp(op, operand):
            return _ARITHMETIC[type(op)](_number(_value(operand, values)))
        case ast.BinOp(left, op, right):
            one, other = (_number(_value(each, values)) for each in (left, right))
            operation: Any = _power if isinstance(op, ast.Pow) else _ARITHMETIC[type(op)]
            return _number(operation(one, other))
        case ast.BoolOp(op, parts):
            found = (truth(_value(part, values)) for part in parts)
            return all(found) if isinstance(op, ast.And) else any(found)
        case ast.Compare(first, ops, rest):
            sides = [_value(each, values) for each in (first, *rest)]
            return all(map(_compared, ops, sides, sides[1:]))
    assert isinstance(node, ast.Call) and isinstance(node.func, ast.Name)
    return call(node.func.id, [_value(each, values) for each in node.args])


def _number(value: Any) -> int | float:
    if not isinstance(value, int | float):
        kind = "text" if isinstance(value, str) else f"a {type(value).__name__} value"
        raise QuoteError(f"it needs a number where it has {kind}")
    if value.bit_length() > _MOST_BITS if isinstance(value, int) else not math.isfinite(value):
        raise OverflowError
    return value


def truth(value: Any) -> bool:
    """A number is refused, since nearly any would pass."""
    if not isinstance(value, bool):
        raise QuoteError("it needs a comparison, such as a.x > 2 * a.y, or a true or false value")
    return value


def _power(base: float, exponent: float) -> Any:
    if abs(base) > 1 and exponent * math.log2(abs(base)) > _MOST_BITS:
        raise OverflowError
    return base**exponent


def _compared(op: ast.cmpop, one: Any, other: Any) -> bool:
    if not (isinstance(op, ast.Eq | ast.NotEq) and type(one) is type(other)):
        one, other = _number(one), _number(other)
    return _COMPARISONS[type(op)](one, other)


def call(name: str, arguments: list[Any]) -> int | float:
    import statistics

    if name in _OF_A_LIST and len(arguments) == 1 and isinstance(arguments[0], list | dict):
        arguments = list(only.values()) if isinstance(only := arguments[0], dict) else only
    elif name == "len":
        raise QuoteError("len needs one list or dict")
    if name == "len":
        return len(arguments)
    numbers = list(map(_number, arguments))
    if name == "round" and any(abs(digits) > _MOST_BITS for digits in numbers[1:]):
        raise OverflowError
    try:
        if name in _OF_A_NUMBER:
            return _number(_OF_A_NUMBER[name](*numbers))
        builtin: dict[str, Any] = {"min": min, "max": max, "sum": sum}
        return _number((builtin.get(name) or getattr(statistics, name))(numbers))
    except (TypeError, ValueError) as error:
        raise QuoteError(f"{name} cannot take these values: {error}") from None
