"""The `?v=` in the address of a script or a stylesheet."""

from __future__ import annotations

from functools import cache

from sphinx.builders import html
from sphinx.builders.html._assets import _file_checksum, _file_checksum_inner


def forget_checksums() -> None:
    """Sphinx keeps them by path for as long as the process lives, and a worker builds again."""
    _file_checksum_inner.cache_clear()
    vars(html)["_file_checksum"] = cache(_file_checksum)  # or each page resolves each path again
