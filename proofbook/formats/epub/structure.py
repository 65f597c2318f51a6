"""Holds a page's body to what HTML lets each element contain, keeping every word in its order."""

from __future__ import annotations

import re
from collections.abc import Callable, Container
from itertools import groupby
from xml.etree.ElementTree import Element

from proofbook.formats.epub.tree import become

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_SECTIONS = {"section", "article", "aside", "nav"}
PHRASES = {"a", "abbr", "b", "bdi", "bdo", "br", "cite", "code", "del", "dfn", "em", "i", "img"}
PHRASES |= {"ins", "kbd", "mark", "q", "rb", "rp", "rt", "ruby", "s", "samp", "small", "span"}
PHRASES |= {"strong", "sub", "sup", "u", "var", "wbr", "svg", "math"}
_ROWS = {"thead", "tbody", "tfoot"}
#: The parents that each of these must have.
_PARENTS = {"li": {"ul", "ol"}, "dt": {"dl"}, "dd": {"dl"}, "figcaption": {"figure"}}
_PARENTS |= {name: {"table"} for name in (*_ROWS, "caption", "colgroup")}
_PARENTS |= {"tr": _ROWS, "td": {"tr"}, "th": {"tr"}, "col": {"colgroup"}}
_PARENTS |= {name: {"ruby"} for name in ("rb", "rt", "rp")}
BLOCKS = {"p", "div", "pre", "blockquote", "hr", "figure", "ul", "ol", "dl", "table"}
BLOCKS |= _HEADINGS | _SECTIONS | (_PARENTS.keys() - PHRASES)
#: What may be nowhere inside each of these.
_EXCLUDED = {"a": {"a"}, "dfn": {"dfn"}, "caption": {"table"}}
_EXCLUDED |= dict.fromkeys(("dt", "th"), _HEADINGS | _SECTIONS)
_EXCLUDED |= dict.fromkeys((*_HEADINGS, "pre", "ruby"), BLOCKS)
_RUBY = re.compile("(?:x+(?:t+|pt+p))+")  # bases, readings and their parentheses


def conform(element: Element, excluded: frozenset[str] = frozenset()) -> bool:
    """Returns whether the element is, or holds, a block."""
    if element.tag in {"svg", "math"} or not (len(element) or element.tag in _ARRANGE):
        return element.tag in BLOCKS
    _dissolve_unwrapped(element)
    if arrange := _ARRANGE.get(element.tag):
        arrange(element)
    if element.tag in _EXCLUDED:
        excluded |= _EXCLUDED[element.tag]
    holds_block = False
    for child in element:
        if child.tag in excluded or element.tag not in _PARENTS.get(child.tag, (element.tag,)):
            _demote(child, "div" in excluded)
        if child.tag == "li" and element.tag == "ul":
            child.attrib.pop("value", None)
        holds_block |= conform(child, excluded)
    if holds_block and element.tag in PHRASES - {"a"} | {"p"}:
        become(element, "div", f"as-{element.tag}")
    return holds_block or element.tag in BLOCKS


def _demote(element: Element, in_phrase: bool) -> None:
    if element.tag in PHRASES:
        become(element, "span")
    elif in_phrase:
        become(element, "span", "as-block")
    else:
        become(element, "div", f"as-{element.tag}")


def _dissolve_unwrapped(parent: Element) -> None:
    """Puts the content of each child that has no tag in its place."""
    if all(child.tag for child in parent):
        return
    parts: list[Element | str] = []
    for part in _parts(parent):
        if isinstance(part, Element) and not part.tag:
            _dissolve_unwrapped(part)
            parts += _parts(part)
        else:
            parts.append(part)
    _fill(parent, parts)


def _parts(parent: Element) -> list[Element | str]:
    parts = (part for child in parent for part in (child, child.tail))
    return [part for part in (parent.text, *parts) if part is not None and part != ""]


