"""Why a record is stale.

Format 2 has a digest of each part. Format 1 has one of them all, so earlier states of the parts
are tried until one gives that digest: then the answer is as certain.
"""

from __future__ import annotations

import os
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from itertools import islice
from pathlib import Path

from proofbook.base.faults import BookError, shown_path
from proofbook.measuring.fingerprint import (
    InputError,
    files_used,
    fingerprint,
    from_script,
    part_digests,
)
from proofbook.measuring.folder import ProofFolder
from proofbook.measuring.order import values_file
from proofbook.measuring.pins import canonical_pins, read_pins
from proofbook.measuring.predating import earlier_scripts
from proofbook.measuring.record import Record

_MOST_GUESSES = 50  # each digests every input
_MOST_NAMED = 8


@dataclass(frozen=True)
class _Parts:
    script: bytes
    files: dict[str, bytes]
    pins: dict[str, str]


def why_stale(proofs: ProofFolder, name: str) -> str:
    """Nothing, if its record is fresh, missing or damaged."""
    proof = proofs.get(name)
    if not proof or proofs.record(name) or not (record := proofs.stored_record(name)):
        return ""
    try:
        paths = files_used(proof.path, record.depends, proofs.root)
        files = {from_script(proof.path, path): path.read_bytes() for path in paths}
        files |= proofs.values_files(record.depends.uses)
        now = _Parts(proof.path.read_bytes(), files, proofs.pins_by_package)
    except InputError as error:
        return str(error)
    except OSError as error:
        gone = isinstance(error, FileNotFoundError)
        return f"{shown_path(Path(error.filename))} {'was removed' if gone else 'is unreadable'}"
    return _explain(proofs, proof.path, record, now)


def _explain(proofs: ProofFolder, script: Path, record: Record, now: _Parts) -> str:
    packages = record.depends.packages

    def digests(parts: _Parts) -> dict[str, str]:
        return part_digests(script.name, parts.script, parts.files, packages, parts.pins)

    def fits(parts: _Parts) -> bool:
        scripts = parts.script, *earlier_scripts(record, parts.script, parts.pins)
        digests = (fingerprint(each, parts.files, packages, parts.pins) for each in scripts)
        return record.fingerprint in digests

    if fits(now):
        return "another proof has the same name"
    new, old = digests(now), record.depends.parts
    if not old:
        guesses = islice(_guesses(proofs, script, record, now), _MOST_GUESSES)
        old = next(map(digests, filter(fits, guesses)), {})
    used = {f"file {values_file(each)}": each for each in record.depends.uses}

    def named(part: str) -> str:
        kind, _, name = part.partition(" ")
        return f"the pin of {name}" if kind == "pin" else shown_path(script.parent / name)

    def change(part: str) -> str:
        if part in used:
            state = "changed" if part in new else "are not fresh"
            return f"the values of {used[part]} {state}"
        state = "was added" if part not in old else "changed" if part in new else "was removed"
        return f"{named(part)} {state}"

    if old:
        return _listed([change(part) for part in old | new if old.get(part) != new.get(part)], "; ")
    if len(new) == 1:
        return f"{shown_path(script)} changed"
    return f"one or more of these changed: {_listed([named(part) for part in new], ', ')}"


def _listed(items: list[str], mark: str) -> str:
    rest = [f"and {len(items) - _MOST_NAMED} more"] if len(items) > _MOST_NAMED else []
    return mark.join(items[:_MOST_NAMED] + rest)


def _guesses(proofs: ProofFolder, script: Path, record: Record, now: _Parts) -> Iterator[_Parts]:
    yield from _committed(proofs, script, record, now)
    ran = {
        package: f"{package}=={version.partition('+')[0]}"
        for package, version in record.machine.packages.items()
    }
    yield replace(now, pins=now.pins | {each: ran[each] for each in ran.keys() & now.pins.keys()})
    for package in ran:
        yield replace(now, pins=now.pins | {package: ran[package]})
    for package in now.pins.keys() & record.depends.packages:
        yield replace(now, pins={each: now.pins[each] for each in now.pins if each != package})
    for file in now.files:
        yield replace(now, files={each: now.files[each] for each in now.files if each != file})


def _committed(proofs: ProofFolder, script: Path, record: Record, now: _Parts) -> Iterator[_Parts]:
    """As they were in the last commit of the record."""

    def git(*arguments: str) -> bytes | None:
        command = ["git", "--literal-pathspecs", *arguments]
        try:
            return subprocess.check_output(command, cwd=script.parent, stderr=subprocess.DEVNULL)
        except (OSError, subprocess.SubprocessError):
            return None

    path = from_script(script, proofs.record_path(record.name))
    if not (commit := (git("rev-list", "-1", "HEAD", "--", path) or b"").decode().strip()):
        return

    def then(name: str) -> bytes | None:
        return git("cat-file", "blob", f"{commit}:./{name}")

    names = set(now.files)
    if patterns := [os.path.normpath(each) for each in record.depends.inputs]:
        root = from_script(script, proofs.root)
        listing = os.fsdecode(git("ls-tree", "-rz", "--name-only", commit, "--", root) or b"")
        for name in listing.split("\0"):
            is_input = any(fnmatch(name, p) or fnmatch(name, f"{p}/*") for p in patterns)
            if is_input and not (script.parent / name).exists():
                names.add(name)
    files = {name: data for name in names if (data := then(name)) is not None}
    yield (parts := _Parts(then(script.name) or b"", files, now.pins))
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "requirements.txt")
        copy.write_bytes(then(from_script(script, proofs.requirements)) or b"")
        try:
            pins = canonical_pins(read_pins(copy))
        except BookError:
            return
    yield replace(parts, pins=pins)
