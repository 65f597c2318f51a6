"""What a page keeps of another is written again, though nothing else makes it stale."""

import pytest
from revisions import EDITS, EPOCH, differing, new_book


@pytest.mark.slow
def test_a_preview_and_a_list_of_values_follow_another_page(tmp_path):
    book, site = new_book(tmp_path / "book"), ("-f", "html", "-l", "en")
    book.run("build", *site, env=EPOCH)
    EDITS["definition"](book)
    EDITS["quote"](book)
    assert differing(book, site, tmp_path / "clean") == []
    assert "Bread v01." in book.read("build/html/en/_previews/words.js")
    for file in "two.html", "_previews/two.js":
        assert "cost.n:," in book.read(f"build/html/en/{file}")
