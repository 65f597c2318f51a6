"""What is said when a book's language is not the one that its author meant."""

import json

import pytest
from books import TestBook

pytestmark = pytest.mark.slow


def test_a_stray_catalog_that_changes_the_source_is_told(tmp_path):
    book = TestBook(tmp_path, {"source/index.md": "# 面包\n"}, 'language = "zh_CN"\n')
    assert "taken to be in Chinese" in book.run("update", "-l", "zh_CN")
    book.translate("index", {"面包": "Bread"}, "en")
    book.translate("index", {"面包": ""}, "zh_CN")
    for said in (book.html("-l", "en"), book.html("-l", "en"), book.run("update")):
        assert "index.po: warning: this catalog is not used" in said


def test_a_region_of_the_source_lacks_no_translation(tmp_path):
    book = TestBook(tmp_path, {"source/index.md": "# Colours\n"}, 'language = "en_GB"\n')
    book.sphinx("text", "out")
    assert "not translated" not in book.read("out/index.txt")
    book.sphinx("text", "out", "-D", "language=sv")
    assert "not translated" in book.read("out/index.txt")


def test_a_new_language_has_no_progress_from_the_tools_words(tmp_path):
    book = TestBook(tmp_path, {"source/index.md": "# Tides\n"})
    book.run("update", "-l", "pt")
    assert "Interface" not in book.read("locale/pt/LC_MESSAGES/proofbook.po")
    words = json.loads(book.run("status", "--json"))["languages"]["pt"]["words"]
    assert (words["translated"], words["missing"]) == (0, 3)
