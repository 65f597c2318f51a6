"""What a script says without being run: its claims, its options and what it may import."""

from __future__ import annotations

import ast
import io
import re
import unicodedata
import warnings
from dataclasses import dataclass, field
from pathlib import Path

from proofbook.base.faults import BookError, Fault
from proofbook.base.files import decode
from proofbook.measuring.fingerprint import InputError, input_files
from proofbook.measuring.header import Header, HeaderError, read_header
from proofbook.measuring.kinds import KINDS, PYTHON, Kind
from proofbook.measuring.options import OPTIONS, option_problem, sentence_problem

DEFAULT_TIMEOUT = 300
_NAME = re.compile(r"\w[\w-]*")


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
    header: Header = field(default_factory=Header)
    uses: list[str] = field(default_factory=list)  # the proofs whose values it reads
    pictures: dict[str, str] = field(default_factory=dict)  # each file's alt text
    build: str = ""
    run: str = ""
    named_claims: dict[str, Claim] = field(default_factory=dict)  # those that a header holds

    @property
    def kind(self) -> Kind:
        return KINDS[self.path.suffix]

    @property
    def file_name(self) -> str:
        return self.name + self.path.suffix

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
        if proof.kind is PYTHON:
            _read_claims(proof, _parse(proof.source))
        proof.header = read_header(proof.source, proof.kind.comment)
    except HeaderError as error:
        proof.add_fault(error.line, str(error))
    except OSError as error:
        proof.add_fault(0, error.strerror or str(error))
    except BookError as error:
        proof.add_fault(error.faults[0].line, error.faults[0].message)
    except SyntaxError as error:
        proof.add_fault(error.lineno or 1, f"syntax error: {error.msg}")
    except ValueError as error:
        proof.add_fault(1, f"syntax error: {error}")
    else:
        _read_options(proof, root)
        if proof.kind is not PYTHON and not proof.faults:
            _read_commands(proof)
    return proof


def _source(data: bytes, path: Path) -> str:
    """A script's text as Python reads it, whatever its BOM, coding line and line ends."""
    import tokenize

    encoding = "utf-8-sig"
    if KINDS.get(path.suffix, PYTHON) is PYTHON:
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
        elif problem := sentence_problem(node.msg.value):
            proof.add_fault(node.lineno, f"a claim's sentence {problem}")
        else:
            proof.claims.append(Claim(node.msg.value, node.lineno))


def _read_options(proof: Proof, root: Path) -> None:
    header = proof.header
    tool = header.table.get("tool", {})
    options = tool.get("proofbook", {}) if isinstance(tool, dict) else None
    if not isinstance(options, dict) or header.table.keys() & OPTIONS.keys():
        message = f"options go under a line `{proof.kind.comment} [tool.proofbook]`"
        proof.add_fault(header.start, message)
        return
    for key, value in options.items():
        if problem := option_problem(key, value, proof.kind):
            proof.add_fault(header.line_of(key), problem)
        elif key == "claims":
            for name, text in value.items():
                proof.named_claims[name] = Claim(text, header.line_of(name, inside=key))
            proof.claims = list(proof.named_claims.values())
        elif key == "uses":
            proof.uses = list(dict.fromkeys(unicodedata.normalize("NFC", name) for name in value))
        else:
            setattr(proof, key, value)
    try:
        input_files(proof.path, proof.inputs, root)
    except InputError as error:
        proof.add_fault(header.line_of("inputs"), str(error))


def _read_commands(proof: Proof) -> None:
    """The programs that they call are needs, so that a missing compiler is no failure."""
    from proofbook.measuring.commands import programs_of

    if not proof.run:
        message = 'its header must say how it is run, as in `run = "./a.out"`'
        proof.add_fault(proof.header.start, message)
    for key, command in (("build", proof.build), ("run", proof.run)):
        try:
            proof.needs = list(dict.fromkeys([*proof.needs, *programs_of(command)]))
        except ValueError as error:
            proof.add_fault(proof.header.line_of(key), f"`{key}` is no shell command: {error}")
