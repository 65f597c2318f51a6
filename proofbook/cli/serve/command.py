"""`proofbook serve`: a preview that is built again at every save."""

from __future__ import annotations

import contextlib
import multiprocessing
import socket
import time
from dataclasses import replace
from pathlib import Path

import click

from proofbook.base.faults import BookError, Fault
from proofbook.book import Book
from proofbook.building.build import Result, build_editions
from proofbook.building.preload import preload
from proofbook.building.stamps import Edition
from proofbook.cli.options import edition_languages, install_option, language_option
from proofbook.cli.serve.server import HOST, News, serve_site
from proofbook.cli.serve.watching import changes

_USUAL_PORT = 8000


@click.command()
@language_option
@click.option("--port", type=click.IntRange(0, 65535), help="Default: 8000, or any that is free.")
@install_option
def serve(codes: tuple[str, ...], port: int | None, install: bool) -> None:
    """Preview the book on 127.0.0.1, and build it again at every save."""
    book = Book.open(Path.cwd())
    language = edition_languages(book, codes)[0]
    context = multiprocessing.get_context("spawn")
    theirs, server_pipe = context.Pipe(duplex=False)
    with _listen(port) as listener:
        address = f"http://{HOST}:{listener.getsockname()[1]}/{language.folder}/"
        server = context.Process(target=serve_site, args=(listener, book.build / "html", theirs))
        server.daemon = True
        server.start()
    preload()
    news = News()
    with contextlib.suppress(KeyboardInterrupt):
        for _change in changes(book):
            server_pipe.send(replace(news, building=True))
            result = _build(book.root, codes, install)
            faults = [str(fault) for fault in sorted(set(result.faults))]
            for line in faults if faults != news.faults or result.failed else ():
                click.echo(line, err=True)
            is_first = not news.edition
            edition = str(time.time_ns()) if result.built or is_first else news.edition
            server_pipe.send(news := News(edition, faults=faults))
            if is_first:
                click.echo(f"Serving {address} (Ctrl-C stops it)")


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server((HOST, _USUAL_PORT if port is None else port))
    except OSError:
        if port is not None:
            raise click.ClickException(f"port {port} is not free; choose another") from None
        return socket.create_server((HOST, 0))


def _build(root: Path, codes: tuple[str, ...], install: bool) -> Result:
    try:
        book = Book.open(root)
        targets = [Edition(book, language, "html") for language in edition_languages(book, codes)]
        return build_editions(book, targets, click.echo, install=install)
    except BookError as error:
        return Result(faults=list(error.faults))
    except OSError as error:
        return Result(faults=[Fault(Path(error.filename or root), 0, error.strerror or str(error))])
