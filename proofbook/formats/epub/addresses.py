"""File names, ids and addresses, as an EPUB may have them."""

from __future__ import annotations

import re
from functools import lru_cache
from urllib.parse import quote, unquote, urlsplit, urlunsplit

from proofbook.formats.shared.raw_html import is_linkable

_UNFIT = re.compile(r'[\s"*:<>?\\|#%^`{}\[\]\0-\x1f\x7f-\x9f\ue000-\uf8ff]|(?<=[^./])\.(?=/|\Z)')
_ESCAPE = re.compile(r"_x([0-9A-F]{4})_")
_HOST = re.compile(r"\w[\w-]*(?:\.\w[\w-]*)*\.?|\[[\dA-Fa-f:.]+\]", re.ASCII)
_OTHER_SCHEMES = re.compile(r"(?:ircs?|news|urn|sms|geo|xmpp|git|ssh):\S", re.IGNORECASE)


def packed(name: str) -> str:
    """A name in the EPUB, with each space or mark that some system refuses spelled out."""
    return _UNFIT.sub(lambda mark: f"_x{ord(mark[0]):04X}_", name)


def unpacked(name: str) -> str:
    return _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), name)


def valid_id(name: str) -> str:
    return re.sub(r"\s", "_", name)


def inner(address: str) -> str:
    """An address in the book, which can have no query."""
    path, mark, fragment = address.strip().partition("#")
    path = quote(packed(unquote(path.partition("?")[0])), safe="/@!$&'()+,;=")
    return path + mark + quote(valid_id(unquote(fragment)), safe="/:?@!$&'()*+,;=")


@lru_cache(maxsize=1024)
def outer(address: str) -> str:
    """An address on the web, or nothing if a reader could not follow it."""
    address = re.sub(r"[\t\n\r]", "", address.strip())
    address = f"https:{address}" if address.startswith("//") else address
    if not (is_linkable(address) or _OTHER_SCHEMES.match(address)):
        return ""
    try:
        scheme, place, *rest = parts = urlsplit(address)
        user, at, host = place.rpartition("@")
        if place:
            name = host if parts.port is None else host.rpartition(":")[0]
            ascii_name = name.encode("idna").decode()
            if not _HOST.fullmatch(ascii_name):
                return ""
            place = _quoted(user) + at + ascii_name + host.removeprefix(name)
    except ValueError:
        return ""
    return urlunsplit((scheme, place, *map(_quoted, rest)))


def _quoted(part: str) -> str:
    return quote(re.sub("%(?![0-9A-Fa-f]{2})", "%25", part), safe="%/:?@!$&'()*+,;=")
