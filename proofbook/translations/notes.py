"""The comments that tell a translator what each role in a message stands for."""

from __future__ import annotations

import re
from collections.abc import Iterator

from proofbook.translations.message import Message
from proofbook.translations.rules.pieces import split_target

_ROLE = re.compile(r"(?:\{([\w:+-]+)\}|:([\w:+-]+):)`([^`]+)`|(`+).+?\4", re.DOTALL)
_TARGETS = {
    "cite": "a citation",
    "doc": "a link to a page",
    "eq": "a formula's number",
    "numref": "the number of a figure or table",
    "ref": "a link to a section",
}
_KINDS = {
    "literal": "Code: translate only its comments and strings.",
    "math": "A formula: translate only what is inside \\text{...}.",
    "rst": "This text is reStructuredText.",
}


def notes_for(message: Message) -> Iterator[str]:
    """None of them holds a measured value, so measuring again changes no catalog."""
    yield from filter(None, map(str.strip, message.comment.splitlines()))
    if message.kind in _KINDS:
        yield _KINDS[message.kind]
    if message.kind in {"markdown", "rst", "alt"}:
        for found in _ROLE.finditer(message.text):
            if found[3] and (meaning := _meaning(found[1] or found[2], found[3])):
                yield " ".join(f"{found[0]} is {meaning}.".split())


def _meaning(name: str, content: str) -> str:
    target = split_target(content)[1]
    if name == "measured":
        proof, _, key = content.partition(":")[0].partition(".")
        return f'the value "{key}" that the proof {proof} measured: copy it unchanged'
    if name == "constant":
        return "a fixed quantity: keep the number, and translate the unit if need be"
    if name == "term":
        return f"a link to the glossary: write `your words <{target or content}>`"
    if name in _TARGETS:
        advice = f"translate the words and keep <{target}>" if target else "copy it unchanged"
        return f"{_TARGETS[name]}: {advice}"
    return ""
