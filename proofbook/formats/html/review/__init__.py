"""The review pages of a translated site."""
