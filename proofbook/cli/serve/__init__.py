"""`proofbook serve`: a preview that is built again at every save."""

from __future__ import annotations

import contextlib
import multiprocessing
import os
import socket
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import click
from watchfiles import Change, DefaultFilter, watch

from proofbook.base.faults import BookError, fault_of
from proofbook.base.kinds import in_order
from proofbook.book import Book
from proofbook.building.build import Result, build_editions
from proofbook.building.starting import preload
from proofbook.building.workers import Crew
from proofbook.cli.options import (
    chosen_editions,
    install_option,
    keep_going_option,
    language_option,
)
from proofbook.cli.serve.news import News
from proofbook.cli.serve.server import HOST, serve_site
from proofbook.cli.sphinx_options import Voice, sphinx_options
from proofbook.formats import HTML

_USUAL_PORT = 8000
_TICK = 250  # milliseconds between looks at the files that lie in the book's root


@click.command()
@language_option
@click.option("--port", type=click.IntRange(0, 65535), help="Default: 8000, or any that is free.")
@install_option
@keep_going_option
@sphinx_options
def serve(
    book: Book,
    voice: Voice,
    codes: tuple[str, ...],
    port: int | None,
    install: bool,
    keep_going: bool,
) -> None:
    """Preview the book on 127.0.0.1, and build it again at every save."""
    site = chosen_editions(book, codes, [HTML.name])[0].output
    context = multiprocessing.get_context("spawn")
    theirs, server_pipe = context.Pipe(duplex=False)
    with _listen(port) as listener:
        address = f"http://{HOST}:{listener.getsockname()[1]}/{site.name}/"
        server = context.Process(
            target=serve_site, args=(listener, replace(book), site.parent, theirs)
        )
        server.daemon = True
        server.start()
    preload(book.cache)
    news = News()
    with contextlib.suppress(KeyboardInterrupt), Crew() as crew:
        for _change in _changes(book):
            server_pipe.send(replace(news, building=True))
            result = _build(book, codes, install, keep_going, voice, crew)
            faults = in_order(result.faults)
            if faults != news.faults or result.failed:
                voice.faults(faults, "-E -v")
            is_first = not news.version
            version = str(time.time_ns()) if result.built or is_first else news.version
            failed = [edition.language.folder for edition in result.failed]
            server_pipe.send(news := News(version, faults=faults, failed=failed))
            if is_first:
                click.echo(f"Serving {address} (Ctrl-C stops it)")


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server((HOST, _USUAL_PORT if port is None else port))
    except OSError:
        if port is not None:
            raise click.ClickException(f"port {port} is not free; choose another") from None
        return socket.create_server((HOST, 0))


def _build(
    book: Book, codes: tuple[str, ...], install: bool, keep_going: bool, voice: Voice, crew: Crew
) -> Result:
    try:
        book = Book.open(book.root, book.overrides)
        editions = chosen_editions(book, codes, [HTML.name])
        return build_editions(
            book, editions, voice.progress, keep_going=keep_going, install=install, crew=crew
        )
    except BookError as error:
        return Result(faults=list(error.faults))
    except OSError as error:
        return Result(faults=[fault_of(error, book.root)])


def _changes(book: Book) -> Iterator[None]:
    """Yields once as soon as it is watching, then after each change."""
    while True:
        with contextlib.suppress(FileNotFoundError):  # a folder went before it could be watched
            yield from _until_folders_change(book)
        time.sleep(0.05)


def _until_folders_change(book: Book) -> Iterator[None]:
    """A watch ends with its folder, and `git checkout` may put another in that one's place."""
    folders, loose = _survey(book)
    is_first, is_usual = True, DefaultFilter()

    def is_input(change: Change, path: str) -> bool:
        """`ignore_paths` compares strings, and would take builders/ for build/."""
        return is_usual(change, path) and not Path(path).is_relative_to(book.build)

    for changed in watch(
        *folders or [book.conf_dir / "conf.py"],
        watch_filter=is_input,
        step=2,
        rust_timeout=_TICK,
        yield_on_timeout=True,
    ):
        now = _survey(book)
        # A new folder often gets the inode of the one that has just gone.
        came_or_went = (Path(path) for change, path in changed if change != Change.modified)
        if now[0] != folders or any(path.is_dir() for path in came_or_went):
            return
        if changed or is_first or now[1] != loose:
            is_first, loose = False, now[1]
            yield


def _survey(book: Book) -> tuple[dict[Path, int], list[tuple[str, int]]]:
    """The folders to watch with their inodes, and the files beside them.

    Watching the root itself would take in the venv, with its tens of thousands of folders.
    """
    folders, loose = {book.source, book.proofs_dir, *book.locale_dirs} - {book.root}, []
    for child in os.scandir(book.root):
        try:
            if child.name.startswith(".") or child.name in {book.build.name, "__pycache__"}:
                continue
            if child.is_file():
                loose.append((child.name, child.stat().st_mtime_ns))
            elif not Path(child, "pyvenv.cfg").exists():
                folders.add(Path(child))
        except OSError:  # an editor's temporary file, gone already
            continue
    inodes = {folder: folder.stat().st_ino for folder in sorted(folders) if folder.is_dir()}
    return inodes, sorted(loose)
