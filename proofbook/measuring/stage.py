"""A script with its helpers and inputs: copied for a run, or zipped for a reader."""

from __future__ import annotations

import io
import os
import shutil
import sys
import zipfile
from collections.abc import Container, Iterable, Iterator, Mapping
from pathlib import Path

from proofbook.measuring.fingerprint import input_files, normalised
from proofbook.measuring.kinds import PYTHON
from proofbook.measuring.script import Proof, mentioned_modules


class Stage:
    """It keeps the bytes that it copies, so a fingerprint is of what ran, not of a later edit."""

    def __init__(
        self,
        proof: Proof,
        root: Path,
        modules: list[Path],
        helpers: list[Path],
        installed: Container[str] = (),
    ) -> None:
        self.proof = proof
        self.root = root
        self.values: dict[str, bytes] = {}  # the files of other proofs' values
        if proof.kind is not PYTHON:
            helpers = []  # nothing would notice that it read one
        self.inputs = input_files(proof.path, proof.inputs, root)
        self.contents = {path: path.read_bytes() for path in (proof.path, *self.inputs, *helpers)}
        self.imports: set[str] = set()  # the modules that the code names
        self.local: set[Path] = set()  # the book's files among them
        self._modules = set(modules)
        self._installed = installed
        if proof.kind is PYTHON:
            self._follow(proof.path)

    def copy_to(self, copy: Path) -> Path:
        """Lay the files out as they are in the book. Return the script's new path."""
        for path, data in self.contents.items():
            copied = copy / path.relative_to(self.root)
            copied.parent.mkdir(parents=True, exist_ok=True)
            # A shell takes a checkout's carriage returns for parts of words.
            is_shell = path == self.proof.path and path.suffix == ".sh"
            copied.write_bytes(normalised("script.py", data) if is_shell else data)
            if is_shell:
                copied.chmod(0o755)
            elif path in self.inputs:
                shutil.copymode(path, copied)
        script = copy / self.proof.path.relative_to(self.root)
        for name, data in self.values.items():
            script.with_name(name).write_bytes(data)
        return script

    def _follow(self, path: Path) -> None:
        for name in mentioned_modules(self.contents[path]):
            dots = len(name) - len(name.lstrip("."))
            if dots:
                folders = list(path.parents)[dots - 1 : dots]
            else:
                self.imports.add(name)
                top = name.partition(".")[0]
                if top[:1] != "_" and (top in sys.stdlib_module_names or top in self._installed):
                    continue  # not the proof that happens to have this name
                # Its own folder, and those above, which a script can add to sys.path.
                folders = list(self.proof.path.parents)
            for found in self._find(name[dots:].split("."), folders):
                if found not in self.local and found != self.proof.path:
                    self.local.add(found)
                    self.contents.setdefault(found, found.read_bytes())
                    self._follow(found)

    def _find(self, parts: list[str], folders: Iterable[Path]) -> Iterator[Path]:
        for folder in folders:
            steps = [folder.joinpath(*parts[: n + 1]) for n in range(len(parts))]
            files = [file for step in steps for file in (step / "__init__.py", Path(f"{step}.py"))]
            if found := self._modules.intersection(files):
                yield from found
                return


def bundle(name: str, files: list[Path], values: Mapping[str, bytes]) -> bytes:
    """One folder, in which the files lie to each other as in the book. Equal files, equal bytes."""
    top = Path(os.path.commonpath([path.parent for path in files]))
    contents = {path: _as_in_any_checkout(path) for path in files}
    contents |= {files[0].with_name(file): data for file, data in values.items()}
    members = {f"{name}/{path.relative_to(top).as_posix()}": contents[path] for path in contents}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for member, data in sorted(members.items()):
            info = zipfile.ZipInfo(member, date_time=(1980, 1, 1, 0, 0, 0))
            info.create_system = 3  # Unix, wherever it is built
            info.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(info, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _as_in_any_checkout(path: Path) -> bytes:
    data = path.read_bytes()
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        return data  # it may be binary, where no byte is a line end
    return normalised(path.name, data)
