"""The process that answers the editor. It starts at the first question, so authors never pay.

It reads the source with Sphinx and the book's extensions, which the server's threads must not.
"""

from __future__ import annotations

import contextlib
import multiprocessing
import signal
import threading
from dataclasses import replace
from multiprocessing.connection import Connection

from proofbook.base.faults import BookError, fault_of
from proofbook.book import Book
from proofbook.cli.serve.news import Json, fault_view


class Desk:
    """The server's end. One question is answered at a time, so two saves never cross."""

    def __init__(self, book: Book) -> None:
        self._book, self._lock = book, threading.Lock()
        self._pipe: Connection | None = None

    def ask(self, question: Json, builds: int) -> Json:
        """`builds` counts those that have ended: after each, the source may be another."""
        with self._lock:
            for _try in range(2):
                self._pipe = self._pipe or self._start()
                try:
                    self._pipe.send((question, builds))
                    answer: Json = self._pipe.recv()
                    return answer
                except (EOFError, OSError):  # as when it has retired
                    self._pipe.close()
                    self._pipe = None
        return {"failed": "the editor's process has stopped; see the terminal"}

    def _start(self) -> Connection:
        # A daemon may have no children, lest they be orphaned. This one ends with its pipe.
        multiprocessing.current_process().daemon = False
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        with theirs:
            context.Process(target=_work, args=(self._book, theirs), daemon=True).start()
        return ours


def _work(book: Book, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    from proofbook.building.extraction import extract
    from proofbook.building.stamps import Inputs
    from proofbook.cli.serve.questions import BadQuestion, Questions

    overrides = replace(book.overrides, fresh_env=False, verbosity=0)
    extraction, setup, seen = None, "", -1
    with contextlib.suppress(EOFError, ConnectionError):
        while True:
            question, builds = pipe.recv()
            try:
                if builds != seen:
                    try:
                        latest = Book.open(book.root, overrides)
                        former, setup = setup, Inputs(latest).setup
                        if former not in {"", setup}:
                            return  # an extension that has changed cannot be imported again
                        book, extraction = latest, extract(latest)
                    except (BookError, OSError):
                        if extraction is None:  # otherwise it is that of the page that is shown
                            raise
                    seen = builds
                language = book.language(str(question.get("language")))
                if not extraction or not language or language == book.source_language:
                    raise BadQuestion("the book has no such translation")
                answer = Questions(book, extraction, language, question).answer()
            except BadQuestion as error:
                answer = {"bad": str(error)}
            except BookError as error:
                answer = {"refused": list(map(fault_view, error.faults))}
            except OSError as error:
                answer = {"refused": [fault_view(fault_of(error, book.root))]}
            pipe.send(answer)
