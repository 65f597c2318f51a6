"""Keeps the attributes that an EPUB allows, and says in CSS what the obsolete ones meant."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from xml.etree.ElementTree import Element

from proofbook.formats.epub.addresses import valid_id
from proofbook.formats.epub.stylesheet import inline_style

_ANY, _COUNT = "(?s).*", "[0-9]+"
_LANGUAGE = "[A-Za-z]{2,8}(?:-[A-Za-z0-9]{1,8})*"
_GLOBAL = dict.fromkeys(("class", "title", "style", "aria-label", "epub:type"), _ANY)
_GLOBAL |= {"id": r"\S+", "lang": _LANGUAGE, "dir": "ltr|rtl|auto", "translate": "yes|no"}
_GLOBAL |= {"hidden": "hidden", "aria-hidden": "true|false"}
_CELL = {"colspan": "[1-9][0-9]{0,2}", "rowspan": "[0-9]{1,4}"}
_OWN = {
    "a": {"href": _ANY},
    "img": {"src": _ANY, "alt": _ANY, "width": _COUNT, "height": _COUNT},
    "ol": {"start": "-?[0-9]+", "type": "[1aAiI]", "reversed": "reversed"},
    "li": {"value": "-?[0-9]+"},
    "td": _CELL,
    "th": _CELL | {"scope": "(?:row|col)(?:group)?"},
    "col": {"span": "[1-9][0-9]{0,2}"},
    "link": {"rel": _ANY, "href": _ANY, "type": "text/css", "media": _ANY},
    "style": {"type": "text/css", "media": _ANY},
    "meta": {"name": _ANY, "content": _ANY, "charset": "(?i)utf-8"},
}
_DATA = re.compile(r"data-[a-z_][a-z0-9_.-]*")
#: Those that Sphinx and its extensions write, where they may stand.
_ROLES = {
    "a": "doc-(?:noteref|backlink|biblioref|glossref)",
    "aside": "doc-(?:footnote|example|tip|pullquote)|note",
    "nav": "doc-(?:toc|index|pagelist)",
    "section": "doc-(?:chapter|part|appendix|colophon|glossary|bibliography|endnotes|index|toc)",
    "div": "doc-(?:cover|part|colophon|footnote|notice|tip)|note|img|math|group|figure",
    "span": "doc-pagebreak|img|math",
    "img": "doc-cover|presentation",
}
_NOTES = {"doc-noteref": "noteref", "doc-footnote": "footnote"}  # readers show these in a pop-up
_PRESENTATION = {"color": "color", "bgcolor": "background-color", "valign": "vertical-align"}
_PRESENTATION |= {"align": "text-align", "width": "width", "height": "height", "clear": "clear"}


def mend_attributes(element: Element, has: Callable[[str], bool]) -> None:
    if element.attrib.keys() <= ({"class", "href"} if element.tag == "a" else {"class"}):
        return  # as it is for most
    tag, given = element.tag, {name.lower(): value for name, value in element.items()}
    if tag == "a" and "name" in given:
        given.setdefault("id", given["name"])
    if "id" in given:
        given["id"] = valid_id(given["id"])
    if language := given.get("lang") or given.get("xml:lang"):
        given["lang"] = language.replace("_", "-")
    given |= {name: name for name in given.keys() & {"hidden", "reversed"}}
    if given.get("role") == "tabpanel":  # no tab can show it
        given.pop("hidden", None)
    allowed = _GLOBAL | _OWN.get(tag, {}) | {"role": _ROLES.get(tag, "(?!)")}
    kept = {
        name: value
        for name, value in given.items()
        if _DATA.fullmatch(name) or (name in allowed and re.fullmatch(allowed[name], value))
    }
    obsolete = {name: value for name, value in given.items() if name not in kept}
    style = "; ".join([*_as_css(tag, obsolete), kept.pop("style", "")])
    if style and (style := inline_style(style, has)):
        kept["style"] = style
    if "lang" in kept:
        kept["xml:lang"] = kept["lang"]
    if kept.get("role") in _NOTES:
        kept["epub:type"] = _NOTES[kept["role"]]
    element.attrib = kept


def _as_css(tag: str, obsolete: dict[str, str]) -> Iterator[str]:
    for name, value in obsolete.items():
        value = value.strip().lower()
        if name not in _PRESENTATION or not re.fullmatch(r"[#\w.%-]+", value):
            continue
        if name == "align" and tag in {"img", "table"}:
            yield from [f"float: {value}"] * (tag == "img" and value in {"left", "right"})
        else:
            is_pixels = name in {"width", "height"} and value.isdigit()
            yield f"{_PRESENTATION[name]}: {'both' if value == 'all' else value}{'px' * is_pixels}"
