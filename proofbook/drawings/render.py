"""Runs one drawing function and saves its figure, the same bytes every time."""

from __future__ import annotations

import io
import logging
import re
import sys
import traceback
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path
from typing import Any
from unittest.mock import patch

import matplotlib
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.backends.backend_mixed import MixedModeRenderer
from matplotlib.figure import Figure
from matplotlib.text import Text

from proofbook.base.cache import Cache
from proofbook.base.faults import BookError, Fault
from proofbook.base.languages import Language
from proofbook.base.limits import DRAWING_INCHES, DRAWING_PIXELS
from proofbook.base.writing_systems import cjk_fonts
from proofbook.drawings import fonts
from proofbook.drawings.find import Drawing, drawing_files
from proofbook.drawings.fit import Layout
from proofbook.drawings.layout import watched
from proofbook.drawings.numbers import own_marks, typed_in
from proofbook.drawings.reading import WatchedRecords
from proofbook.measuring.quoting import QuoteError
from proofbook.measuring.record import strings_in

_SETTINGS: Any = {
    "svg.fonttype": "none",  # live text: the reader's browser has the fonts
    "svg.hashsalt": "proofbook",
    "pdf.fonttype": 3,  # type 42 cannot hold the outlines of the Noto CJK fonts
    "text.parse_math": False,  # a dollar in a label or a value is a dollar
    "axes.formatter.use_mathtext": False,
}
_METADATA: dict[str, dict[str, Any]] = {
    ".svg": dict.fromkeys(("Creator", "Date", "Format", "Type")),
    ".pdf": dict.fromkeys(("Creator", "Producer", "CreationDate")),
    ".png": {"Software": None},
}
_PNG_DPI = 200


def render(
    drawing: Drawing,
    records: WatchedRecords,
    labels: Mapping[str, str],
    language: Language,
    marks: Language,
    suffix: str,
    cache: Cache,
) -> tuple[bytes, Layout]:
    """The file, and how its labels lie. `marks` is the language whose number marks it gets."""

    def translate(label: str) -> str:
        label = unicodedata.normalize("NFC", label)
        if label.strip() and label not in drawing.labels:
            raise QuoteError(f"no catalog can hold the label {label!r}: give it as a plain literal")
        return fonts.directed(labels.get(label, label), language)

    try:
        with own_settings(), _limited_size(), _imports_from(drawing.path.parent):
            namespace: dict[str, Any] = {"__name__": drawing.path.stem}
            namespace["__file__"] = str(drawing.path)
            exec(compile(drawing.path.read_bytes(), str(drawing.path), "exec"), namespace)
            figure = namespace[drawing.name](records, translate)
            if not isinstance(figure, Figure):
                raise QuoteError(f"it must return a matplotlib Figure, not {type(figure).__name__}")
            code = (path for path in drawing_files(drawing.path) if path.suffix == ".py")
            typed = chain(labels.values(), *(typed_in(p) for p in code), strings_in(records.given))
            shown = {label: labels.get(label, label) for label in drawing.labels}
            with own_marks(figure, marks, typed), watched(figure, shown, suffix) as layout:
                return _save(figure, language, suffix, cache), layout
    except (Exception, SystemExit) as error:
        raise BookError(_fault(drawing, error)) from None


def _save(figure: Figure, language: Language, suffix: str, cache: Cache) -> bytes:
    stream, options = io.BytesIO(), {"dpi": _PNG_DPI} if suffix == ".png" else {"transparent": True}
    _check_size(figure.get_figwidth(), figure.get_figheight(), figure.dpi)
    with ExitStack() as stack, fonts.named_glyphs():
        _add_fonts(figure, language, suffix, cache, stack)
        figure.savefig(stream, format=suffix[1:], metadata=_METADATA[suffix], **options)
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close(figure)
    return _for_browsers(stream.getvalue(), language) if suffix == ".svg" else stream.getvalue()


