"""PEP 723's `dependencies` and `requires-python`, held against the interpreter and the pins."""

from __future__ import annotations

from collections.abc import Iterator

from proofbook.base.faults import Fault, shown_path
from proofbook.measuring.interpreter import Interpreter
from proofbook.measuring.pins import Pin, package_name, unmet_pins
from proofbook.measuring.script import Proof


def declared(proof: Proof) -> list[Pin]:
    """Those of its dependencies that are well formed."""
    listed, line = proof.header.table.get("dependencies"), proof.header.line_of("dependencies")
    named = ((_package(text), text) for text in listed) if isinstance(listed, list) else ()
    return [Pin(package, text, proof.path, line) for package, text in named if package]


def _package(text: object) -> str:
    from packaging.requirements import InvalidRequirement, Requirement

    try:
        return package_name(Requirement(text).name) if isinstance(text, str) else ""
    except InvalidRequirement:
        return ""


def header_fault(proof: Proof, key: str, message: str, warning: bool = True) -> Fault:
    return Fault(proof.path, proof.header.line_of(key), f"proof {proof.name}: {message}", warning)


def malformed(proof: Proof, warning: bool) -> Iterator[Fault]:
    table = proof.header.table
    listed = table.get("dependencies", [])
    if not isinstance(listed, list) or not all(map(_package, listed)):
        message = '`dependencies` must be a list of requirements, such as ["numpy==2.4.6"]'
        yield header_fault(proof, "dependencies", message, warning)
    if "requires-python" in table and _allows(table["requires-python"], "3") is None:
        message = '`requires-python` must be a range of versions, such as ">=3.11"'
        yield header_fault(proof, "requires-python", message, warning)


def _allows(versions: object, version: str) -> bool | None:
    from packaging.specifiers import InvalidSpecifier, SpecifierSet

    try:
        if isinstance(versions, str):
            return SpecifierSet(versions).contains(version, prereleases=True)
    except InvalidSpecifier:
        pass
    return None


def unmet_dependencies(proof: Proof, python: Interpreter, allowed: bool) -> list[Fault]:
    """Warnings, if it is `allowed` to run all the same."""
    faults = list(malformed(proof, allowed))
    wanted = proof.header.table.get("requires-python")
    if wanted and _allows(wanted, python.version) is False:
        message = f"it requires Python {wanted}, and this is {python.version}"
        remedy = "" if allowed else "; name another in `proofbook_python`"
        faults.append(header_fault(proof, "requires-python", message + remedy, allowed))
    for pin in unmet_pins(declared(proof), python.versions, python.version):
        version = python.versions.get(pin.package)
        found = f"{version} is installed" if version else "that is not installed"
        remedy = "" if allowed else "; install it (`--install` does)"
        message = f"it depends on {pin.text}, and {found}{remedy}"
        faults.append(header_fault(proof, "dependencies", message, allowed))
    return faults


def disagreements(proof: Proof, pins: list[Pin]) -> Iterator[Fault]:
    """Where one of the two names a version that the other rules out."""
    for ours in declared(proof):
        theirs = [pin for pin in pins if pin.package == ours.package and _package(pin.text)]
        if theirs and all(_rules_out(ours, pin) or _rules_out(pin, ours) for pin in theirs):
            place = f"{shown_path(theirs[0].path)}:{theirs[0].line}"
            message = f"it depends on {ours.text}, but {place} has {theirs[0].text}"
            yield header_fault(proof, "dependencies", message)


def _rules_out(one: Pin, other: Pin) -> bool:
    """Whether all that `other` allows lies on a side of one of its bounds that `one` forbids."""
    from packaging.requirements import Requirement
    from packaging.version import InvalidVersion, Version

    ours, theirs = Requirement(one.text).specifier, Requirement(other.text).specifier
    try:
        for bound in theirs:
            version = Version(bound.version.removesuffix(".*"))
            if bound.operator == "==" and "*" not in bound.version:
                # 2.13.0+cpu meets ==2.13.0, so the two agree.
                has_local = any(each.version.startswith(f"{version}+") for each in ours)
                return not has_local and not ours.contains(version, prereleases=True)
            ceilings = (Version(each.version) for each in ours if each.operator == "<")
            if bound.operator in ("==", ">=", ">", "~=") and any(c <= version for c in ceilings):
                return True
    except InvalidVersion:
        pass
    return False
