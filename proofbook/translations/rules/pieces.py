"""The pieces of markup in a message, each reduced to what a translation must keep of it."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field

_TITLED = re.compile(r"(.*?)\s*<([^<>]*)>\s*", re.DOTALL)
_WORDS_IN_MATH = re.compile(r"\\(?:text(?:rm|bf|it|sf|normal)?|mbox)\s*\{[^{}]*\}")
_EMPHASIS_ROLES = {"emphasis", "strong"}
#: Roles that only style their text, which may be translated.
TEXT_ROLES = _EMPHASIS_ROLES | {
    *("abbr", "abbreviation", "acronym", "constant", "dfn", "guilabel", "index", "kbd"),
    *("menuselection", "sub", "subscript", "sup", "superscript", "title-reference"),
}
_TARGET_ROLES = {
    *("any", "attr", "cite", "class", "command", "confval", "const", "cve", "cwe", "data", "deco"),
    *("doc", "download", "envvar", "eq", "exc", "external", "file", "footcite", "func", "keyword"),
    *("mailheader", "makevar", "manpage", "meth", "mimetype", "mod", "numref", "obj", "option"),
    *("pep", "program", "ref", "regexp", "rfc", "sub-ref", "token", "type"),
}
_NUMBER_FIELD = re.compile(r"%s|\{(?:number|name)\}")
_NAME_OR_PATH = re.compile(r"[!-~]*(?:[0-9_/#]|\.\w)[!-~]*")


@dataclass(frozen=True)
class Piece:
    """Two pieces are equal when one is a faithful translation of the other."""

    kind: str  # in the words of a message to the translator: "link", "code", "{ref} role"
    key: str  # empty when all of it may be translated
    shown: str = field(compare=False)
    text: str = field(default="", compare=False)  # a role's content


@dataclass
class Markup:
    pieces: list[Piece] = field(default_factory=list)
    prose: str = ""  # what is left, with GAP in the place of each piece
    open_tags: Counter[str] = field(default_factory=Counter)  # HTML: opened, less closed


GAP = "\ufffc"
MEASURED = "{measured} role"
TERM = "{term} role"


def code(content: str, shown: str) -> Piece:
    return Piece("code", " ".join(content.split()), shown)


def formula(content: str, shown: str) -> Piece:
    return Piece("formula", "".join(_WORDS_IN_MATH.sub("", content).split()), shown)


def split_target(content: str) -> tuple[str, str | None]:
    """The two parts of `text <target>`."""
    titled = _TITLED.fullmatch(content)
    return (titled[1], titled[2]) if titled else (content, None)


def role(name: str, content: str, shown: str) -> list[Piece]:
    name = name.removeprefix("std:")
    if name in _EMPHASIS_ROLES:
        return []
    if name in {"code", "literal"}:
        return [code(content, shown)]
    if name == "math":
        return [formula(content, shown)]
    kind, target = f"{{{name}}} role", split_target(content)[1]
    if name == "measured":
        key = content.strip()
    elif name in TEXT_ROLES:
        key = ""
    elif name == "term":
        key = term_key(target or content)
    elif name.partition(":")[0] in {"cite", "footcite"}:
        # Notes in braces may be translated, and the keys put in another order.
        keys = re.sub(r"\{[^{}]*\}", "", content).split(",")
        return [Piece(kind, key.strip(), shown, content) for key in keys]
    elif name == "numref" and target and not _NUMBER_FIELD.search(split_target(content)[0]):
        key = f"{target} with no place for the number"
    elif target is not None:
        key = target.strip()
    elif name in _TARGET_ROLES or ":" in name or "+" in name or _NAME_OR_PATH.fullmatch(content):
        key = " ".join(content.split())
    else:  # a book's own role around ordinary words
        key = ""
    return [Piece(kind, key.lower() if name in {"ref", "numref"} else key, shown, content)]


def term_key(term: str) -> str:
    return " ".join(term.split()).casefold()
