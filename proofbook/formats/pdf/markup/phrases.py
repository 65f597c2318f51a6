"""HTML's text, styles and links as docutils' nodes."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from xml.etree.ElementTree import Element

from docutils import nodes

from proofbook.formats.pdf.markup import printed
from proofbook.formats.pdf.markup.pictures import picture
from proofbook.formats.pdf.markup.source import Source, name_of, style_of
from proofbook.formats.shared.hypertext import conceals
from proofbook.formats.shared.raw_html import PLAYED, is_external, is_linkable

Nodes = list[nodes.Node]
_DEEPEST = 40  # elements; tags that are never closed nest without end, and TeX's groups do not
_LONGEST_SHIFTED = 40  # characters
_SPACES = re.compile("[ \t\n\r\f]+")
_UNSEEN = {"", "title", "datalist", "noembed", "noframes"}


def _inside(kind: type[nodes.TextElement], **attributes: object) -> Callable[[Nodes], Nodes]:
    return lambda phrase: [kind("", "", *phrase, **attributes)]


def _command(name: str) -> Callable[[Nodes], Nodes]:
    return _inside(printed.styled, command=name)


def _shifted(command: str, phrase: Nodes) -> Nodes:
    """TeX sets it in a box, which cannot break and would swallow a footnote."""
    if sum(len(each.astext()) for each in phrase) > _LONGEST_SHIFTED:  # it is meant as small print
        return _command(r"\proofbookhtmlsmall")(phrase)
    runs = groupby(phrase, printed.calls_footnote)
    return [n for calls, run in runs for n in (run if calls else _command(command)(list(run)))]


def _code(classes: list[str], phrase: Nodes) -> Nodes:
    """Code is written from its text alone, so other nodes stay outside it."""
    return [
        nodes.literal("", "", each, classes=classes) if isinstance(each, nodes.Text) else each
        for each in phrase
    ]


_STYLES: dict[str, Callable[[Nodes], Nodes]] = {
    **dict.fromkeys(("b", "strong"), _inside(nodes.strong)),
    **dict.fromkeys(("i", "em", "cite", "dfn", "var"), _inside(nodes.emphasis)),
    **dict.fromkeys(("u", "ins"), partial(printed.ruled, "under")),
    **dict.fromkeys(("s", "del", "strike"), partial(printed.ruled, "strike")),
    **dict.fromkeys(("code", "tt", "samp"), partial(_code, [])),
    "kbd": partial(_code, ["kbd"]),
    "mark": partial(printed.ruled, "mark"),
    "sub": partial(_shifted, r"\proofbookhtmlsub"),
    "sup": partial(_shifted, r"\proofbookhtmlsup"),
    "small": _command(r"\proofbookhtmlsmall"),
}
#: The tag that a declaration stands for.
_DECLARED = {
    "font-weight": dict.fromkeys(("bold", "bolder", "600", "700", "800", "900"), "b"),
    "font-style": {"italic": "i", "oblique": "i"},
    "text-decoration": {"underline": "u", "line-through": "s"},
    "text-decoration-line": {"underline": "u", "line-through": "s"},
    "vertical-align": {"super": "sup", "sub": "sub"},
}


class PhraseConverter:
    def __init__(self, siblings: Sequence[nodes.Node], is_verbatim: bool = False) -> None:
        self.source = Source(siblings)
        self.is_verbatim = is_verbatim
        self.open: list[str] = []

    def text(self, text: str | None) -> Nodes:
        return [
            each
            if isinstance(each, nodes.Node)
            else nodes.Text(each if self.is_verbatim else _SPACES.sub(" ", each))
            for each in self.source.pieces(text)
        ]

    def content(self, element: Element) -> Nodes:
        found = self.text(element.text)
        for child in element:
            found += self.element(child) + self.text(child.tail)
        return found

    def is_unseen(self, element: Element) -> bool:
        name = name_of(element)
        return name in _UNSEEN or (name != "noscript" and conceals(name, element.attrib))

    def element(self, element: Element) -> Nodes:
        name = name_of(element)
        if self.is_unseen(element):
            return []
        if len(self.open) > _DEEPEST:
            return self._flattened(element)
        self.open.append(name)
        found = picture(self.source, element)
        if found is None:
            found = self.styled(element, self.convert(name, element))
        elif name in {"object", "canvas"}:  # what they hold is for where they cannot be shown
            found += self.text(" ") + self.content(element)
        elif name in PLAYED:
            found += self.source.held_in(element)
        self.open.pop()
        return self.anchors(element) + found

    def _flattened(self, root: Element) -> Nodes:
        found: Nodes = []
        waiting: list[Element | str | None] = [root]
        while waiting:
            each = waiting.pop()
            if not isinstance(each, Element):
                found += self.text(each)
            elif not self.is_unseen(each):
                if not len(each) and each is not root:
                    shown = picture(self.source, each)
                    found += shown or []
                found += self.text(f" {each.text or ''}")
                waiting += (part for child in reversed(each) for part in (child.tail, " ", child))
        return found

    def anchors(self, element: Element) -> Nodes:
        names = {element.get("id"), element.get("name") if element.tag == "a" else None}
        return [printed.anchor(name=name) for name in sorted(filter(None, names))]

    def styled(self, element: Element, content: Nodes) -> Nodes:
        names = [name_of(element)]
        for name, value in style_of(element).items():
            names += [_DECLARED.get(name, {}).get(word, "") for word in value.split()]
        for name in dict.fromkeys(names):
            is_repeated = self.open[:-1].count(name) > (name in {"sub", "sup"})
            if name in _STYLES and not is_repeated and not (self.is_verbatim and name == "code"):
                content = printed.wrapped(content, _STYLES[name])
        return content

    def convert(self, name: str, element: Element) -> Nodes:
        if name == "br":
            return [nodes.Text("\n") if self.is_verbatim else printed.new_line()]
        if name == "wbr":
            return [nodes.Text("\N{ZERO WIDTH SPACE}")]
        if name == "ruby":
            return self._ruby(element)
        content = self.content(element)
        if name == "a" and (address := element.get("href", "").strip()):
            return printed.wrapped(content, partial(_link, address))
        if name == "q":
            opening, closing = "“”" if self.open.count("q") % 2 else "‘’"
            return [nodes.Text(opening), *content, nodes.Text(closing)]
        if name in {"abbr", "acronym"} and (title := element.get("title")):
            return printed.wrapped(content, _inside(nodes.abbreviation, explanation=title))
        if name in {"button", "label", "option"}:
            return [*content, nodes.Text(" ")]
        return content

    def _ruby(self, ruby: Element) -> Nodes:
        found, base = Nodes(), self.text(ruby.text)
        fits_a_box = not any(map(printed.calls_footnote, self.source.held_in(ruby)))
        for child in ruby:
            if child.tag == "rt" and fits_a_box:
                parts = (printed.trimmed(printed.as_phrase(n)) for n in (base, self.content(child)))
                both = (printed.styled("", "", *part, command="") for part in parts)
                found.append(printed.styled("", "", *both, command=r"\proofbookhtmlruby"))
                base = []
            elif child.tag != "rp" or len(self.source.plain("".join(child.itertext()))) > 3:
                base += self.element(child)
            base += self.text(child.tail)
        return found + base


def _link(address: str, phrase: Nodes) -> Nodes:
    """An address in the book is looked up once every anchor is known."""
    if not is_external(address):
        return [nodes.reference("", "", *phrase, href=address)]
    address = f"https:{address}" if address.startswith("//") else address
    return [nodes.reference("", "", *phrase, refuri=address)] if is_linkable(address) else phrase
