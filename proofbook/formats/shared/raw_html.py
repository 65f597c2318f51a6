"""The tags in a page's raw HTML, each with its line."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from itertools import accumulate

from docutils import nodes
from docutils.utils import get_source_line
from sphinx.application import Sphinx

from proofbook.base.html_parser import Reader
from proofbook.formats.shared.stand_ins import warn_of_loss

PRIORITY = 60  # after `only` has chosen, and before images are extracted and converted
PLAYED = {"iframe", "video", "audio", "embed", "object", "canvas"}
_SHIFTED = {
    "sub": str.maketrans("0123456789+-−", "₀₁₂₃₄₅₆₇₈₉₊₋₋"),
    "sup": str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻"),
}
#: A browser takes all that follows one of these for its content, up to its end tag.
_SWALLOWING = "script", "style", "template", "textarea", "title", "xmp", "plaintext", "noscript"
_OPENS = re.compile(rf"<({'|'.join(_SWALLOWING)})(?:\s[^<]*)?>", re.IGNORECASE)
_SCHEME = re.compile(r"[A-Za-z][\w+.-]*:|//")
_LINKABLE = re.compile(r"(?:https?|s?ftp)://[^/?#\s]|(?:mailto|tel):.", re.IGNORECASE)


@dataclass
class Tag:
    name: str
    attributes: dict[str, str]
    typed: str
    start: int
    line: int  # of the source

    @property
    def end(self) -> int:
        return self.start + len(self.typed)

    def adding(self, name: str, value: object) -> str:
        """The rest stays as it was typed, since case matters in SVG."""
        cut = len(self.name) + 1
        return f'{self.typed[:cut]} {name}="{escape(str(value))}"{self.typed[cut:]}'


class _Tags(Reader):
    def __init__(self, raw: nodes.raw) -> None:
        super().__init__()
        self.found: list[Tag] = []
        source = raw.astext()
        self._starts = [0, *accumulate(len(line) + 1 for line in source.split("\n"))]
        self._line = get_source_line(raw)[1] or 0
        # Only Markdown's blocks end so. A directive's line is not that of its content.
        self._counts_lines = raw.get("counts_lines", source.endswith("\n")) and bool(self._line)
        self.feed(source)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        row, column = self.getpos()
        attributes = {name: value or "" for name, value in reversed(attrs)}
        start, line = self._starts[row - 1] + column, self._line + (row - 1) * self._counts_lines
        self.found.append(Tag(tag, attributes, self.get_starttag_text() or "", start, line))


class _Outward(Reader):
    def __init__(self, html: str) -> None:
        super().__init__()
        self.found: list[str] = []
        self._open = Counter[str]()
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in {"tr", "td", "th"} and not self._open["table"]:
            self.found.append(f"<{tag}>")
        else:
            self._open[tag] += 1

    def handle_endtag(self, tag: str) -> None:
        if self._open[tag]:
            self._open[tag] -= 1
        else:
            self.found.append(f"</{tag}>")


def outward_tags(html: str) -> str:
    """Those that close what it did not open, or go on with a table that began before it."""
    return "".join(_Outward(html).found)


class _Words(Reader):
    def __init__(self, html: str) -> None:
        super().__init__()
        self.found: list[str] = []
        self._inside = ""
        self.feed(html)
        self.close()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.found += " " * (tag == "br")
        if tag in {"sub", "sup", "rt", "rp", "script", "style"}:
            self._inside = tag

    def handle_endtag(self, tag: str) -> None:
        if tag in {self._inside, "ruby"}:
            self._inside = ""

    def handle_data(self, data: str) -> None:
        if not self._inside or self._inside in _SHIFTED:
            self.found.append(data.translate(_SHIFTED.get(self._inside, {})))


def plain_text(node: nodes.Node) -> str:
    """For a title where no markup can be. `astext` would show its tags."""
    if not node.next_node(is_html):
        return node.astext()
    texts = node.findall(nodes.Text)
    html = (text.astext() if is_html(text.parent) else escape(text.astext()) for text in texts)
    return " ".join("".join(_Words("".join(html)).found).split())


def is_external(address: str) -> bool:
    return bool(_SCHEME.match(address))


def is_linkable(address: str) -> bool:
    """Whether it leads somewhere from a file that has left the author's machine."""
    return bool(_LINKABLE.match(address))


def is_html(node: nodes.Node) -> bool:
    return isinstance(node, nodes.raw) and "html" in node.get("format", "").split()


def tags(raw: nodes.raw) -> list[Tag]:
    """Those that open an element."""
    return _Tags(raw).found


def rewritten(raw: nodes.raw, change: Callable[[Tag], str]) -> str:
    source, parts, done = raw.astext(), list[str](), 0
    for tag in tags(raw):
        parts += source[done : tag.start], change(tag)
        done = tag.end
    return "".join(parts) + source[done:]


def show_stray_tags(app: Sphinx, doctree: nodes.document) -> None:
    """A sentence that speaks of `<script>` with no code marks would take the rest of its page."""
    raws = [raw for raw in doctree.findall(nodes.raw) if is_html(raw)]
    opening = [(raw, tag[1].lower()) for raw in raws if (tag := _OPENS.fullmatch(raw.astext()))]
    page = "".join(raw.astext() for raw in raws).lower() if opening else ""
    unclosed = {name for name in _SWALLOWING if page.count(f"<{name}") > page.count(f"</{name}")}
    for raw, name in opening:
        is_stray = name in unclosed and isinstance(raw.parent, nodes.TextElement)
        if is_stray and f"</{name}" not in raw.parent.astext().lower():
            warn_of_loss(raw, f"<{name}> is never closed, so it is shown as code")
            raw.replace_self(nodes.literal(raw.astext(), raw.astext()))


def note_lines(app: Sphinx, doctree: nodes.document) -> None:
    """MyST gives a tag in a paragraph the line on which that starts."""
    holders = (raw.parent for raw in doctree.findall(nodes.raw) if is_html(raw))
    for holder in {id(each): each for each in holders}.values():
        if isinstance(holder, nodes.paragraph) or isinstance(holder.parent, nodes.paragraph):
            passed = 0
            for node in holder.children:
                if isinstance(node, nodes.raw) and node.line:
                    node.line += passed
                # A hard break is written once for each format.
                if is_html(node) or not isinstance(node, nodes.raw):
                    passed += node.astext().count("\n")
