"""The book's accent, darkened or lightened until text in it meets WCAG AA on each ground."""

from __future__ import annotations

import re

Rgb = tuple[int, ...]
#: The grounds that are hardest to read on, in the light scheme and the dark.
_PALE, _DARK = (0xEE, 0xEA, 0xE2), (0x2C, 0x2C, 0x30)
_CONTRAST_ON_PALE, _CONTRAST_ON_DARK = 4.6, 5.5


def accent_css(colour: str) -> str:
    """A value for `--pb-accent`. Raises ValueError."""
    if not re.fullmatch(r"#(?:[0-9a-fA-F]{3}){1,2}", colour):
        raise ValueError(f"proofbook_accent must be a colour such as #1f6f8b, not {colour!r}")
    digits = colour[1:] if len(colour) == 7 else "".join(digit * 2 for digit in colour[1:])
    rgb = tuple(bytes.fromhex(digits))
    light = _legible(rgb, _PALE, _CONTRAST_ON_PALE, towards=0)
    dark = _legible(rgb, _DARK, _CONTRAST_ON_DARK, towards=255)
    return f"light-dark(#{bytes(light).hex()}, #{bytes(dark).hex()})"


def _legible(rgb: Rgb, ground: Rgb, wanted: float, towards: int) -> Rgb:
    steps = (tuple(round(c + (towards - c) * step / 50) for c in rgb) for step in range(51))
    return next(step for step in steps if _contrast(step, ground) >= wanted)


def _contrast(one: Rgb, other: Rgb) -> float:
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(rgb: Rgb) -> float:
    parts = (channel / 255 for channel in rgb)
    red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in parts)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)
