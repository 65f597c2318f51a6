"""Serves the built site on 127.0.0.1, and tells open pages when a build has ended."""

from __future__ import annotations

import contextlib
import json
import mimetypes
import signal
import socket
import threading
from dataclasses import asdict, dataclass, field
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

HOST = "127.0.0.1"
_EVENTS, _SCRIPT = "/_proofbook/events", "/_proofbook/reload.js"
_PATIENCE = 3  # seconds that a request waits for a build, so as not to see half of one
_NOT_BUILT = b"<!doctype html><meta charset=utf-8><title>Not found</title><p>No such page.</p>"


@dataclass
class News:
    edition: str = ""  # changes whenever the site does
    building: bool = False
    faults: list[str] = field(default_factory=list)


class _Server(ThreadingHTTPServer):
    def __init__(self, listener: socket.socket, site: Path) -> None:
        super().__init__(listener.getsockname(), _Handler, bind_and_activate=False)
        self.socket.close()
        self.socket, self.site = listener, site
        self.news, self.changed = News(), threading.Condition()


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


class _Handler(BaseHTTPRequestHandler):
    server: _Server

    def do_GET(self) -> None:
        path = unquote(urlsplit(self.path).path)
        # Another site can point its own name at 127.0.0.1, and then read what is served here.
        if self.headers.get("Host", HOST).partition(":")[0] not in {HOST, "localhost"}:
            self.send_error(HTTPStatus.FORBIDDEN)
            return
        with contextlib.suppress(ConnectionError):
            if path == _EVENTS:
                self._stream_news()
            elif path == _SCRIPT:
                script = Path(__file__).with_name("reload.js").read_bytes()
                self._send(HTTPStatus.OK, "text/javascript", script)
            else:
                self._send_file(path)

    def _send_file(self, path: str) -> None:
        with self.server.changed:
            self.server.changed.wait_for(lambda: not self.server.news.building, _PATIENCE)
            edition = self.server.news.edition
        script = f'<script src="{_SCRIPT}" data-edition="{edition}"></script>'.encode()
        try:
            site = self.server.site.resolve()
            file = (site / path.lstrip("/")).resolve()
            if file.is_relative_to(site) and file.is_dir():
                if not path.endswith("/"):
                    self._redirect(f"./{urlsplit(self.path).path.rpartition('/')[2]}/")
                    return
                file = (file / "index.html").resolve()
            if not file.is_relative_to(site):
                raise FileNotFoundError(path)
            content = file.read_bytes()
        except (OSError, ValueError):
            self._send(HTTPStatus.NOT_FOUND, "text/html", _NOT_BUILT + script)
            return
        kind = mimetypes.guess_type(file)[0] or "application/octet-stream"
        self._send(HTTPStatus.OK, kind, content + script if kind == "text/html" else content)

    def _redirect(self, location: str) -> None:
        self.send_response(HTTPStatus.FOUND)
        self.send_header("Location", location)
        self.end_headers()

    def _send(self, status: HTTPStatus, kind: str, content: bytes | None) -> None:
        self.send_response(status)
        self.send_header("Content-Type", kind + "; charset=utf-8" * kind.startswith("text/"))
        self.send_header("Cache-Control", "no-store")
        if content is not None:
            self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content or b"")

    def _stream_news(self) -> None:
        self._send(HTTPStatus.OK, "text/event-stream", None)
        news = self.server.news
        while True:
            self.wfile.write(f"data: {json.dumps(asdict(news))}\n\n".encode())
            with self.server.changed:
                if self.server.news is news:
                    self.server.changed.wait(15)  # writing again finds out that a page has gone
                news = self.server.news

    def log_message(self, format: str, *args: Any) -> None:
        pass
