"""The pieces of markup in a message, each reduced to what a translation must keep of it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from proofbook.translations.inline.spans import (
    GAP,
    TEXT_ROLES,
    Html,
    Span,
    bare_spans,
    split_target,
)
from proofbook.translations.message import Message
from proofbook.translations.rules.tex import without_words

MEASURED = "{measured} role"
TERM = "{term} role"
URL = re.compile(r"https?://[A-Za-z0-9._~:/?#@!$&+,;=%-]*[A-Za-z0-9/=#]")
#: Roles whose content names something, which they link to or mark up.
REFERENCE_ROLES = {
    *("any", "attr", "cite", "class", "command", "confval", "const", "cve", "cwe", "data", "deco"),
    *("doc", "envvar", "eq", "exc", "external", "footcite", "func", "keyword", "mailheader"),
    *("makevar", "manpage", "math:numref", "meth", "mimetype", "mod", "numref", "obj", "option"),
    *("pep", "program", "ref", "regexp", "rfc", "term", "token", "type"),
}
_TARGET_ROLES = REFERENCE_ROLES | {"download", "file", "sub-ref"}
NUMBER_FIELD = re.compile(r"%s|\{(?:number|name)\}")
_NAME_OR_PATH = re.compile(r"[!-~]*(?:[0-9_/#]|\.\w)[!-~]*")
_STRING = re.compile(r"""'[^']*'|"[^"]*\"""")
_CODE_PROSE = re.compile(r"""(?:^|\s)(?:#|//).*|/\*[\s\S]*?\*/|"{3}[\s\S]*?"{3}|".*?"|'.*?'""")
_CODE_WORD = re.compile(
    r"\b\w+(?:[._]\w+)+|\b\w+(?=\(|\[|\s*=)|(?<!\S)--?\w[\w-]*|\b\d+\b", re.ASCII
)
# Tags that only style text are the translator's choice, like emphasis.
_STYLING = {"b", "br", "em", "i", "rp", "rt", "ruby", "strong", "u", "wbr"}
#: Tags and attributes that do nothing but show text, which any translation may add.
INERT_TAGS = _STYLING | {"abbr", "bdi", "cite", "code", "del", "dfn", "ins", "kbd", "mark", "q"}
INERT_TAGS |= {"rb", "s", "samp", "small", "span", "sub", "sup", "var"}
WORDED = {"alt", "aria-label", "dir", "lang", "title"}
_ADDRESSES = ("href", "src", "id", "name")
_EMPHASIS = {"emphasis", "strong"}


@dataclass(frozen=True)
class Piece:
    """Two pieces are equal when one is a faithful translation of the other."""

    kind: str  # in the words of a message to the translator: "link", "code", "{ref} role"
    key: str  # empty when all of it may be translated
    shown: str = field(compare=False)
    text: str = field(default="", compare=False)  # a role's content


class Markup:
    """The pieces of a message or of its translation, and the prose around them."""

    def __init__(self, message: Message, text: str, spans: list[Span]) -> None:
        self.pieces: list[Piece] = []
        prose = []
        is_parsed = message.kind in {"markdown", "rst", "html"}
        for span, following in zip(spans, [*spans[1:], Span("")], strict=False):
            if span.kind in {"text", "address", "unclosed"}:
                prose.append(span.text)
            elif (span.name if span.kind == "end" else span.kind) not in _EMPHASIS:
                prose.append(GAP)
                if is_parsed or span.name == "measured":
                    self.pieces += self._pieces(span, following)
        self.prose = "".join(prose)  # with GAP in the place of each piece
        if message.kind == "math":
            self.pieces.append(_formula(text, text))
        elif message.kind == "literal" and re.fullmatch(r"(?s)\s*<[A-Za-z].*>\s*", message.text):
            self.pieces += _tags(Html(text))
        elif message.kind in {"literal", "raw"}:
            # Comments and strings may be translated, and a block may be a diagram made of words.
            words = _CODE_WORD.findall(_CODE_PROSE.sub(" ", text))
            self.pieces += [_code(word, f"`{word}`") for word in words]

    def _pieces(self, span: Span, following: Span) -> Iterator[Piece]:
        kind, text, name, typed = span
        if kind == "role":
            yield from role_pieces(span)
        elif kind in {"code", "formula"}:
            yield _code(text, typed) if kind == "code" else _formula(text, typed)
            yield from _values_in(text) if kind == "formula" else ()
        elif kind == "footnote":
            yield Piece(kind, text, typed)
        elif kind == "substitution":
            yield Piece(kind, "".join(_STRING.sub(_untranslatable, text).split()), typed)
        elif kind == "attribute":
            yield Piece(kind, text, f"{{{text}}}")
        elif kind == "title":
            yield from _values_in(text)
        elif kind == "html":
            yield from self._html(text)
        elif kind in {"link", "image", "reference", "target"}:
            yield Piece(kind, name.removeprefix("./"), typed)
            # Only a link into the book has a title to stand in for its text.
            if kind == "link" and following.kind == "end" and URL.match(name):
                yield Piece("empty link", name, f"[]({name})")

    def _html(self, typed: str) -> Iterator[Piece]:
        if typed[1] in "!?" and not re.fullmatch("<!--[^<>]*-->", typed):
            yield Piece("HTML tag", typed, typed)  # which browsers and parsers end differently
        else:
            yield from _tags(Html(typed))


def _values_in(text: str) -> Iterator[Piece]:
    values = (each for each in bare_spans(text) if each.name == "measured")
    return (Piece(MEASURED, each.text.strip(), each.typed) for each in values)


def _tags(html: Html) -> Iterator[Piece]:
    for tag, attributes, typed in html.opened:
        names = sorted({name for name, value in attributes.items() if value is not None} - WORDED)
        if names or tag not in _STYLING:
            addresses = (attributes.get(name) or "" for name in _ADDRESSES if name in attributes)
            yield Piece("HTML tag", " ".join([tag, *names, *addresses]), typed)


def _untranslatable(string: re.Match[str]) -> str:
    """In a substitution's expression, a string of several words is prose, save its addresses."""
    text = string[0][1:-1]
    return text if text.isascii() and " " not in text else "".join(URL.findall(text))


def _code(content: str, shown: str) -> Piece:
    return Piece("code", " ".join(content.split()), shown)


def _formula(content: str, shown: str) -> Piece:
    return Piece("formula", without_words(content), shown)


def role_pieces(role: Span) -> list[Piece]:
    name, content, shown = role.name.removeprefix("std:"), role.text, role.typed
    if name in _EMPHASIS or name == "plural":  # a language may need no forms, or need them alone
        return []
    if name in {"code", "literal"}:
        return [_code(content, shown)]
    if name == "math":
        return [_formula(content, shown), *_values_in(content)]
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
    elif name == "numref" and target and not NUMBER_FIELD.search(split_target(content)[0]):
        key = f"{target} with no place for the number"
    elif target is not None:
        key = target.strip()
    elif name == "source" and "#" in content:  # a text in a file, which may have spaces
        key = content.replace("\n", " ")
    elif name in _TARGET_ROLES or ":" in name or "+" in name or _NAME_OR_PATH.fullmatch(content):
        key = " ".join(content.split())
    else:  # a book's own role around ordinary words
        key = ""
    return [Piece(kind, key.lower() if name in {"ref", "numref"} else key, shown, content)]


def term_key(term: str) -> str:
    return " ".join(term.split()).casefold()
