"""The pictures that a run leaves, checked and made fit to publish."""

from __future__ import annotations

import base64
import io
from collections.abc import Callable
from pathlib import Path

PICTURE_LIMIT = 2**20
_SVG = "http://www.w3.org/2000/svg"
_ACTIVE = {"script", "handler", "iframe", "embed", "object", "form", "meta", "link", "base"}
_INERT_ADDRESSES = ("#", "data:image/png", "data:image/jpeg", "data:image/gif")


class BadPicture(Exception):
    """Its text ends the sentence "the picture x.svg ..."."""


def read_picture(path: Path, clean: Callable[[str], str]) -> str:
    """In base64. `clean` hides this machine's folders, which a flame graph is full of."""
    if not path.is_file():
        raise BadPicture("was not written in the script's folder")
    if path.stat().st_size > PICTURE_LIMIT:
        raise BadPicture("is larger than 1 MiB")
    data = path.read_bytes()
    data = _inert_svg(data, clean) if path.suffix == ".svg" else _whole_png(data)
    if len(data) > PICTURE_LIMIT:
        raise BadPicture("is larger than 1 MiB")
    return base64.b64encode(data).decode("ascii")


def _whole_png(data: bytes) -> bytes:
    from PIL import Image

    try:
        with Image.open(io.BytesIO(data), formats=["PNG"]) as image:
            image.load()
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise BadPicture("is not a whole PNG file, or has too many pixels") from None
    return data


def _inert_svg(data: bytes, clean: Callable[[str], str]) -> bytes:
    """A page shows it as an `img`, where nothing runs. This is for a reader who saves it."""
    from xml.dom import minidom  # which keeps the prefixes of names, as ElementTree does not
    from xml.parsers.expat import ExpatError

    try:
        root = minidom.parseString(data).documentElement
        if not root or root.localName != "svg" or root.namespaceURI not in (None, _SVG):
            raise BadPicture("is not an SVG file")
        if not root.namespaceURI:
            root.setAttribute("xmlns", _SVG)
        waiting = [root]
        while waiting:
            element = waiting.pop()
            for attribute in list(element.attributes.values()):
                name = attribute.localName.lower()
                leads_out = name in ("href", "src") and not attribute.value.startswith(
                    _INERT_ADDRESSES
                )
                if leads_out and element.localName == "image":
                    raise BadPicture("shows another file; embed that as a PNG or a JPEG")
                if leads_out or name.startswith("on"):
                    element.removeAttribute(attribute.name)
                elif name != "href":
                    attribute.value = clean(attribute.value)
            for child in list(element.childNodes):
                if isinstance(child, minidom.Text):
                    child.data = clean(child.data)
                elif (
                    isinstance(child, minidom.Element)
                    and child.localName.lower() not in _ACTIVE
                    and not child.getAttribute("attributeName").endswith("href")
                ):
                    waiting.append(child)
                else:
                    element.removeChild(child)
        return root.toxml().encode("utf-8")
    except (ExpatError, ValueError, LookupError, RecursionError) as error:
        raise BadPicture(f"is not a whole SVG file ({error})") from None
