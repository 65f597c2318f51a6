"""Python keeps a module's bytecode, but compiles its regular expressions at every start."""

from __future__ import annotations

import contextlib
import functools
import os
import re
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

from proofbook.base.cache import Cache

_PATTERNS = "regular expressions"
_MOST_PATTERNS = 3000


@functools.cache
def _known(cache: Cache, process: int) -> dict[tuple[Any, int], tuple[Any, ...]]:
    """Read once by each process. A fork may find more than its parent did."""
    return cache.get(_PATTERNS) or {}


@contextlib.contextmanager
def remembered_patterns(cache: Cache) -> Iterator[None]:
    """The cache holds for this very Python. One whose `re` is made otherwise does without."""
    compiler: Any = getattr(re, "_compiler", None)
    engine, compile_ = getattr(compiler, "_sre", None), getattr(compiler, "compile", None)
    if not (engine and compile_) or compile_.__module__ == __name__:
        yield
        return
    known = _known(cache, os.getpid())
    count, made = len(known), dict[Any, tuple[Any, ...]]()

    def assemble(pattern: Any, flags: int, code: list[int], *groups: Any) -> Any:
        made[pattern] = (pattern, int(flags), list(map(int, code)), *groups)
        return engine.compile(pattern, flags, code, *groups)

    def remembered(pattern: Any, flags: int = 0) -> Any:
        if type(pattern) is not str or flags & re.DEBUG:
            return compile_(pattern, flags)
        if arguments := known.get((pattern, flags)):
            return engine.compile(*arguments)
        compiled = compile_(pattern, flags)
        known[pattern, int(flags)] = made.pop(pattern, ())
        return compiled

    compiler.compile = remembered
    compiler._sre = SimpleNamespace(**vars(engine) | {"compile": assemble})
    try:
        yield
    finally:
        compiler.compile, compiler._sre = compile_, engine
        if count < len(known):
            known |= cache.get(_PATTERNS) or {}  # another process may have added its own
            cache.put(_PATTERNS, "", known if len(known) <= _MOST_PATTERNS else {})
