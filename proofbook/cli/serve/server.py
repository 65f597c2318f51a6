"""Serves the built site on 127.0.0.1, tells open pages of each build, and takes their edits."""

from __future__ import annotations

import contextlib
import json
import os
import secrets
import signal
import socket
import threading
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from proofbook.base.limits import MESSAGE_CHARACTERS
from proofbook.book import Book
from proofbook.cli.serve.desk import Desk
from proofbook.cli.serve.news import Json, News, fault_view
from proofbook.cli.serve.script import script, settings_script

HOST = "127.0.0.1"
_EVENTS, _SCRIPT = "/_proofbook/events", "/_proofbook/reload.js"
_SETTINGS, _EDITOR = "/_proofbook/settings.js", "/_proofbook/editor"
_REVIEW = "_review/"
_REQUEST_BYTES = 20 * MESSAGE_CHARACTERS
_PATIENCE = 3  # seconds that a request waits for a build, so as to show the latest save
_NOT_BUILT = "<!doctype html><meta charset=utf-8><title>Not found</title><p>No such page.</p>"
_STATUSES = {
    "bad": HTTPStatus.BAD_REQUEST,
    "conflict": HTTPStatus.CONFLICT,
    "gone": HTTPStatus.CONFLICT,
    "refused": HTTPStatus.CONFLICT,
    "failed": HTTPStatus.INTERNAL_SERVER_ERROR,
}


class _Server(ThreadingHTTPServer):
    def __init__(self, listener: socket.socket, book: Book, site: Path) -> None:
        handler = partial(_Handler, directory=os.fspath(site))
        super().__init__(listener.getsockname(), handler, bind_and_activate=False)
        self.socket.close()
        self.socket, self.news, self.changed = listener, News(), threading.Condition()
        self.book, self.desk, self.builds = book, Desk(book), 0
        self.token = secrets.token_urlsafe()


def serve_site(listener: socket.socket, book: Book, site: Path, news: Connection) -> None:
    """Runs in a process of its own, as one with threads cannot safely fork builders."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    server = _Server(listener, book, site)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with contextlib.suppress(EOFError):
        while True:
            latest = news.recv()
            with server.changed:
                server.news = latest
                server.builds += not latest.building
                server.changed.notify_all()


class _Handler(SimpleHTTPRequestHandler):
    server: _Server
    timeout = 60  # for a request that promises more than it sends

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError, TimeoutError):
            super().handle()

    def _is_for_us(self) -> bool:
        """Another site can point its own name at 127.0.0.1, and then read what is served here."""
        return self.headers.get("Host", HOST).partition(":")[0] in {HOST, "localhost"}

    def send_head(self) -> Any:
        if not self._is_for_us():
            return self.send_error(HTTPStatus.FORBIDDEN)
        path, _, query = self.path.partition("#")[0].partition("?")
        if path == _EVENTS:
            return self._stream_news(unquote(query))
        if path == _SCRIPT:
            return self._send(script(), "text/javascript")
        if path == _SETTINGS:
            return self._send(settings_script(self.server.book, unquote(query)), "text/javascript")
        with self.server.changed:
            self.server.changed.wait_for(lambda: not self.server.news.building, _PATIENCE)
            news = self.server.news
        folder, _, page = unquote(path, errors="replace").lstrip("/").partition("/")
        # The token is in the page, which no other site can read, and not in a script, which it can.
        self._script = (
            f'<script src="{_SETTINGS}?{quote(folder, safe="")}"></script><script src="{_SCRIPT}"'
            f' data-version="{news.version}" data-token="{self.server.token}"></script>'
        )
        fresh = self._script.replace(" data-token", " data-fresh data-token")  # of no past build
        self.error_message_format = _NOT_BUILT + fresh.replace("%", "%%")
        if page.startswith(_REVIEW) and page.endswith((".html", "/")) and news.is_stale(folder):
            page = page.removeprefix(_REVIEW) or "index.html"
            question = {"ask": "review", "language": folder, "page": page}
            if html := self.server.desk.ask(question, self.server.builds).get("html"):
                return self._send(html + fresh, "text/html")
        return super().send_head()

    def do_POST(self) -> None:
        question = self._question()
        if isinstance(question, HTTPStatus):
            status, answer = question, {"bad": question.phrase}
        else:
            answer = self.server.desk.ask(question, self.server.builds)
            status = next((_STATUSES[key] for key in answer if key in _STATUSES), HTTPStatus.OK)
            if question.get("ask") != "save" and status == HTTPStatus.CONFLICT:
                status = HTTPStatus.OK
        self._send(json.dumps(answer), "application/json", status)

    def _question(self) -> Json | HTTPStatus:
        """Or why it is refused. Only a page that was served here can ask."""
        given = self.headers.get
        token = given("X-Proofbook-Token", "").encode(errors="replace")
        is_ours = self._is_for_us() and given("Origin") == f"http://{given('Host', '')}"
        if not is_ours or not secrets.compare_digest(token, self.server.token.encode()):
            return HTTPStatus.FORBIDDEN
        if self.path != _EDITOR:
            return HTTPStatus.NOT_FOUND
        try:
            if not 0 <= (length := int(given("Content-Length", ""))) <= _REQUEST_BYTES:
                return HTTPStatus.REQUEST_ENTITY_TOO_LARGE
            question = json.loads(self.rfile.read(length))
            json.dumps(question, ensure_ascii=False).encode()  # half of a character is no text
        except (ValueError, RecursionError):
            return HTTPStatus.BAD_REQUEST
        is_flat = isinstance(question, dict) and not {list, dict} & {*map(type, question.values())}
        return question if is_flat else HTTPStatus.BAD_REQUEST

    def _send(self, text: str, kind: str, status: HTTPStatus = HTTPStatus.OK) -> None:
        self.send_response(status)
        self.send_header("Content-type", kind)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(text.encode())

    def translate_path(self, path: str) -> str:
        """Nothing for a folder with no first page, or for a link that leads out of the site."""
        name = super().translate_path(path)
        with contextlib.suppress(OSError, ValueError):
            file = Path(os.path.realpath(name + "index.html" * name.endswith("/")))
            if file.is_relative_to(os.path.realpath(self.directory)):
                return os.fspath(file) if file.is_file() or not name.endswith("/") else ""
        return ""

    def send_response(self, code: int, message: str | None = None) -> None:
        # A browser would keep a permanent redirect, for whatever has this port next.
        super().send_response(HTTPStatus.FOUND if code == 301 else code, message)
        self.send_header("Cache-Control", "no-store")

    def send_header(self, keyword: str, value: str) -> None:
        if keyword != "Content-Length":  # a page grows by the script, and ends with the connection
            is_text = keyword == "Content-type" and value.startswith("text/")
            super().send_header(keyword, value + "; charset=utf-8" * is_text)

    def copyfile(self, source: Any, outputfile: Any) -> None:
        super().copyfile(source, outputfile)
        if self.guess_type(source.name) == "text/html":
            outputfile.write(self._script.encode())

    def _stream_news(self, folder: str) -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-type", "text/event-stream")
        self.end_headers()
        news = self.server.news
        while True:
            told = {
                "version": news.version,
                "building": news.building,
                "faults": list(map(fault_view, news.faults)),
                "stale": news.is_stale(folder),
            }
            self.wfile.write(f"data: {json.dumps(told)}\n\n".encode())
            with self.server.changed:
                if self.server.news is news:
                    self.server.changed.wait(15)  # writing again finds out that a page has gone
                news = self.server.news

    def log_message(self, format: str, *args: Any) -> None:
        pass
