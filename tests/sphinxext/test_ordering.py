"""Glossaries and the general index, and Sphinx's words in a language's own script."""

import pytest
from books import TestBook, text_of

pytestmark = pytest.mark.slow
TERMS = {"castle": "hrad", "bread": "chleba", "tea": "čaj", "sugar": "cukr"}
PAGE = (
    "# Words\n\n```{note}\nHot.\n```\n\n```{glossary}\n:sorted:\n\n"
    + "".join(f"{term}\n  Means.\n\n" for term in TERMS)
    + "```\n\n```{glossary}\nwhisk : Tools\n  Means.\n```\n\n```{index} _private, 3D\n```\n"
)


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    book = TestBook(tmp_path_factory.mktemp("order"), {"source/index.md": PAGE})
    book.translate("index", TERMS, "cs")
    for folder in ("sr@latin", "pt_AO"):
        book.translate("index", {}, folder)
    book.html()
    return book


def test_glossary_and_index(book):
    terms = [text_of(each).rstrip("¶#") for each in book.page(language="cs").select("dt")]
    assert terms[:4] == ["cukr", "čaj", "hrad", "chleba"]
    letters = [text_of(each) for each in book.page("genindex", "cs").select("h2")]
    assert letters[1:] == ["_", "C", "Č", "H", "CH", "Tools"]


@pytest.mark.parametrize(("folder", "note"), [("sr@latin", "Beleška"), ("pt_AO", "Nota")])
def test_sphinxs_words(book, folder, note):
    assert text_of(book.page(language=folder).select_one(".admonition-title")) == note
