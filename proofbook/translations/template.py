"""The blank entries of a catalog, with what a translator is told about each."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cache
from unicodedata import normalize

from proofbook.book import Book
from proofbook.translations.inline import parse
from proofbook.translations.inline.spans import bare_spans, split_target
from proofbook.translations.message import Message
from proofbook.translations.places import Places
from proofbook.translations.po import Entry
from proofbook.translations.po.merge import BRACES, NOTE

_FIELD = re.compile(r"\{[A-Za-z_][A-Za-z0-9_]*\}")
_LINKS = {
    "cite": "a citation",
    "doc": "a link to a page",
    "eq": "a formula's number",
    "numref": "the number of a figure or table",
    "ref": "a link to a section",
}
_KINDS = {
    **dict.fromkeys(("literal", "html", "raw"), "Code: translate only its comments and strings."),
    "math": "A formula: translate only what is inside \\text{...}.",
    "rst": "This text is reStructuredText.",
}


def template(book: Book, messages: Sequence[Message], places: Places) -> list[Entry]:
    """One for each distinct message."""
    names = {path: places.name(book, path) for path in {each.path for each in messages}}
    uses: dict[str, list[Message]] = {}
    for message in messages:
        if message.text.strip():
            uses.setdefault(message.key, []).append(message)

    def place(use: Message) -> list[str]:
        name = names[use.path]
        return (f"{name}:{use.line or 1}" if name and places.has_lines else name).split()

    return [
        Entry(
            normalize("NFC", alike[0].text),
            context=alike[0].context,
            flags=(BRACES,) if _has_fields(alike[0]) else (),
            extracted=(*_once(map(_notes, alike)), *_once(map(_authors_notes, alike))),
            references=_once(map(place, alike)),
        )
        for alike in uses.values()
    ]


def _once(lists: Iterable[Iterable[str]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(item for each in lists for item in each))


def _has_fields(message: Message) -> bool:
    """Whether Poedit and Weblate may insist on each `{name}`, be it a field's or a role's."""
    text = message.text
    if "{plural}" in text:  # for which a plain word may stand
        return False
    if "{" not in text or not {"{", "}"}.isdisjoint(_FIELD.sub("", text)):
        return False
    return message.kind == "plain" or (message.kind in {"markdown", "alt"} and "}`" in text)


def _authors_notes(message: Message) -> list[str]:
    return [f"{NOTE} {line}" for line in message.note.splitlines()]


@cache
def _notes(message: Message) -> list[str]:
    """None of them holds a measured value, so measuring again changes no catalog."""
    notes = [*map(str.strip, message.comment.splitlines()), _KINDS.get(message.kind, "")]
    if message.kind in {"markdown", "rst", "alt"} and "`" in message.text:
        for span in parse(message):
            for role in bare_spans(span.text) if span.kind == "title" else [span]:
                if role.kind == "role" and (meaning := _meaning(role.name, role.text)):
                    notes.append(" ".join(f"{role.typed} is {meaning}.".split()))
    return list(filter(None, notes))


def _meaning(name: str, content: str) -> str:
    target = split_target(content)[1]
    if name == "measured" and content.lstrip().startswith("="):
        return "a value that is worked out from measurements: copy it unchanged"
    if name == "plural" and "|" in content:
        return "a word that fits the number: give your language's forms, or a plain word"
    if name == "choice" and "=" in content:
        return "the words for each value: translate only what follows each ="
    if name == "measured":
        proof, _, key = content.partition(":")[0].partition(".")
        return f'the value "{key}" that the proof {proof} measured: copy it unchanged'
    if name == "constant":
        return "a fixed quantity: keep the number, and translate the unit if need be"
    if name == "term":
        return f"a link to the glossary: write `your words <{target or content}>`"
    if name in _LINKS:
        advice = f"translate the words and keep <{target}>" if target else "copy it unchanged"
        return f"{_LINKS[name]}: {advice}"
    return ""
