"""What `check` says of headers that would fail a reader who runs the script with `uv run`."""

from __future__ import annotations

import ast
import sys
import warnings
from collections.abc import Iterator

from proofbook.base.faults import BookError, Fault
from proofbook.measuring.dependencies import declared, disagreements, header_fault, malformed
from proofbook.measuring.folder import ProofFolder
from proofbook.measuring.interpreter import inspect_interpreter
from proofbook.measuring.kinds import PYTHON
from proofbook.measuring.pins import package_name
from proofbook.measuring.script import Proof


def header_warnings(proofs: ProofFolder) -> Iterator[Fault]:
    """Only warnings, since such a book builds."""
    providers = None
    own = {part for path in proofs.modules for part in path.relative_to(proofs.folder).parts}
    for proof in filter(None, map(proofs.get, proofs.names())):
        if proof.faults or not proof.header.start:
            continue
        yield from malformed(proof, warning=True)
        yield from disagreements(proof, proofs.pins)
        if proof.kind is PYTHON and (modules := _foreign_imports(proofs, proof)):
            providers = _providers(proofs.python) if providers is None else providers
            modules = {m for m in modules if m in providers or own.isdisjoint({m, f"{m}.py"})}
            if left_out := _left_out(proofs, proof, modules, providers):
                listed = ", ".join(f'"{each}"' for each in left_out)
                message = f"`uv run` would not find all that it imports; add {listed} to"
                message += " `dependencies = [...]`, at the top of its header"
                yield header_fault(proof, "dependencies", message)


def _providers(python: str) -> dict[str, list[str]]:
    try:
        return inspect_interpreter(python).providers
    except BookError:  # a book with fresh records needs no interpreter
        return {}


def _left_out(
    proofs: ProofFolder, proof: Proof, modules: set[str], providers: dict[str, list[str]]
) -> list[str]:
    listed = {pin.package for pin in declared(proof)}
    installed = {package for packages in providers.values() for package in packages}
    pins, record = {pin.package: pin.text for pin in proofs.pins}, proofs.record(proof.name)
    missing = set()
    for module in modules:
        packages = providers.get(module, [name := package_name(module)])
        if module not in providers and name not in pins:
            # It may come from a package of another name, or be one that the script makes.
            if record:
                packages = [name] if name in record.depends.packages else []
            elif listed - installed - {package_name(each) for each in modules}:
                packages = []
        if packages and listed.isdisjoint(packages):
            missing.add(pins.get(packages[0], packages[0]))
    return sorted(missing)


def _foreign_imports(proofs: ProofFolder, proof: Proof) -> set[str]:
    """Those of the script and its helpers, less the standard library's."""
    files, found = proofs.files(proof.name), set[str]()
    for path in (each for each in files if each.suffix == ".py"):
        try:
            with warnings.catch_warnings(action="ignore"):
                found.update(_required(ast.parse(path.read_bytes())))
        except (OSError, SyntaxError, ValueError):
            continue  # a run reports it
    # A proof may be named like the package that it imports.
    local = {part.removesuffix(".py") for path in files[1:] for part in path.parts[-2:]}
    return found - local - sys.stdlib_module_names - {"__main__"}


def _required(tree: ast.AST) -> Iterator[str]:
    """The top-level names that it imports, but for those that it is ready to do without."""
    waiting = [tree]
    while waiting:
        match node := waiting.pop():
            case ast.Import(names):
                yield from (alias.name.partition(".")[0] for alias in names)
            case ast.ImportFrom(str(module), level=0):
                yield module.partition(".")[0]
            case ast.Try(handlers=handlers) if any(map(_forgives, handlers)):
                waiting += node.finalbody
            case ast.If(ast.Name("TYPE_CHECKING") | ast.Attribute(attr="TYPE_CHECKING")):
                waiting += node.orelse
            case _:
                waiting += ast.iter_child_nodes(node)


def _forgives(handler: ast.ExceptHandler) -> bool:
    caught = {each.id for each in ast.walk(handler.type or handler) if isinstance(each, ast.Name)}
    return not handler.type or not caught.isdisjoint({"ImportError", "ModuleNotFoundError"})
