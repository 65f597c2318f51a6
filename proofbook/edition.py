"""The public name by which a book's own extensions find the edition that is being built."""

from proofbook.sphinxext.state import edition_of

__all__ = ["edition_of"]
