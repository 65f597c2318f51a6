"""One book of tidy and sloppy HTML, in every format."""

import re
import shutil
import zipfile
from pathlib import Path
from urllib.parse import unquote

import pytest
from books import MYST, TestBook, text_of
from bs4 import BeautifulSoup
from finished import TEX, epub_text, epubcheck, pdftotext
from offline import offline
from PIL import Image
from pypdf import PdfReader

from proofbook.formats.epub.foreign import mend_svg_file

pytestmark = pytest.mark.filterwarnings("ignore::bs4.XMLParsedAsHTMLWarning")
in_print = pytest.mark.tools(*TEX, "rsvg-convert")

SETTINGS = 'extensions += ["sphinx_design"]\nhtml_static_path = ["static"]\n'
IMAGES = "source/deep/pan.png", "source/deep/pot.png", "static/lid.png", "source/odd name (1)+é.png"
WATER = "Water is H<sub>2</sub>O."


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    root = shutil.copytree(Path(__file__).parent / "raw_html", tmp_path_factory.mktemp("raw") / "b")
    book = TestBook(root, {"static/keep": ""}, MYST + SETTINGS)
    for name in IMAGES:
        Image.new("RGB", (40, 20), "teal").save(root / name)
    book.translate(
        "phrases",
        {WATER: "<ruby>水<rp>(</rp><rt>みず</rt><rp>)</rp></ruby>は3<br>4、H<sub>2</sub>O"},
        "ja",
    )
    book.translate("phrases", {WATER: "الماء H<sub>2</sub>O <code>ice</code>"}, "ar")
    return book


@pytest.fixture(scope="module")
def pdf(book):
    book.said_of_pdf = book.run("build", "-f", "pdf", "-l", "ja", env=offline())
    return book.root / "build" / "pdf" / "test-book-ja.pdf"


@pytest.fixture(scope="module")
def epub(book):
    book.said_of_epub = book.run("build", "-f", "epub", "-l", "ar", env=offline())
    return book.root / "build" / "epub" / "test-book-ar.epub"


def page_of(epub, name):
    with zipfile.ZipFile(epub) as archive:
        return BeautifulSoup(archive.read(name).decode(), "html.parser")


def places(said):
    return set(re.findall(r"source/(\S+:\d+): warning", said))


@in_print
def test_numbers_stay_apart_in_print(pdf):
    words = set(re.findall(r"\d+", pdftotext(pdf)))
    assert {"15", "30", "45", "60", "21", "22", "61", "62", "71", "72", "81", "82", "91"} <= words
    assert not words & {"1530", "4560", "78", "34", "2122", "6162", "7172", "8182", "9192"}


@in_print
def test_what_is_printed(pdf):
    text = " ".join(pdftotext(pdf, "-raw").split())
    shown = [
        *(
            "Folded title Folded text at 230",
            "Flours Flour Share Protein Ash Spelt 14 2 13 Footing",
        ),
        *(
            "d. fourth i. ninth",
            "Crust The outside",
            "if a < b: pass",
            "a_b & {c}",
            "みず",
            "Drawn",
        ),
        *(r"© 50% \input{x} $y$", "“quoted ‘twice’”", "deg (Degrees 100%)", "Seen here."),
        *("Paper twin", "No twin", "Shown again", "A raised note.", "tag has words after it"),
        *("[A film]", "[Far away]", "Last words."),
    ]
    assert [each for each in shown if each not in text] == []
    assert not re.findall("(?i)concealed|commented|scripted|Only on screen|Screen twin", text)


@in_print
def test_styles_images_and_links_in_print(book, pdf):
    latex = book.read("build/cache/ja/latex/testbook.tex")
    assert r"5\proofbookhtmlsup{3}" in latex and r"\proofbookhtmlruled{strike}{struck}" in latex
    assert r"\hyperref[\detokenize{deep/blocks:pans}]" in latex
    assert {"pot", "lid"} <= set(re.findall(r"includegraphics\[.*?\]\{\{(\w+)", latex))
    links = (each.get_object() for page in PdfReader(pdf).pages for each in page.annotations or ())
    addresses = {link["/A"].get("/URI", "") for link in links if "/A" in link}
    assert "https://example.org/x?a=1&b=%20#c_d" in addresses
    assert not any("javascript" in each for each in addresses)


@in_print
def test_print_names_the_line_of_each_loss_and_passes_the_audit(book, pdf):
    found = places(book.said_of_pdf)
    assert {"deep/blocks.md:50", "deep/blocks.md:51", "deep/blocks.md:52", "sloppy.md:4"} <= found
    assert {place for place in found if place.startswith("phrases")} == {"phrases.md:36"}
    book.run("audit", "-f", "pdf", "-l", "ja", env=offline())


@pytest.mark.tools("epubcheck")
def test_epubcheck_and_the_audit_accept_it(book, epub):
    epubcheck(epub)
    book.run("audit", "-f", "epub", "-l", "ar", env=offline())


@pytest.mark.slow
def test_an_epub_keeps_every_word_and_names_each_loss(book, epub):
    text = " ".join(epub_text(epub).split())
    shown = ("lone item", "stray block", "late caption", "91 92", "Send", "after audio", "[A pan]")
    assert [each for each in shown if each not in text] == []
    found = places(book.said_of_epub)
    assert {"deep/blocks.md:50", "deep/blocks.md:52", "sloppy.md:4", "sloppy.md:27"} <= found
    image = page_of(epub, "deep/blocks.xhtml").find("img", alt="A pan")
    assert (image["src"], image["width"]) == ("../_images/pot.png", "60")
    assert "Phrases and H₂O" in text_of(page_of(epub, "nav.xhtml"))


def test_an_svg_that_cannot_become_pixels_is_mended():
    drawn = (Path(__file__).parent / "raw_html/source/drawn.svg").read_bytes()
    drawing = BeautifulSoup(mend_svg_file(drawn).decode(), "html.parser")
    assert drawing.rect["fill"] == f"url(#{drawing.lineargradient['id']})"
    assert "filter" not in drawing.rect.attrs


@pytest.mark.slow
def test_what_adobe_cannot_parse_is_in_a_second_stylesheet(epub):
    page = page_of(epub, "sloppy.xhtml")
    with zipfile.ZipFile(epub) as archive:
        sheets = [archive.read(link["href"]).decode() for link in page.select("link")]
    sheets += [style.text for style in page.select("style")]
    are_new = [bool(re.search(r"(calc|clamp|var)\(|@media", sheet)) for sheet in sheets]
    assert are_new == [False, True] * 3


@pytest.mark.slow
def test_right_to_left(epub):
    page = page_of(epub, "phrases.xhtml")
    assert (page.html["dir"], page.find("code", string="ice")["dir"]) == ("rtl", "ltr")
    assert page.select_one("p[lang=en]")["dir"] == "ltr"


@pytest.mark.slow
def test_the_site_has_the_images_that_only_html_names(book):
    book.html("-l", "en")
    site = book.root / "build" / "html" / "en"
    blocks = book.page("deep/blocks")
    addresses = [image["src"] for image in blocks.select("img")[:2]]
    assert addresses == ["../_images/pot.png", "../_static/lid.png"]
    assert blocks.select_one("source[srcset]")["srcset"] == "../_images/pan.png 2x"
    assert (site / unquote(book.page("sloppy").select_one("img[usemap]")["src"])).is_file()
    Image.new("RGB", (3, 3)).save(book.root / "source/deep/pot.png")
    book.html("-l", "en")
    assert Image.open(site / "_images" / "pot.png").size == (3, 3)
