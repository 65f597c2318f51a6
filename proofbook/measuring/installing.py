"""Installs the proofs' requirements with pip, in the builds that the book prefers."""

from __future__ import annotations

import subprocess
from collections.abc import Callable, Iterator
from itertools import takewhile
from pathlib import Path

from proofbook.base.faults import BookError, Fault, shown_path
from proofbook.measuring.dependencies import declared
from proofbook.measuring.interpreter import Interpreter
from proofbook.measuring.pins import Pin, read_pins, unmet_pins
from proofbook.measuring.script import Proof

#: Beside requirements.txt: pip's options and lines for builds that meet its pins and are smaller,
#: say, but may be out of reach. No fingerprint holds it.
PREFERRED = "requirements-preferred.txt"
_NEWS = ("Downloading", "Using cached", "Processing", "Installing", "Successfully")


def install_missing(
    python: Interpreter,
    requirements: Path,
    progress: Callable[[str], None],
    any_version: bool = False,
) -> bool:
    """Whether there was anything to install."""
    unmet = _unmet(python, requirements)
    if any_version:
        unmet = [pin for pin in unmet if pin.package not in python.versions]
    if not unmet:
        return False
    progress(f"installing {shown_path(requirements)} for {', '.join(pin.text for pin in unmet)}")
    preferred, missing = requirements.with_name(PREFERRED), {pin.package for pin in unmet}
    if wanted := [pin for pin in _unmet(python, preferred) if pin.package in missing]:
        _try_preferred(python, preferred, wanted, progress)
    if failure := _pip(python, requirements, progress):
        reason = "\n  ".join(failure[-5:])
        raise BookError(Fault(requirements, 0, f"pip could not install these:\n  {reason}"))
    return True


def install_declared(
    python: Interpreter,
    proofs: list[Proof],
    requirements: Path,
    progress: Callable[[str], None],
    any_version: bool = False,
) -> bool:
    """The `dependencies` of these headers. Whether there was anything to install."""
    pins = [pin for proof in proofs for pin in declared(proof)]
    unmet = unmet_pins(pins, python.versions, python.version)
    if any_version:
        unmet = [pin for pin in unmet if pin.package not in python.versions]
    if not unmet:
        return False
    progress(f"installing {', '.join(dict.fromkeys(pin.text for pin in unmet))} for the headers")
    # With all that is asked for, so that pip breaks no pin and no other header to meet one.
    if failure := _pip(python, requirements, progress, *dict.fromkeys(pin.text for pin in pins)):
        message = "pip could not install the dependencies:\n  " + "\n  ".join(failure[-15:])
        raise BookError(Fault(unmet[0].path, unmet[0].line, message))
    return True


def _unmet(python: Interpreter, file: Path) -> list[Pin]:
    return unmet_pins(read_pins(file), python.versions, python.version)


def _try_preferred(
    python: Interpreter, file: Path, wanted: list[Pin], progress: Callable[[str], None]
) -> None:
    """Without dependencies, so that the file's index is trusted for nothing but what it names."""
    names = ", ".join(pin.text.partition(";")[0].strip() for pin in wanted)
    progress(f"  trying {names} first, as {shown_path(file)} asks")
    for line in _opening_comment(file):
        progress(f"  | {line}")
    # A wheel that pip's find-links already offer saves the trip.
    if not _pip(python, file, progress, "--no-deps", "--no-index"):
        return
    if failure := _pip(python, file, progress, "--no-deps", "--retries=1", "--timeout=15"):
        progress(f"  {failure[-1]}")
        progress(f"  {names} cannot be had, so pip now fetches the usual build")


def _opening_comment(file: Path) -> Iterator[str]:
    """The author's word on what is at stake."""
    lines = file.read_text("utf-8-sig", "replace").splitlines()
    return (line.lstrip("# ") for line in takewhile(lambda line: line.startswith("#"), lines))


def _pip(
    python: Interpreter, file: Path, progress: Callable[[str], None], *options: str
) -> list[str]:
    """What pip said if it failed, and else nothing."""
    options += ("--disable-pip-version-check", "--no-input", "--progress-bar=off")
    options += ("-r", file.name) if file.is_file() else ()
    lines = []
    with subprocess.Popen(
        [python.path, "-m", "pip", "install", *options],
        cwd=file.parent,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as pip:
        for line in filter(None, map(str.strip, pip.stdout or ())):
            lines.append(line)
            if line.startswith(_NEWS):
                progress(f"  {line}")
    return (lines or [f"pip ended with status {pip.returncode}"]) if pip.returncode else []
