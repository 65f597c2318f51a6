"""The options of sphinx-build, which a Makefile passes on from SPHINXOPTS and O."""

from __future__ import annotations

import contextlib
import functools
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path
from typing import Any, TextIO

import click

from proofbook.base.faults import BookError, Fault
from proofbook.base.kinds import in_order, summed_up
from proofbook.book import Book
from proofbook.book.overrides import Overrides

NOT_BOTH = "choose languages with -l (LANGS) or -D language, not both"
_PAIR = {"multiple": True, "metavar": "NAME=VALUE"}
#: Each with the reason why it is refused.
_REFUSED = {
    ("-b", "--builder"): "choose a format with -f, or another builder with `proofbook sphinx`",
    ("-d", "--doctree-dir"): "each language keeps its doctrees in build/cache/",
    ("-c", "--conf-dir", "-C", "--isolated"): "conf.py is found from the working folder",
    ("-P", "--pdb", "--exception-on-warning"): "Sphinx runs in workers; use plain sphinx-build",
    ("--color",): "messages have no colours",
}


def _pairs(_context: object, _option: object, texts: Sequence[str]) -> dict[str, str]:
    pairs = [text.partition("=") for text in texts]
    for name, sign, value in pairs:
        if not (name and sign):
            raise click.BadParameter(f"write {name + sign + value!r} as name=value")
    return {name: value for name, _, value in pairs}


def _jobs(_context: object, _option: object, text: str) -> int:
    if text != "auto" and not (text.isdecimal() and int(text)):
        raise click.BadParameter("give a positive number, or auto")
    return 0 if text == "auto" else int(text)


def _refusing(names: Sequence[str], reason: str) -> Any:
    def refuse(_context: object, _option: object, value: str | None) -> None:
        if value is not None:
            raise click.UsageError(f"Sphinx's option {'/'.join(names)} is not taken here: {reason}")

    # With or without a value, so that the reason is given however it was written.
    manner: dict[str, Any] = {"is_flag": False, "flag_value": "", "default": None}
    return click.option(*names, hidden=True, expose_value=False, callback=refuse, **manner)


def _flag(short: str, long: str, help: str) -> Any:
    return click.option(short, long, is_flag=True, help=help)


def _valued(short: str, long: str, help: str, **manner: Any) -> Any:
    return click.option(short, long, help=help, **manner)


_OPTIONS = [
    _valued("-D", "--define", "Override a setting of conf.py.", callback=_pairs, **_PAIR),
    _valued("-A", "--html-define", "Give HTML templates a value.", callback=_pairs, **_PAIR),
    _valued("-t", "--tag", "Define a tag, for `only` and conf.py.", multiple=True, metavar="TAG"),
    _flag("-n", "--nitpicky", "Warn of every missing reference."),
    _flag("-W", "--fail-on-warning", "Exit with 1 after a warning."),
    _flag("-E", "--fresh-env", "Read every page again."),
    _flag("-a", "--write-all", "Write every page again."),
    _valued("-j", "--jobs", "Processes at a time.", default="auto", callback=_jobs, metavar="N"),
    _flag("-q", "--quiet", "Print only faults."),
    _flag("-Q", "--silent", "Print only what stops the command."),
    _valued("-v", "--verbose", "Show Sphinx's own progress, and every warning.", count=True),
    _flag("-T", "--show-traceback", "Show where an exception arose."),
    _valued("-w", "--warning-file", "Write faults here too.", type=click.Path(dir_okay=False)),
    click.option("-N", "--no-color", is_flag=True, hidden=True, expose_value=False),
    *(_refusing(names, reason) for names, reason in _REFUSED.items()),
]


class Voice:
    """Where a command's words go, under -q, -Q and -w."""

    def __init__(self, quiet: bool, silent: bool, log: TextIO | None, verbose: int = 0) -> None:
        self._verbose = verbose
        self._quiet, self._silent, self._log = quiet or silent, silent, log

    def progress(self, line: str) -> None:
        if not self._quiet:
            click.echo(line)

    def fault(self, fault: object, *, err: bool = True) -> None:
        if self._log:
            print(fault, file=self._log, flush=True)
        if not (self._silent and getattr(fault, "warning", False)):
            click.echo(fault, err=err)

    def faults(
        self, faults: Collection[Fault], to_see_all: str = "-v", *, err: bool = True
    ) -> None:
        """Errors come last. A repeated warning is summed up, but not in the file of -w."""
        for fault in in_order(faults) if self._log else ():
            print(fault, file=self._log, flush=True)
        for fault in in_order(faults) if self._verbose else summed_up(faults, to_see_all):
            if not (self._silent and fault.warning):
                click.echo(fault, err=err)


#: It goes with -W in many a SPHINXOPTS. Only a build stops early; the others always keep going.
always_keeps_going = click.option("--keep-going", is_flag=True, hidden=True, expose_value=False)


def sphinx_options(command: Callable[..., None]) -> Callable[..., None]:
    """Calls the command with the `book` that they open and a `voice`. -D language joins `codes`."""

    @functools.wraps(command)
    def run(
        define: dict[str, str],
        html_define: dict[str, str],
        tag: tuple[str, ...],
        nitpicky: bool,
        quiet: bool,
        silent: bool,
        verbose: int,
        warning_file: str | None,
        **rest: Any,
    ) -> None:
        if (code := define.pop("language", None)) is not None:
            if rest["codes"] not in {(), (code,)}:
                raise click.UsageError(NOT_BOTH)
            rest["codes"] = (code,)
        settings: dict[str, str | int] = {**define, **({"nitpicky": True} if nitpicky else {})}
        settings |= {f"html_context.{name}": _number(text) for name, text in html_define.items()}
        same = "fail_on_warning", "fresh_env", "write_all", "jobs", "show_traceback"
        manner = {name: rest.pop(name) for name in same}
        overrides = Overrides(tuple(settings.items()), tag, verbosity=verbose, **manner)
        with _log(warning_file) as log:
            voice = Voice(quiet, silent, log, verbose)
            command(book=Book.open(Path.cwd(), overrides), voice=voice, **rest)

    return functools.reduce(lambda made, option: option(made), reversed(_OPTIONS), run)


def fail_on_warnings(book: Book, faults: Collection[object]) -> None:
    """Call it once errors have been dealt with."""
    if faults and book.overrides.fail_on_warning:
        sys.exit("There are warnings, and -W makes them errors.")


def _number(text: str) -> str | int:
    try:
        return int(text)
    except ValueError:
        return text


@contextlib.contextmanager
def _log(name: str | None) -> Iterator[TextIO | None]:
    if name is None:
        yield None
        return
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    with open(name, "w", encoding="utf-8", errors="backslashreplace") as log:
        try:
            yield log
        except BookError as error:
            print(error, file=log)
            raise
