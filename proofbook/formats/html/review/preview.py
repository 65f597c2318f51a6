"""A message as HTML for a reviewer: near enough to the page to read, and far cheaper to make."""

from __future__ import annotations

import re
from collections.abc import Callable
from difflib import SequenceMatcher
from html import escape

from markupsafe import Markup

from proofbook.translations.rules.pieces import TEXT_ROLES, split_target

Value = Callable[[str], str | None]
_ROLE = r"(?:\{(?P<role>[\w:+-]+)\}|:(?P<rst_role>[\w:+-]+):)`(?P<content>[^`]+)`"
_ROLES = re.compile(_ROLE)
_MARKUP = re.compile(
    _ROLE + r"|\\(?P<escaped>[ -/:-@\[-`{-~])|(?P<ticks>`+)(?P<code>.+?)(?P=ticks)"
    r"|(?P<math>\$[^$]+\$)|\[\^(?P<note>[^\]\s]+)\]"
    r"|\[(?P<text>[^\[\]]*)\]\((?P<address>(?:[^()]|\([^()]*\))*)\)"
    r"|(?P<stars>\*\*?)(?P<emphasis>[^\s*](?:[^*]*[^\s*])?)(?P=stars)",
    re.DOTALL,
)


def preview(text: str, kind: str, value: Value) -> Markup:
    if kind in {"literal", "math"}:
        return Markup("<pre>{}</pre>").format(text) if text else Markup()
    if kind == "plain":
        return Markup.escape(text)
    return Markup(_html(text, _ROLES if kind == "alt" else _MARKUP, value))


def _html(text: str, pattern: re.Pattern[str], value: Value) -> str:
    parts, position = [], 0
    for found in pattern.finditer(text):
        parts += [escape(text[position : found.start()]), _element(found, value)]
        position = found.end()
    return "".join(parts) + escape(text[position:])


def _element(found: re.Match[str], value: Value) -> str:
    if content := found["content"]:
        name, typed = found["role"] or found["rst_role"], escape(found[0])
        if name == "measured" and (number := value(content)) is not None:
            return f'<b class="value" title="{typed}">{escape(number)}</b>'
        title, target = split_target(content)
        if name == "term" or name in TEXT_ROLES or (target and title):
            return f'<span class="role" title="{typed}">{escape(title)}</span>'
        return f"<code>{typed}</code>"
    if found["escaped"]:
        return escape(found["escaped"].strip())
    if code := found["code"] or found["math"]:
        return f"<code>{escape(code)}</code>"
    if found["note"]:
        return f"<sup>[{escape(found['note'])}]</sup>"
    if found["emphasis"]:
        tag = "strong" if found["stars"] == "**" else "em"
        return f"<{tag}>{_html(found['emphasis'], _MARKUP, value)}</{tag}>"
    address = escape(found["address"])
    return f'<u title="{address}">{_html(found["text"], _MARKUP, value) or address}</u>'


def changed_words(old: str, new: str) -> Markup:
    before, after = old.split(), new.split()
    parts = []
    for action, i, j, k, m in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        removed, added = escape(" ".join(before[i:j])), escape(" ".join(after[k:m]))
        if action == "equal":
            parts.append(added)
        else:
            parts += [f"<del>{removed}</del>"] * bool(removed) + [f"<ins>{added}</ins>"] * bool(
                added
            )
    return Markup(" ".join(parts))
