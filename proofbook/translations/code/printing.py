"""What a script's text says that it prints: strings, with a field for each thing filled in."""

from __future__ import annotations

import ast
import re
import string
import warnings
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from proofbook.translations.code.flow import Flow

_PERCENT = re.compile(r"%(?:\((\w+)\))?([-+ #0']*[\d*]*(?:\.[\d*]+)?)[hlLzjt]*([a-zA-Z%])")
_BRACES = re.compile(r"\{(\w*)(?::([^{}]*))?\}")
_SHELL = re.compile(r"\$(?:\{?(\w+)\}?|\(.*?\)+)")
_PRINTS = re.compile(r"\b(?:printf|puts|print(?:ln)?|cout|echo)\b")
_NUMERIC = re.compile(r"[,_+]|[deEfFgGn%]$")
_ESCAPES = {"n": "\n", "t": "\t"}


class Field(NamedTuple):
    name: str = ""
    is_number: bool = False
    is_padded: bool = False
    is_text: bool = False  # it may be many words, so it ends a phrase


class Printed(NamedTuple):
    parts: list[str | Field]
    #: If it comes by way of a variable, and so may be a name: all that the variable may hold.
    among: tuple[str, ...] = ()


def printed_by(source: str, language: str) -> tuple[list[Printed], set[str]]:
    """With the names of what the script calls and imports."""
    if language != "python":
        return list(_by_tokens(source, language)), set()
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return [], set()  # a fault of the proof's, which has been told
    names = {each.attr for each in ast.walk(tree) if isinstance(each, ast.Attribute)}
    names |= {each.name for each in ast.walk(tree) if isinstance(each, ast.alias)}
    return list(_Script(tree).printed()), names


class _Script:
    def __init__(self, tree: ast.Module) -> None:
        self._tree, self._flow = tree, Flow(tree)
        self._filled: list[ast.AST] = []

    def printed(self) -> Iterator[Printed]:
        calls = [e for e in ast.walk(self._tree) if isinstance(e, ast.Call) and _is_print(e)]
        seen = set[ast.AST]()
        for call in sorted(calls, key=lambda each: each.lineno):
            gap = " " if all(each.arg != "sep" for each in call.keywords) else "\n"
            self._filled = []
            parts = [part for each in call.args for part in (gap, *self._parts(each))]
            yield Printed(parts[1:])
            inside = set(ast.walk(call))
            for value in self._filled:  # which grows
                sources = self._flow.sources(value)
                texts = (each.value for each in sources if isinstance(each, ast.Constant))
                among = tuple(each for each in texts if isinstance(each, str))
                for source in sources:
                    if source not in seen and (found := self._string(source)) is not None:
                        seen.add(source)
                        yield Printed(found, () if source in inside else among)

    def _parts(self, node: ast.AST) -> list[str | Field]:
        found = self._string(node)
        return [self._field(node, "")] if found is None else found

    def _string(self, node: ast.AST) -> list[str | Field] | None:
        match node:
            case ast.Constant(str(text)):
                return [text]
            case ast.JoinedStr(values):
                return [part for each in values for part in self._parts(each)]
            case ast.FormattedValue(value, conversion, spec):
                typed = (getattr(each, "value", "") for each in getattr(spec, "values", ()))
                text = "".join(each if isinstance(each, str) else "9" for each in typed)
                return [self._field(value, text, conversion > 0)]
            case ast.BinOp(ast.Constant(str(text)), ast.Mod(), values):
                self._filled += getattr(values, "elts", [values])
                return _with_fields(text, _PERCENT)
            case ast.BinOp(left, ast.Add(), right) if _has_string(node):
                return self._parts(left) + self._parts(right)
            case ast.Call(ast.Attribute(ast.Constant(str(text)), "format"), values, named):
                self._filled += [*values, *(each.value for each in named)]
                return _formatted(text)
        return None

    def _field(self, value: ast.AST, spec: str, is_text: bool = False) -> Field:
        self._filled.append(value)
        match value:
            case ast.Call(ast.Name("len" | "sum" | "int" | "round")):
                return _field(_name(value), spec)._replace(is_number=True)
            case ast.Starred() | ast.Constant(str()) | ast.Call(ast.Attribute(attr="join")):
                is_text = True
        return _field(_name(value), spec)._replace(is_text=is_text)


def _has_string(node: ast.AST) -> bool:
    while isinstance(node, ast.BinOp) and not isinstance(node.right, ast.JoinedStr):
        if isinstance(getattr(node.right, "value", None), str):
            return True
        node = node.left
    return isinstance(node, ast.BinOp | ast.JoinedStr) or isinstance(getattr(node, "value", 0), str)


def _is_print(node: ast.AST) -> bool:
    match node:
        case ast.Call(ast.Name("print"), _, keywords):
            return all(each.arg != "file" or _name(each.value) == "stdout" for each in keywords)
        case ast.Call(ast.Attribute(ast.Attribute(_, "stdout"), "write")):
            return True
    return False


def _name(node: ast.AST) -> str:
    """A name for a field that tells a translator what it holds."""
    match node:
        case ast.Name(name) | ast.Attribute(_, name) | ast.Subscript(_, ast.Constant(str(name))):
            return name
        case ast.Call(_, [inner, *_]) | ast.Call(ast.Attribute(inner)) | ast.Subscript(inner):
            return _name(inner)
        case ast.BinOp(inner) | ast.Starred(inner):
            return _name(inner)
    return ""


def _field(name: str, spec: str) -> Field:
    name = name if name.isidentifier() and name.isascii() else ""
    return Field(name, bool(_NUMERIC.search(spec)), bool(re.match(r"(?:.?[<>^]|-)?[\d*]", spec)))


def _formatted(text: str) -> list[str | Field] | None:
    parts = list[str | Field]()
    try:
        for words, name, spec, _ in string.Formatter().parse(text):
            parts += [words] if name is None else [words, _field(name, spec or "")]
    except ValueError:
        return None
    return parts


def _with_fields(text: str, pattern: re.Pattern[str]) -> list[str | Field]:
    parts, done = list[str | Field](), 0
    for found in pattern.finditer(text):
        name, *spec = found.groups("")
        field = "%" if found[0] == "%%" else _field(name, re.sub("[iu]$", "d", "".join(spec)))
        parts += text[done : found.start()], field
        done = found.end()
    return [*parts, text[done:]]


def _by_tokens(source: str, language: str) -> Iterator[Printed]:
    """The strings of each statement that prints, in C, C++, Rust or a shell."""
    from pygments.lexers import get_lexer_by_name
    from pygments.token import Comment, String

    tokens = get_lexer_by_name(language).get_tokens(source)
    groups = groupby((t for t in tokens if t[0] not in Comment), lambda t: t[0] in String)
    runs = ((is_quoted, "".join(text for _, text in group)) for is_quoted, group in groups)
    is_shell, code, held = language == "bash", "", ""
    for is_quoted, text in runs:
        if not is_quoted and not held:
            code = re.split("[;\n]" if is_shell else ";", code + text)[-1]
            continue
        held += text  # a shell's string is cut by its variables
        if is_shell and held[0] == '"' and re.sub(r"\\.", "", held).count('"') % 2:
            continue
        inner, held = held[1:-1], ""
        if call := _PRINTS.search(code):
            inner = re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), inner)
            fields = {"printf": _PERCENT, "echo": _SHELL, "print": _BRACES, "println": _BRACES}
            yield Printed(_with_fields(inner, fields[call[0]]) if call[0] in fields else [inner])
