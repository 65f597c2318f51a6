"""Keeps a build whose pages name a remote image off the network."""

import socket
from functools import cache


@cache
def _closed_port():
    """It is ours while the tests run, and never listens."""
    held = socket.socket()
    held.bind(("127.0.0.1", 0))
    return held


def offline():
    """An environment in which a fetch fails at once, before any name is looked up."""
    proxy = f"http://127.0.0.1:{_closed_port().getsockname()[1]}"
    return {"http_proxy": proxy, "https_proxy": proxy, "no_proxy": "", "NO_PROXY": ""}
