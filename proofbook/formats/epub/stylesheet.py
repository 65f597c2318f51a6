"""Reduces a stylesheet that was written for browsers to what readers and epubcheck can parse."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Any

#: Of the selectors that take another, CSS 3 has only :not() of one simple selector.
_OLD_FUNCTION = re.compile(
    r"lang\([\w-]+\)|nth-[\w-]+\([-+\dn\s]*(odd|even)?\)|not\(([.#:]?[\w-]+|\[[^]]*\])\)"
)


def for_readers(css: str | list[Any], has: Callable[[str], bool]) -> str:
    """`has` puts the file at an address into the book, and says whether it could."""
    kept = []
    for rule in _parse(css, "at-rule", "qualified-rule"):
        keyword = getattr(rule, "lower_at_keyword", "")
        head = f"@{keyword} {_text(rule.prelude)}".strip() if keyword else _text(rule.prelude)
        if rule.content is None:
            if keyword == "import" and all(map(has, _addresses(rule.prelude, are_bare=True))):
                kept.append(f"{head};\n")
        elif keyword == "layer":
            kept.append(for_readers(rule.content, has))
        elif keyword == "media":
            if not any(map(_is_new_query, rule.prelude)) and (
                css := for_readers(rule.content, has)
            ):
                kept.append(f"{head} {{\n{css}}}\n")
        elif keyword in {"font-face", "page", ""} and not any(map(_is_new_selector, rule.prelude)):
            lines = list(_declarations(rule.content, has))
            if lines and (keyword != "font-face" or any(line.startswith("src") for line in lines)):
                kept.append(f"{head} {{ {'; '.join(lines)}; }}\n")
    return "".join(kept)


def _declarations(block: list[Any], has: Callable[[str], bool]) -> Iterator[str]:
    for each in _parse(block, "declaration"):
        name, value = each.lower_name, _text(each.value)
        is_forbidden = name in {"direction", "unicode-bidi"} or (name, value) == (
            "position",
            "fixed",
        )
        is_plain = value and not any(token.type in {"error", "{} block"} for token in each.value)
        if is_plain and not is_forbidden and all(map(has, _addresses(each.value))):
            yield each.serialize().strip()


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
