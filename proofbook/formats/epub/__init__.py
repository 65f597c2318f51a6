"""The EPUB edition: Sphinx writes the pages, and `package` binds them into an EPUB 3 file."""
