"""What the server of forking.py imports. It builds nothing, so each fork starts with no state."""

import gc
import importlib
import pkgutil

import forking  # noqa: F401
import sphinx.cmd.build  # noqa: F401

import proofbook
from proofbook.building.writing import preload

for module in pkgutil.walk_packages(proofbook.__path__, "proofbook."):
    if not module.name.endswith("__main__"):
        importlib.import_module(module.name)
preload()
gc.freeze()
