"""A message as HTML: near enough to the page to read, and far cheaper to make."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from html import escape

from markupsafe import Markup

from proofbook.base.segments import split_words
from proofbook.measuring.quoting import MEASURED_ROLE
from proofbook.measuring.wording import ROLES
from proofbook.translations.inline.spans import BLOCKS, TEXT_ROLES, Span, split_target

Value = Callable[[str], str | None]
#: From a kind of markup or a role's name, and its content, to the text that it prints.
Name = Callable[[str, str], str | None]
_HOLDERS = {"emphasis": "em", "strong": "strong", "link": "u", "reference": "u", "image": "u"}
_STYLED = {"emphasis": "em", "subscript": "sub", "superscript": "sup"}
_STYLED |= {name: name for name in ("sub", "sup", "kbd", "strong")}
_NAMING = {"ref", "doc", "any", "numref", "eq", "cite"}
_BARE_TAG = re.compile(r"</?(?:br|su[bp]|kbd|[bi]|em|strong|small|code|ruby|r[tp]) ?/?>")


def preview(
    spans: list[Span],
    kind: str,
    value: Value,
    name: Name = lambda kind, content: None,
    formula: Value | None = None,
) -> Markup:
    """Give `formula`, which makes HTML of TeX, only for a source or a translation that passed."""
    if kind in BLOCKS and spans:
        typed = "".join(span.typed or span.text for span in spans)
        if kind == "math":
            return Markup(_Writer(value, name, formula).math(typed, typed))
        return Markup("<pre>{}</pre>").format(typed)
    pairs = zip(spans, [*spans[1:], Span("")], strict=False)
    writer = _Writer(value, name, formula)
    return Markup("".join([writer.element(span, following) for span, following in pairs]))


@dataclass
class _Writer:
    """By f-strings, since Markup.format would double the time that the review pages take."""

    value: Value
    name: Name
    formula: Value | None
    last_value: str = ""  # which a {plural} goes by

    def element(self, span: Span, following: Span) -> str:
        kind, text, name, typed = span
        if kind in {"text", "address", "escaped", "unclosed", "field"}:
            return escape(typed if kind == "field" else text)
        if kind == "role":
            return self._role(name.removeprefix("std:"), text, typed)
        if kind == "end":
            return f"</{_HOLDERS[name]}>" if name in _HOLDERS else ""
        if _HOLDERS.get(kind) == "u":
            words = self.name("link", name) or name if following.kind == "end" else ""
            return f'<u title="{escape(name)}">{escape(words)}'
        if kind in _HOLDERS:
            return f"<{_HOLDERS[kind]}>"
        if kind == "formula":
            return self.math(text, typed)
        if kind == "footnote":
            return f"<sup>[{escape(self.name(kind, text) or text or '*')}]</sup>"
        if kind == "substitution" and (words := self.name(kind, text.strip()) or ""):
            return _titled(words, typed)
        if kind in {"other", "target", "title"}:
            return ""
        if kind == "html" and self.formula and _BARE_TAG.fullmatch(text):
            return text
        if kind in {"html", "attribute"}:
            return f'<code class="markup">{escape(typed or f"{{{text}}}")}</code>'
        return f"<code>{escape(text if kind == 'code' else typed)}</code>"

    def math(self, tex: str, typed: str) -> str:
        def filled(role: re.Match[str]) -> str:
            return rf"\text{{{re.sub(r'[%$&#_]', _escaped, self.value(role[1].strip()) or '?')}}}"

        html = self.formula and self.formula(MEASURED_ROLE.sub(filled, tex))
        return html or f"<code>{escape(typed)}</code>"

    def _role(self, name: str, text: str, typed: str) -> str:
        if name == "measured":
            self.last_value = text
            if (number := self.value(text)) is None:
                return f"<code>{escape(typed)}</code>"
            return f'<b class="value" title="{escape(typed)}">{escape(number)}</b>'
        if name == "math":
            return self.math(text, typed)
        if tag := _STYLED.get(name):
            return f"<{tag}>{escape(text)}</{tag}>"
        title, target = split_target(text)
        if name in ROLES:
            text = f"{title} <{target or self.last_value}>"
        if (name in _NAMING or name in ROLES) and (words := self.name(name, text)) is not None:
            return _titled(words, typed)
        if name == "term" or name in TEXT_ROLES or (target and title):
            return _titled(title, typed)
        shown = text.rpartition(".")[2] if text.startswith("~") else text
        return f'<code title="{escape(typed)}">{escape(shown)}</code>'


def _escaped(mark: re.Match[str]) -> str:
    return f"\\{mark[0]}"


def _titled(words: str, typed: str) -> str:
    return f'<span class="role" title="{escape(typed)}">{escape(words)}</span>'


def changed_words(old: str, new: str) -> Markup:
    from difflib import SequenceMatcher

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
