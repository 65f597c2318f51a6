"""One book with every element, in twelve languages and all three formats."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from books import TestBook, text_of
from bs4 import BeautifulSoup
from finished import TEX, epub_text, epubcheck

pytestmark = pytest.mark.tools(*TEX, "lualatex", "epubcheck")

#: The word for water, and the family that must print it.
WATER = {
    "en": ("water", "Charter"),
    "ar": ("ماء", "Arabic"),
    "bn": ("পানি", "Bengali"),
    "fa": ("آب", "Arabic"),
    "he": ("מים", "Hebrew"),
    "hi": ("पानी", "Devanagari"),
    "ko": ("물", "CJKkr"),
    "ru": ("вода", "FreeSerif"),
    "sr_Latn": ("voda", "FreeSerif"),
    "ta": ("தண்ணீர்", "Tamil"),
    "th": ("น้ำ", "Thai"),
    "zh_CN": ("水", "CJKsc"),
}
FROM_THE_RIGHT = {"ar", "fa", "he"}


def words_of(pdf):
    """Each word that is drawn, with its page, and the left and top of its box."""
    boxes = subprocess.check_output(["pdftotext", "-bbox", pdf, "-"], encoding="utf-8")
    for number, page in enumerate(boxes.split("<page ")):
        for left, top, word in re.findall(r'xMin="(.*?)" yMin="(.*?)".*>(.*?)</word>', page):
            yield word, number, float(left), float(top)


@pytest.mark.parametrize("language", WATER)
def test_edition(language, tmp_path):
    book, (water, family) = TestBook(tmp_path), WATER[language]
    shutil.copytree(Path(__file__).with_name("specimen"), tmp_path, dirs_exist_ok=True)
    assert "warning" not in book.run("build", "-l", language)
    book.run("audit", "-l", language)  # every passage, value, output and link, in each format

    root = BeautifulSoup(book.read(f"build/html/{language}/dough.html"), "html.parser").html
    assert root["lang"] == language.replace("_", "-")
    assert (root["dir"] == "rtl") == (language in FROM_THE_RIGHT)
    assert water in text_of(book.page("dough", language).table)

    epubcheck(epub := tmp_path / f"build/epub/bread-{language}.epub")
    assert water in epub_text(epub)

    pdf = tmp_path / f"build/pdf/bread-{language}.pdf"
    assert family in subprocess.check_output(["pdffonts", pdf], encoding="utf-8")
    places = {word: place for word, *place in words_of(pdf)}
    first, last = places["30"], places["2.5"]  # of a table's row
    assert (first[1] > last[1]) == (language in FROM_THE_RIGHT)
    assert places["def"][1] < places["water):"][1]
