"""A proof on the web: its files, the command that runs it, and the values that the book quotes."""
