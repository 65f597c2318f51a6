"""The review pages of a translated site."""

FOLDER = "_review"


def sources_file(page: str) -> str:
    """In their folder: the source text of a page's passages, and the places of their entries."""
    return f"sources/{page}.js"
