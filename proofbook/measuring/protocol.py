"""The lines by which a program in any language gives its values and claims."""

from __future__ import annotations

import json
import re
from collections.abc import Container
from dataclasses import dataclass, field
from typing import Any

from proofbook.measuring.programs.harness import Unstorable, plain

_MARKED = re.compile(r"^\s*@(measured|claim)\b|@(measured|claim) +\S+ *=")
_LINE = re.compile(r"@(measured|claim) +([^=\s][^=]*)=(.*)")


@dataclass
class Said:
    output: bytes = b""  # all the other lines
    values: dict[str, Any] = field(default_factory=dict)
    claims: dict[str, bool] = field(default_factory=dict)
    problem: str = ""  # the first


def read_lines(printed: bytes | bytearray, claims: Container[str]) -> Said:
    said, kept = Said(), []
    for data in printed.split(b"\n"):
        line = data.decode("utf-8", "replace")
        if not _MARKED.search(line):
            kept.append(data)
            continue
        try:
            _read_line(line, claims, said)
        except (ValueError, Unstorable) as error:
            said.problem = said.problem or f"it printed {line[:200]!r}, but {error}"
    said.output = b"\n".join(kept)
    return said


def _read_line(line: str, claims: Container[str], said: Said) -> None:
    if not (found := _LINE.fullmatch(line.strip())):
        raise ValueError("the whole line must be `@measured KEY = VALUE` or `@claim NAME = true`")
    key, text = found[2].strip(), found[3].strip()
    if found[1] == "measured":
        _store(key, text, said.values)
    elif key not in claims:
        raise ValueError(f"its header has no `claims.{key}`")
    elif text not in ("true", "false"):  # 0 is false to C, and true to a shell
        raise ValueError("a claim is `true` or `false`")
    else:
        said.claims[key] = said.claims.get(key, True) and text == "true"


def _store(key: str, text: str, values: dict[str, Any]) -> None:
    *groups, last = parts = key.split(".")
    if not all(parts):
        raise ValueError("a part of the key is empty")
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        raise ValueError('a value is JSON, such as 0.5, true, "text" or [1, 2]') from None
    value = plain(value, key, len(parts))
    for group in groups:
        values = values.setdefault(group, {})
        if not isinstance(values, dict):
            raise ValueError(f"{group} already has a value")
    if last in values:
        raise ValueError(f"{key} already has a value")
    values[last] = value
