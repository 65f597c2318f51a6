"""Highlights each piece of code once, for every language, format and later build."""

from __future__ import annotations

import contextlib
import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sphinx.highlighting import PygmentsBridge, logger

from proofbook.base.files import digest, write_atomically


@contextlib.contextmanager
def remembered_highlighting(folder: Path, setup: str) -> Iterator[None]:
    """`setup` stands for the lexers and styles, which an extension or a setting may change."""
    highlight_block = PygmentsBridge.highlight_block
    warnings: list[logging.LogRecord] = []

    def note(record: logging.LogRecord) -> bool:
        warnings.append(record)
        return True

    def remembered(
        bridge: PygmentsBridge,
        source: str,
        lang: str,
        opts: dict[str, Any] | None = None,
        force: bool = False,
        location: Any = None,
        **options: Any,
    ) -> str:
        how = (
            bridge.formatter,
            bridge.formatter_args,
            bridge.latex_engine,
            lang,
            opts,
            force,
            options,
        )
        path = folder / digest(setup, source, repr(how))
        with contextlib.suppress(OSError):
            return path.read_bytes().decode("utf-8")
        warnings.clear()
        text = highlight_block(bridge, source, lang, opts, force, location, **options)
        if not warnings:  # or the warning would be given only once
            write_atomically(path, text)
        return text

    logger.logger.addFilter(note)
    PygmentsBridge.highlight_block = remembered  # type: ignore[method-assign,assignment]
    try:
        yield
    finally:
        PygmentsBridge.highlight_block = highlight_block  # type: ignore[method-assign]
        logger.logger.removeFilter(note)
