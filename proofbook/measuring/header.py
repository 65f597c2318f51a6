"""A script's header, which has the shape of PEP 723 in any language's comments."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Any


class HeaderError(Exception):
    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


@dataclass(frozen=True)
class Header:
    start: int = 0  # the line that opens it, or 0 where there is none
    lines: list[str] = field(default_factory=list)  # without their comment marks
    table: dict[str, Any] = field(default_factory=dict)

    def line_of(self, key: str, inside: str = "") -> int:
        """For a message, since tomllib keeps no places. `inside` names the key's table."""
        opening = re.compile(rf"^\s*(\[tool\.proofbook\.)?{inside}")
        first = next((n for n, text in enumerate(self.lines) if opening.match(text)), 0)
        pattern = re.compile(rf"""(^|[\s.{{,"']){re.escape(key)}["']?\s*[=.\]]""")
        places = (n for n, text in enumerate(self.lines, 1) if n > first and pattern.search(text))
        return self.start + next(places, 0)


def read_header(source: str, comment: str = "#") -> Header:
    lines = [line.rstrip() for line in source.split("\n")]
    opening, closing = f"{comment} /// script", f"{comment} ///"
    if opening not in lines:
        if (stray := f"{comment} [tool.proofbook]") in lines:
            message = f"options are read only between `{opening}` and `{closing}`"
            raise HeaderError(lines.index(stray) + 1, message)
        return Header()
    start = lines.index(opening) + 1
    inner = []
    for line in lines[start:]:
        if line == closing or not line.startswith(comment):
            break
        inner.append(line.removeprefix(comment).removeprefix(" "))
    if lines[start + len(inner) :][:1] != [closing]:
        raise HeaderError(start, f"the header is not closed by a line `{closing}`")
    import tomllib

    try:
        return Header(start, inner, tomllib.loads("\n".join(inner) + "\n"))
    except tomllib.TOMLDecodeError as error:
        found = re.search(r"at line (\d+)", str(error))
        message = f"the header is not TOML: {str(error).partition(' (at ')[0]}"
        raise HeaderError(start + (int(found[1]) if found else 0), message) from None
