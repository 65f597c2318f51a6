"""Lets `sphinx-build source out` build a book whose conf.py lies above source/."""

from __future__ import annotations

import contextlib
from pathlib import Path
from typing import Any


def use_conf_above(names: dict[str, Any]) -> None:
    """Call it with `globals()` in source/conf.py. Sphinx then works as it does under `-c .`."""
    path = Path(names["__file__"]).resolve().parent.parent / "conf.py"
    if isinstance(names.get("tags"), set):  # proofbook's stand-in, so it was started in source/
        raise RuntimeError(f"run proofbook in {path.parent}, where the book's settings are")
    names["__file__"] = str(path)
    with contextlib.chdir(path.parent):
        exec(compile(path.read_bytes(), str(path), "exec"), names)
    own_setup = names.get("setup")

    def setup(app: Any) -> Any:
        app.confdir = path.parent  # from which paths such as html_static_path start
        return own_setup(app) if own_setup else None

    names["setup"] = setup
