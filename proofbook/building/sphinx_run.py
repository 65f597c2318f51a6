"""One Sphinx run in this process, with its warnings and failures turned into faults."""

from __future__ import annotations

import contextlib
import io
import re
import shutil
import traceback
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock
from sphinx.application import Sphinx
from sphinx.errors import SphinxError
from sphinx.util.docutils import docutils_namespace, patch_docutils

from proofbook.base.faults import BookError, Fault
from proofbook.base.files import write_atomically
from proofbook.book import Book
from proofbook.building.inputs import Inputs
from proofbook.building.omissions import left_out
from proofbook.sphinxext.extraction import MessageLister, list_messages
from proofbook.sphinxext.pages import pages_of
from proofbook.sphinxext.state import EDITIONS, Stop, edition_of
from proofbook.translations.message import Extraction

_COLOUR = re.compile(r"\x1b\[[\d;]*m")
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
    stream, app = io.StringIO(), None
    try:
        with patch_docutils(book.conf_dir), docutils_namespace():
            folders = book.source, book.conf_dir, outdir, doctrees
            app = Sphinx(*folders, builder, settings, status=None, warning=stream)
            yield app
    except Stop as stop:
        raise BookError(*stop.faults) from None
    except BookError:
        raise
    except Exception as error:
        raise BookError(_failure(book, error)) from None
    finally:
        if app and app.config in EDITIONS:
            edition_of(app.config).machine.close()
        warnings += _parse_warnings(book, stream.getvalue())


def _failure(book: Book, error: Exception) -> Fault:
    cause = getattr(error, "orig_exc", None) or error
    if isinstance(cause, OSError) and cause.strerror:
        return Fault(Path(cause.filename or book.build), 0, cause.strerror)
    frames = traceback.extract_tb(cause.__traceback__)
    authors = [
        f for f in frames if Path(f.filename) in {book.conf_dir / "conf.py", *book.conf_imports}
    ]
    if isinstance(error, SphinxError) and not authors:
        return Fault(book.conf_dir / "conf.py", 0, str(error))
    frame = (authors or frames)[-1]
    return Fault(Path(frame.filename), frame.lineno or 0, f"{type(cause).__name__}: {cause}")


def _parse_warnings(book: Book, log: str) -> Iterator[Fault]:
    log = _COLOUR.sub("", log)
    starts = list(_WARNING.finditer(log))
    for found, end in zip(starts, [*(each.start() for each in starts[1:]), None], strict=False):
        path = Path(found["path"] or book.conf_dir / "conf.py")
        message = log[found.end() : end].strip().removesuffix(" [proofbook]")
        yield Fault(path, int(found["line"] or 0), message, warning=True)


def fresh_doctrees(folder: Path, setup: str) -> Path:
    """Sphinx does not notice a change to an extension's code, so such a change empties them."""
    marker = folder / "setup"
    if not marker.is_file() or marker.read_bytes() != setup.encode():
        shutil.rmtree(folder, ignore_errors=True)
        write_atomically(marker, setup)
    return folder


def dependencies_of(app: Sphinx) -> dict[str, str]:
    """Files that pages include from outside the source folder."""
    files = {
        path: known for page in pages_of(app.env).values() for path, known in page.files.items()
    }
    book = edition_of(app.config).book
    inside = tuple(f"{folder}/" for folder in book.locale_dirs)
    return {path: known for path, known in files.items() if not path.startswith(inside)}


def read_english(book: Book, inputs: Inputs) -> tuple[Extraction, dict[str, str]]:
    folder, warnings = book.workshop / "messages", list[Fault]()
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        # Every page is read, so that Sphinx repeats every warning.
        shutil.rmtree(folder / "doctrees", ignore_errors=True)
        language = book.source_language.sphinx
        places = folder / "out", folder / "doctrees"
        with sphinx_app(book, MessageLister.name, *places, warnings, language=language) as app:
            app.build()
            found, dependencies = list_messages(app.env), dependencies_of(app)
            found.left_out = left_out(app.env)
    found.faults += warnings
    return found, dependencies
