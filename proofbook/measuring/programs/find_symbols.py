"""Finds the file and line of each dotted name or `path#text`.

Usage: find_symbols.py FOLDER. It reads job.json, and adds lines to notes.jsonl, the last one `{}`.
"""

from __future__ import annotations

import ast
import difflib
import functools
import importlib
import importlib.util
import inspect
import json
import os
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

Found = tuple[Path, int]
_MISSING = object()
_IMMUTABLE = 1 << 8  # a flag of types that are written in C
_FUNCTIONS = ast.FunctionDef, ast.AsyncFunctionDef
_COMPILED = "no Python source defines it; name a text in a file instead, as package/file.h#text"


class NotFound(Exception):
    pass


@functools.cache
def tree_of(file: Path) -> ast.Module:
    return ast.parse(file.read_bytes())


def file_of(module: object) -> Path:
    file = getattr(module, "__file__", None)
    if not isinstance(file, str) or not file.endswith(".py"):
        raise NotFound(_COMPILED)
    return Path(file)


def statements(scope: ast.AST) -> Iterator[ast.AST]:
    """Those of this scope, inside `if` and `try` too."""
    for node in ast.iter_child_nodes(scope):
        if isinstance(node, ast.stmt | ast.ExceptHandler):
            yield node
            if not isinstance(node, (*_FUNCTIONS, ast.ClassDef)):
                yield from statements(node)


def binds(node: ast.AST, name: str) -> bool:
    if isinstance(node, (*_FUNCTIONS, ast.ClassDef)):
        return node.name == name
    if not isinstance(node, ast.Assign | ast.AnnAssign):
        return False
    targets = node.targets if isinstance(node, ast.Assign) else [node.target]
    names = (each for target in targets for each in ast.walk(target) if isinstance(each, ast.Name))
    return any(each.id == name and isinstance(each.ctx, ast.Store) for each in names)


def binding(scope: ast.AST, name: str) -> Any:
    """The last definition, which follows any overloads, or else the first assignment."""
    found = [node for node in statements(scope) if binds(node, name)]
    defined = [node for node in found if not isinstance(node, ast.Assign | ast.AnnAssign)]
    return defined[-1] if defined else next(iter(found), None)


def in_module(module: ModuleType, name: str, seen: tuple[object, ...] = ()) -> tuple[Path, Any]:
    """The statement that gives the name its value, through any number of imports."""
    file, value = file_of(module), getattr(module, name, _MISSING)
    if node := binding(tree_of(file), name):
        return file, node
    for node in statements(tree_of(file)):
        if not isinstance(node, ast.ImportFrom):
            continue
        dotted = importlib.util.resolve_name(
            "." * node.level + (node.module or ""), module.__package__
        )
        other = sys.modules.get(dotted)
        for alias in (each for each in node.names if (each.asname or each.name) in {name, "*"}):
            theirs = name if alias.name == "*" else alias.name
            if other and (other, theirs) not in seen and getattr(other, theirs, None) is value:
                try:
                    return in_module(other, theirs, (*seen, (other, theirs)))
                except NotFound:
                    continue
    raise NotFound(_COMPILED)


def class_node(cls: type) -> tuple[Path, Any]:
    if cls.__flags__ & _IMMUTABLE or cls.__module__ not in sys.modules:
        raise NotFound(_COMPILED)
    outer, *inner = cls.__qualname__.split(".")
    file, node = in_module(sys.modules[cls.__module__], outer)
    for name in inner:
        if name != "<locals>" and not (node := binding(node, name)):
            raise NotFound(_COMPILED)
    return file, node


def unwrapped(value: Any) -> Any:
    if isinstance(value, property):
        value = value.fget
    elif isinstance(value, functools.cached_property):
        value = value.func
    elif isinstance(value, classmethod | staticmethod) or inspect.ismethod(value):
        value = value.__func__
    return inspect.unwrap(value) if callable(value) and not isinstance(value, type) else value


def function_place(function: Any) -> Found | None:
    """None for a function that another has made, such as a wrapper that does not say of what."""
    code = function.__code__
    file = code.co_filename
    if file.startswith("<frozen "):
        file = function.__globals__.get("__file__", "")
    if "<locals>" in code.co_qualname or not os.path.isfile(file):
        return None
    for node in ast.walk(tree_of(Path(file))):
        if isinstance(node, _FUNCTIONS) and node.name == code.co_name:
            first = min(each.lineno for each in (node, *node.decorator_list))
            if first == code.co_firstlineno:
                return Path(file), node.lineno
    return None


def member(owner: Any, dotted: str) -> Any:
    name = dotted.rpartition(".")[2]
    if isinstance(owner, type):  # without calling a descriptor
        return inspect.getattr_static(owner, name, _MISSING)
    if (value := getattr(owner, name, _MISSING)) is _MISSING and hasattr(owner, "__path__"):
        try:
            return importlib.import_module(dotted)
        except ModuleNotFoundError as error:
            if error.name != dotted:
                raise
    return value


