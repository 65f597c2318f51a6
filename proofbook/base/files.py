"""Reading files strictly, and writing them so that a crash never leaves half of one."""

from __future__ import annotations

import hashlib
import os
import shutil
from collections.abc import Container, Iterable, Iterator, Mapping
from pathlib import Path

from proofbook.base.faults import BookError, Fault


def decode(data: bytes, path: Path, encoding: str = "utf-8-sig") -> str:
    """The one way from a file's bytes to its text. Raises BookError, with the line."""
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(encoding).count("\n") + 1
        name = encoding.upper().removesuffix("-SIG")
        message = f"this is not {name}; save the file as {name}"
        raise BookError(Fault(path, line, message)) from None


def write_atomically(path: Path, content: str | bytes, *, durable: bool = False) -> bool:
    """Replace the file in one step, unless it already holds this. Return whether it changed.

    `durable` is for what cannot be built again: it waits until the bytes are on the disk.
    """
    data = content.encode("utf-8") if isinstance(content, str) else content
    path = Path(os.path.realpath(path))  # a linked file stays a link
    exists = path.is_file()
    if exists and path.read_bytes() == data:
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with temporary.open("wb") as stream:
            stream.write(data)
            if durable:
                stream.flush()
                os.fsync(stream.fileno())
        if exists:
            shutil.copymode(path, temporary)
        os.replace(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)
    return True


def digest(*parts: str | bytes) -> str:
    """A name for some content."""
    hashed = hashlib.sha256()
    for part in parts:
        data = part.encode("utf-8", "surrogateescape") if isinstance(part, str) else part
        hashed.update(b"%d:" % len(data) + data)
    return hashed.hexdigest()[:32]


def file_digest(path: str | Path) -> str:
    """The digest of a file's bytes, or an empty string when it cannot be read."""
    try:
        with open(path, "rb") as stream:
            return digest(stream.read())
    except OSError:
        return ""


def mirror(folder: Path, files: Mapping[str, str | bytes]) -> None:
    """Make a folder that the tool owns hold these files and no others."""
    for name, content in files.items():
        write_atomically(folder / name, content)
    keep_only(folder, {folder / name for name in files})


def keep_only(folder: Path, wanted: Container[Path]) -> None:
    """Remove every other file below the folder, and the folders that are then empty."""
    for parent, _folders, names in os.walk(folder, topdown=False):
        for name in names:
            if Path(parent, name) not in wanted:
                os.unlink(os.path.join(parent, name))
        if not os.listdir(parent):
            os.rmdir(parent)


def files_below(folders: Iterable[Path], skip: Iterable[Path] = ()) -> Iterator[Path]:
    skipped = set(map(str, skip))
    for folder in folders:
        for parent, children, names in os.walk(folder, followlinks=True):
            if "pyvenv.cfg" in names:
                children.clear()
                continue
            children[:] = sorted(
                name
                for name in children
                if _counts(name) and os.path.join(parent, name) not in skipped
            )
            yield from (Path(parent, name) for name in sorted(names) if _counts(name))


def _counts(name: str) -> bool:
    """Editors leave files of their own beside a page."""
    is_editors = name.startswith((".", "#")) or name.endswith(("~", ".mo", ".swp", ".tmp"))
    return not is_editors and name not in {"__pycache__", "_build", "node_modules"}
