"""Serves the built site on 127.0.0.1, and tells open pages when a build has ended."""

from __future__ import annotations

import contextlib
import json
import os
import signal
import socket
import threading
from dataclasses import asdict, dataclass, field
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

HOST = "127.0.0.1"
_EVENTS, _SCRIPT = "/_proofbook/events", "/_proofbook/reload.js"
_PATIENCE = 3  # seconds that a request waits for a build, so as to show the latest save
_NOT_BUILT = "<!doctype html><meta charset=utf-8><title>Not found</title><p>No such page.</p>"


@dataclass
class News:
    version: str = ""  # changes whenever the site does
    building: bool = False
    faults: list[str] = field(default_factory=list)


class _Server(ThreadingHTTPServer):
    def __init__(self, listener: socket.socket, site: Path) -> None:
        handler = partial(_Handler, directory=os.fspath(site))
        super().__init__(listener.getsockname(), handler, bind_and_activate=False)
        self.socket.close()
        self.socket, self.news, self.changed = listener, News(), threading.Condition()


def serve_site(listener: socket.socket, site: Path, news: Connection) -> None:
    """Runs in a process of its own, as one with threads cannot safely fork builders."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    server = _Server(listener, site)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with contextlib.suppress(EOFError):
        while True:
            latest = news.recv()
            with server.changed:
                server.news = latest
                server.changed.notify_all()


class _Handler(SimpleHTTPRequestHandler):
    server: _Server

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):
            super().handle()

    def send_head(self) -> Any:
        # Another site can point its own name at 127.0.0.1, and then read what is served here.
        if self.headers.get("Host", HOST).partition(":")[0] not in {HOST, "localhost"}:
            return self.send_error(HTTPStatus.FORBIDDEN)
        if self.path == _EVENTS:
            return self._stream_news()
        with self.server.changed:
            self.server.changed.wait_for(lambda: not self.server.news.building, _PATIENCE)
            version = self.server.news.version
        self._script = f'<script src="{_SCRIPT}" data-version="{version}"></script>'
        self.error_message_format = _NOT_BUILT + self._script
        return super().send_head()

    def translate_path(self, path: str) -> str:
        """Nothing for a folder with no first page, or for a link that leads out of the site."""
        if path == _SCRIPT:
            return os.fspath(Path(__file__).with_name("reload.js"))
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

    def _stream_news(self) -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-type", "text/event-stream")
        self.end_headers()
        news = self.server.news
        while True:
            self.wfile.write(f"data: {json.dumps(asdict(news))}\n\n".encode())
            with self.server.changed:
                if self.server.news is news:
                    self.server.changed.wait(15)  # writing again finds out that a page has gone
                news = self.server.news

    def log_message(self, format: str, *args: Any) -> None:
        pass
