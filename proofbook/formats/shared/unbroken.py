"""Short phrases that no line should break, on the web and in the EPUB."""

from __future__ import annotations

import re

_VALUE = r'(<a class="measured-link[^>]*>)?<span class="measured"[^>]*>[^<]{1,20}</span>(?(1)</a>)'
_UNIT = r"[nµμm]?s\b|[kKMGT]?i?(?:B|Hz|FLOP)\b|%|×|[\u4e00-\u9fff]"  # the last is such as 倍 or 个
_NUMBERED = r'<span class="std std-(?:numref|doc|ref)">(?=[^<]*\d)[^<]{1,10}</span>'  # "Fig. 0.3"
_PHRASE = re.compile(rf"{_VALUE} (?:{_UNIT})|{_NUMBERED}", re.ASCII)


def keep_together(html: str) -> str:
    """By a class, since a no-break space would be another character than in print."""
    return _PHRASE.sub(r'<span class="unbroken">\g<0></span>', html)
