"""A page's name inside an EPUB, which allows fewer characters than a disk does."""

from __future__ import annotations

import re

_FORBIDDEN = re.compile(r'[ "#*:<>?\\^`{|}~\x00-\x1f\x7f]')
_ESCAPED = re.compile("~([0-9A-F]{2})")


def file_stem(page: str) -> str:
    return _FORBIDDEN.sub(lambda found: f"~{ord(found[0]):02X}", page)


def page_name(stem: str) -> str:
    return _ESCAPED.sub(lambda found: chr(int(found[1], 16)), stem)
