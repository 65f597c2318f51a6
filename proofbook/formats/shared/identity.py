"""The book's accent and cover drawing, which are read and checked alike for every format."""

from __future__ import annotations

import ast
from typing import NamedTuple

from PIL import ImageColor
from sphinx.application import Sphinx
from sphinx.builders import Builder
from sphinx.config import Config

from proofbook.base.faults import BookError, Fault, near_miss
from proofbook.sphinxext.state import Stop, edition_of


class Colour(NamedTuple):
    red: int
    green: int
    blue: int

    def __str__(self) -> str:
        return f"#{bytes(self).hex()}"

    def readable_on(self, ground: Colour, contrast: float = 4.5, steps: int = 20) -> Colour:
        """Made darker or lighter until it stands out, by default as far as WCAG AA asks."""
        far = max(WHITE, BLACK, key=ground._contrast)
        shades = (
            Colour(*(round(a + (b - a) * step / steps) for a, b in zip(self, far, strict=True)))
            for step in range(steps)
        )
        return next((shade for shade in shades if shade._contrast(ground) >= contrast), far)

    def _contrast(self, other: Colour) -> float:
        darker, lighter = sorted([self._luminance(), other._luminance()])
        return (lighter + 0.05) / (darker + 0.05)

    def _luminance(self) -> float:
        parts = (part / 255 for part in self)
        r, g, b = (p / 12.92 if p <= 0.04045 else ((p + 0.055) / 1.055) ** 2.4 for p in parts)
        return 0.2126 * r + 0.7152 * g + 0.0722 * b


WHITE, BLACK = Colour(255, 255, 255), Colour(0, 0, 0)


def accent(config: Config) -> Colour:
    text = str(config.proofbook_accent)
    try:
        return Colour(*bytes(ImageColor.getrgb(text)[:3]))  # which refuses rgb(300, 0, 0)
    except ValueError:
        from matplotlib.colors import is_color_like, to_hex

    if is_color_like(text):  # a name that the drawings use, such as tab:blue
        return Colour(*bytes.fromhex(to_hex(text)[1:]))
    raise bad_setting(config, "proofbook_accent", f"{text!r} is no colour such as #1f6f8b or teal")


def cover_drawing(config: Config, suffix: str = "") -> bytes | None:
    """In the language of the edition that is being built, and by default in its kind of image."""
    name, edition = config.proofbook_cover, edition_of(config)
    if not name or not edition.image_suffix:
        return None
    labels = edition.pictures.sources.drawings[name].labels
    translated = {label: text for label in labels if (text := edition.words(label)) != label}
    try:
        return edition.pictures.draw(name, translated, suffix or edition.image_suffix)
    except BookError as error:
        raise Stop(*error.faults) from None


def check_identity(app: Sphinx) -> None:
    accent(app.config)
    name, sources = app.config.proofbook_cover, edition_of(app.config).pictures.sources
    if name and name not in sources.drawings:
        if sources.faults:  # it may be in the file that could not be read
            raise Stop(*sources.faults)
        problem = f"no function in drawings/ is named {name!r}{near_miss(name, sources.drawings)}"
        raise bad_setting(app.config, "proofbook_cover", problem)


def draw_cover(app: Sphinx, builder: Builder) -> None:
    """Into the cache, before the output is touched, so that a fault leaves it whole."""
    cover_drawing(app.config)


def bad_setting(config: Config, name: str, problem: str) -> Stop:
    """At the last line of conf.py that sets it."""
    path = edition_of(config).book.conf_dir / "conf.py"
    code = ast.walk(ast.parse(path.read_bytes() if path.is_file() else ""))
    names = (node for node in code if isinstance(node, ast.Name) and node.id == name)
    line = max((node.lineno for node in names if isinstance(node.ctx, ast.Store)), default=0)
    return Stop(Fault(path, line, f"{name}: {problem}"))
