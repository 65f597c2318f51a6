"""Finds text, marks, ids and links in HTML. It scans for those, which is faster than parsing."""

from __future__ import annotations

import html
import posixpath
import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from urllib.parse import unquote

import tinycss2  # type: ignore[import-untyped]

from proofbook.formats.shared.readback import LINE_END, Mark, Readback, sign_of
from proofbook.measuring.kinds import KINDS

SCRIPTS = "_proofs"  # the folder of a site that holds them
_INSIDE = r"""(?:[^>"']|"[^"]*"|'[^']*')*+"""
_UNREAD = re.compile(
    rf"<!--.*?(?:-->|\Z)|(<(script|style)\b{_INSIDE}(?<!/)>).*?(</\2>)", re.DOTALL | re.IGNORECASE
)
_TAG = re.compile(rf"<[A-Za-z/!?]{_INSIDE}>")
_BLOCK = re.compile(r"(?=</?(?:p|div|t[dh]|li|d[dt]|h\d|br|pre|summary|(?:fig)?caption)[\s/>])")
#: Highlighted words are most of a page's tags, and have nothing to tell.
_OPENING = re.compile(rf'<(?!span class="\w+">)([A-Za-z][\w:-]*)(\s{_INSIDE})?>')
_ATTRIBUTE = re.compile(r"""([\w:-]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+)))?""")
_RUN = re.compile(r">([^<>]+)<")
_NO_WIDTH = re.compile("[\xad\u200b-\u200f\u2060-\u2064\ufeff]")
_EXTERNAL = re.compile(r"[A-Za-z][\w+.-]*:|/")
_VOID = {"area", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "wbr"}
_CONCEALING = {("display", "none"), ("visibility", "hidden"), ("visibility", "collapse")}
_CONCEALING |= {("content-visibility", "hidden"), ("color", "transparent")}
_CONCEALING |= {("opacity", "0"), ("font-size", "0")}
_CUT = "\0"  # takes the place of what is not seen, so that all else stays where it was
_VALUE = "\ud800"  # takes the place of a value; no text that was decoded holds it
_LISTINGS = {"proof-output": "output", "proof-source": "script"}
_LISTINGS |= {"proof-translated": "translated output"}


def conceals(tag: str, attributes: Mapping[str, str | None]) -> bool:
    """Whether an element's own markup keeps its content from a reader."""
    if attributes.get("role") == "tabpanel":  # its tab shows it
        return False
    if (
        tag in {"template", "noscript", "script", "style", "py-script", "py-config"}
        or "hidden" in attributes
    ):
        return True
    return bool(style := attributes.get("style")) and _style_conceals(style)


@cache
def _style_conceals(style: str) -> bool:
    for rule in tinycss2.parse_blocks_contents(style):
        for token in rule.value if rule.type == "declaration" else ():
            value = "0" if getattr(token, "value", None) == 0 else getattr(token, "lower_value", "")
            if (rule.lower_name, value) in _CONCEALING:
                return True
    return False


