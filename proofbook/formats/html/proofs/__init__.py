"""What a proof gains on the web: the command that runs it, and the values that the book quotes."""
