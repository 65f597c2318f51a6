"""What may stand under `[tool.proofbook]`."""

from __future__ import annotations

import math
import re

from proofbook.base.faults import near_miss
from proofbook.measuring.kinds import PYTHON, Kind

OPTIONS = {
    "timeout": "a number of seconds above zero",
    "inputs": "a list of paths",
    "needs": "a list of names",
    "timed": "true or false",
    "uses": "a list of proofs' names",
    "pictures": 'SVG or PNG files with their texts, as in `pictures."plot.svg" = "What it shows."`',
    "build": "a shell command",
    "run": "a shell command",
    "claims": 'names with their sentences, as in `claims.faster = "A set is faster."`',
}
_NOT_FOR_PYTHON = {"build", "run", "claims"}
_KEYS = {
    "claims": re.compile(r"[\w-]+"),
    "pictures": re.compile(r"(\w[\w. -]*/)*\w[\w. -]*\.(svg|png)"),
}


def option_problem(key: str, value: object, kind: Kind) -> str:
    if key in ("dependencies", "requires-python"):
        return f"`{key}` goes above the line `[tool.proofbook]`"
    if key not in OPTIONS:
        return f"unknown option {key!r}{near_miss(key, OPTIONS)}"
    if kind is PYTHON and key in _NOT_FOR_PYTHON:
        return f"`{key}` is only for a proof in C, C++, Rust or shell"
    return "" if _is_valid(key, value) else f"`{key}` must be {OPTIONS[key]}"


def sentence_problem(text: str) -> str:
    if not text.strip():
        return "is empty"
    has_control = re.search("[\0-\b\v-\x1f\x7f\ud800-\udfff]", text)
    return "holds a control character" if has_control else ""


def _is_valid(key: str, value: object) -> bool:
    if key == "timed":
        return isinstance(value, bool)
    if key == "timeout":
        return isinstance(value, int | float) and value is not True and 0 < value < math.inf
    if key in ("build", "run"):
        return isinstance(value, str) and not sentence_problem(value)
    if key in _KEYS:
        return isinstance(value, dict) and all(
            _KEYS[key].fullmatch(name) and isinstance(text, str) and not sentence_problem(text)
            for name, text in value.items()
        )
    return isinstance(value, list) and all(isinstance(item, str) and item for item in value)
