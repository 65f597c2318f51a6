"""The requirements.txt of a new book, which must never ask an index for the name `proofbook`."""

from __future__ import annotations

import json
from importlib.metadata import PackageNotFoundError, distribution
from typing import Any
from urllib.parse import urlsplit

_HEAD = """\
# What the book is built with. Add your Sphinx extensions and theme here.
# proofbook is not on PyPI. Keep an address after its name, or pip may fetch a stranger's package.
"""
_FILL_IN = """\
# FILL IN before you publish: the line below {}.
# Put in its place an address that GitHub and Read the Docs can reach, as in
#     proofbook @ git+ADDRESS_OF_A_REPOSITORY@COMMIT
# or the path of a wheel that you commit with the book, as in
#     ./wheels/NAME_OF_THE_WHEEL.whl
"""


def installed_from() -> dict[str, Any]:
    """What pip noted in direct_url.json, if anything."""
    try:
        return dict(json.loads(distribution("proofbook").read_text("direct_url.json") or "{}"))
    except (PackageNotFoundError, ValueError, TypeError):
        return {}


def requirements(origin: dict[str, Any]) -> tuple[str, bool]:
    """The text, and whether it serves other machines as it is."""
    if not origin.get("url"):
        advice = _FILL_IN.format("leads nowhere")
        return f"{_HEAD}{advice}proofbook @ file:///FILL-IN-WHERE-PROOFBOOK-IS\n", False
    parts = urlsplit(origin["url"])
    address, fragments = origin["url"], []
    if "@" in parts.netloc and parts.scheme != "ssh":  # the file will be committed
        address = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
    if vcs := origin.get("vcs_info"):
        address = f"{vcs['vcs']}+{address}@{vcs['commit_id']}"
    elif sha256 := origin.get("archive_info", {}).get("hashes", {}).get("sha256"):
        fragments += [f"sha256={sha256}"] if parts.scheme != "file" else []
    if folder := origin.get("subdirectory"):
        fragments.append(f"subdirectory={folder}")
    line = f"proofbook @ {address}{'#' if fragments else ''}{'&'.join(fragments)}\n"
    if parts.scheme in {"http", "https"} and "@" not in parts.netloc:
        return _HEAD + line, True
    limit = "works only on this machine" if parts.scheme == "file" else "needs your credentials"
    return _HEAD + _FILL_IN.format(limit) + line, False
