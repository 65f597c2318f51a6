"""How large an input may be. Each is far above real use; docs/reference.md has the table."""

CATALOG_BYTES = 20_000_000
MESSAGE_CHARACTERS = 50_000  # of a translation, unless its source is longer
LIST_DEPTH = 49
INCLUDE_DEPTH = 30
FORMAT_WIDTH = 100  # and precision, in a value's format spec
DRAWING_INCHES = 30  # on each side
