"""What a page gains in any theme. The files here are joined into one script and one stylesheet.

Each part of the script runs by itself once the page is parsed, and may use what base.js declares.
It marks a phrase for readers as Python does, with an underscore and double quotes.
"""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from proofbook.translations.lookup import Words

_PHRASE = re.compile(r'\b_\(\s*("(?:[^"\\]|\\.)*"),?\s*\)')


def phrases_in(script: str) -> list[str]:
    return [json.loads(phrase) for phrase in _PHRASE.findall(script)]


def script(words: Words) -> str:
    base, *parts = _parts("js")
    # A listener each, so that a part which an old browser cannot run stops no other.
    body = base + "".join(f"ready(() => {{\n{part}}});\n" for part in parts)
    phrases = json.dumps({each: words(each) for each in phrases_in(body)}, ensure_ascii=False)
    return f'(() => {{\n"use strict";\nconst phrases = {phrases};\n{body}}})();\n'


def stylesheet() -> str:
    return "\n".join(_parts("css"))


def _parts(suffix: str) -> list[str]:
    paths = Path(__file__).parent.glob(f"[!.]*.{suffix}")
    return [p.read_text("utf-8") for p in sorted(paths, key=lambda p: (p.stem != "base", p.stem))]
