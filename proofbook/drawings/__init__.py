"""Turning a book's matplotlib functions into files, for any language and format."""

from collections.abc import Callable, Mapping
from typing import Any

#: What a drawing is given: each proof's name, and the `measured` dict of its record.
Records = Mapping[str, Mapping[str, Any]]
#: What a drawing passes each of its labels through.
Translate = Callable[[str], str]
