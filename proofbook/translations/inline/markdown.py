"""Markdown messages, read by MyST's own parser with their page's settings."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from myst_parser.config.main import MdParserConfig
from myst_parser.parsers.mdit import create_md_parser

from proofbook.translations.inline.cjk import MARKS, cjk_rules, reading_cjk
from proofbook.translations.inline.spans import Span
from proofbook.translations.message import Dialect, Message

#: By a dialect's `settings` and `own_rules`: the project's parser, once it has read a page.
OWN_PARSERS: dict[tuple[str, str], MarkdownIt] = {}
_LAST: dict[tuple[str, Dialect], list[Token]] = {}
_LISTS = ("enable_extensions", "disable_syntax")
_HOLDERS = {"em": "emphasis", "strong": "strong", "link": "link"}
_NAME = re.compile(r"[A-Za-z0-9_*]+(?:[./]+[A-Za-z0-9_*]+)*")


def dialect_of(parser: MarkdownIt) -> Dialect:
    """What `check` needs to read as this parser does, without Sphinx."""
    config = parser.options["myst_config"]
    switches = {name: value for name, value in vars(config).items() if isinstance(value, bool)}
    lists = {name: sorted(getattr(config, name)) for name in _LISTS}
    settings = json.dumps({**switches, **lists, "sub_delimiters": config.sub_delimiters})
    if (rules := _rules(parser)) == _rules(_stock_parser(settings)):
        return Dialect(settings)
    OWN_PARSERS[settings, rules] = parser
    return Dialect(settings, own_rules=rules)


def _rules(parser: MarkdownIt) -> str:
    rules = [*parser.inline.ruler.getRules(""), *parser.inline.ruler2.getRules("")]
    return " ".join(getattr(getattr(rule, "func", rule), "__qualname__", "") for rule in rules)


@cache
def _stock_parser(settings: str) -> MarkdownIt:
    return create_md_parser(MdParserConfig(**json.loads(settings)), RendererHTML).use(cjk_rules)


@lru_cache(maxsize=8)
def _definitions(links: tuple[tuple[str, str], ...]) -> tuple[dict[str, Any], dict[str, str]]:
    """As markdown-it keeps them, and the first label of each address."""
    references = {label: {"href": href, "title": ""} for label, href in links}
    return references, {href: label for label, href in reversed(links)}


def _tokens(text: str, dialect: Dialect, **env: Any) -> list[Token]:
    key = dialect.settings, dialect.own_rules
    parser = OWN_PARSERS[key] if dialect.own_rules else _stock_parser(dialect.settings)
    env["references"] = _definitions(dialect.links)[0]
    with reading_cjk(parser):
        return parser.inline.parse(text, parser, env, [])


def spans(text: str, dialect: Dialect) -> list[Span]:
    tokens = _tokens(text, dialect)
    _LAST.clear()
    _LAST[text, dialect] = tokens
    return list(_spans(tokens, dialect))


def judged_tokens(text: str, dialect: Dialect) -> list[Token] | None:
    """Those that the judge has just made of this text, so that its page need not parse it again."""
    tokens = _LAST.pop((text, dialect), None)
    # The page keeps count of its footnotes, and knows the titles of the links that it defines.
    needs_page = "[^" in text or (dialect.links and "[" in text)
    return None if needs_page else tokens


def _spans(tokens: list[Token], dialect: Dialect) -> Iterator[Span]:
    for token in tokens:
        if token.type == "text":
            yield Span("text", token.content)
            continue
        yield _span(token, dialect)
        if token.type == "image":
            yield from _spans(token.children or [], dialect)
            yield Span("end", name="image")
        if token.attrs and token.type != "substitution_inline":
            yield from _attributes(token)


def _span(token: Token, dialect: Dialect) -> Span:
    kind, content = token.type, token.content
    if kind == "text_special":  # a backslash before a letter escapes nothing
        return Span("text" if len(content) > 1 and content[0] == "\\" else "escaped", content)
    if kind.endswith("break"):
        return Span("text", "\n")
    if kind == "code_inline":
        return Span("code", content, typed=f"`{content}`")
    if kind == "myst_role":
        name = token.meta["name"]
        meant = dict(dialect.roles).get(name.lower(), name.lower())
        return Span("role", content, meant, f"{{{name}}}`{content}`")
    if kind.startswith("math_inline"):
        return Span("formula", content, typed=f"${content}$")
    if kind == "footnote_ref":
        return Span("footnote", token.meta["label"], typed=f"[^{token.meta['label']}]")
    if kind == "substitution_inline":
        return Span("substitution", content, typed=f"{{{{ {content} }}}}")
    if kind == "html_inline":
        return Span("html", content, typed=content)
    if kind == "image":
        source = unquote(str(token.attrs["src"]))
        return Span("image", alt_text(token), source, f"![…]({source})")
    if kind == "link_open":
        href = str(token.attrs["href"])
        label = _definitions(dialect.links)[1].get(href)
        typed = f"[…][{label.lower()}]" if label else f"[…]({unquote(href)})"
        return Span("link", "", unquote(href), typed)
    if token.nesting:
        holder = _HOLDERS.get(kind.rpartition("_")[0], "other")
        return Span(holder) if token.nesting > 0 else Span("end", name=holder)
    # Syntax that a plug-in adds is held to the rule for a book's own role.
    return Span("role", content, kind, f"{token.markup}{content}{token.markup}")


def _attributes(token: Token) -> Iterator[Span]:
    for name, value in token.attrs.items():
        if sign := {"id": "#", "class": "."}.get(name):
            yield from (Span("attribute", sign + each) for each in str(value).split())
        elif name == "title":
            yield Span("title", str(value))
        elif name not in {"href", "src", "alt", "aria-label", "lang"}:
            yield Span("attribute", f"{name}={value}")


def keep_values_in_alt_text(image: Token) -> None:
    """MyST drops a role from alt text. As text, it is filled in later like any other."""
    for token in image.children or ():
        if token.type == "myst_role" and token.meta["name"] in {"measured", "constant"}:
            token.type, token.content = "text", f"{{{token.meta['name']}}}`{token.content}`"


def alt_text(image: Token) -> str:
    image = image.copy(children=[each.copy() for each in image.children or ()])
    keep_values_in_alt_text(image)
    return "".join(each.content for each in image.children or () if each.type.startswith("text"))


def escape_printed_marks(message: Message, source: list[Span], translation: str) -> str:
    """With the spaces gone, the marks of `2 * 3 * 4` or `_a and b_` would pair up and vanish."""
    for mark in "*_":
        if translation.count(mark) < 2:
            continue
        printed = "".join(s.text if s.kind in {"text", "escaped"} else " " for s in source)
        if mark not in printed:
            continue
        places = _marks(mark, translation, message.dialect)
        if (
            not len(places)
            == len(_marks(mark, message.text, message.dialect))
            == printed.count(mark)
        ):
            # Some marks are emphasis, so only those of the names that the source prints are text.
            names = {name for name in _NAME.findall(printed) if name.strip(mark)}
            found = (each for each in _NAME.finditer(translation) if each[0] in names)
            places &= {place for each in found for place in range(*each.span())}
        translation = "".join("\\" * (n in places) + each for n, each in enumerate(translation))
    return translation


def _marks(mark: str, text: str, dialect: Dialect) -> set[int]:
    """Where the mark stands in prose, and not in code, an address or the like."""
    found: list[tuple[str, int]] = []
    _tokens(text, dialect, **{MARKS: found})
    return {place for source, place in found if source == text and text[place] == mark}
