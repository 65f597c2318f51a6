"""Real books, read as a reader would and judged by epubcheck."""

import io
import re
import shutil
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest
from books import MYST, TestBook, text_of
from bs4 import BeautifulSoup
from finished import epubcheck
from PIL import Image

pytestmark = pytest.mark.filterwarnings("ignore::bs4.XMLParsedAsHTMLWarning")

SPECIMEN = Path(__file__).parent / "specimen"
SETTINGS = """
extensions += ["sphinx_design"]
html_static_path = ["source/_static"]
html_css_files = ["own.css", "https://example.org/remote.css"]
proofbook_subtitle = "Small & <sharp>"
proofbook_chapter_label = "Part {number}"
proofbook_first_chapter = 0
proofbook_cover = "square"
"""
EPOCH = {"SOURCE_DATE_EPOCH": "1700000000"}


class Epub:
    def __init__(self, path):
        self.path, self.archive = path, zipfile.ZipFile(io.BytesIO(path.read_bytes()))
        self.package = ElementTree.fromstring(self.archive.read("content.opf"))

    def page(self, name):
        return BeautifulSoup(self.archive.read(f"{name}.xhtml").decode(), "html.parser")

    def about(self, name):
        return [element.text for element in self.package.findall(f".//{{*}}{name}")]

    def meta(self, name):
        return [each.text for each in self.package.findall(f".//{{*}}meta[@property='{name}']")]

    @property
    def cover(self):
        return self.package.find(".//{*}item[@properties='cover-image']").get("href")

    @property
    def spine(self):
        files = {item.get("id"): item.get("href") for item in self.package.findall(".//{*}item")}
        return [files[each.get("idref")] for each in self.package.findall(".//{*}itemref")]


def built(book, language="en"):
    return Epub(book.root / "build" / "epub" / f"test-book-{language}.epub")


@pytest.fixture(scope="module")
def specimen(tmp_path_factory):
    root = shutil.copytree(SPECIMEN, tmp_path_factory.mktemp("epub") / "a book")
    book = TestBook(root, {"proofs/noise.bin": b"\0\xff"}, MYST + SETTINGS)
    book.edit("source/index.md", "Last words.", "Last \x1b words.")
    book.translate("proofbook", {"Test Book": "试验之书", "Part {number}": "第 {number} 部分"})
    book.translate("index", {"Front": "扉页", "Welcome.": "欢迎。"})
    book.said = book.run("build", "-f", "epub", env=EPOCH)
    return book


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    """No setting but the title, in a language whose letters the cover's font lacks."""
    book = TestBook(tmp_path_factory.mktemp("bare"), {"source/index.md": "# One\n\n## Two\n"}, "")
    book.translate("proofbook", {"Test Book": "परीक्षा\U0010fffd <पुस्तक>"}, "hi")
    book.sphinx("epub", "out", "-W", "-D", "language=hi")
    return Epub(book.root / "out" / "test-book-hi.epub")


@pytest.mark.tools("epubcheck")
def test_epubcheck_accepts_every_element(specimen):
    epubcheck(built(specimen, "zh_CN").path)


@pytest.mark.tools("epubcheck")
def test_epubcheck_accepts_a_book_with_no_settings(bare):
    epubcheck(bare.path)


def test_the_build_warns_only_of_the_film(specimen):
    assert set(re.findall(r"(\S+): warning", specimen.said)) == {"source/deep/loose.md:6"}


def test_nothing_is_invented_for_missing_settings(bare):
    assert [bare.about(name) for name in ("creator", "rights", "description")] == [[], [], []]
    assert [text_of(link) for link in bare.page("nav").select("#contents a")] == ["One", "Two"]


def test_the_cover_is_live_text_where_no_font_has_its_letters(bare):
    svg = ElementTree.fromstring(bare.archive.read(bare.cover))
    assert " ".join(line.text for line in svg.findall("{*}text")) == "परीक्षा\U0010fffd <पुस्तक>"


