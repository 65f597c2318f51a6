"""Images made of pixels, known by their content and not by their suffix."""

from __future__ import annotations

import contextlib
import io
import math
import warnings
from collections.abc import Iterator
from typing import Any

from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from proofbook.formats import EPUB, HTML, PDF, Format
from proofbook.formats.shared.images.picture import MOST_POINTS, Picture, Unshowable

_PRINTED = {"PNG": ".png", "JPEG": ".jpg", "MPO": ".jpg"}  # the last is a camera's JPEG
_READ = _PRINTED | {"GIF": ".gif"}  # many readers lack WebP, though EPUB 3.3 allows it
_BROWSED = _READ | {"WEBP": ".webp", "AVIF": ".avif", "BMP": ".bmp", "ICO": ".ico"}
_SHOWN = {PDF.name: _PRINTED, EPUB.name: _READ, HTML.name: _BROWSED}
_PLAIN_MODES = {"1", "L", "LA", "P", "RGB", "RGBA"}
_MOST_PIXELS = 200_000_000  # Pillow refuses twice as many
_TEX_DPI = 72  # of a file that names none


def convert_raster(data: bytes, format: Format) -> Picture:
    try:
        with _large_images(), Image.open(io.BytesIO(data)) as image:
            if image.format == "EPS":  # loading it would run Ghostscript
                raise Unshowable("is PostScript; save it as PDF or SVG")
            image.load()
            return _converted(image, data, format)
    except Unshowable:
        raise
    except Image.DecompressionBombError:
        if format.is_site:
            return Picture("")
        raise Unshowable(f"has more than {2 * _MOST_PIXELS:,} pixels") from None
    except UnidentifiedImageError:
        raise Unshowable("is damaged, or of a kind that cannot be shown here") from None
    except Exception as error:  # each of Pillow's decoders fails in its own way
        raise Unshowable(f"is damaged ({error})") from None


@contextlib.contextmanager
def _large_images() -> Iterator[None]:
    before, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, _MOST_PIXELS
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        Image.MAX_IMAGE_PIXELS = before


def _converted(image: Image.Image, data: bytes, format: Format) -> Picture:
    suffix = _SHOWN[format.name].get(image.format or "")
    is_upright = image.getexif().get(ExifTags.Base.Orientation, 1) not in range(2, 9)
    is_plain = image.mode in _PLAIN_MODES or (image.mode == "CMYK" and format.is_printed)
    dpi = _dpi(image)
    least_dpi = math.ceil(max(image.size) * 72 / MOST_POINTS)
    fits = not format.is_printed or (dpi >= least_dpi and _is_believed(image))
    if suffix and (format.is_site or (is_upright and is_plain and fits)):
        return Picture(suffix, None, image.height / image.width)

    is_lossy = image.format in {"JPEG", "MPO", "AVIF"} or data[12:16] == b"VP8 "
    is_lossy |= image.format == "WEBP" and data[12:16] == b"VP8X" and b"VP8L" not in data
    profile = image.info.get("icc_profile") if image.mode in _PLAIN_MODES else None
    plain, stream = _plain(ImageOps.exif_transpose(image) or image), io.BytesIO()
    plain.info = {}
    options: dict[str, Any] = {"dpi": (max(dpi, least_dpi),) * 2, "icc_profile": profile}
    if is_jpeg := is_lossy and plain.mode in {"L", "RGB"}:
        plain.save(stream, "JPEG", quality=92, subsampling=0, **options)
    else:
        plain.save(stream, "PNG", **options)
    return Picture(".jpg" if is_jpeg else ".png", stream.getvalue(), plain.height / plain.width)


def _dpi(image: Image.Image) -> int:
    return (
        round(min(image.info["dpi"])) if _is_believed(image) and "dpi" in image.info else _TEX_DPI
    )


def _is_believed(image: Image.Image) -> bool:
    """A file that has no resolution often says that it is 0 or 1."""
    return all(10 <= each <= 10_000 for each in image.info.get("dpi", ()))


def _plain(image: Image.Image) -> Image.Image:
    """In eight bits of grey or RGB."""
    if image.mode.startswith(("I", "F")):  # Pillow would clip these, and not scale them
        image, is_16_bits = image.convert("F"), image.mode.startswith("I;16")
        brightest: Any = 65535 if is_16_bits else image.getextrema()[1] or 1
        return image.point(lambda level: level * (255 / brightest)).convert("L")
    if image.mode in {"CMYK", "LAB"} and (profile := image.info.get("icc_profile")):
        from PIL import ImageCms

        with contextlib.suppress(ImageCms.PyCMSError):
            profiles = io.BytesIO(profile), ImageCms.createProfile("sRGB")
            image = ImageCms.profileToProfile(image, *profiles, outputMode="RGB") or image
    is_grey = image.mode in {"1", "L", "LA"}
    return image.convert(("L" if is_grey else "RGB") + "A" * image.has_transparency_data)
