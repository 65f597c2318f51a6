"""Quicker ways to the same HTML, for the methods that are called at every node."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable
from functools import cache
from typing import Any

from docutils import nodes
from docutils.writers._html_base import HTMLTranslator
from sphinx.util.docutils import SphinxTranslator

_encode, _starttag = HTMLTranslator.encode, HTMLTranslator.starttag
_SPECIAL = HTMLTranslator.special_characters
_finds_special = re.compile(f"[{re.escape(''.join(map(chr, _SPECIAL)))}]").search


def speed_up_writers() -> None:
    """A method that a book or an extension has replaced stays as it is."""
    for owner, name, method in (
        (HTMLTranslator, "encode", _quick_encode),
        (HTMLTranslator, "starttag", _quick_starttag),
        (nodes.Text, "astext", _quick_astext),
        (SphinxTranslator, "dispatch_visit", _dispatcher("visit_", "dispatch_visit")),
        (SphinxTranslator, "dispatch_departure", _dispatcher("depart_", "dispatch_departure")),
    ):
        if getattr(vars(owner)[name], "__globals__", {}).get("__name__") == owner.__module__:
            setattr(owner, name, method)


def _quick_encode(self: HTMLTranslator, text: object) -> str:
    """`str.translate` looks up each character, and most text has none to replace."""
    text = str(text)
    is_plain = self.special_characters is _SPECIAL and not _finds_special(text)
    return text if is_plain else _encode(self, text)


def _quick_starttag(
    self: HTMLTranslator, node: Any, tagname: str, suffix: str = "\n", *more: Any, **attributes: Any
) -> str:
    if more or attributes or node.get("classes") or node.get("ids"):
        return _starttag(self, node, tagname, suffix, *more, **attributes)
    return f"<{tagname.lower()}>{suffix}"


def _quick_astext(self: nodes.Text) -> str:
    return str(nodes.unescape(self) if "\0" in self else self)


def _dispatcher(prefix: str, otherwise: str) -> Callable[[Any, nodes.Node], None]:
    """Sphinx spells each name anew, and Python looks up only an interned one quickly."""

    @cache
    def names(kind: type) -> list[str]:
        return [sys.intern(prefix + each.__name__) for each in kind.__mro__]

    def dispatch(self: Any, node: Any) -> None:
        for name in names(node.__class__):
            if method := getattr(self, name, None):
                method(node)
                return
        getattr(super(SphinxTranslator, self), otherwise)(node)

    return dispatch
