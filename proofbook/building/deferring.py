"""Puts off what Sphinx, docutils and MyST do as they are imported, and most builds never use."""

from __future__ import annotations

import contextlib
import importlib.util
import re
import sys
from collections.abc import Iterator
from functools import partial
from types import ModuleType, SimpleNamespace
from typing import Any

#: Each is imported whole, and first used inside a function.
_SELDOM_USED = (
    "snowballstemmer",
    "PIL.Image",
    "PIL.ExifTags",
    "docutils.utils.math.latex2mathml",
    "docutils.utils.math.math2html",
    "sphinx.ext.doctest",
    "sphinx.util.requests",
)
#: These are imported by name, and only ever called.
_SELDOM_CALLED = {
    "urllib.request": ("Request", "url2pathname", "urlopen"),
    "pygments.lexers": ("RstLexer",),
}
_NETWORK_ERRORS = "ConnectionError", "HTTPError", "SSLError", "Timeout", "TooManyRedirects"


class _DeferredModule(ModuleType):
    """Runs when it is first asked for a name. LazyLoader's would at the next `import` of it."""

    def __getattr__(self, name: str) -> Any:
        if name == "__path__":  # which `from module import name` looks for first
            raise AttributeError(name)
        assert self.__spec__ and self.__spec__.loader
        self.__class__ = ModuleType  # type: ignore[assignment]
        self.__spec__.loader.exec_module(self)
        return getattr(self, name)


class _DeferredPattern:
    """Is compiled when it is first used. `re`'s functions and `isinstance` take it for one."""

    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._compiled = pattern, partial(_compile, pattern, flags)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return re.Pattern

    def __getattr__(self, name: str) -> Any:
        vars(self)[name] = value = getattr(self._compiled(), name)
        return value

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return re.compile, self._compiled.args

    def __repr__(self) -> str:
        return repr(self._compiled())


_compile = re.compile


def _compile_later(pattern: Any, flags: int = 0) -> Any:
    return _DeferredPattern(pattern, flags) if type(pattern) is str else _compile(pattern, flags)


@contextlib.contextmanager
def deferring() -> Iterator[None]:
    """For a process that builds editions, and so checks no links. Import no author's code in it."""
    vars(re)["compile"] = _compile_later
    try:
        for name in (*_SELDOM_USED, "urllib.request"):
            _defer_module(name)
        with contextlib.ExitStack() as stack:
            for name, functions in _SELDOM_CALLED.items():
                for function in functions:
                    stack.enter_context(_called_later(importlib.import_module(name), function))
            _import_link_checker()
            yield
    finally:
        vars(re)["compile"] = _compile


def _defer_module(name: str) -> None:
    if name not in sys.modules and (spec := importlib.util.find_spec(name)):
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        module.__class__ = _DeferredModule
        if "." in name:
            package, _, last = name.rpartition(".")
            setattr(sys.modules[package], last, module)


@contextlib.contextmanager
def _called_later(module: ModuleType, name: str) -> Iterator[None]:
    """Whoever imports the name after this gets the real one, and may inherit from it."""

    def withdraw() -> None:
        if vars(module).get(name) is call:
            delattr(module, name)

    def call(*arguments: Any, **options: Any) -> Any:
        withdraw()
        return getattr(module, name)(*arguments, **options)

    vars(module).setdefault(name, call)
    try:
        yield
    finally:
        withdraw()


def _import_link_checker() -> None:
    """It wants only these names of `requests`, and each is a kind of OSError."""
    if "requests" not in sys.modules:
        errors: Any = SimpleNamespace(**dict.fromkeys(_NETWORK_ERRORS, OSError))
        sys.modules["requests.exceptions"] = errors
        try:
            with contextlib.suppress(ImportError):  # a later Sphinx may want more
                importlib.import_module("sphinx.builders.linkcheck")
        finally:
            del sys.modules["requests.exceptions"]
