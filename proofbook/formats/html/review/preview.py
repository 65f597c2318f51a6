"""A message as HTML for a reviewer: near enough to the page to read, and far cheaper to make."""

from __future__ import annotations

from collections.abc import Callable
from difflib import SequenceMatcher

from markupsafe import Markup, escape

from proofbook.base.segments import split_words
from proofbook.translations.inline.spans import BLOCKS, TEXT_ROLES, Span, split_target

Value = Callable[[str], str | None]
_HOLDERS = {"emphasis": "em", "strong": "strong", "link": "u", "reference": "u", "image": "u"}


def preview(spans: list[Span], kind: str, value: Value) -> Markup:
    if kind in BLOCKS and spans:
        return Markup("<pre>{}</pre>").format("".join(span.typed or span.text for span in spans))
    pairs = zip(spans, [*spans[1:], Span("")], strict=False)
    return Markup("".join([_element(span, following, value) for span, following in pairs]))


def _element(span: Span, following: Span, value: Value) -> str:
    """By f-strings, since Markup.format would double the time that the review pages take."""
    kind, text, name, typed = span
    if kind in {"text", "address", "escaped", "unclosed", "field"}:
        return escape(typed if kind == "field" else text)
    if kind == "role":
        if name == "measured" and (number := value(text)) is not None:
            return f'<b class="value" title="{escape(typed)}">{escape(number)}</b>'
        title, target = split_target(text)
        if name == "term" or name in TEXT_ROLES or (target and title):
            return f'<span class="role" title="{escape(typed)}">{escape(title)}</span>'
    if kind == "end":
        return f"</{_HOLDERS[name]}>" if name in _HOLDERS else ""
    if _HOLDERS.get(kind) == "u":
        return f'<u title="{escape(name)}">{escape(name) if following.kind == "end" else ""}'
    if kind in _HOLDERS:
        return f"<{_HOLDERS[kind]}>"
    if kind == "footnote":
        return f"<sup>[{escape(text)}]</sup>"
    if kind in {"other", "target", "title"}:
        return ""
    return f"<code>{escape(text if kind == 'code' else typed or f'{{{text}}}')}</code>"


def changed_words(old: str, new: str) -> Markup:
    before, after = split_words(old), split_words(new)
    bare = [[word.strip() for word in words] for words in (before, after)]
    parts = list[str]()
    for action, i, j, k, m in SequenceMatcher(None, bare[0], bare[1], autojunk=False).get_opcodes():
        removed, added = "".join(before[i:j]), "".join(after[k:m])
        if action == "equal":
            # The last word of one text may have a space after it only in the other.
            parts.append(added if m < len(after) else added + before[j - 1][len(bare[0][j - 1]) :])
            continue
        for tag, words in (("del", removed), ("ins", added)):
            if text := words.rstrip():
                parts += [Markup("<{0}>{1}</{0}>").format(tag, text), words[len(text) :]]
    return Markup().join(parts)
