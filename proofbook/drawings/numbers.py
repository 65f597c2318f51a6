"""Gives the numbers that a drawing formats the marks of the edition's language."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from unittest.mock import patch

from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import Formatter

from proofbook.base.languages import Language
from proofbook.base.numbers import marks_of, with_marks

#: As Python's formats write one, and not part of a name or of a version such as 2.13.0.
_NUMBER = r"(?<![0-9A-Za-z_.,])(?:\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+\.\d+)(?![.,]?\d)"
_FIELD = re.compile(r"\{[^{}]*\}")


def typed_in(module: Path) -> Iterator[str]:
    for node in ast.walk(ast.parse(module.read_bytes())):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value


def own_marks(
    figure: Figure, language: Language, typed: Iterable[str]
) -> AbstractContextManager[object]:
    """While the figure is saved. Code stays as it is, and so do the `typed` strings."""
    if not marks_of(language):
        return nullcontext()
    parts = {part for text in typed for part in _FIELD.split(text) if re.search(_NUMBER, part)}
    kept = (rf"(?<![\d.,]){re.escape(p)}(?![.,]?\d)" for p in sorted(parts, key=len, reverse=True))
    anywhere, on_scale = re.compile("|".join([*kept, f"({_NUMBER})"])), re.compile(f"({_NUMBER})")
    axes = [axis for each in figure.axes for axis in (each.xaxis, each.yaxis)]
    scales = [axis for axis in axes if _is_numeric(axis.get_major_formatter())]
    get_text = Text.get_text

    def marked(found: re.Match[str]) -> str:
        return with_marks(found[0], language) if found[1] else found[0]

    def get_marked(text: Text) -> str:
        words = get_text(text)
        is_code = any("mono" in family.lower() for family in text.get_fontfamily())
        if is_code or not on_scale.search(words):
            return words
        is_tick = any(text in (t.label1, t.label2) for axis in scales for t in axis.majorTicks)
        return (on_scale if is_tick else anywhere).sub(marked, words)

    return patch.object(Text, "get_text", get_marked)


def _is_numeric(formatter: Formatter) -> bool:
    """The others give labels that the drawing has chosen."""
    return type(formatter).__name__ not in {
        "FixedFormatter",
        "FuncFormatter",
        "StrCategoryFormatter",
    }
