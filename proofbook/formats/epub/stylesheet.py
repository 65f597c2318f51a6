"""Reduces a stylesheet that was written for browsers to what readers and epubcheck can parse."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

_STRING = r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"""
_URL = re.compile(rf"""url\(\s*({_STRING}|[^)\s]*)\s*\)""")
_TOKEN = re.compile(rf"{_URL.pattern}|{_STRING}|/\*.*?\*/|\\.|[{{}};]", re.DOTALL)
_IMPORT = re.compile(rf"@import\s*({_STRING})")
#: Of the selectors that take another, CSS 3 has only :not() of one simple selector.
_NEW_SELECTOR = re.compile(
    r"&|:(?!(?:lang\([\w-]+|nth-[\w-]+\([-+\dn\s]*(?:odd|even)?"
    r"|not\((?:[.#:]?[\w-]+|\[[^]]*\]))\))[\w-]+\(|\s[is]\]"
)
_NEW_QUERY = re.compile(r"[<>=]|\(\s*\(|\bor\b|\([^)]*\(")
_FORBIDDEN = re.compile(r"(direction|unicode-bidi)\s*:|position\s*:\s*fixed|[^:]*:?\s*$")
_DECLARING = ("@font-face", "@page")


def for_readers(css: str, has: Callable[[str], bool]) -> str:
    """`has` puts the file at an address into the book, and says whether it could."""
    return "".join(_rules(css, has))


def _rules(css: str, has: Callable[[str], bool]) -> Iterator[str]:
    for head, block in _statements(css):
        if block is None:
            if head.startswith("@import") and all(map(has, _addresses(head))):
                yield f"{head};\n"
        elif head.startswith("@layer"):
            yield from _rules(block, has)
        elif head.startswith("@media"):
            if not _NEW_QUERY.search(head) and (inside := for_readers(block, has)):
                yield f"{head} {{\n{inside}}}\n"
        elif head.startswith(_DECLARING) or not (head[:1] == "@" or _NEW_SELECTOR.search(head)):
            kept = list(_declarations(block, has))
            if kept and (head != "@font-face" or any(each.startswith("src") for each in kept)):
                yield f"{head} {{ {'; '.join(kept)}; }}\n"


def _declarations(block: str, has: Callable[[str], bool]) -> Iterator[str]:
    for text, nested in _statements(block):
        if nested is None and not _FORBIDDEN.match(text) and all(map(has, _addresses(text))):
            yield text


def _addresses(text: str) -> list[str]:
    found = (each.strip("\"'") for each in _URL.findall(text) + _IMPORT.findall(text))
    return [address for address in found if not address.startswith(("data:", "#"))]


def _statements(css: str) -> Iterator[tuple[str, str | None]]:
    """Each text that ends in a semicolon or in a block, with that block's inside."""
    css = _TOKEN.sub(lambda token: "" if token[0].startswith("/*") else token[0], css) + ";"
    start = opened = depth = 0
    for token in _TOKEN.finditer(css):
        if token[0] == "{":
            opened, depth = opened if depth else token.start(), depth + 1
        elif token[0] == "}" and depth:
            depth -= 1
            if not depth:
                yield css[start:opened].strip(), css[opened + 1 : token.start()]
                start = token.end()
        elif token[0] in ";}" and not depth:
            yield css[start : token.start()].strip(), None
            start = token.end()
