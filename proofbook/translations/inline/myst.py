"""Finding the inline markup of MyST, with the parser that the build uses."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from proofbook.translations.rules.pieces import GAP, Markup, Piece, code, formula, role

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_DEFINITION = re.compile(r"^[ \t>]*\[([^\]^][^\]]*)\]:\s*<?([^\s>]+)", re.MULTILINE)
_FULL_REFERENCE = re.compile(r"(?<![\w\]])\[([^\[\]^][^\[\]]*)\]\[(?!\^)([^\[\]]*)\]")
_TAG = re.compile(r"<(/?)([a-z][\w-]*)", re.IGNORECASE)
# Tags that only style text are the translator's choice, like emphasis.
_STYLING = {"b", "br", "em", "i", "rp", "rt", "ruby", "strong", "u", "wbr"}
_NEVER_CLOSED = {"br", "hr", "img", "input", "wbr"}
_ATTRIBUTE = re.compile(r"""([^\s"'<>=/]+)\s*=\s*(?:"[^"]*"|'[^']*'|[^\s>]*)""")
_WORDED = {"alt", "aria-label", "lang", "title"}
_COMMENT = re.compile(r"<!--[^<>]*-->")
_ADDRESS = re.compile(r"""\b(?:href|src|id|name)\s*=\s*["']?([^"'\s>]*)""")
_SENTENCE = re.compile(r"""'[^']*'|"[^"]*\"""")
_URL = re.compile(r"""\w+://[^\s'")>]+""")

Definitions = dict[str, dict[str, str]]


def link_definitions(english: str, page: Path) -> Definitions:
    """What `[text][label]` and `[label]` lead to, in the shape that markdown-it looks them up."""
    if "[" not in english:
        return {}
    # A label may be defined on the page that includes this one; then it stands for itself.
    labels = [label or text for text, label in _FULL_REFERENCE.findall(english)]
    found = {_label(label): {"href": f"[{label}]", "title": ""} for label in labels}
    try:
        return found | _defined_in(page, page.stat().st_mtime_ns)
    except OSError:
        return found


@lru_cache(maxsize=64)
def _defined_in(page: Path, modified: int) -> Definitions:
    pairs = _DEFINITION.findall(page.read_text(encoding="utf-8-sig", errors="replace"))
    return {_label(label): {"href": href, "title": ""} for label, href in reversed(pairs)}


def _label(label: str) -> str:
    return " ".join(label.split()).lower().upper()


def myst_markup(text: str, md: MarkdownIt, definitions: Definitions) -> Markup:
    # The inline parser alone: the build's parser has core rules that would translate the text.
    tokens = md.inline.parse(text, md, {"references": definitions}, [])
    markup = Markup()
    for token, following in pairwise([*_flattened(tokens), None]):
        assert token
        if token.type == "link_open" and following and following.type == "link_close":
            href = str(token.attrs["href"])
            if href.startswith(("http:", "https:")):  # which has no title to stand in for the text
                markup.pieces.append(Piece("empty link", href, f"[]({href})"))
        if token.type == "text" or (token.type == "text_special" and token.content == "\\n"):
            markup.prose += token.content
        elif token.type.endswith("break"):
            markup.prose += "\n"
        elif not token.type.startswith(("em_", "strong_")):
            markup.prose += GAP
            tag = _TAG.match(token.content) if token.type == "html_inline" else None
            if tag and tag[2].lower() not in _NEVER_CLOSED and not token.content.endswith("/>"):
                markup.open_tags[tag[2].lower()] += -1 if tag[1] else 1
            markup.pieces += _pieces(token, definitions)
    return markup


def _untranslatable(string: re.Match[str]) -> str:
    """In a substitution's expression, a string of several words is prose, save its addresses."""
    text = string[0][1:-1]
    return text if text.isascii() and " " not in text else "".join(_URL.findall(text))


def _flattened(tokens: list[Token]) -> Iterator[Token]:
    for token in tokens:
        yield token
        yield from _flattened(token.children or [])


def _pieces(token: Token, definitions: Definitions) -> Iterator[Piece]:
    content = token.content
    if token.type == "code_inline":
        yield code(content, f"`{content}`")
    elif token.type == "myst_role":
        name = token.meta["name"]
        yield from role(name, content, f"{{{name}}}`{content}`")
    elif token.type.startswith("math_inline"):
        yield formula(content, f"${content}$")
    elif token.type == "footnote_ref":
        yield Piece("footnote", token.meta["label"], f"[^{token.meta['label']}]")
    elif token.type == "substitution_inline":
        key = "".join(_SENTENCE.sub(_untranslatable, content).split())
        yield Piece("substitution", key, f"{{{{ {content} }}}}")
    elif token.type == "link_open":
        href = unquote(str(token.attrs["href"]))
        labels = [label for label, each in definitions.items() if unquote(each["href"]) == href]
        yield Piece("link", href, f"[…][{labels[0].lower()}]" if labels else f"[…]({href})")
    elif token.type == "image":
        source = unquote(str(token.attrs["src"]))
        yield Piece("image", source, f"![…]({source})")
    elif token.type == "html_inline":
        yield from _html(content)
    if token.type != "substitution_inline":
        for name, value in token.attrs.items():
            if sign := {"id": "#", "class": "."}.get(name):
                for each in str(value).split():
                    yield Piece("attribute", sign + each, f"{{{sign}{each}}}")
            elif name not in {"href", "src", *_WORDED}:
                yield Piece("attribute", f"{name}={value}", f"{{{name}={value}}}")


def html_tags(block: str) -> Iterator[Piece]:
    for tag in re.findall(r"<[A-Za-z][^<>]*>", block):
        yield from _html(tag)


def _html(markup: str) -> Iterator[Piece]:
    tag = _TAG.match(markup)
    if tag is None:
        if not _COMMENT.fullmatch(markup):
            yield Piece("HTML tag", markup, markup)
    elif not tag[1]:  # closing tags are only counted
        attributes = sorted({name.lower() for name in _ATTRIBUTE.findall(markup)} - _WORDED)
        if attributes or tag[2].lower() not in _STYLING:
            key = " ".join([tag[2].lower(), *attributes, *_ADDRESS.findall(markup)])
            yield Piece("HTML tag", key, markup)
