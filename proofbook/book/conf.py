"""Runs conf.py as Sphinx would, without Sphinx."""

from __future__ import annotations

import contextlib
import json
import os
import sys
from pathlib import Path
from typing import Any

from proofbook.base.faults import BookError, Fault
from proofbook.base.files import digest, files_below
from proofbook.book.imports import with_imports


class _Tags(set[str]):
    """Stands in for the `tags` object that Sphinx gives to conf.py."""

    def has(self, tag: str) -> bool:
        return tag in self


def run_conf(path: Path, tags: tuple[str, ...] = ()) -> tuple[dict[str, Any], tuple[Path, ...]]:
    """Its names, and the files of the extensions and modules found by its additions to sys.path."""
    namespace: dict[str, Any] = {"__file__": str(path), "tags": _Tags(tags)}
    search_path, known = list(sys.path), set(sys.modules)
    try:
        with contextlib.chdir(path.parent):
            exec(compile(path.read_bytes(), str(path), "exec"), namespace)
            added = [Path(folder).resolve() for folder in sys.path if folder not in search_path]
    except SyntaxError as error:
        raise BookError(Fault(path, error.lineno or 0, f"syntax error: {error.msg}")) from None
    except (Exception, SystemExit) as error:
        raise BookError(fault_in(path, error)) from None
    finally:
        sys.path[:] = search_path
    names = {*map(str, namespace.get("extensions", ())), *(set(sys.modules) - known)}

    def find(top: str) -> list[Path]:
        if top == "proofbook":
            return []
        below = files_below(folder / top for folder in added)
        modules = (folder / f"{top}.py" for folder in added)
        return [each for each in (*modules, *below) if each.suffix == ".py" and each.is_file()]

    tops = {name.partition(".")[0] for name in names}
    files = with_imports((file for top in tops for file in find(top)), find)
    for name in set(sys.modules) - known:
        # Forgotten, so that a long-lived process sees them change.
        if Path(getattr(sys.modules[name], "__file__", None) or "").resolve() in files:
            del sys.modules[name]
    return namespace, tuple(sorted(files))


def settings_digest(settings: dict[str, Any]) -> str:
    """A setting may come from the environment or a file, and change while conf.py does not."""
    public = {name: value for name, value in settings.items() if not name.startswith("_")}
    try:
        return digest(json.dumps(public, default=_plain, skipkeys=True))
    except ValueError:  # a value that holds itself
        return ""


def _plain(value: object) -> object:
    if isinstance(value, set | frozenset):
        return sorted(each for each in value if isinstance(each, str))
    return os.fspath(value) if isinstance(value, Path) else None


def fault_in(path: Path, error: BaseException) -> Fault:
    import traceback

    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno or 0 for frame in frames if frame.filename == str(path)]
    return Fault(path, lines[-1] if lines else 0, f"{type(error).__name__}: {error}")