def _fill(parent: Element, parts: list[Element | str]) -> Element:
    parent.text, parent[:] = "", []
    for is_text, run in groupby(parts, lambda part: isinstance(part, str)):
        if not is_text:
            for child in run:
                assert isinstance(child, Element)
                child.tail = None
                parent.append(child)
        elif len(parent):
            parent[-1].tail = "".join(map(str, run))
        else:
            parent.text = "".join(map(str, run))
    return parent


def _gather(parent: Element, fitting: Container[str], tag: str, **attributes: str) -> None:
    """Wraps each run of what does not fit in one new element."""
    parts = _parts(parent)

    def fits(part: Element | str) -> bool:
        return not isinstance(part, str) and part.tag in fitting

    gathered: list[Element | str] = []
    for does_fit, group in groupby(parts, fits):
        run = list(group)
        is_blank = all(isinstance(part, str) and not part.strip(" \t\r\n") for part in run)
        gathered += run if does_fit or is_blank else [_fill(Element(tag, attributes), run)]
    _fill(parent, gathered)


def _arrange_list(items: Element) -> None:
    """What is in no item goes with the one before it, so that no number changes."""
    own = {id(child) for child in items if child.tag == "li"}
    _gather(items, {"li"}, "li", style="display: block")
    kept: list[Element] = []
    for item in items:
        if kept and id(item) not in own:
            _fill(kept[-1], _parts(kept[-1]) + _parts(item))
        else:
            kept.append(item)
    items[:] = kept


def _arrange_definitions(terms: Element) -> None:
    for group in terms:
        if group.tag == "div" and any(child.tag in {"dt", "dd"} for child in group):
            if "id" in group.attrib:
                group[0].append(Element("span", id=group.attrib["id"]))
            group.tag = ""
    _dissolve_unwrapped(terms)
    _gather(terms, {"dt", "dd"}, "dd")
    if len(terms) and terms[0].tag == "dd":
        terms.insert(0, Element("dt"))
    if len(terms) and terms[-1].tag == "dt":
        terms.append(Element("dd"))


def _arrange_table(table: Element) -> None:
    for columns in table.findall("colgroup"):  # one that is left open holds the rows
        if any(child.tag != "col" for child in columns) or "".join(columns.itertext()).strip():
            columns.tag = ""
    _dissolve_unwrapped(table)
    _gather(table, {*_ROWS, "caption", "colgroup", "col"}, "tbody")
    _gather(table, {*_ROWS, "caption", "colgroup"}, "colgroup")
    for extra in table.findall("caption")[1:]:
        become(extra, "tbody")
    table[:] = sorted(table, key=lambda p: {"caption": 0, "colgroup": 1, "tfoot": 3}.get(p.tag, 2))
    groups = [part for part in table if part.tag in _ROWS]
    for index, group in enumerate(groups):
        if (group.tag, index) not in {("thead", 0), ("tfoot", len(groups) - 1)}:
            group.tag = "tbody"


def _arrange_figure(figure: Element) -> None:
    parts = [part for part in _parts(figure) if isinstance(part, Element) or part.strip()]
    captions = figure.findall("figcaption")
    chosen = next((each for each in captions if each is parts[0] or each is parts[-1]), None)
    for caption in captions:
        if caption is not chosen:
            _demote(caption, in_phrase=False)


def _arrange_ruby(ruby: Element) -> None:
    parts = (part for part in _parts(ruby) if isinstance(part, Element) or part.strip())
    letters = (p.tag[1] if isinstance(p, Element) and p.tag in {"rt", "rp"} else "x" for p in parts)
    if not _RUBY.fullmatch("".join(letters)):
        become(ruby, "span")


_ARRANGE: dict[str, Callable[[Element], None]] = {
    **dict.fromkeys(("ul", "ol"), _arrange_list),
    **dict.fromkeys(_ROWS, lambda group: _gather(group, {"tr"}, "tr")),
    "tr": lambda row: _gather(row, {"td", "th"}, "td"),
    "dl": _arrange_definitions,
    "table": _arrange_table,
    "figure": _arrange_figure,
    "ruby": _arrange_ruby,
}