class Document:
    def __init__(self, source: str) -> None:
        self._source = _UNREAD.sub(r"\1\3", source)
        self.ids = {"", "top"}  # both lead to the top of any page
        self.addresses: list[str] = []
        self.labels = set(map(html.unescape, set(_RUN.findall(self._source))))
        self.language = ""
        self.problems: list[str] = []
        self._main: range | None = None
        self._marked: list[tuple[str, str, range]] = []
        self._proof, self._heading = ("", range(0)), range(0)
        concealed = [range(0)]
        for tag in _OPENING.finditer(self._source):
            found = _attributes(tag[2] or "")
            self._note(tag, found)
            if tag.start() in concealed[-1]:
                continue
            if conceals(tag[1].lower(), found):
                concealed.append(self._content(tag))
            else:
                self._note_mark(tag, found)
        cuts = ((part, _CUT * len(part)) for part in concealed)
        self._source = _spliced(self._source, cuts, range(len(self._source)))
        if not source.strip():
            self.problems.append("this page is empty")
        elif re.search("(?i)<html|<!doctype", source) and "</html>" not in source.lower():
            self.problems.append("this page is cut short")

    def _note(self, tag: re.Match[str], found: Mapping[str, str]) -> None:
        anchors = ("id", "name") if tag[1] == "a" else ("id",)
        self.ids.update(found[name] for name in anchors if name in found)
        self.addresses += [found[name] for name in ("href", "src") if name in found]
        if "alt" in found:
            self.labels.add(found["alt"])
        if tag[1] == "html":
            self.language = self.language or found.get("lang", "")
        if self._main is None and (tag[1] == "main" or found.get("role") == "main"):
            self._main = self._content(tag)

    def _note_mark(self, tag: re.Match[str], found: Mapping[str, str]) -> None:
        proof = self._proof[0] if tag.start() in self._proof[1] else ""
        classes = found.get("class", "").split()
        if "data-measured" in found:
            self._marked.append(("value", found["data-measured"], self._content(tag)))
        elif "data-quoted" in found:  # in its proof's list: confirmed, and not counted
            self._marked.append(("copy", found["data-quoted"], self._content(tag)))
        elif "data-proof" in found:
            self._proof = found["data-proof"], self._content(tag)
        elif tag[1] in {"h2", "h3"}:
            self._heading = self._content(tag)
        elif proof and (kinds := [_LISTINGS[name] for name in classes if name in _LISTINGS]):
            self._marked.append((kinds[-1], proof, self._content(tag)))
        elif "proof-source" in classes:  # in an appendix, under its file's name
            self._marked.append(("helper", self._text(self._heading), self._content(tag)))
        elif proof and "proof-files" in classes:
            content = self._content(tag)
            for link in _OPENING.finditer(self._source, content.start, content.stop):
                address = _attributes(link[2] or "").get("href")
                ends = tuple(f"{SCRIPTS}/{proof}{suffix}" for suffix in (*KINDS, ".zip"))
                if address and not unquote(address).endswith(ends):
                    self.problems.append(f"the download of {proof} leads to {address}")

    def _content(self, tag: re.Match[str]) -> range:
        if tag[1] in _VOID or tag[0].endswith("/>"):
            return range(tag.end(), tag.end())
        depth = 1
        for other in _tags_named(tag[1]).finditer(self._source, tag.end()):
            depth += -1 if other[1] else 1
            if not depth:
                return range(tag.end(), other.start())
        return range(tag.end(), len(self._source))

    def _text(self, part: range) -> str:
        return _plain(self._source[part.start : part.stop])

    def read(self, page: str, place: str) -> tuple[str, list[Mark]]:
        """The main text, and every mark."""
        main = range(len(self._source)) if self._main is None else self._main
        signs = ((part, _VALUE * (kind == "value")) for kind, _, part in self._marked)
        source = _spliced(self._source, signs, main)
        between = _NO_WIDTH.sub("", _plain(_BLOCK.sub(LINE_END, source))).split(_VALUE)
        text, marks, done = [between[0]], [], 0
        for kind, expression, part in self._marked:
            mark = Mark(kind, expression, self._text(part), page, place, part.start not in main)
            if kind == "copy":
                mark = mark._replace(kind="value", is_copy=True)
            if kind == "value" and not mark.is_copy and done + 1 < len(between):
                done += 1
                mark = mark._replace(before=between[done - 1][-2:], after=between[done][:2])
                text += sign_of(expression) * bool(mark.text.strip()), between[done]
            marks.append(mark)
        return "".join(text), marks


@cache
def _attributes(source: str) -> Mapping[str, str]:
    """Of two with one name, a browser takes the first."""
    pairs = reversed(_ATTRIBUTE.findall(source))
    return {name.lower(): html.unescape("".join(values)) for name, *values in pairs}


def _plain(source: str) -> str:
    return html.unescape(_TAG.sub("", source)).replace(_CUT, "")


def _spliced(source: str, changes: Iterable[tuple[range, str]], within: range) -> str:
    """A part of the source, with other text in the place of some ranges, which come in order."""
    parts, done = list[str](), within.start
    for part, text in changes:
        if done <= part.start < within.stop:
            parts += source[done : part.start], text
            done = part.stop
    return "".join(parts) + source[done : within.stop]


@cache
def _tags_named(name: str) -> re.Pattern[str]:
    return re.compile(rf"<(/?){re.escape(name)}(?=[\s>])", re.IGNORECASE)


def locate(start: str, address: str) -> tuple[str, str]:
    """The file and the fragment that an address in the file `start` leads to."""
    path, _, fragment = address.partition("#")
    path = unquote(path.partition("?")[0])
    name = posixpath.normpath(posixpath.join(posixpath.dirname(start), path)) if path else start
    return name, unquote(fragment)


def read_documents(documents: Mapping[str, Document], exists: Callable[[str], bool]) -> Readback:
    """`exists` is asked about each file that a link leads to and that is not among these."""
    readback, exists = Readback(), cache(exists)
    missing: dict[str, list[tuple[str, str]]] = {}  # a theme's file is missed by every page
    for name, document in documents.items():
        page = posixpath.splitext(name)[0]
        readback.texts[page], marks = document.read(page, name)
        readback.marks += marks
        readback.problems += [(name, problem) for problem in document.problems]
        readback.languages[name] = document.language
        readback.labels[page] = document.labels
        internal = [address for address in document.addresses if not _EXTERNAL.match(address)]
        readback.links += len(internal)
        for address in dict.fromkeys(internal):
            target, fragment = locate(name, address)
            if target not in documents and not exists(target):
                missing.setdefault(target, []).append((name, address))
            elif target in documents and fragment not in documents[target].ids:
                readback.problems.append((name, f"the link to {address} is broken: no such anchor"))
    for (name, address), *others in missing.values():
        more = f" ({len(others)} more like it)" if others else ""
        readback.problems.append((name, f"the link to {address} is broken: no such file{more}"))
    return readback