@pytest.mark.tools("cjk-fonts")
def test_each_language_has_its_own_cover(specimen):
    covers = [built(specimen, each).archive.read("_cover.png") for each in ("en", "zh_CN")]
    assert covers[0] != covers[1]
    assert Image.open(io.BytesIO(covers[1])).convert("RGB").getpixel((5, 5)) == (0x1F, 0x6F, 0x8B)


def test_language_title_and_identifier(specimen):
    english, chinese = built(specimen), built(specimen, "zh_CN")
    assert (chinese.about("language"), chinese.about("title")) == (["zh-CN"], ["试验之书"])
    assert english.about("description") == ["Small & <sharp>"]
    # Libraries know a book by it, so it may never change.
    assert english.about("identifier") == ["urn:uuid:623b4419-e379-56ca-a80d-fe8d22847367"]
    assert chinese.about("identifier") != english.about("identifier")
    front = chinese.page("index")
    assert front.html["lang"] == front.html["xml:lang"] == "zh-CN"
    assert "never translated" in text_of(front.select_one("p[lang=en]"))
    assert chinese.page("dice").select_one("h1[lang=en] .chapter-label")["lang"] == "zh-CN"
    assert "欢迎" not in "".join(map(text_of, front.select("[lang=en]")))


def test_reading_order_and_contents(specimen):
    epub = built(specimen, "zh_CN")
    pages = "_cover nav index dice deep/extras deep/loose unlisted _scripts _scripts/dice genindex"
    assert epub.spine == [f"{name}.xhtml" for name in pages.split()]
    contents = [text_of(link) for link in epub.page("nav").select("#contents a")]
    assert contents[:3] == ["扉页", "After the toctree", "第 0 部分 Dice & <luck>"]
    assert text_of(epub.page("nav").select_one("a [lang=en]")) == "After the toctree"
    assert contents[-2:] == ["脚本", "索引"]
    assert text_of(epub.page("dice").h1) == "第 0 部分 Dice & <luck>"


def test_values_and_output_stay_text(specimen):
    page = built(specimen).page("dice")
    assert page.select_one('[data-measured="dice.motto"]').text == '<b>"six" & {{ more }}</b>'
    output = page.select_one("[data-proof=dice] .proof-output").text
    assert output.startswith("sides: 6 ]]> <script>alert(1)</script> \\x07\nlong long")
    assert "Last ␛ words." in built(specimen).page("index").text


def test_a_script_is_in_the_appendix_with_its_helper_and_ways_back(specimen):
    epub = built(specimen)
    link = epub.page("deep/extras").select_one(".proof-script a")
    assert link["href"] == "../_scripts/dice.xhtml"
    page = epub.page("_scripts/dice")
    listings = [listing.text for listing in page.select("pre")]
    assert listings == [specimen.read("proofs/dice.py"), "SIDES = 6\n"]
    assert "noise.bin" in page.text
    returns = [link["href"] for link in page.select("a")]
    assert returns == ["../dice.xhtml#proof-dice", "../deep/extras.xhtml#proof-dice"]


def test_math_is_mathml(specimen):
    epub = built(specimen)
    assert epub.page("dice").select_one("span.math math mfrac")
    assert epub.page("dice").select_one("div.math math")["display"] == "block"
    assert "MathML" in epub.meta("schema:accessibilityFeature")


def test_accessibility_is_not_claimed_for_an_image_without_a_description(specimen, bare):
    assert "alternativeText" not in built(specimen).meta("schema:accessibilityFeature")
    assert bare.meta("schema:accessModeSufficient") == ["textual"]


def test_what_a_browser_would_fold_or_play_is_laid_open(specimen):
    extras, loose = map(built(specimen).page, ("deep/extras", "deep/loose"))
    for text in ("Folded title", "Folded text.", "Second tab", "Second text."):
        assert text in extras.text
    assert not extras.select("details, input, script")
    assert [item.text for item in loose.select("li")] == ["one", "two"]
    assert loose.find("a", string="A film")["href"] == "https://example.org/film"
    assert "scripted" not in loose.text


