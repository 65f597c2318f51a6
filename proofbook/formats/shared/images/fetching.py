"""Images on the web, for the formats that are read without it."""

from __future__ import annotations

import contextlib
import queue
import threading
import time
from collections.abc import Iterable
from urllib.parse import urlsplit

from sphinx.config import Config

from proofbook.base.cache import Cache
from proofbook.formats.shared.images.picture import Unavailable, Unshowable
from proofbook.sphinxext.compat import stream_from

_PATIENCE = 10  # seconds without one more image, after which the rest are given up
_SILENCE = 5  # seconds without a byte
_MOST_BYTES = 50_000_000
_KEPT_FOR = 24 * 60 * 60  # seconds
_AT_ONCE = 8
_RETRY_AFTER = 60  # seconds, so that a silent server holds up one page and one format only
_silent: dict[str, float] = {}  # by server: since when

Fetched = bytes | Unshowable


def fetch_all(addresses: Iterable[str], config: Config, cache: Cache) -> dict[str, Fetched]:
    found, waiting = dict[str, Fetched](), list[str]()
    for address in dict.fromkeys(addresses):
        when, content = cache.get(f"fetched {address}") or (0, b"")
        if 0 <= time.time() - when < _KEPT_FOR:
            found[address] = content
        else:
            waiting.append(address)
    for address, result in _fetch_together(waiting, config).items():
        found[address] = result
        if isinstance(result, bytes):
            cache.put(f"fetched {address}", "", (time.time(), result))
    return found


def _fetch_together(addresses: list[str], config: Config) -> dict[str, Fetched]:
    """In threads that can be left behind: no timeout covers a name lookup or a trickle."""
    waiting, done = addresses[::-1], queue.SimpleQueue[tuple[str, Fetched]]()
    begun, found = list[str](), dict[str, Fetched]()

    def work() -> None:
        with contextlib.suppress(IndexError):
            while address := waiting.pop():
                begun.append(address)
                done.put((address, _fetch(address, config)))

    for _ in addresses[:_AT_ONCE]:
        threading.Thread(target=work, daemon=True).start()
    with contextlib.suppress(queue.Empty):
        while len(found) < len(addresses):
            found.update([done.get(timeout=_PATIENCE)])
    waiting.clear()
    _silent.update({_server(each): time.monotonic() for each in begun if each not in found})
    return {each: found.get(each, _failure("it took too long")) for each in addresses}


def _fetch(address: str, config: Config) -> Fetched:
    if not address.lower().startswith(("http://", "https://")):
        return Unshowable("is not at an http or https address")
    server, start = _server(address), time.monotonic()
    if server in _silent and start - _silent[server] < _RETRY_AFTER:
        return _failure("the server does not answer")
    content = bytearray()
    try:
        with stream_from(address, config, _SILENCE) as response:
            if response.status_code != 200:
                return _failure(f"status {response.status_code}")
            for chunk in response.iter_content(1 << 16):
                content += chunk
                if len(content) > _MOST_BYTES:
                    return Unshowable(f"is larger than {_MOST_BYTES:,} bytes")
    except Exception as error:  # of requests, urllib3, the codec of names, or TLS
        if time.monotonic() - start < _SILENCE:
            return _failure(type(error).__name__)
        _silent[server] = time.monotonic()
        return _failure("the server does not answer")
    return bytes(content)


def _server(address: str) -> str:
    try:
        return urlsplit(address).netloc
    except ValueError:
        return address


def _failure(reason: str) -> Unavailable:
    return Unavailable(f"could not be fetched ({reason})")
