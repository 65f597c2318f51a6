"""The default theme."""

from __future__ import annotations

from pathlib import Path

NAME = "proofbook"
_STYLES = ("sphinx", "layout", "rails", "prose", "code")  # of equal weight, the later rule wins


def stylesheet() -> str:
    folder = Path(__file__).with_name("styles")
    return "\n".join((folder / f"{name}.css").read_text("utf-8") for name in _STYLES)
