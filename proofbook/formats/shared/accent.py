"""Shades of the book's accent that can be read on a light page and on a dark one."""

from __future__ import annotations

from PIL import ImageColor

Colour = tuple[int, int, int]
WHITE: Colour = (255, 255, 255)
BLACK: Colour = (0, 0, 0)
NIGHT: Colour = (48, 48, 48)  # the palest background that readers call dark
_READABLE = 4.5  # WCAG AA


def parse(text: str) -> Colour:
    """Raises ValueError."""
    red, green, blue = ImageColor.getrgb(text)[:3]
    return red, green, blue


def css(colour: Colour) -> str:
    return "#{:02x}{:02x}{:02x}".format(*colour)


def readable(colour: Colour, background: Colour) -> Colour:
    """The colour, made darker or lighter until it stands out from the background."""
    far = max(WHITE, BLACK, key=lambda end: contrast(end, background))
    shades = (_mix(colour, far, step / 20) for step in range(20))
    return next((shade for shade in shades if contrast(shade, background) >= _READABLE), far)


def contrast(one: Colour, other: Colour) -> float:
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _mix(one: Colour, other: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(one, other, strict=True))
    return red, green, blue


def _luminance(colour: Colour) -> float:
    parts = (part / 255 for part in colour)
    red, green, blue = (p / 12.92 if p <= 0.04045 else ((p + 0.055) / 1.055) ** 2.4 for p in parts)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue
