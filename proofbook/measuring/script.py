"""What a script says without being run: its claims, its options and what it may import."""

from __future__ import annotations

import ast
import io
import math
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from proofbook.base.faults import BookError, Fault, near_miss
from proofbook.base.files import decode
from proofbook.measuring.fingerprint import InputError, input_files

DEFAULT_TIMEOUT = 300
_NAME = re.compile(r"\w[\w-]*")
_OPTIONS = {
    "timeout": "a number of seconds above zero",
    "inputs": "a list of paths",
    "needs": "a list of names",
    "timed": "true or false",
}


@dataclass(frozen=True)
class Claim:
    text: str
    line: int


@dataclass
class Proof:
    name: str
    path: Path
    source: str = ""
    claims: list[Claim] = field(default_factory=list)
    needs: list[str] = field(default_factory=list)
    inputs: list[str] = field(default_factory=list)
    timeout: float = DEFAULT_TIMEOUT
    timed: bool = True
    faults: list[Fault] = field(default_factory=list)  # any of them keeps it from running

    def add_fault(self, line: int, message: str) -> None:
        self.faults.append(Fault(self.path, line, f"proof {self.name}: {message}"))


def read_proof(name: str, path: Path, root: Path) -> Proof:
    proof = Proof(name, path)
    if not _NAME.fullmatch(name):
        proof.add_fault(0, "a name holds only letters, digits, `_` and `-`; rename the file")
    if not path.resolve().is_relative_to(root.resolve()):
        proof.add_fault(0, "this is a link that leads outside the book")
        return proof
    try:
        proof.source = _source(path.read_bytes(), path)
        tree = _parse(proof.source)
    except OSError as error:
        proof.add_fault(0, error.strerror or str(error))
    except BookError as error:
        proof.add_fault(error.faults[0].line, error.faults[0].message)
    except SyntaxError as error:
        proof.add_fault(error.lineno or 1, f"syntax error: {error.msg}")
    except ValueError as error:
        proof.add_fault(1, f"syntax error: {error}")
    else:
        _read_claims(proof, tree)
        _read_options(proof, root)
    return proof


def _source(data: bytes, path: Path) -> str:
    """A script's text as Python reads it, whatever its BOM, coding line and line ends."""
    import tokenize

    encoding, _ = tokenize.detect_encoding(io.BytesIO(data).readline)
    return decode(data, path, encoding).replace("\r\n", "\n").replace("\r", "\n")


def mentioned_modules(data: bytes) -> set[str]:
    """The modules that this code may load, in a worker or a child process too."""
    try:
        tree = _parse(_source(data, Path()))
    except (BookError, SyntaxError, ValueError):
        return set()  # the run reports it, if the file is ever imported
    found: set[str] = set()
    docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            found.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            prefix = "." * node.level + (f"{node.module}." if node.module else "")
            found.update(prefix + alias.name for alias in node.names)
        elif name := _looked_up(node):
            found.add(name)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            if node in docstrings:
                continue
            # Code for `python -c`, or a helper that is started as a program.
            for names in re.findall(r"(?m)(?:^|;)[ \t]*import +(\w[\w., ]*)", node.value):
                found.update(name.split()[0] for name in names.split(",") if name.strip())
            found.update(re.findall(r"(?m)(?:^|;)[ \t]*from +(\w[\w.]*) +import\b", node.value))
            found.update(re.findall(r"^(_\w+)(?:\.py)?$", node.value))
    return found


def _looked_up(node: ast.AST) -> str:
    """The package of `find_spec("name")`, whose files a script can then read with no import."""
    match node:
        case ast.Call(
            ast.Name(function) | ast.Attribute(attr=function), [ast.Constant(str(name)), *_]
        ):
            return name if function in {"find_spec", "import_module", "__import__"} else ""
    return ""


def _parse(source: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(source)


def _read_claims(proof: Proof, tree: ast.Module) -> None:
    asserts = [node for node in ast.walk(tree) if isinstance(node, ast.Assert)]
    for node in sorted(asserts, key=lambda node: (node.lineno, node.col_offset)):
        if isinstance(node.test, ast.Tuple) and node.test.elts:
            proof.add_fault(node.lineno, "a tuple is always true; drop these parentheses")
        elif node.msg is None:
            continue
        elif not isinstance(node.msg, ast.Constant) or not isinstance(node.msg.value, str):
            message = "a claim's sentence must be a plain string literal, so it can be translated"
            proof.add_fault(node.lineno, message)
        elif not node.msg.value.strip():
            proof.add_fault(node.lineno, "a claim's sentence is empty")
        elif re.search("[\0-\b\v-\x1f\x7f\ud800-\udfff]", node.msg.value):
            proof.add_fault(node.lineno, "a claim's sentence holds a control character")
        else:
            proof.claims.append(Claim(node.msg.value, node.lineno))


def _read_options(proof: Proof, root: Path) -> None:
    lines = [line.rstrip() for line in proof.source.split("\n")]
    if "# /// script" not in lines:
        if "# [tool.proofbook]" in lines:
            message = "options are read only between `# /// script` and `# ///`"
            proof.add_fault(lines.index("# [tool.proofbook]") + 1, message)
        return
    start = lines.index("# /// script") + 1
    header = []
    for line in lines[start:]:
        if line == "# ///" or not line.startswith("#"):
            break
        header.append(line[1:].removeprefix(" "))
    if lines[start + len(header) :][:1] != ["# ///"]:
        proof.add_fault(start, "the header is not closed by a line `# ///`")
        return
    for key, value in _options(proof, header, start):
        pattern = re.compile(rf"""(^|[\s.{{,"']){re.escape(key)}["']?\s*=""")
        place = start + next((n for n, text in enumerate(header, 1) if pattern.search(text)), 0)
        if key not in _OPTIONS:
            proof.add_fault(place, f"unknown option {key!r}{near_miss(key, _OPTIONS)}")
        elif not _is_valid(key, value):
            proof.add_fault(place, f"`{key}` must be {_OPTIONS[key]}")
        else:
            setattr(proof, key, value)
            if key == "inputs":
                try:
                    input_files(proof.path, value, root)
                except InputError as error:
                    proof.add_fault(place, str(error))


def _options(proof: Proof, header: list[str], start: int) -> Iterator[tuple[str, Any]]:
    import tomllib

    try:
        table = tomllib.loads("\n".join(header) + "\n")
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"at line (\d+)", str(error))
        reason = str(error).partition(" (at ")[0]
        proof.add_fault(start + (int(line[1]) if line else 0), f"the header is not TOML: {reason}")
        return
    tool = table.get("tool", {})
    options = tool.get("proofbook", {}) if isinstance(tool, dict) else None
    if not isinstance(options, dict) or table.keys() & _OPTIONS.keys():
        proof.add_fault(start, "options go under a line `# [tool.proofbook]`")
    else:
        yield from options.items()


def _is_valid(key: str, value: object) -> bool:
    if key == "timed":
        return isinstance(value, bool)
    if key == "timeout":
        return isinstance(value, int | float) and value is not True and 0 < value < math.inf
    return isinstance(value, list) and all(isinstance(item, str) and item for item in value)
