"""Mends MathML, which a browser takes in any shape, to the presentation markup of MathML 3."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from xml.etree.ElementTree import Element

from proofbook.formats.epub.stylesheet import inline_style
from proofbook.formats.epub.tree import remove

_TOKENS = {"mi", "mn", "mo", "mtext", "ms", "annotation"}
_EMPTY = {"mspace", "none", "mprescripts"}
_PARTS = dict.fromkeys(("mfrac", "mroot", "msub", "msup", "munder", "mover"), 2)
_PARTS |= {"msubsup": 3, "munderover": 3}
_HOLDS = {"mtable": ("mtr", "mlabeledtr"), "mtr": ("mtd",), "mlabeledtr": ("mtd",)}
_ROWS = {"mrow", "mstyle", "msqrt", "merror", "mpadded", "mphantom", "menclose", "mfenced", "mtd"}
_KNOWN = {*_TOKENS, *_EMPTY, *_PARTS, *_HOLDS, *_ROWS, "semantics", "mmultiscripts"}
#: These mean nothing outside the parents that they map to.
_WITHIN = {"mtr": {"mtable"}, "mlabeledtr": {"mtable"}, "mtd": {"mtr", "mlabeledtr"}}
_WITHIN |= {"none": {"mmultiscripts"}, "mprescripts": {"mmultiscripts"}}
_SCRIPTS = re.compile(r"\.(..)*(\|(..)*)?")  # a base, pairs after it, and pairs before it

_ANY, _TRUTH, _SIDE = "(?s).*", "true|false", "left|center|right"
_SPACE = "(negative)?((very){0,2}thi(n|ck)|medium)mathspace"
_LENGTH = rf"-?([0-9]+\.?[0-9]*|\.[0-9]+)(e[mx]|in|cm|mm|p[xtc]|%)?|{_SPACE}"
_VARIANT = (
    "normal|bold|(bold-)?(italic|fraktur|script|sans-serif)|double-struck|monospace"
    "|sans-serif(-bold)?-italic|initial|tailed|looped|stretched"
)


def _list_of(value: str) -> str:
    return f"({value})( +({value}))*"


#: The elements that may have them, besides `math` and `mstyle`, which may have nearly all.
_ATTRIBUTES = [
    ("mi mn mo mtext ms", "mathvariant", _VARIANT),
    ("mi mn mo mtext ms", "mathsize", f"small|normal|big|{_LENGTH}"),
    ("mi mn mo mtext ms mrow", "dir", "ltr|rtl"),
    ("mo", "fence separator stretchy symmetric largeop movablelimits", _TRUTH),
    ("mo", "form", "(pre|in|post)fix"),
    ("mo", "minsize maxsize rspace", _LENGTH),
    ("mo mpadded", "lspace", _LENGTH),
    ("mo mspace", "linebreak", "auto|newline|(no|good|bad)break"),
    ("mo mover munderover", "accent", _TRUTH),
    ("munder munderover", "accentunder", _TRUTH),
    ("mspace mpadded", "width height depth", _LENGTH),
    ("mfrac", "linethickness", f"thin|medium|thick|{_LENGTH}"),
    ("mfrac", "bevelled", _TRUTH),
    ("mfenced", "open close separators", _ANY),
    ("menclose", "notation", _ANY),
    ("mtable", "displaystyle", _TRUTH),
    ("mtable", "frame", "none|solid|dashed"),
    ("mtable", "rowlines columnlines", _list_of("none|solid|dashed")),
    ("mtable", "rowspacing columnspacing", _list_of(_LENGTH)),
    ("mtable mtr mlabeledtr", "columnalign", _list_of(_SIDE)),
    ("mtable mtr mlabeledtr mtd", "rowalign", "top|bottom|center|baseline|axis"),
    ("mtd", "rowspan columnspan", "[1-9][0-9]*"),
    ("", "scriptlevel", "[-+]?[0-9]+"),
]
_ALLOWED = {
    (tag, name): value
    for tags, names, value in _ATTRIBUTES
    for tag in (*tags.split(), "math", "mstyle")
    for name in names.split()
}
_ALLOWED |= {("math", "display"): "block|inline", ("math", "alttext"): _ANY}
_ALLOWED |= {("mtd", "columnalign"): _SIDE, ("annotation", "encoding"): _ANY}
_ALLOWED |= {
    ("mpadded", name): rf"\+?(?!-|{_SPACE})({_LENGTH})|{_LENGTH}"
    for name in ("width", "height", "depth", "lspace", "voffset")
}
_COMMON = {"id": r"\S+", "class": r"(?a)[\w.-]+( +[\w.-]+)*"}
#: These become CSS, which knows more colours than MathML does.
_COLOURS = {"mathcolor": "color", "color": "color", "mathbackground": "background-color"}


def mend_formula(math: Element, has: Callable[[str], bool]) -> Iterator[str]:
    """Yields each element of which only the content could be kept."""
    waiting = [math]
    while waiting:
        element = waiting.pop()
        if element.tag in _TOKENS:
            element.text, element[:] = "".join(element.itertext()), []
        else:
            _mend_children(element)
            if element is not math and not _is_whole(element):
                yield element.tag
                element.tag = "mrow"
            for child in element:
                if element.tag not in _WITHIN.get(child.tag, {element.tag}):
                    child.tag = "mrow"
            waiting += reversed(element)
        _mend_attributes(element, has)
    math.set("xmlns", "http://www.w3.org/1998/Math/MathML")


def _mend_children(element: Element) -> None:
    children = _words(element.text)
    for child in element:
        child.tag = child.tag.rpartition(":")[2].lower()
        is_unseen = child.tag in {"annotation-xml", "script", "style", "maligngroup", "malignmark"}
        if is_unseen or (child.tag == "annotation" and element.tag != "semantics"):
            remove(child)
        else:
            children.append(child)
        children += _words(child.tail)
        child.tail = None
    if wanted := _HOLDS.get(element.tag):
        children = [each if each.tag in wanted else _inside(wanted[0], each) for each in children]
    elif element.tag == "semantics":
        notes = [each for each in children if each.tag == "annotation"]
        shown = [each for each in children if each.tag != "annotation"]
        children = [shown[0] if len(shown) == 1 else _inside("mrow", *shown), *notes]
    element.text, element[:] = None, children


def _words(text: str | None) -> list[Element]:
    if not text or not text.strip():
        return []
    words = Element("mtext")
    words.text = text
    return [words]


def _inside(tag: str, *children: Element) -> Element:
    holder = Element(tag)
    holder.extend(children)
    return holder


def _is_whole(element: Element) -> bool:
    tag, count = element.tag, len(element)
    if tag == "mmultiscripts":
        shape = "".join("|" if each.tag == "mprescripts" else "." for each in element)
        return bool(_SCRIPTS.fullmatch(shape)) and shape.count("|") < 2 and element[0].tag != "none"
    if tag == "mlabeledtr":
        return count > 0
    return tag in _KNOWN and count == (0 if tag in _EMPTY else _PARTS.get(tag, count))


def _mend_attributes(element: Element, has: Callable[[str], bool]) -> None:
    given, element.attrib, styles = element.attrib, {}, []
    for name, value in given.items():
        value = value if name in {"open", "close"} else value.strip()
        if name in _COLOURS:
            styles.append(f"{_COLOURS[name]}: {value}")
        elif re.fullmatch(_COMMON.get(name) or _ALLOWED.get((element.tag, name), "(?!)"), value):
            element.set(name, value)
    style = "; ".join([*styles, given.get("style", "")])
    if style and (style := inline_style(style, has)):
        element.set("style", style)
