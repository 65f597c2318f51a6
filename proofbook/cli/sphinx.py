"""`proofbook sphinx`: the targets of Sphinx's Makefile that are no edition."""

from __future__ import annotations

import subprocess
import sys
from importlib.metadata import entry_points
from pathlib import Path

import click
from sphinx.cmd.make_mode import BUILDERS

from proofbook.base.faults import BookError, errors, near_miss
from proofbook.book import Book
from proofbook.building.sphinx_run import builder_names
from proofbook.cli.options import edition_languages, install_option, language_option
from proofbook.cli.sphinx_options import NOT_BOTH
from proofbook.formats import FORMATS, PDF

#: Sphinx would write these over the finished editions, or beside them under other names.
_EDITIONS = {**{name: name for name in FORMATS}, "latexpdf": PDF.name}


@click.command(context_settings={"allow_interspersed_args": False})
@language_option
@install_option
@click.argument("target")
@click.argument("options", nargs=-1, type=click.UNPROCESSED, metavar="[SPHINX'S OPTIONS]...")
def sphinx(codes: tuple[str, ...], install: bool, target: str, options: tuple[str, ...]) -> None:
    """Run one of Sphinx's other builders, such as gettext, linkcheck or text.

    It writes build/TARGET, or with -l, build/LANG/TARGET.
    """
    book = Book.open(Path.cwd())
    _check_target(book, target)
    if codes and any(each.rpartition("-D")[2].startswith("language=") for each in options):
        raise click.UsageError(NOT_BOTH)
    runs = {book.build: list[str]()}
    if codes:
        folders = (language.folder for language in edition_languages(book, codes))
        runs = {book.build / folder: ["-D", f"language={folder}"] for folder in folders}
    if install and target != "gettext" and (faults := errors(book.proofs.ensure(click.echo, True))):
        raise BookError(*faults)
    command = [sys.executable, "-P", "-m", "sphinx", "-M", target, str(book.source)]
    statuses = [
        subprocess.call([*command, str(folder), "-c", str(book.conf_dir), *language, *options])
        for folder, language in runs.items()
    ]
    sys.exit(any(statuses))


def _check_target(book: Book, target: str) -> None:
    """Sphinx would answer a slip of the finger with a request for a bug report."""
    if target in _EDITIONS:
        advice = f"make it with `proofbook build -f {_EDITIONS[target]}`"
        raise click.ClickException(f"{target!r} is an edition; {advice}")
    known = {name for _system, name, _purpose in BUILDERS}
    if target not in known:
        known |= builder_names(book) | entry_points(group="sphinx.builders").names
    if target not in known:
        raise click.ClickException(f"no target is named {target!r}{near_miss(target, known)}")
