"""What the workers of one `proofbook build` know of it, however they were started."""

from __future__ import annotations

import json
import os
from typing import NamedTuple

_VARIABLE = "PROOFBOOK_OCCASION"


class Occasion(NamedTuple):
    token: str = ""  # this build's alone; none under plain Sphinx
    install: bool = False
    afresh: bool = False
    languages: int = 1  # how many are built


def announce(*, install: bool, afresh: bool, languages: int) -> None:
    os.environ[_VARIABLE] = json.dumps(Occasion(os.urandom(8).hex(), install, afresh, languages))


def occasion() -> Occasion:
    return Occasion(*json.loads(os.environ.get(_VARIABLE, "[]")))
