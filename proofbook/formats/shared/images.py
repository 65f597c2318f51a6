"""A page's images, in a form that the format can show."""

from __future__ import annotations

import os
import shutil
import subprocess

from sphinx.application import Sphinx
from sphinx.transforms.post_transforms.images import ImageConverter
from sphinx.util import logging

from proofbook.formats import PDF

logger = logging.getLogger(__name__)


def join_builder(app: Sphinx) -> None:
    if app.builder.format == PDF.builder:
        app.add_post_transform(ConvertSvg)


class ConvertSvg(ImageConverter):
    """LaTeX cannot read SVG, so a page's own SVG images are converted, and stay vector."""

    default_priority = 210  # after any converter that the author has chosen
    conversion_rules = [("image/svg+xml", "application/pdf")]  # noqa: RUF012

    def is_available(self) -> bool:
        if not shutil.which("rsvg-convert"):
            logger.warning("an SVG image in a PDF needs rsvg-convert; `make tools` installs it")
            return False
        return True

    def convert(self, _from: str | os.PathLike[str], _to: str | os.PathLike[str]) -> bool:
        command = ["rsvg-convert", "--format=pdf", f"--output={_to}", os.path.abspath(_from)]
        done = subprocess.run(command, capture_output=True, check=False)
        if done.returncode:
            logger.warning("%s: %s", _from, done.stderr.decode("utf-8", "replace").strip())
        return not done.returncode
