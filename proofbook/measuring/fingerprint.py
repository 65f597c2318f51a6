"""What a record depends on, as one digest: contents only, never times or absolute paths."""

from __future__ import annotations

import codecs
import glob
import os
import unicodedata
from collections.abc import Iterable, Mapping
from pathlib import Path, PureWindowsPath

from proofbook.base.files import digest
from proofbook.measuring.record import Depends


class InputError(Exception):
    """A declared input that names no file of the book."""


def fingerprint(
    script: bytes, files: Mapping[str, bytes], packages: Iterable[str], pins: Mapping[str, str]
) -> str:
    """`files` are the helpers and inputs, by their path from the script's folder."""
    parts: list[str | bytes] = [normalised("script.py", script)]
    named = {unicodedata.normalize("NFC", name): data for name, data in files.items()}
    for name in sorted(named):
        parts += ["file", name, normalised(name, named[name])]
    for package in sorted(set(packages) & pins.keys()):
        parts += ["pin", pins[package]]
    return digest(*parts)


def part_digests(
    name: str,
    script: bytes,
    files: Mapping[str, bytes],
    packages: Iterable[str],
    pins: Mapping[str, str],
) -> dict[str, str]:
    """The same parts, each by itself. `name` is that of the script's file."""
    parts = {f"file {name}": digest(normalised("script.py", script))}
    parts |= {f"file {file}": digest(normalised(file, files[file])) for file in sorted(files)}
    parts |= {f"pin {each}": digest(pins[each]) for each in sorted(set(packages) & pins.keys())}
    return {unicodedata.normalize("NFC", part): value for part, value in parts.items()}


def normalised(name: str, data: bytes) -> bytes:
    """The bytes as they are in every checkout. As in git, a NUL marks a file as binary."""
    if b"\0" in data:
        return data
    data = data.replace(b"\r\n", b"\n")
    if name.endswith(".py"):
        return data.removeprefix(codecs.BOM_UTF8).rstrip(b"\n") + b"\n"
    return data


def from_script(script: Path, path: Path) -> str:
    return Path(os.path.relpath(path, script.parent)).as_posix()


def files_used(script: Path, depends: Depends, root: Path) -> list[Path]:
    modules = [_book_file(script, name, root) for name in depends.modules]
    return sorted({*modules, *input_files(script, depends.inputs, root)})


def _book_file(script: Path, name: str, root: Path) -> Path:
    """The path that `name` has from the script's folder."""
    path = Path(os.path.normpath(script.parent / name))
    inside = path.is_relative_to(root) and path.resolve().is_relative_to(root.resolve())
    if PureWindowsPath(name).anchor or not inside:
        raise InputError(f"the input {name!r} leads outside the book, or is an absolute path")
    return path


def input_files(script: Path, inputs: Iterable[str], root: Path) -> list[Path]:
    """The files that `inputs` name, each a file, a folder or a glob."""
    found: set[Path] = set()
    for name in inputs:
        if "\0" in name:
            raise InputError(f"the input {name!r} is no path")
        path = _book_file(script, name, root)
        if path.is_file():
            found.add(path)
            continue
        pattern = f"{glob.escape(name)}/**" if path.is_dir() else name
        matches = [
            _book_file(script, match, root)
            for match in glob.glob(pattern, root_dir=script.parent, recursive=True)
            if "__pycache__" not in match and (script.parent / match).is_file()
        ]
        if not matches:
            raise InputError(f"the input {name!r} is not found from the script's folder")
        found.update(matches)
    return sorted(found - {script})
