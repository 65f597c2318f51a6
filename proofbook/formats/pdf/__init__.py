"""The PDF edition: Sphinx writes LaTeX through `translator`, and `typeset` runs XeLaTeX on it."""
