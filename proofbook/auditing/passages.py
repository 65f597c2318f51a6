"""Holds a page's text against its passages: all there, in order, and each value in its place."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator

from proofbook.auditing.expected import Wording
from proofbook.auditing.text import Text, fold
from proofbook.base.faults import shown_path
from proofbook.formats.shared.readback import SIGNS, Mark, sign_of
from proofbook.translations.inline.spans import GAP

_SIGN = f"[{chr(SIGNS[0])}-{chr(SIGNS[-1])}]"
_GLUED_BEFORE = re.compile(r"[\d+\-‐‑–−±.<>]\Z|\d,\Z")
_GLUED_AFTER = re.compile(r"[.,eE]?\d|[%+\-‐‑−]")
_SHOWN = 60  # characters of a passage, in a message


def missing_passages(
    passages: Iterable[Wording],
    text: Text,
    labels: set[str],
    is_printed: bool,
    value: Callable[[str], str | None],
) -> Iterator[str]:
    """`value` gives an expression's text, or None if it has no place to be looked for."""
    reached: dict[int, int] = {}
    for passage, words, expressions in passages:
        values = {sign_of(each): value(each) for each in expressions}
        words = words.translate({ord(sign): GAP for sign, shown in values.items() if not shown})
        where = f"{shown_path(passage.message.path)}:{passage.message.line}"
        if passage.message.kind == "alt":
            if words not in labels and fold(words, False) not in (fold(e, False) for e in labels):
                yield f"the alt text of {where} is missing or changed: {_excerpt(words, {})}"
            continue
        what = f"the claims of {passage.proof} are" if passage.proof else f"the text of {where} is"
        for part in words.split(GAP):
            if not (folded := fold(part, is_printed)):
                continue
            if end := text.end_of(folded, reached.get(passage.flow, 0)):
                reached[passage.flow] = end
                continue
            # Going on from where it was found keeps one fault from failing all that follows.
            if end := text.end_of(folded, 0):
                reached[passage.flow] = end
            problem = "missing, changed or out of place" if end else "missing or changed"
            yield f"{what} {problem}: {_excerpt(part, values)}"
            break


def _excerpt(words: str, values: dict[str, str | None]) -> str:
    words = " ".join(words.translate({ord(sign): text for sign, text in values.items()}).split())
    return repr(words[:_SHOWN] + "…" * (len(words) > _SHOWN))


def glued_values(passages: Iterable[Wording], marks: Iterable[Mark]) -> Iterator[tuple[str, str]]:
    """Values that a digit or a sign touches on a side where no passage lets one."""
    known, open_before, open_after = set(), set(), set()
    for worded in passages:
        as_digits = re.sub(f"{_SIGN}|{GAP}", "0", worded.words)
        for sign in re.finditer(_SIGN, worded.words):
            known.add(sign[0])
            if _GLUED_BEFORE.search(as_digits[: sign.start()][-2:]):
                open_before.add(sign[0])
            if _GLUED_AFTER.match(as_digits, sign.end()):
                open_after.add(sign[0])
    for mark in marks:
        if (
            mark.kind == "value"
            and mark.text.strip()
            and (own := sign_of(mark.expression)) in known
        ):
            before = None if own in open_before else _GLUED_BEFORE.search(mark.before)
            after = None if own in open_after else _GLUED_AFTER.match(mark.after)
            if before or after:
                shown = (before[0] if before else "") + mark.text + (after[0] if after else "")
                yield mark.place, f"{mark.expression} is {mark.text!r}, but reads as {shown!r}"
