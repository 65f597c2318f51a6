"""The `proofbook` command. Each subcommand is imported only when it is asked for."""

from __future__ import annotations

import atexit
import contextlib
import gc
import importlib
import io
import os
import sys
from pathlib import Path

import click

from proofbook import __version__
from proofbook.base.faults import BookError, Fault

#: Each command, and the module that has a function of its name.
COMMANDS = {
    "build": "build",
    "audit": "audit",
    "measure": "measure",
    "verify": "measure",
    "diff": "diff",
    "update": "update",
    "check": "check",
    "status": "status",
    "review": "review",
    "serve": "serve",
    "draw": "draw",
    "site": "build",
    "sphinx": "sphinx",
    "init": "init",
    "tools": "tools",
    "install": "tools",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = importlib.import_module(f"proofbook.cli.{COMMANDS[cmd_name]}")
        command: click.Command = getattr(module, cmd_name)
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def commands() -> None:
    """Build a book whose numbers are measured once. Run it in the book's folder."""


def main() -> None:
    # Document trees live long, and the default of 700 spends a fifth of a build looking at them.
    gc.set_threshold(700_000, 5, 5)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace", line_buffering=True)
    try:
        commands(prog_name="proofbook")
    except BookError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(str(Fault(Path(error.filename or "."), 0, error.strerror or str(error))))


def run() -> None:
    """`main` in a process of its own, which can end without taking each module apart."""
    status = 1

    @atexit.register  # first, and so it is called last
    def end() -> None:
        for stream in (sys.stdout, sys.stderr):
            with contextlib.suppress(AttributeError, OSError, ValueError):
                stream.flush()
        os._exit(status)

    try:
        main()
    except SystemExit as ending:
        status = ending.code if isinstance(ending.code, int) else int(ending.code is not None)
        raise
