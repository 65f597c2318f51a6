"""Spells out the shorthands in our stylesheets that Chrome 86 and Safari 14 do not know.

Only what has an equivalent is rewritten. tests/formats/html/test_baseline.py refuses the rest.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import product
from typing import Any

import tinycss2  # type: ignore[import-untyped]
from tinycss2 import serialize

Tokens = list[Any]
_PAIRS = {f"{box}-{axis}" for box in ("margin", "padding") for axis in ("inline", "block")}
_BORDERS = {"border-inline", "border-block"}
_SIDES = {"inset-inline-start": ("left", "right"), "inset-inline-end": ("right", "left")}
_BLANKS = {"skip_comments": True, "skip_whitespace": True}


def lowered(css: str) -> str:
    return "".join(_rules(tinycss2.parse_stylesheet(css, **_BLANKS)))


def selectors_in(tokens: Tokens) -> list[Tokens]:
    """The parts of a list, without the space around each."""
    parts: list[Tokens] = [[]]
    for token in tokens:
        if token == ",":
            parts.append([])
        elif parts[-1] or token.type != "whitespace":
            parts[-1].append(token)
    return [part[:-1] if part and part[-1].type == "whitespace" else part for part in parts]


def _rules(rules: Tokens) -> Iterator[str]:
    for rule in rules:
        if rule.type == "qualified-rule":
            yield from _rule(rule)
        elif rule.lower_at_keyword in {"media", "supports"}:
            inner = "".join(_rules(tinycss2.parse_rule_list(rule.content, **_BLANKS)))
            yield f"@{rule.at_keyword}{serialize(rule.prelude)}{{\n{inner}}}\n"
        else:
            yield f"{rule.serialize()}\n"


def _rule(rule: Any) -> Iterator[str]:
    items = tinycss2.parse_blocks_contents(rule.content, **_BLANKS)
    body = "".join(part for item in items for part in _declarations(item))
    spelled = [list(_spellings(selector)) for selector in selectors_in(rule.prelude)]
    selectors = [serialize(each) for spellings in spelled for each in spellings]
    yield f"{', '.join(selectors)} {{ {body}}}\n"
    # Each choice of an :is() weighs as much as the heaviest, and spelled out it does not.
    if any(_weight(each) != _weight(first) for first, *rest in spelled for each in rest):
        yield f"@supports selector(:is(a)) {{ {serialize(rule.prelude)}{{ {body}}} }}\n"
    offsets = [item for item in items if getattr(item, "lower_name", "") in _SIDES]
    if offsets:
        turned = ", ".join(f"[dir=rtl] {selector}" for selector in selectors)
        ltr, rtl = (
            "".join(
                f"{_SIDES[each.lower_name][side]}:{serialize(each.value)}; " for each in offsets
            )
            for side in (0, 1)
        )
        yield f"@supports not (inset-inline-start: 0) {{ {', '.join(selectors)} {{ {ltr}}} "
        yield f"{turned} {{ left: auto; right: auto; {rtl}}} }}\n"


def _spellings(selector: Tokens) -> Iterator[Tokens]:
    """The selectors that say the same with no :is()."""
    for at, token in enumerate(selector):
        if token.type == "function" and token.lower_name == "is":
            before, after = selector[: at - 1], selector[at + 1 :]
            choices = selectors_in(token.arguments)
            is_alone = not before or _joins(before[-1])
            if before and any(_joins(each) for choice in choices for each in choice):
                break
            if not is_alone and any(choice[0].type == "ident" for choice in choices):
                break
            for choice, rest in product(choices, list(_spellings(after))):
                yield from ([*before, *each, *rest] for each in _spellings(choice))
            return
    yield selector


def _joins(token: Any) -> bool:
    return token.type == "whitespace" or token in (">", "+", "~")


def _weight(selector: Tokens) -> Counter[str]:
    """Where two of these are equal, so are the selectors' specificities."""
    return Counter(token.type for token in selector if not _joins(token))


def _declarations(item: Any) -> Iterator[str]:
    if item.type != "declaration":
        yield item.serialize()
        return
    name, end = item.lower_name, " !important; " if item.important else "; "
    words = [token.serialize() for token in item.value if token.type != "whitespace"]
    pairs = [(item.name, serialize(item.value))]
    if name in _PAIRS:
        pairs = [(f"{name}-start", words[0]), (f"{name}-end", words[-1])]
    elif name in _BORDERS:
        pairs = [(f"{name}-{side}", pairs[0][1]) for side in ("start", "end")]
    elif name == "inset":
        four = [*words, words[1]] if len(words) == 3 else words * 4
        pairs = list(zip(("top", "right", "bottom", "left"), four, strict=False))
    elif name.startswith(("mask", "text-emphasis", "user-select", "appearance")):
        pairs.insert(0, (f"-webkit-{name}", pairs[0][1]))
    elif (name, words) == ("overflow-wrap", ["anywhere"]):
        pairs.insert(0, (name, "break-word"))
    yield from (f"{name}:{value}{end}" for name, value in pairs)
