"""reStructuredText messages, read by docutils' own inline parser. No role is run."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from functools import cache
from types import SimpleNamespace
from typing import Any

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Parser, states

from proofbook.translations.inline.spans import Span
from proofbook.translations.message import Dialect

_SETTINGS = ("character_level_inline_markup", "pep_references", "rfc_references")
_ANYWHERE = json.dumps({"character_level_inline_markup": True, "after_no_word": True})
_MAY_PRECEDE, _MAY_FOLLOW = "([\"'-/<", ".,:;!?)]\"'-/>\\"


def dialect_of(settings: Any) -> Dialect:
    return Dialect(json.dumps({name: bool(getattr(settings, name, None)) for name in _SETTINGS}))


def parse_inline(
    inliner: states.Inliner,
    text: str,
    node: nodes.Element,
    document: nodes.document,
    language: object,
) -> tuple[list[nodes.Node], list[nodes.system_message]]:
    memo: Any = SimpleNamespace(document=document, reporter=document.reporter, language=language)
    return inliner.parse(text, node.line or 0, memo, node)


@cache
def _inliner(chosen: str) -> tuple[states.Inliner, Any]:
    settings = frontend.get_default_settings(Parser)
    vars(settings).update(json.loads(chosen), report_level=5, halt_level=5)
    inliner: Any = states.Inliner()
    inliner.init_customizations(settings)
    inliner.interpreted = lambda typed, text, role, line: (
        [nodes.inline(typed, text, role=role)],
        [],
    )
    if chosen == _ANYWHERE:
        inliner.patterns.initial = re.compile(
            f"(?<![A-Za-z0-9_]){inliner.patterns.initial.pattern}"
        )
    return inliner, settings


def _nodes(text: str, chosen: str) -> list[nodes.Node]:
    inliner, settings = _inliner(chosen)
    return parse_inline(inliner, text, nodes.paragraph(), utils.new_document("", settings), None)[0]


def spans(text: str, dialect: Dialect) -> list[Span]:
    return list(_spans(_nodes(text, dialect.settings), dict(dialect.roles)))


def _spans(parsed: Iterable[Any], roles: dict[str, str]) -> Iterator[Span]:
    for node in parsed:
        if isinstance(node, nodes.Text):  # in which a NUL stands for a backslash
            parts = re.split("\0(.?)", str.__str__(node), flags=re.DOTALL)
            yield Span("text", parts[0])
            for escaped, text in zip(parts[1::2], parts[2::2], strict=True):
                yield from [Span("escaped", escaped)] * bool(escaped.strip())
                yield Span("text", text)
            continue
        content, typed = node.astext(), node.rawsource
        if "role" in node:
            name = roles.get(node["role"].lower(), node["role"].lower())
            yield Span("role" if name else "text", content, name, typed)
        elif isinstance(node, nodes.literal):
            yield Span("code", content, typed=typed)
        elif isinstance(node, nodes.footnote_reference | nodes.citation_reference):
            yield Span("footnote", typed[1:-2] * (typed not in {"[#]_", "[*]_"}), typed=typed)
        elif isinstance(node, nodes.substitution_reference):
            yield Span("substitution", content, typed=typed)
        elif isinstance(node, nodes.problematic):
            yield Span("unclosed", content)
        elif "refuri" in node and not typed.startswith(("`", "<", " ", "\n")):
            yield Span("address", content, node["refuri"])
        elif node.children:  # the target that a link defines has none
            kind = "link" if "refuri" in node else node.tagname
            yield Span(kind, name=node.get("refuri") or node.get("refname", ""), typed=typed)
            yield from _spans(node.children, roles)
            yield Span("end", name=kind)


def separate_markup(source: list[Span], translation: str) -> str:
    """Put an escaped space, which prints as nothing, where text touches markup.

    docutils finds the markup, in a copy where no character outside ASCII can be part of a name.
    """
    masked = re.sub(r"[^\s\0-\x7f]", "¡", translation)
    names = {span.typed for span in source if span.kind == "reference"}
    parts, done, position = [], 0, 0
    for node in _nodes(masked, _ANYWHERE):
        if not isinstance(node, nodes.Element):
            position += len(utils.unescape(str.__str__(node), restore_backslashes=True))
            continue
        if not node.children and isinstance(node, nodes.target):
            continue
        if (start := masked.find(node.rawsource, position)) < 0:
            continue
        position = start + len(node.rawsource)
        typed = translation[start:position]
        before, after = translation[start - 1 : start], translation[position : position + 1]
        if not _is_meant(node, after, names):
            continue
        if isinstance(node, nodes.reference):
            typed = re.sub(r"(?<=[^\s`\\])(<[^<>]+>`__?)$", r" \1", typed)
        goes_on = after == "`" == typed[-1] or (
            "`" not in typed and "://" in typed and after < "\x80"
        )
        opening = "\\ " * (before.strip() not in _MAY_PRECEDE)
        closing = "\\ " * (after.strip() not in _MAY_FOLLOW and not goes_on)
        parts += [translation[done:start], opening, typed, closing]
        done = position
    return "".join(parts) + translation[done:]


def _is_meant(node: nodes.Element, after: str, names: set[str]) -> bool:
    if isinstance(node, nodes.problematic):
        return False
    if isinstance(node, nodes.literal | nodes.strong | nodes.footnote_reference) or node.get(
        "role"
    ):
        return True
    if after.isascii() and (after.isalnum() or after == "_"):  # as in *args和*kwargs
        return False
    if isinstance(node, nodes.reference) and node.rawsource[0] not in "`|":
        # In Python_很好 the name is a link only because the source says so: add_和mul_ has none.
        return node.rawsource in names or node.rawsource.startswith(("http://", "https://"))
    return True
