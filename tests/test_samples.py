"""Whole books that once went wrong. Each has an expect.json that says what is right."""

import json
import re

import pytest
from books import ROOT, TestBook, main_of
from finished import TEX, epub_text, epubcheck, pdftotext
from offline import offline
from pypdf import PdfReader

from proofbook.formats.pdf.content import Font, runs

KNOWN = {"about", "command", "exit", "says", "never_says", "files", "exists", "epubcheck", "by_eye"}
READERS = {".html": lambda path: main_of(path).get_text(), ".pdf": pdftotext, ".epub": epub_text}


def bookmarks_have_greek(pdf):
    titles = str(PdfReader(pdf).outline)
    assert "α" in titles and "β" in titles


def lines_stay_apart(pdf):
    text = pdftotext(pdf)
    assert {"15", "30", "covered", "open"} <= set(text.split())


def hindi_is_shaped(pdf):
    """By the glyphs that are drawn for a word, whatever text it is said to have."""
    glyphs = []
    for page in PdfReader(pdf).pages:
        fonts = {
            name: Font(font.get_object()) for name, font in page["/Resources"]["/Font"].items()
        }
        for run in runs(page.get_contents().get_data(), fonts.get):
            codes = re.findall(b"....", b"".join(re.findall(rb"<(\w+)>", run.shown)))
            glyphs += [run.font.text(b"<%s>" % code) for code in codes]
    assert "स" in glyphs and "\N{DEVANAGARI SIGN VIRAMA}" not in glyphs
    assert "किसी" not in "".join(glyphs) and "कस" in "".join(glyphs)  # the short i comes first
    assert "विद्यार्थी किसी भी स्थिति" in pdftotext(pdf)


#: What stands in for the eye, for each sample that has `by_eye`.
BY_EYE = {
    "pdf-bookmark-math": bookmarks_have_greek,
    "pdf-html-inline": lines_stay_apart,
    "pdf-indic-shaping": hindi_is_shaped,
}


def samples():
    for folder in sorted((ROOT / "tests" / "samples").iterdir()):
        expected = json.loads((folder / "expect.json").read_bytes())
        tools = [*TEX] if "pdf" in expected["command"] else []
        tools += ["epubcheck"] if "epubcheck" in expected else []
        tools += ["dot"] if "graphviz" in folder.name else []
        marks = [pytest.mark.tools(*tools)] if tools else []
        yield pytest.param(folder.name, expected, id=folder.name, marks=marks)


def unspaced(text):
    """pdftotext also puts marks of direction round right-to-left words."""
    return re.sub("[\\s\u202a-\u202e]", "", text)


@pytest.mark.parametrize(("name", "expected"), list(samples()))
def test_sample(name, expected, tmp_path):
    assert expected.keys() <= KNOWN
    book = TestBook.sample(name, tmp_path)
    said = book.run(*expected["command"], ok=expected["exit"] == 0, env=offline())
    assert [each for each in expected["says"] if each not in said] == []
    assert [each for each in expected["never_says"] if each in said] == []
    for file, wanted in expected["files"].items():
        path = tmp_path / file
        text = unspaced(READERS[path.suffix](path))
        assert [each for each in wanted.get("has", ()) if unspaced(each) not in text] == []
        assert [each for each in wanted.get("lacks", ()) if unspaced(each) in text] == []
        assert [each for each in wanted.get("raw_has", ()) if each not in book.read(file)] == []
        assert [each for each in wanted.get("raw_lacks", ()) if each in book.read(file)] == []
    assert [each for each in expected.get("exists", ()) if not any(tmp_path.glob(each))] == []
    if "epubcheck" in expected:
        epubcheck(tmp_path / expected["epubcheck"])
    if "by_eye" in expected:
        BY_EYE[name](tmp_path / next(iter(expected["files"])))