def find_name(target: str) -> Found:
    path, *names = target.split(".")
    owner: Any = None
    value: Any = importlib.import_module(path)
    for name in names:
        if value is _MISSING:
            raise unknown(owner, path)
        owner, path = value, f"{path}.{name}"
        # A function may have taken the name of the module that it is from.
        is_passed = path != target and path in sys.modules
        value = sys.modules[path] if is_passed else member(owner, path)
    if isinstance(value, ModuleType):
        return file_of(value), 1
    is_wrapper, value = inspect.isfunction(value), unwrapped(value)
    if inspect.isfunction(value) and (found := function_place(value)):
        return found
    is_c = type(value).__flags__ & _IMMUTABLE and inspect.isroutine(value)
    if is_c and not is_wrapper and not inspect.isfunction(value):
        raise NotFound(_COMPILED)
    if isinstance(value, type) and value.__flags__ & _IMMUTABLE:
        raise NotFound(_COMPILED)
    for file, node in bindings(owner, names[-1], value):
        return file, node.lineno
    raise unknown(owner, path) if value is _MISSING else NotFound(_COMPILED)


def bindings(owner: Any, name: str, value: Any) -> Iterator[tuple[Path, Any]]:
    """Where the name may be bound, the best first."""
    try:
        if isinstance(value, type):
            yield class_node(value)
    except NotFound:
        pass
    if isinstance(owner, ModuleType):
        if value is not _MISSING:
            yield in_module(owner, name)
        return
    for cls in (owner if isinstance(owner, type) else type(owner)).__mro__:
        try:
            file, scope = class_node(cls)
        except NotFound:
            continue
        if node := binding(scope, name):
            yield file, node
        if name in vars(cls):  # what it inherits is not the one that is used
            return


def unknown(owner: Any, path: str) -> NotFound:
    parent, _, name = path.rpartition(".")
    close = difflib.get_close_matches(name, dir(owner), n=1)
    return NotFound(f"{parent} has no {name!r}" + "".join(f"; did you mean {c!r}?" for c in close))


def find_text(target: str) -> Found:
    """With no import."""
    path, _, text = target.partition("#")
    top, _, rest = path.partition("/")
    if not (spec := importlib.util.find_spec(top)):
        raise ModuleNotFoundError(f"No module named {top!r}")
    files = (Path(folder, rest) for folder in spec.submodule_search_locations or ())
    if not (file := next(filter(Path.is_file, files), None)):
        raise NotFound(f"{top} ships no file {rest}")
    wanted = " ".join(text.split())
    for number, line in enumerate(file.read_bytes().split(b"\n"), 1):
        if wanted in " ".join(line.decode("utf-8", "replace").split()):
            return file, number
    raise NotFound("no line of the file holds this text")


@functools.cache
def shipped(folder: Path) -> dict[str, str]:
    """By package, the list of its files. Several packages may share a top-level name."""
    records = folder.glob("*.dist-info/RECORD")
    return {r.parent.name.partition("-")[0]: "\n" + r.read_text("utf-8") for r in records}


def described(file: Path, line: int) -> dict[str, Any]:
    folders = [Path(each) for each in sys.path if file.is_relative_to(each)]
    folder = max(folders, key=lambda each: len(each.parts), default=None)
    if folder is None:  # an editable install, with a finder of its own
        folder = next(each for each in file.parents if not (each / "__init__.py").exists())
    path = file.relative_to(folder).as_posix()
    owners = (name for name, files in shipped(folder).items() if f"\n{path}," in files)
    is_standard = folder == Path(sysconfig.get_path("stdlib"))
    return {"path": path, "line": line, "package": next(owners, ""), "is_standard": is_standard}


def answer(target: str) -> dict[str, Any]:
    try:
        return described(*(find_text if "/" in target else find_name)(target))
    except NotFound as error:
        return {"problem": str(error)}
    except ModuleNotFoundError as error:
        advice = "pin its package in the proofs' requirements.txt, and install it"
        return {"problem": f"{error}; {advice}"}
    except (Exception, SystemExit) as error:
        return {"problem": f"looking for it raised {type(error).__name__}: {error}"[:300]}


def main() -> None:
    folder = Path(sys.argv.pop())
    if not os.read(0, 1):
        return  # the build died before it could watch over this process
    with open(folder / "notes.jsonl", "a", encoding="utf-8", buffering=1) as notes:
        for target in json.loads((folder / "job.json").read_bytes()):
            print(json.dumps(answer(target)), file=notes)
        print("{}", file=notes)


if __name__ == "__main__":
    main()
