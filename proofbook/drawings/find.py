"""Which drawings a book has, and their labels. It is read from the code, which is not run."""

from __future__ import annotations

import ast
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from proofbook.base.faults import Fault, shown_path
from proofbook.base.files import files_below
from proofbook.book.imports import with_imports


@dataclass(frozen=True)
class Drawing:
    name: str
    path: Path
    line: int
    labels: tuple[str, ...]


class Sources:
    def __init__(self, folder: Path) -> None:
        self.drawings: dict[str, Drawing] = {}
        self.faults: list[Fault] = []
        self.files: dict[Path, list[Path]] = {}  # each module's `drawing_files`
        for path in sorted(folder.glob("[!_.]*.py")):
            if module := self._parse(path):
                self._add_module(path, module)
                self.files[path] = drawing_files(path)

    def _parse(self, path: Path) -> ast.Module | None:
        try:
            return ast.parse(path.read_bytes())
        except (SyntaxError, ValueError) as error:
            line, reason = getattr(error, "lineno", 0) or 0, getattr(error, "msg", error)
            self.faults.append(Fault(path, line, f"syntax error: {reason}"))
            return None

    def _add_module(self, path: Path, module: ast.Module) -> None:
        functions = {each.name: each for each in module.body if isinstance(each, ast.FunctionDef)}
        for name, function in functions.items():
            arguments = [*function.args.posonlyargs, *function.args.args]
            if name.startswith("_") or len(arguments) < 2:
                continue
            if other := self.drawings.get(name):
                message = f"{shown_path(other.path)}:{other.line} also has a drawing named {name!r}"
                self.faults.append(Fault(path, function.lineno, message))
            labels = _labels(function, {arguments[1].arg, "_"}, dict(functions))
            self.drawings[name] = Drawing(name, path, function.lineno, tuple(dict.fromkeys(labels)))


def _labels(
    function: ast.FunctionDef, translators: set[str], unvisited: dict[str, ast.FunctionDef]
) -> list[str]:
    """The literals that it translates, with those of the functions that it calls in its file."""
    unvisited.pop(function.name, None)
    calls = [node for node in ast.walk(function) if isinstance(node, ast.Call)]
    labels = []
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        match call:
            case ast.Call(ast.Name(name), [ast.Constant(str(label))]) if name in translators:
                labels.append(unicodedata.normalize("NFC", label))
            case ast.Call(ast.Name(name)) if name in unvisited:
                labels += _labels(unvisited[name], translators, unvisited)
    return [label for label in labels if label.strip()]


def drawing_files(module: Path) -> list[Path]:
    """What a drawing's look can depend on: all beside it but the modules that it never imports."""
    files = list(files_below([module.parent]))
    modules = {
        path.stem: [path]
        for path in files
        if path.parent == module.parent and path.suffix == ".py" and path.name[0] != "_"
    }
    others = (path for path in files if modules.get(path.stem) != [path])
    return sorted(with_imports([module, *others], lambda name: modules.get(name, ())))
