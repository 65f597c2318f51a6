"""Books whose numbers are measured once and shown in every language and format."""

from __future__ import annotations

from typing import TYPE_CHECKING

from proofbook.book.conf_above import use_conf_above
from proofbook.drawings import Records, Translate

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata

__version__ = "0.3.0"
__all__ = ["Records", "Translate", "setup", "use_conf_above"]


def setup(app: Sphinx) -> ExtensionMetadata:
    # Imported late, so that a command with nothing to do never pays for Sphinx.
    from proofbook.sphinxext.events import register

    register(app)
    app.setup_extension("proofbook.formats.extension")
    return {
        "version": __version__,
        "env_version": 3,
        "parallel_read_safe": True,
        "parallel_write_safe": True,
    }
