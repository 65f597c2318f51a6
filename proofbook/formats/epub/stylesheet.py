"""Reduces a stylesheet that was written for browsers to what readers and epubcheck can parse."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any

from proofbook.formats.epub import addresses

FULL_SUFFIX = ".full.css"
_PLAIN_FUNCTIONS = {"url", "format", "local", "rgb", "rgba", "attr", "counter", "counters", "rect"}
_PLAIN_UNITS = {"em", "rem", "ex", "px", "pt", "pc", "in", "cm", "mm"}
_PLAIN_PSEUDO = {"link", "visited", "hover", "active", "focus", "lang", "first-child"}
_PLAIN_PSEUDO |= {"first-line", "first-letter", "before", "after"}
_NEW_DISPLAY = re.compile("flex|grid|contents|flow", re.IGNORECASE)
#: Of the selectors that take another, CSS 3 has only :not() of one simple selector.
_OLD_FUNCTION = re.compile(
    r"lang\([\w-]+\)|nth-[\w-]+\([-+\dn\s]*(odd|even)?\)|not\(([.#:]?[\w-]+|\[[^]]*\])\)"
)


def full_name(address: str) -> str:
    """Of the stylesheet that follows a plain one and repeats it whole, which keeps the cascade."""
    return re.split("[?#]", address)[0].removesuffix(".css") + FULL_SUFFIX


def for_readers(css: str | list[Any], has: Callable[[str], bool], plain: bool = False) -> str:
    """`has` puts the file at an address into the book, and says whether it could.

    Adobe's engine drops a whole stylesheet for one thing that it cannot parse. `plain` is for it.
    """
    kept: list[str] = []
    for rule in _parse(css, "at-rule", "qualified-rule"):
        keyword = getattr(rule, "lower_at_keyword", "")
        head = f"@{keyword} {_text(rule.prelude)}".strip() if keyword else _text(rule.prelude)
        if rule.content is None:
            kept += _imports(rule.prelude, has, plain) if keyword == "import" else []
        elif keyword == "layer":
            kept.append(for_readers(rule.content, has, plain))
        elif keyword == "media":
            is_kept = not plain and not any(map(_is_new_query, rule.prelude))
            if is_kept and (css := for_readers(rule.content, has)):
                kept.append(f"{head} {{\n{css}}}\n")
        elif keyword in {"font-face", "page", ""} and not any(map(_is_new_selector, rule.prelude)):
            if plain and not keyword:
                head = _plain_selectors(rule.prelude)
            lines = list(_declarations(rule.content, has, plain)) if head else []
            if lines and (keyword != "font-face" or any(line.startswith("src") for line in lines)):
                kept.append(f"{head} {{ {'; '.join(lines)}; }}\n")
    return "".join(kept)


def inline_style(style: str, has: Callable[[str], bool]) -> str:
    return "; ".join(_declarations(style, has, plain=False))


def _imports(prelude: list[Any], has: Callable[[str], bool], plain: bool) -> Iterator[str]:
    first, *media = [token for token in prelude if token.type != "whitespace"] or [None]
    for address in _addresses([first] if first else [], are_bare=True):
        if has(address) and not (plain and media):
            is_split = not plain and has(full_name(address))
            query = _text(prelude[prelude.index(media[0]) :]) if media else ""
            name = addresses.inner(full_name(address) if is_split else address)
            yield f'@import "{name}" {query}'.strip() + ";\n"


def _declarations(block: str | list[Any], has: Callable[[str], bool], plain: bool) -> Iterator[str]:
    for each in _parse(block, "declaration"):
        name, value = each.lower_name, _text(each.value)
        is_forbidden = name in {"direction", "unicode-bidi"} or (name, value) == (
            "position",
            "fixed",
        )
        is_new = name.startswith("--") or (name == "display" and _NEW_DISPLAY.search(value))
        if plain and (is_new or any(map(_is_new_value, each.value))):
            continue
        is_whole = value and not any(token.type in {"error", "{} block"} for token in each.value)
        if is_whole and not is_forbidden and all(map(has, found := list(_addresses(each.value)))):
            if found:
                _rename_files(each.value)
            yield each.serialize().strip()


def _rename_files(tokens: list[Any], are_bare: bool = False) -> None:
    for token in tokens:
        if token.type == "function":
            _rename_files(token.arguments, token.lower_name == "url")
        elif address := next(_addresses([token], are_bare), ""):
            quoted = f'"{addresses.inner(address)}"'
            token.representation = f"url({quoted})" if token.type == "url" else quoted


def _is_new_value(token: Any) -> bool:
    if token.type == "function":
        return token.lower_name not in _PLAIN_FUNCTIONS or any(map(_is_new_value, token.arguments))
    if token.type == "dimension":
        return token.lower_unit not in _PLAIN_UNITS
    return bool(token.type.endswith("block"))


def _plain_selectors(prelude: list[Any]) -> str:
    """Those of a list that CSS 2 has."""
    selectors = (
        list(run) for is_comma, run in groupby(prelude, lambda t: t == ",") if not is_comma
    )
    return ", ".join(_text(each) for each in selectors if _is_plain_selector(each))


def _is_plain_selector(tokens: list[Any]) -> bool:
    for before, token in zip([None, *tokens], tokens, strict=False):
        name = getattr(token, "lower_name", None) or getattr(token, "lower_value", None)
        if token == "~" or (before == ":" and name not in _PLAIN_PSEUDO):
            return False
        if token.type == "[] block" and any(t in ("^=", "$=", "*=") for t in token.content):
            return False
    return True


def _is_new_selector(token: Any) -> bool:
    if token.type == "function":
        return not _OLD_FUNCTION.fullmatch(_text([token]))
    return token == "&" or token.type == "error" or _text([token]).endswith((" i]", " s]"))


def _is_new_query(token: Any) -> bool:
    if token.type == "() block":
        return any(
            t in ("<", ">", "=") or t.type in {"() block", "function"} for t in token.content
        )
    return bool(token.type == "ident" and token.lower_value == "or")


def _addresses(tokens: list[Any], are_bare: bool = False) -> Iterator[str]:
    for token in tokens:
        if token.type == "function":
            yield from _addresses(token.arguments, token.lower_name == "url")
        elif token.type == "url" or (are_bare and token.type == "string"):
            yield from [] if token.value.startswith(("data:", "#")) else [token.value]


def _parse(css: str | list[Any], *kinds: str) -> list[Any]:
    from tinycss2 import parse_blocks_contents  # type: ignore[import-untyped]

    return [each for each in parse_blocks_contents(css, skip_comments=True) if each.type in kinds]


def _text(tokens: list[Any]) -> str:
    # tinycss2 parts 2n from +1 with an empty comment.
    texts = (
        t.serialize() if t.type == "string" else t.serialize().replace("/**/", "") for t in tokens
    )
    return "".join(texts).strip()
