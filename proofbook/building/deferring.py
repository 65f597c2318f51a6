"""Puts off the imports that Sphinx, docutils and MyST make at once, and most builds never use."""

from __future__ import annotations

import contextlib
import importlib.util
import sys
from types import ModuleType, SimpleNamespace
from typing import Any

#: Each is imported whole, and first used inside a function.
_SELDOM_USED = "snowballstemmer", "PIL.Image", "sphinx.ext.doctest", "sphinx.util.requests"
_NETWORK_ERRORS = "ConnectionError", "HTTPError", "SSLError", "Timeout", "TooManyRedirects"


class _Deferred(ModuleType):
    """Runs when it is first asked for a name. LazyLoader's would at the next `import` of it."""

    def __getattr__(self, name: str) -> Any:
        if name == "__path__":  # which `from module import name` looks for first
            raise AttributeError(name)
        assert self.__spec__ and self.__spec__.loader
        self.__class__ = ModuleType  # type: ignore[assignment]
        self.__spec__.loader.exec_module(self)
        return getattr(self, name)


def defer_imports() -> None:
    """For a process that builds editions, and so checks no links."""
    for name in _SELDOM_USED:
        if name not in sys.modules and (spec := importlib.util.find_spec(name)):
            module = sys.modules[name] = importlib.util.module_from_spec(spec)
            module.__class__ = _Deferred
            if "." in name:
                package, _, last = name.rpartition(".")
                setattr(sys.modules[package], last, module)
    if "requests" not in sys.modules:
        # The link checker wants only these names of it, and each is a kind of OSError.
        errors: Any = SimpleNamespace(**dict.fromkeys(_NETWORK_ERRORS, OSError))
        sys.modules["requests.exceptions"] = errors
        try:
            with contextlib.suppress(ImportError):  # a later Sphinx may want more
                importlib.import_module("sphinx.builders.linkcheck")
        finally:
            del sys.modules["requests.exceptions"]
