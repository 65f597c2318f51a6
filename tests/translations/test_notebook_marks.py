"""Marks for translators reach across a notebook's cells."""

import json

import pytest
from books import TestBook

from proofbook.translations.po.read import read_catalog

CELLS = [
    ("markdown", "# Title\n\n<!-- i18n:skip -->"),
    ("code", "x = 1  # leave this alone"),
    ("code", "y = 2  # but translate this"),
    ("markdown", "<!-- i18n:skip-start -->\n\nLorem"),
    ("markdown", "Ipsum\n\n<!-- i18n:skip-end -->\n\nAfter it\n\n% i18n:skip"),
]


@pytest.mark.slow
def test_a_mark_holds_in_the_next_cell(tmp_path):
    run = {"code": {"outputs": [], "execution_count": None}, "markdown": {}}
    cells = [{"cell_type": k, "metadata": {}, "source": text, **run[k]} for k, text in CELLS]
    metadata = {"language_info": {"name": "python"}}
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4}
    conf = 'extensions.insert(0, "myst_nb")\nnb_execution_mode = "off"\n'
    conf += "proofbook_translate_comments = True\n"
    book = TestBook(tmp_path, {"source/index.ipynb": json.dumps(notebook)}, conf)
    book.run("update", "-l", "de")
    entries = read_catalog(tmp_path / "locale/de/LC_MESSAGES/index.po").entries
    assert [each.msgid for each in entries] == ["Title", "but translate this", "After it"]
    assert book.run("check").count("[proofbook.mark]") == 1  # the last, which nothing follows
