"""Python's HTML parser, safe for any input."""

from __future__ import annotations

from html.parser import HTMLParser


class Reader(HTMLParser):
    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """Python's own method can fail an assertion at `<![`. To a browser it starts a comment."""
        return self.parse_bogus_comment(i)
