"""Finds marks, ids and links in HTML. It scans for those alone, which is faster than parsing."""

from __future__ import annotations

import html
import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from urllib.parse import unquote

from proofbook.formats.shared.readback import Mark, Readback

_INSIDE = r"""(?:[^>"']|"[^"]*"|'[^']*')*+"""
_HIDDEN = re.compile(rf"<!--.*?-->|(<(script|style)\b{_INSIDE}(?<!/)>).*?(</\2>)", re.DOTALL)
_TAG = re.compile(rf"<{_INSIDE}>")
#: Highlighted words are most of a page's tags, and have nothing to tell.
_OPENING = re.compile(rf'<(?!span class="\w+">)([A-Za-z][\w:-]*)(\s{_INSIDE})?>')
_ATTRIBUTE = re.compile(r"""([\w:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
_RUN = re.compile(r">([^<>]+)<")
_EXTERNAL = re.compile(r"[A-Za-z][\w+.-]*:|/")


class Document:
    def __init__(self, source: str) -> None:
        self._source = _HIDDEN.sub(r"\1\3", source)
        self.ids = {"", "top"}  # both lead to the top of any page
        self.addresses: list[str] = []
        self.labels = set(map(html.unescape, set(_RUN.findall(self._source))))
        self._main: range | None = None
        self._marked: list[tuple[str, str, str, int]] = []
        proof, proof_end = "", 0
        for tag in _OPENING.finditer(self._source):
            pairs = _ATTRIBUTE.finditer(tag[2] or "")
            found = {pair[1]: html.unescape(pair[pair.lastindex or 0]) for pair in pairs}
            self._note(tag, found)
            if "data-measured" in found:
                self._marked.append(("value", found["data-measured"], self._text(tag), tag.end()))
            elif "data-proof" in found:
                proof, proof_end = found["data-proof"], self._end(tag)
            elif tag.end() < proof_end and "proof-output" in found.get("class", "").split():
                self._marked.append(("output", proof, self._text(tag), tag.end()))

    def _note(self, tag: re.Match[str], found: dict[str, str]) -> None:
        anchors = ("id", "name") if tag[1] == "a" else ("id",)
        self.ids.update(found[name] for name in anchors if name in found)
        self.addresses += [found[name] for name in ("href", "src") if name in found]
        if "alt" in found:
            self.labels.add(found["alt"])
        if self._main is None and (tag[1] == "main" or found.get("role") == "main"):
            self._main = range(tag.end(), self._end(tag))

    def _end(self, tag: re.Match[str]) -> int:
        depth = 1
        for other in _tags_named(tag[1]).finditer(self._source, tag.end()):
            depth += -1 if other[1] else 1
            if not depth:
                return other.start()
        return len(self._source)

    def _text(self, tag: re.Match[str]) -> str:
        return html.unescape(_TAG.sub("", self._source[tag.end() : self._end(tag)]))

    def marks(self, page: str, place: str) -> Iterator[Mark]:
        for kind, expression, text, position in self._marked:
            is_copy = self._main is not None and position not in self._main
            yield Mark(kind, expression, text, page, place, is_copy)


@cache
def _tags_named(name: str) -> re.Pattern[str]:
    return re.compile(rf"<(/?){re.escape(name)}(?=[\s>])")


def locate(start: str, address: str) -> tuple[str, str]:
    """The file and the fragment that an address in the file `start` leads to."""
    path, _, fragment = address.partition("#")
    path = unquote(path.partition("?")[0])
    name = posixpath.normpath(posixpath.join(posixpath.dirname(start), path)) if path else start
    return name, unquote(fragment)


def read_documents(documents: Mapping[str, Document], exists: Callable[[str], bool]) -> Readback:
    """`exists` is asked about each file that a link leads to and that is not among these."""
    readback, exists = Readback(), cache(exists)
    for name, document in documents.items():
        page = posixpath.splitext(name)[0]
        readback.marks += document.marks(page, name)
        readback.labels[page] = document.labels
        internal = [address for address in document.addresses if not _EXTERNAL.match(address)]
        readback.links += len(internal)
        for address in dict.fromkeys(internal):
            target, fragment = locate(name, address)
            if target not in documents and not exists(target):
                readback.problems.append((name, f"the link to {address} is broken: no such file"))
            elif target in documents and fragment not in documents[target].ids:
                readback.problems.append((name, f"the link to {address} is broken: no such anchor"))
    return readback
