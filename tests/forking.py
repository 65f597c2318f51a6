"""Runs `python -m …` in a fork of a process that has Sphinx imported, which is most of a start."""

import multiprocessing
import os
import runpy
import sys
import tempfile
from functools import cache
from multiprocessing import forkserver
from pathlib import Path
from unittest import mock

#: Variables that an interpreter reads only as it starts.
_READ_AT_START = ("PYTHON", "LC_", "LANG", "TZ")
_STARTED_WITH = dict(os.environ)


def can_fork(environment):
    changed = {name for name, _value in environment.items() ^ _STARTED_WITH.items()}
    changed.discard("PYTHONPATH")  # which `_main` follows
    return sys.platform == "linux" and not any(name.startswith(_READ_AT_START) for name in changed)


def run_forked(module, arguments, folder, environment):
    """The exit status, and all that was printed."""
    with tempfile.NamedTemporaryFile("r", encoding="utf-8", errors="replace") as output:
        job = module, arguments, folder, environment, output.name
        process = _context().Process(target=_main, args=job)
        process.start()
        process.join()
        return process.exitcode, output.read()


@cache
def _context():
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["preloaded"])
    # The server is not given this process's sys.path.
    folders = filter(None, [_STARTED_WITH.get("PYTHONPATH"), str(Path(__file__).parent)])
    environment = _STARTED_WITH | {"PYTHONPATH": os.pathsep.join(folders), "PYTHONSAFEPATH": "1"}
    with mock.patch.dict(os.environ, environment, clear=True):
        forkserver.ensure_running()
    return context


def _main(module, arguments, folder, environment, output):
    file = os.open(output, os.O_WRONLY | os.O_APPEND)
    os.dup2(file, 1)
    os.dup2(file, 2)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.path[:0] = filter(None, environment.get("PYTHONPATH", "").split(os.pathsep))
    sys.argv[1:] = arguments
    runpy.run_module(module, run_name="__main__", alter_sys=True)
