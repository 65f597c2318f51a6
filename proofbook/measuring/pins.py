"""The pins in proofs/requirements.txt, and whether installed versions meet them."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from proofbook.base.faults import BookError, Fault
from proofbook.base.files import decode


@dataclass(frozen=True)
class Pin:
    package: str
    text: str  # as written, less its comment and hashes
    path: Path
    line: int


def package_name(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def read_pins(path: Path, including: tuple[Path, ...] = ()) -> list[Pin]:
    if not path.is_file() or path.resolve() in including:
        return []
    data = path.read_bytes()
    # PowerShell saves `pip freeze > requirements.txt` as UTF-16.
    encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    pins, pending = [], ""
    for number, line in enumerate(decode(data, path, encoding).splitlines(), 1):
        pending += re.sub(r"(^|\s)#.*", "", line)
        if pending.endswith("\\"):
            pending = pending[:-1]
            continue
        text, pending = re.sub(r"\s--hash[= ]\S+", "", pending).strip(), ""
        if other := re.fullmatch(r"(?:-[rc]|--requirement|--constraint)[= ]*(.+)", text):
            pins += read_pins(path.parent / other[1], (*including, path.resolve()))
        elif name := re.match(r"[A-Za-z0-9][\w.-]*(?=$|[\s\[(<>=!~;@])", text):
            pins.append(Pin(package_name(name[0]), text, path, number))
    return pins


def canonical_pin(text: str) -> str:
    return "".join(re.sub(r"^[\w.-]+", lambda name: package_name(name[0]), text).split())


def canonical_pins(pins: list[Pin]) -> dict[str, str]:
    """Each package's lines, however spaced and spelled, as one text: each system may have one."""
    lines: dict[str, set[str]] = {pin.package: set() for pin in pins}
    for pin in pins:
        lines[pin.package].add(canonical_pin(pin.text))
    return {package: "\n".join(sorted(texts)) for package, texts in lines.items()}


def unmet_pins(pins: list[Pin], versions: Mapping[str, str], python: str) -> list[Pin]:
    if not pins:
        return []
    from packaging.requirements import InvalidRequirement, Requirement
    from packaging.version import InvalidVersion

    markers = {"python_full_version": python, "python_version": ".".join(python.split(".")[:2])}
    unmet = []
    for pin in pins:
        try:
            requirement = Requirement(pin.text)
        except InvalidRequirement:
            message = f"{pin.text!r} is not a requirement such as `numpy==2.4.6`"
            raise BookError(Fault(pin.path, pin.line, message)) from None
        if requirement.marker and not requirement.marker.evaluate(markers):
            continue
        version = versions.get(pin.package)
        try:
            if version is None or not requirement.specifier.contains(version, prereleases=True):
                unmet.append(pin)
        except InvalidVersion:
            unmet.append(pin)
    return unmet
