"""Catalogs, and the judging of what they hold. Nothing here needs Sphinx."""
