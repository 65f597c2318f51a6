"""A substitution's value is a message of its own, so that it is translated once."""

from __future__ import annotations

import re

from docutils import nodes

_NOT_PROSE = re.compile(r"(\{measured\}|:measured:)?(`+).*?\2|\$[^$]+\$|\]\([^)]*\)|\{\{.*?\}\}")
_WORD = re.compile(r"[^\W\d_]{2}")


def has_words(message: str) -> bool:
    return bool(_WORD.search(_NOT_PROSE.sub("", message)))


def substitution_value(name: str, source: str, parsed: list[nodes.Node]) -> nodes.inline:
    wrapper = nodes.inline(source, "", *parsed, translatable=True, substitution=True)
    wrapper["comment"] = f"The value of the substitution {name}."
    return wrapper


def substitution_values(root: nodes.Element) -> list[nodes.inline]:
    inlines = root.findall(nodes.inline, include_self=False)
    return [node for node in inlines if "substitution" in node]