def _add_fonts(
    figure: Figure, language: Language, suffix: str, cache: Cache, stack: ExitStack
) -> None:
    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
        # Tick labels get their text only when they are asked for.
        for tick in axis.get_ticklabels(which="both") if axis.axes.axison else ():
            tick.set_parse_math(tick.get_text().startswith(r"$\mathdefault"))
    texts = figure.findobj(Text)
    missing = set[str]()
    for text in texts:
        if not text.get_text().isascii():
            missing |= fonts.lacking(set(text.get_text()) - {"\n"}, text.get_fontproperties())
    if not missing:
        return
    if suffix == ".svg":
        families = [stack.enter_context(fonts.stand_in_family(missing, cache))]
    else:
        emoji = fonts.emoji_among(missing)
        families = fonts.installed_families(missing - emoji, language)
        if emoji:
            families.insert(0, stack.enter_context(fonts.emoji_family(emoji, cache)))
    for text in texts:
        text.set_fontfamily(fonts.in_order(text.get_fontfamily(), families, text.get_text()))


def _for_browsers(svg: bytes, language: Language) -> bytes:
    """Names fonts that readers have. Verdana and Menlo are as wide as matplotlib's DejaVu."""
    cjk = "".join(f"'{family}', " for family in cjk_fonts(language))

    def families(found: re.Match[str]) -> str:
        first = found[1].split(",")[0]
        if "Mono" in first:
            return f"font-family: {first}, Menlo, Consolas, {cjk}monospace"
        return f"font-family: {first}, Verdana, {cjk}sans-serif"

    text = re.sub(r"<!DOCTYPE[^>]*>\s*", "", svg.decode("utf-8"), count=1)
    text = re.sub(r'font-family: ([^;"<>]+)(?=[^<>]*>)', families, text)
    return text.replace("<svg ", f'<svg xml:lang="{language.tag}" ', 1).encode("utf-8")


@contextmanager
def own_settings() -> Iterator[None]:
    """Neither the machine's matplotlibrc nor an earlier drawing changes this one."""
    # A fallback font has one weight, and matplotlib would say so for every bold label.
    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)
    with matplotlib.rc_context():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_SETTINGS)
        matplotlib.use("agg")
        yield


def _check_size(width: float, height: float, dpi: float) -> None:
    if max(width, height) > DRAWING_INCHES:
        size = f"{width:.4g} by {height:.4g} inches"
        raise QuoteError(f"it is too large at {size}: the limit is {DRAWING_INCHES} on a side")
    if width * height * dpi**2 > DRAWING_PIXELS:
        raise QuoteError(f"it is too large at {dpi:g} dpi: the limit is {DRAWING_PIXELS:,} pixels")


@contextmanager
def _limited_size() -> Iterator[None]:
    """Checks each canvas before it is made.

    A drawing may draw itself to lay itself out, and saving may change its dpi and its bounds.
    """

    def limited(create: Callable[..., None], size: Callable[..., Any]) -> Callable[..., None]:
        def create_limited(canvas: object, *arguments: Any, **options: Any) -> None:
            _check_size(*size(*arguments, **options))
            create(canvas, *arguments, **options)

        return create_limited

    raster, vector = RendererAgg.__init__, MixedModeRenderer.__init__
    in_pixels = limited(raster, lambda width, height, dpi: (width / dpi, height / dpi, dpi))
    in_inches = limited(vector, lambda figure, width, height, dpi, *_, **__: (width, height, dpi))
    with (
        patch.object(RendererAgg, "__init__", in_pixels),
        patch.object(MixedModeRenderer, "__init__", in_inches),
    ):
        yield


@contextmanager
def _imports_from(folder: Path) -> Iterator[None]:
    """Helpers beside a drawing are importable, and run anew, as they may change settings."""
    known, wrote_bytecode = set(sys.modules), sys.dont_write_bytecode
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode = True
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        sys.dont_write_bytecode = wrote_bytecode
        for name in set(sys.modules) - known:
            if str(getattr(sys.modules[name], "__file__", "")).startswith(str(folder)):
                del sys.modules[name]


def _fault(drawing: Drawing, error: BaseException) -> Fault:
    path, line = drawing.path, drawing.line
    for frame in traceback.extract_tb(error.__traceback__):
        if Path(frame.filename).is_relative_to(drawing.path.parent):
            path, line = Path(frame.filename), frame.lineno or 0
    is_ours = isinstance(error, QuoteError | fonts.MissingGlyph)
    reason = str(error) if is_ours else f"{type(error).__name__}: {error}"
    return Fault(path, line, f"drawing {drawing.name}: {reason}")
