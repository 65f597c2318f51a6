"""One accent and one cover, whatever the format."""

import zipfile

import pytest
from books import TestBook

PAGE = {"source/index.md": "# One\n"}


@pytest.mark.parametrize(("name", "digits"), [("teal", "008080"), ("tab:brown", "8c564b")])
def test_a_named_accent_serves_every_format(tmp_path, name, digits):
    book = TestBook(tmp_path, PAGE, f"proofbook_accent = {name!r}\n")
    book.run("build", "-f", "html", "-f", "epub")
    book.sphinx("latex", "tex")
    assert f'fill="#{digits}"' in book.read("build/html/en/_static/proofbook/icon.svg")
    epub = zipfile.ZipFile(tmp_path / "build/epub/test-book-en.epub")
    assert f"#{digits}" in epub.read("_static/book.css").decode()
    assert rf"\pb@accent{{{digits.upper()}}}" in book.read("tex/proofbook.cfg")


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ('proofbook_accent = "rgb(300, 0, 0)"', "proofbook_accent: 'rgb(300, 0, 0)' is no colour"),
        ('proofbook_cover = "x"', "proofbook_cover: no function in drawings/ is named 'x'"),
    ],
)
def test_a_bad_value_gives_one_message_with_its_line(tmp_path, setting, message):
    book = TestBook(tmp_path, PAGE, f"\n{setting}\n")
    built = book.run("build", "-f", "html", "-f", "epub", ok=False)
    for said in built, book.run("check", ok=False), book.sphinx("latex", "tex", ok=False):
        assert said.count(f"conf.py:4: error: {message}") == 1


def test_a_cover_in_a_broken_file_is_blamed_on_that_file(tmp_path):
    files = PAGE | {"source/drawings/art.py": "\ndef front(records, _)\n"}
    said = TestBook(tmp_path, files, 'proofbook_cover = "front"\n').html(ok=False)
    assert "art.py:2: error: syntax error" in said