def test_only_the_files_that_are_used(specimen):
    epub = built(specimen)
    static = {Path(name).name for name in epub.archive.namelist() if name.startswith("_static/")}
    sheets = {f"{name}{kind}.css" for name in ("book", "own") for kind in ("", ".full")}
    assert {name for name in static if "design" not in name} == {*sheets, "dot.svg"}
    assert "teal" in epub.archive.read("_static/own.css").decode()


@pytest.mark.slow
def test_plain_sphinx_in_parallel_gives_the_same_bytes(specimen):
    specimen.sphinx("epub", "plain", "-j2", env=EPOCH | {"PYTHONHASHSEED": "5", "TZ": "Asia/Tokyo"})
    again = specimen.root / "plain" / "test-book-en.epub"
    assert again.read_bytes() == built(specimen).path.read_bytes()
    assert built(specimen).meta("dcterms:modified") == ["2023-11-14T22:13:20Z"]


def test_the_authors_settings_win(tmp_path):
    settings = """
epub_identifier = "urn:isbn:9780000000002"
epub_theme = "epub"
epub_cover = ("_static/mine.png", "epub-cover.html")
epub_basename = "mine"
epub_exclude_files = ["two.xhtml"]
html_static_path = ["_static"]
author = "Ann"
copyright = "2020, Ann"
"""
    front = "# One\n\n```{toctree}\n:caption: All\ntwo\n```\n"
    files = {"source/index.md": front, "source/two.md": "# Two\n", "_static/keep": ""}
    book = TestBook(tmp_path, files, settings)
    Image.new("RGB", (2, 3)).save(tmp_path / "_static" / "mine.png")
    book.sphinx("epub", "out", "-W")
    epub = Epub(tmp_path / "out" / "mine.epub")
    assert epub.about("identifier") == ["urn:isbn:9780000000002"]
    assert (epub.about("creator"), epub.about("rights")) == (["Ann"], ["2020, Ann"])
    assert epub.cover == "_static/mine.png"
    assert "two.xhtml" not in epub.spine
    assert b"two.xhtml" not in epub.archive.read("toc.ncx")
    assert "_static/epub.css" in epub.archive.namelist()


def test_a_cover_that_does_not_exist_is_a_short_error(tmp_path):
    book = TestBook(tmp_path, {"source/index.md": "# One\n"}, 'proofbook_cover = "front"\n')
    said = book.run("build", "-f", "epub", ok=False)
    assert re.search(r"conf\.py.*no function in drawings/ is named 'front'", said)


def test_a_stylesheet_keeps_what_a_reader_can_parse(specimen):
    css = built(specimen).archive.read("_static/own.full.css").decode()
    assert re.findall(r"\bcolor: (\w+)", css) == ["teal", "light", "olive"]
    assert 'li:nth-child(2n + 1):not(.last)::after { content: "}; /* text */"; }' in css
    assert "example.org" not in css
    assert "em:lang(zh)" in built(specimen).archive.read("_static/book.css").decode()


def test_a_proof_is_labelled_and_its_table_fitted(tmp_path):
    script = 'measured = {"n": 3}\nprint("x" * 54)\nassert 1, "One."\n'
    page = "# One\n\n{measured}`p.n` ms.\n\n```{proof} p\nA.\n```\n"
    book = TestBook(tmp_path, {"source/index.md": page, "proofs/p.py": script}, MYST)
    book.run("build", "-f", "epub")
    index = built(book).page("index")
    assert text_of(index.select_one(".proof-head")) == "Proof"
    assert text_of(index.select_one(".unbroken")) == "3 ms"
    assert text_of(index.select_one(".width-56 pre")) == "x" * 54
    assert b".width-56 pre" in built(book).archive.read("_static/book.full.css")


def test_a_stylesheet_that_is_not_utf_8_is_named_with_its_line(tmp_path):
    files = {"source/index.md": "# One\n", "mine/own.css": b'\np::after { content: "\xa9" }'}
    book = TestBook(tmp_path, files, 'html_static_path = ["mine"]\nhtml_css_files = ["own.css"]')
    assert "mine/own.css:2: error: this is not UTF-8" in book.run("build", "-f", "epub", ok=False)
