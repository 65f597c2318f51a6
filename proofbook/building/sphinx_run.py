"""One Sphinx run in this process, with its warnings and failures turned into faults."""

from __future__ import annotations

import contextlib
import io
import os
import re
import sys
import tempfile
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docutils import nodes
from docutils.parsers.rst import Directive
from docutils.utils import get_source_line
from sphinx.application import Sphinx
from sphinx.errors import SphinxError
from sphinx.util.docutils import docutils_namespace, patch_docutils

from proofbook.base.faults import BookError, Fault, near_miss
from proofbook.base.files import is_installed, own_folders, remove
from proofbook.book import Book
from proofbook.building.lock import locked
from proofbook.building.omissions import left_out
from proofbook.building.passages import list_passages
from proofbook.sphinxext.extraction import MessageLister, list_messages
from proofbook.sphinxext.outline import outline_of
from proofbook.sphinxext.pages import pages_of
from proofbook.sphinxext.state import EDITIONS, Stop, edition_of
from proofbook.translations.message import Extraction

_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_KIND = re.compile(r" \[([a-z][\w.-]*)\]\Z")
_WARNING = re.compile(
    r"^(?:(?P<path>.+?):(?:(?P<line>\d*):)? )?(?:WARNING|ERROR|CRITICAL|SEVERE): ", re.MULTILINE
)


@contextlib.contextmanager
def sphinx_app(
    book: Book,
    builder: str,
    outdir: Path,
    doctrees: Path,
    warnings: list[Fault],
    **settings: object,
) -> Iterator[Sphinx]:
    """Raises BookError. What Sphinx warned of is added to `warnings` either way."""
    stream, app, asked = io.StringIO(), None, book.overrides
    try:
        with patch_docutils(book.conf_dir), docutils_namespace():
            folders = book.source, book.conf_dir, outdir, doctrees
            app = Sphinx(
                *folders,
                builder,
                {**dict(asked.settings), **settings},
                status=sys.stdout if asked.verbosity else None,
                warning=stream,
                tags=asked.tags,
                verbosity=max(asked.verbosity - 1, 0),
            )
            if refused := list(_unusable_overrides(book, app)):
                stream.truncate(0)  # where Sphinx says that it ignores them
                raise BookError(*refused)
            yield app
    except Stop as stop:
        raise BookError(*stop.faults) from None
    except BookError:
        raise
    except Exception as error:
        if asked.show_traceback:
            traceback.print_exc()
        raise BookError(_failure(book, app, error)) from None
    finally:
        if app and app.config in EDITIONS:
            edition_of(app.config).machine.close()
        warnings += _parse_warnings(book, stream.getvalue())


def _unusable_overrides(book: Book, app: Sphinx) -> Iterator[Fault]:
    conf, known = book.conf_dir / "conf.py", {*app.config.values, "extensions"}
    for whole, value in book.overrides.settings:
        name, _, key = whole.partition(".")
        if name not in known:
            yield Fault(conf, 0, f"-D {whole}: there is no such setting{near_miss(name, known)}")
        elif not key and name != "extensions" and isinstance(value, str):
            try:
                app.config.convert_overrides(name, value)
            except ValueError as error:
                yield Fault(conf, 0, f"-D {name}: {str(error).replace(', ignoring', '')}")


def _failure(book: Book, app: Sphinx | None, error: BaseException) -> Fault:
    """At the author's own code if that ran, or else at the page in hand, or else at conf.py."""
    cause, frames = error, list(traceback.walk_tb(error.__traceback__))
    while isinstance(cause, SphinxError) and cause.__cause__:
        cause = cause.__cause__
        frames += traceback.walk_tb(cause.__traceback__)
    if isinstance(cause, OSError) and cause.strerror and not is_installed(cause.filename):
        return Fault(Path(cause.filename or book.build), 0, cause.strerror)
    message = f"{type(cause).__name__}: {cause}"
    for frame, line in reversed(frames):
        path = Path(frame.f_code.co_filename)
        is_in_book = book.root in path.parents or book.conf_dir in path.parents
        if path in book.conf_imports or (is_in_book and not is_installed(path)):
            return Fault(path, line, message)
    if module := frames[-1][0].f_globals.get("__name__"):
        message += f" (in {module})"
    for frame, _line in reversed(frames):
        for source, at in _places(app, frame.f_locals):
            if source and Path(source).is_file() and not is_installed(source):
                return Fault(Path(source), at or 0, message)
    message = str(error) if isinstance(error, SphinxError) else message
    return Fault(book.conf_dir / "conf.py", 0, message)


def _places(app: Sphinx | None, names: dict[str, Any]) -> Iterator[tuple[Any, int | None]]:
    """The files and lines that a frame's variables point to, the most exact first."""
    owner = names.get("self")
    if isinstance(owner, Directive):
        yield owner.state_machine.get_source_and_line(owner.lineno)
    values = [names.get("node"), *reversed(names.values()), getattr(owner, "document", None)]
    yield from (get_source_line(each) for each in values if isinstance(each, nodes.Node))
    yield from ((each.get("source"), 0) for each in values if isinstance(each, nodes.document))
    if app and isinstance(names.get("docname"), str):
        yield app.env.doc2path(names["docname"]), 0


def _parse_warnings(book: Book, log: str) -> Iterator[Fault]:
    log = _COLOUR.sub("", log)
    starts = list(_WARNING.finditer(log))
    for found, end in zip(starts, [*(each.start() for each in starts[1:]), None], strict=False):
        path = Path(found["path"] or book.conf_dir / "conf.py")
        if not os.path.isfile(path) and os.path.isfile(page := os.path.splitext(path)[0]):
            path = Path(page)  # Sphinx took a file's name for a page's, and added a suffix
        message = log[found.end() : end].strip().removesuffix(" [proofbook]")
        named = _KIND.search(message)
        message, kind = (message[: named.start()], named[1]) if named else (message, "")
        yield Fault(path, int(found["line"] or 0), message, warning=True, kind=kind)


def dependencies_of(app: Sphinx) -> dict[str, str]:
    """Files that pages include and drawings read, which may lie outside the source folder."""
    files = {
        path: known for page in pages_of(app.env).values() for path, known in page.files.items()
    }
    book = edition_of(app.config).book
    inside = tuple(f"{folder}/" for folder in book.locale_dirs)
    files = {path: known for path, known in files.items() if not path.startswith(inside)}
    return files | edition_of(app.config).pictures.files


def builder_names(book: Book) -> set[str]:
    """Sphinx's, and those that the book's extensions add."""
    with tempfile.TemporaryDirectory() as folder:
        places = Path(folder, "out"), Path(folder, "doctrees")
        with sphinx_app(book, MessageLister.name, *places, []) as app:
            return set(app.registry.builders) - {MessageLister.name}


def read_source(book: Book) -> tuple[Extraction, dict[str, str]]:
    folder, warnings = book.workshop / "messages", list[Fault]()
    own_folders(book.workshop)
    with locked(folder):
        # Every page is read, so that Sphinx repeats every warning.
        remove(folder / "doctrees")
        own_folders(folder / "out")
        language = book.source_language.folder
        places = folder / "out", folder / "doctrees"
        with sphinx_app(book, MessageLister.name, *places, warnings, language=language) as app:
            app.build()
            found, dependencies = list_messages(app.env), dependencies_of(app)
            found.left_out, found.passages = left_out(app.env), list_passages(app.env)
            found.outline = outline_of(app.env)
    found.faults += warnings
    return found, dependencies
