"""Reading files strictly, and writing them so that a crash never leaves half of one."""

from __future__ import annotations

import contextlib
import hashlib
import os
import re
import shutil
import sysconfig
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from pathlib import Path
from stat import S_ISDIR

from proofbook.base.faults import BookError, Fault

_TEMPORARY = re.compile(r"\..+\.(\d{1,9})\.tmp")  # with its writer's process id
_MOST_LOOPS = 100  # folders that all link to each other have a factorial number of paths
_INSTALLED = [str(Path(__file__).parent.parent), *map(sysconfig.get_path, ("stdlib", "purelib"))]


def decode(data: bytes, path: Path, encoding: str = "utf-8-sig") -> str:
    """The one way from a file's bytes to its text. Raises BookError, with the line."""
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(encoding).count("\n") + 1
        name = encoding.upper().removesuffix("-SIG")
        message = f"this is not {name}; save the file as {name}"
        raise BookError(Fault(path, line, message)) from None


def write_atomically(
    path: Path, content: str | bytes, *, durable: bool = False, scratch: Path | None = None
) -> bool:
    """Replace the file in one step, unless it already holds this. Return whether it changed.

    `durable` is for what cannot be built again: it waits until the bytes are on the disk.
    `scratch` is a folder for the unfinished file, so that `kill -9` leaves none beside this one.
    """
    data = content.encode("utf-8") if isinstance(content, str) else content
    if os.path.isfile(path) and path.stat().st_size == len(data) and path.read_bytes() == data:
        return False
    real = os.path.realpath(path) if os.path.islink(path) else str(path)  # a link stays one
    if scratch:
        with contextlib.suppress(OSError):  # it may be damaged, or on another file system
            _write_through(scratch, real, data, durable)
            return True
    try:
        _write_through(os.path.dirname(real) or ".", real, data, durable)
    except OSError as error:  # which names the temporary file, or for a full disk none
        raise OSError(error.errno, error.strerror, str(path)) from None
    return True


def _write_through(folder: str | Path, path: str, data: bytes, durable: bool) -> None:
    """With strings for paths, since pathlib would double the cost of a small file."""
    parent, name = os.path.split(path)
    for each in (folder, parent or "."):
        if not os.path.isdir(each):
            os.makedirs(each, exist_ok=True)
    temporary = f"{folder}/.{name}.{os.getpid()}.tmp"
    try:
        with open(temporary, "wb") as stream:
            stream.write(data)
            if durable:
                stream.flush()
                os.fsync(stream.fileno())
        if os.path.isfile(path):
            shutil.copymode(path, temporary)
        os.replace(temporary, path)
    except BaseException:
        Path(temporary).unlink(missing_ok=True)
        raise


def sweep(folder: str | Path) -> None:
    """Remove what `write_atomically` left in this folder when its process was killed."""
    with contextlib.suppress(OSError):
        for found in filter(None, map(_TEMPORARY.fullmatch, os.listdir(folder))):
            if not _is_running(int(found[1])):
                remove(Path(folder, found[0]))


def _is_running(pid: int) -> bool:
    import psutil

    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.Error as error:
        return not isinstance(error, psutil.NoSuchProcess)


def remove(path: Path) -> None:
    """Whatever is there, if anything. A link is not followed."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    elif os.path.lexists(path):
        path.unlink(missing_ok=True)


def own_folders(*folders: Path) -> None:
    """Make folders that the tool owns, in the place of anything else that has their names."""
    for folder in folders:
        if not folder.is_dir():
            with contextlib.suppress(OSError):  # another process may have just made it
                folder.unlink()
            folder.mkdir(parents=True, exist_ok=True)


def state_of(path: Path, *, strict: bool = True) -> str:
    """A digest that changes when this file, or anything below this folder, is written to.

    Only a `strict` one sees a change whose time was put back. It also sees a new link or mode.
    """
    found, waiting = list[str](), [str(path)]
    while waiting:
        name = waiting.pop()
        with contextlib.suppress(OSError):
            stat = os.lstat(name) if found else os.stat(name)
            if S_ISDIR(stat.st_mode):
                found.append(name)
                waiting += (f"{name}/{child}" for child in sorted(os.listdir(name)))
            else:
                found.append(
                    f"{name}:{stat.st_size}:{stat.st_mtime_ns}:{strict and stat.st_ctime_ns}"
                )
    return digest("\n".join(found))


def is_installed(file: object) -> bool:
    """A book's folder may hold its venv, or proofbook itself."""
    name = f"{file}{os.sep}"
    is_package = any(f"{os.sep}{kind}-packages{os.sep}" in name for kind in ("site", "dist"))
    return is_package or any(name.startswith(each + os.sep) for each in _INSTALLED)


def digest(*parts: str | bytes) -> str:
    """A name for some content."""
    hashed = hashlib.sha256()
    for part in parts:
        data = part.encode("utf-8", "surrogateescape") if isinstance(part, str) else part
        hashed.update(b"%d:" % len(data) + data)
    return hashed.hexdigest()[:32]


def file_digest(path: str | Path) -> str:
    """The digest of a file's bytes, or an empty string when it cannot be read."""
    with contextlib.suppress(OSError):
        if os.path.isfile(path):  # a link to a device would never end
            hashed = hashlib.sha256()
            with open(path, "rb", 0) as stream:  # hashlib's own clears 256 kB for each small file
                while piece := stream.read(1 << 16):
                    hashed.update(piece)
            return hashed.hexdigest()[:32]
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


def _counts(name: str) -> bool:
    """Editors leave files of their own beside a page."""
    is_editors = name.startswith((".", "#")) or name.endswith(("~", ".mo", ".swp", ".tmp"))
    return not is_editors and name not in {"__pycache__", "_build", "node_modules"}


def files_below(
    folders: Iterable[Path], skip: Iterable[Path] = (), counts: Callable[[str], bool] = _counts
) -> Iterator[Path]:
    """Links are followed, except those that lead back to a folder on the way to them."""
    return map(Path, names_below(folders, skip, counts))


def names_below(
    folders: Iterable[Path], skip: Iterable[Path] = (), counts: Callable[[str], bool] = _counts
) -> Iterator[str]:
    skipped = set(map(os.path.realpath, skip))
    for folder in folders:
        for parent, names in _walk(folder, skipped, counts, []):
            yield from (os.path.join(parent, name) for name in sorted(names) if counts(name))


def looping_links(folder: Path, skip: Iterable[Path] = ()) -> list[Path]:
    """The links that `files_below` does not follow, and that Sphinx would for ever."""
    loops: list[Path] = []
    for _step in _walk(folder, set(map(os.path.realpath, skip)), ".git".__ne__, loops):
        pass
    return loops


def _walk(
    folder: Path, skipped: set[str], counts: Callable[[str], bool], loops: list[Path]
) -> Iterator[tuple[str, list[str]]]:
    ways = {str(folder): [os.path.realpath(folder)]}  # the real folders that lead to each
    for parent, children, names in os.walk(folder, followlinks=True):
        way, wanted = ways.pop(parent), sorted(filter(counts, children))
        children.clear()
        if "pyvenv.cfg" in names:
            continue
        for name in wanted:
            path, real = os.path.join(parent, name), os.path.join(way[-1], name)
            if os.path.islink(path):
                real = os.path.realpath(path)
                if any(Path(each).is_relative_to(real) for each in way):
                    loops.append(Path(path))
                    continue
            if real not in skipped:
                children.append(name)
                ways[path] = [*way, real]
        if len(loops) > _MOST_LOOPS:
            raise BookError(Fault(loops[0], 0, "this link is one of too many that loop; remove it"))
        yield parent, names
