"""What the installed packages offer. Listing it reads the metadata of every one."""

from __future__ import annotations

import os
import sys
from importlib import metadata

from proofbook.base.cache import Cache
from proofbook.base.files import digest


def entry_points(cache: Cache, group: str) -> list[metadata.EntryPoint]:
    def read() -> list[tuple[str, str]]:
        return [(each.name, each.value) for each in metadata.entry_points(group=group)]

    folders = (f"{each} {os.stat(each).st_mtime_ns}" for each in sys.path if os.path.isdir(each))
    found = cache.remember(f"entry points {group}", digest(*dict.fromkeys(folders)), read)
    return [metadata.EntryPoint(name, value, group) for name, value in found]
