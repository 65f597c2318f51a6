"""A message as HTML for a reviewer: near enough to the page to read, and far cheaper to make."""

from __future__ import annotations

from collections.abc import Callable
from difflib import SequenceMatcher

from markupsafe import Markup, escape

from proofbook.translations.inline.spans import TEXT_ROLES, Span, split_target

Value = Callable[[str], str | None]
_HOLDERS = {"emphasis": "em", "strong": "strong", "link": "u", "reference": "u", "image": "u"}
_CODE = Markup("<code>{}</code>")


def preview(spans: list[Span], kind: str, value: Value) -> Markup:
    if kind in {"literal", "math"} and spans:
        return Markup("<pre>{}</pre>").format("".join(span.typed or span.text for span in spans))
    following = [*spans[1:], Span("")]
    return Markup().join(_element(*pair, value) for pair in zip(spans, following, strict=False))


def _element(span: Span, following: Span, value: Value) -> str:
    kind, text, name, typed = span
    if kind in {"text", "escaped", "unclosed", "field"}:
        return typed if kind == "field" else text
    if kind == "role":
        if name == "measured" and (number := value(text)) is not None:
            return Markup('<b class="value" title="{}">{}</b>').format(typed, number)
        title, target = split_target(text)
        if name == "term" or name in TEXT_ROLES or (target and title):
            return Markup('<span class="role" title="{}">{}</span>').format(typed, title)
    if kind == "end":
        return Markup("</{}>").format(_HOLDERS[name]) if name in _HOLDERS else ""
    if _HOLDERS.get(kind) == "u":
        return Markup('<u title="{}">{}').format(name, name * (following.kind == "end"))
    if kind in _HOLDERS:
        return Markup("<{}>").format(_HOLDERS[kind])
    if kind == "footnote":
        return Markup("<sup>[{}]</sup>").format(text)
    if kind in {"other", "target", "title"}:
        return ""
    return _CODE.format(text if kind == "code" else typed or f"{{{text}}}")


def changed_words(old: str, new: str) -> Markup:
    before, after = old.split(), new.split()
    parts = []
    for action, i, j, k, m in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        removed, added = " ".join(before[i:j]), " ".join(after[k:m])
        if action == "equal":
            parts.append(escape(added))
        else:
            marked = (("del", removed), ("ins", added))
            parts += [Markup("<{0}>{1}</{0}>").format(tag, words) for tag, words in marked if words]
    return Markup(" ").join(parts)
