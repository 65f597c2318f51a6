"""What the server of forking.py imports. It builds nothing, so each fork starts with no state."""

import gc
import importlib
import marshal
import pkgutil
import tempfile
from pathlib import Path

import forking  # noqa: F401
import jinja2
import sphinx.cmd.build  # noqa: F401

import proofbook
from proofbook.base.cache import Cache
from proofbook.building.starting import preload

_FOLDER = tempfile.TemporaryDirectory()
_compile = jinja2.Environment.compile


def compile_once(environment, source, name=None, filename=None, *more, **options):
    """Half of a small book's build goes on templates that are the same for every book."""
    if more or options or not isinstance(source, str):
        return _compile(environment, source, name, filename, *more, **options)
    settings = [value for value in vars(environment).values() if isinstance(value, bool | str)]
    key = repr([source, name, filename, type(environment), settings, [*environment.extensions]])
    code = Cache(Path(_FOLDER.name)).remember(
        key, "", lambda: marshal.dumps(_compile(environment, source, name, filename))
    )
    return marshal.loads(code)


jinja2.Environment.compile = compile_once
for module in pkgutil.walk_packages(proofbook.__path__, "proofbook."):
    if not module.name.endswith("__main__"):
        importlib.import_module(module.name)
preload(Cache(Path(_FOLDER.name)))
gc.freeze()
