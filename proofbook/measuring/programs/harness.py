"""Runs one script as `__main__` and reports its values, claims and imports.

Usage: harness.py SCRIPT REPORT_FOLDER. It starts once a byte arrives on stdin.
"""

from __future__ import annotations

import ast
import atexit
import builtins
import faulthandler
import importlib.machinery
import os
import sys
import types

# A script may count what is imported, so the harness loads little before it.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_DEPTH = 32
MAX_DIGITS = 1000


class Unstorable(Exception):
    pass


class Claims:
    """What the script's rewritten asserts call."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.held: set[tuple[int, str]] = set()

    def broke(self, line: int, sentence: str) -> str:
        # Noted on disk at once: the error may be caught, or lost with a thread or a fork.
        with open(os.path.join(self.folder, "broken"), "a", encoding="utf-8") as stream:
            stream.write(f"{line}\n")
        return sentence


class NoteClaims(ast.NodeTransformer):
    def visit_Assert(self, node: ast.Assert) -> ast.AST | list[ast.stmt]:
        if not isinstance(node.msg, ast.Constant):
            return node
        claim = f"{node.lineno}, {node.msg.value!r}"
        broke = ast.parse(f"__claims__.broke({claim})", mode="eval").body
        held = ast.parse(f"__claims__.held.add(({claim}))").body[0]
        for added in (*ast.walk(broke), *ast.walk(held)):
            ast.copy_location(added, node)
        if os.environ.get("PROOFBOOK_ALL_CLAIMS"):  # a set-up keeps every claim that fails
            noted = ast.copy_location(ast.Expr(broke), node)
            return ast.copy_location(ast.If(node.test, [held], [noted]), node)
        node.msg = broke
        return [node, held]


def plain(value: Any, place: str, depth: int = 0) -> Any:
    """The value as JSON holds it."""
    if depth > MAX_DEPTH:
        raise Unstorable(f"{place[:60]}… is nested more than {MAX_DEPTH} deep, or holds itself")
    if isinstance(value, (bool, str)):
        return value
    if isinstance(value, int):
        if abs(value) >= 10**MAX_DIGITS:
            raise Unstorable(f"{place} has more than {MAX_DIGITS} digits")
        return int(value)
    if isinstance(value, float):
        if value - value != 0:
            raise Unstorable(f"{place} is {float(value)}; to show that, store it as a string")
        return float(value)
    if isinstance(value, (list, tuple)):
        return [plain(item, f"{place}[{n}]", depth + 1) for n, item in enumerate(value)]
    if isinstance(value, dict):
        items = {}
        for key, item in value.items():
            name = plain(key, f"a key of {place}", depth + 1)
            if isinstance(name, (list, dict)):
                raise Unstorable(f"{place} has the key {key!r}; use a string or a number")
            name = name if isinstance(name, str) else str(name)
            if name in items:
                raise Unstorable(f"{place} has two keys that both read {name!r}")
            items[name] = plain(item, f"{place}[{key!r}]", depth + 1)
        return items
    try:
        scalar = value.item()
    except Exception:
        scalar = None
    if isinstance(scalar, (int, float, str)):
        return plain(scalar, place, depth + 1)
    kind = "None" if value is None else f"of type {type(value).__name__}"
    raise Unstorable(f"{place} is {kind}; store numbers, strings, booleans, lists and dicts")


def describe(error: BaseException, script: str) -> dict[str, Any]:
    line, step = 0, error.__traceback__
    while step:
        if step.tb_frame.f_code.co_filename == script:
            line = step.tb_lineno
        step = step.tb_next
    if isinstance(error, SyntaxError) and error.filename == script:
        line = error.lineno or line
    missing = error.name if isinstance(error, ModuleNotFoundError) else None
    facts = {"line": line, "type": type(error).__name__, "text": str(error), "missing": missing}
    return {**facts, "captured": captured(error)}


def captured(error: BaseException | None) -> str:
    """What a child said, if `subprocess` kept that in this error or in one that led to it."""
    failure = getattr(sys.modules.get("subprocess"), "SubprocessError", ())
    for _ in range(MAX_DEPTH):
        if isinstance(error, failure):
            said = getattr(error, "stderr", None) or getattr(error, "output", None) or ""
            said = said.decode("utf-8", "replace") if isinstance(said, bytes) else str(said)
            return said[-(2**14) :]
        if error is None:
            break
        error = error.__cause__ or error.__context__
    return ""


def open_imports(script: str) -> None:
    """Let the script import its neighbours, without a proof hiding a module of the same name."""
    folder, own = os.path.split(script)
    del sys.path[0]
    place = 0
    for file in os.listdir(folder):
        name, suffix = os.path.splitext(file)
        is_proof = suffix == ".py" and not name.startswith("_")
        if is_proof and importlib.machinery.PathFinder.find_spec(name):
            if file == own:
                place = len(sys.path)
            else:
                os.unlink(os.path.join(folder, file))  # a copy, made for this run
    sys.path.insert(place, folder)


def loaded_files() -> dict[str, str]:
    files = {}
    for name, module in list(sys.modules.items()):
        try:  # not getattr, which would wake a lazy module
            file = object.__getattribute__(module, "__dict__").get("__file__")
        except AttributeError:
            continue
        if isinstance(file, str):
            files[name] = file
    return files


def main() -> None:
    script, folder = sys.argv[1:]
    if not os.read(0, 1):
        return  # the build died before it could watch over this process
    module = types.ModuleType("__main__")
    module.__file__ = script
    module.__loader__ = importlib.machinery.SourceFileLoader("__main__", script)
    vars(module)["__builtins__"] = builtins
    claims = vars(builtins)["__claims__"] = Claims(folder)
    report: dict[str, Any] = {}
    at_start, pid = set(sys.modules), os.getpid()

    def write_report() -> None:
        if os.getpid() != pid:
            return
        files = loaded_files()
        report["modules"] = {name: files[name] for name in files.keys() - at_start}
        report["held"] = sorted(claims.held)
        try:
            measured = vars(module).get("measured", {})
            if not isinstance(measured, dict):
                raise Unstorable(f"`measured` must be a dict, not {type(measured).__name__}")
            report["values"] = plain(measured, "measured")
        except Unstorable as error:
            report["unstorable"] = str(error)
        sys.path[:] = own_path
        if not files.get("json", library).startswith(library):
            del sys.modules["json"]
        import json

        with open(os.path.join(folder, "report.json"), "w", encoding="utf-8") as stream:
            json.dump(report, stream)

    own_path, library = sys.path[1:], os.path.dirname(os.__file__)
    atexit.register(write_report)  # the first in runs last, after threads and other handlers
    faulthandler.enable(os.open(os.path.join(folder, "crash"), os.O_WRONLY | os.O_CREAT), False)
    # As on a terminal, so that its lines keep their order among those of child processes.
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    open_imports(script)
    sys.argv[:] = [script]
    sys.modules["__main__"] = module
    try:
        with open(script, "rb") as stream:
            tree = NoteClaims().visit(ast.parse(stream.read(), script))
        exec(compile(tree, script, "exec", dont_inherit=True, optimize=0), vars(module))
    except BaseException as error:
        if os.getpid() != pid or (isinstance(error, SystemExit) and error.code in (None, 0)):
            raise
        report["error"] = describe(error, script)
        sys.exit(1)  # a traceback would push what a child said off the end of stderr


if __name__ == "__main__":
    main()
