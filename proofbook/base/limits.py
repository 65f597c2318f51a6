"""How large an input may be. Each is far above real use; docs/reference.md has the table."""

CATALOG_BYTES = 20_000_000
MESSAGE_CHARACTERS = 50_000  # of a translation, unless its source is longer
MESSAGE_NESTING = 20  # of emphasis and links in a translation, unless its source has more
LIST_DEPTH = 49  # in Markdown
NESTING = 120  # of any markup in any other
INCLUDE_DEPTH = 30  # of includes, and of substitutions
EXPANSIONS = 1_000  # the includes that one include leads to, and likewise for a substitution
SUBSTITUTION_CHARACTERS = 200_000
FORMAT_WIDTH = 100  # and precision, in a value's format spec
EXPRESSION_CHARACTERS = 500  # of arithmetic or a condition
DRAWING_INCHES = 30  # on each side
DRAWING_PIXELS = 50_000_000  # at its dpi
