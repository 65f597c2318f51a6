"""Runs that pages ask for: their examples, and the search for a symbol. Each leaves a receipt."""
