"""Some lines of a script, as a page shows them."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from itertools import pairwise

_GAP = "..."


def excerpt_text(code: str, chosen: Sequence[int]) -> str:
    """Lines that are apart in the script must not seem to follow each other."""
    lines = code.split("\n")
    shown = [lines[chosen[0]]]
    for before, at in pairwise(chosen):
        between = lines[before + 1 : at]
        if at <= before or any(map(str.strip, between)):
            shown.append(lines[at].removesuffix(lines[at].lstrip()) + _GAP)
        elif between:
            shown.append("")
        shown.append(lines[at])
    return textwrap.dedent("\n".join(shown)).strip("\n")
