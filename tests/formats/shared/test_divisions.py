"""Parts, appendices, the copyright page and the way to the index, in every format."""

import io
import zipfile

import pytest
from books import MYST, TestBook, text_of
from bs4 import BeautifulSoup
from finished import TEX, epub_text, epubcheck, pdftotext
from PIL import Image
from pypdf import PdfReader

from proofbook.sphinxext.numbering import letter

pytestmark = pytest.mark.slow

CONF = f'''{MYST}numfig = True
copyright = "2026, The Bakery"
latex_appendices = ["spare"]
proofbook_copyright_text = """
    Copy it freely & <often>, 100%.

    First edition
    Set in Charter
"""
proofbook_isbn = {{"en.pdf": "978-0-306-40615-7", "en.epub": "0-306-40615-2"}}
'''


def toctree(*lines):
    return "\n".join(["```{toctree}", *lines, "```\n\n"])


def chapter(title):
    figure = f"```{{figure}} dot.png\n:name: {title}\nOf {title}.\n```"
    return f"# {title}\n\n{{index}}`{title} dust`\n\n## Inside {title}\n\n{figure}\n"


def bakery(root):
    dot = io.BytesIO()
    Image.new("RGB", (40, 20), "teal").save(dot, "png")
    front = "# Test Book\n\nSee {numref}`Oven`, {numref}`Units` and the {ref}`genindex`.\n\n"
    front += toctree(":caption: Dough", ":part:", ":numbered:", "flour", "water")
    front += toctree(":caption: Heat", ":part:", ":numbered:", "oven")
    front += toctree(":caption: Appendices", ":appendix:", "units", "shops")
    front += toctree("thanks")
    names = "flour", "water", "oven", "units", "shops", "thanks"
    pages = {f"source/{name}.md": chapter(name.title()) for name in names}
    pages |= {"source/index.md": front, "source/dot.png": dot.getvalue()}
    pages["source/spare.md"] = "---\norphan: true\n---\n# Spare\n\nLeft over.\n"
    book = TestBook(root, pages, CONF)
    book.translate("index", {"Dough": "面团", "Heat": "火候", "Appendices": "附录"})
    return book


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    book = bakery(tmp_path_factory.mktemp("bakery"))
    assert "warning" not in book.run("build", "-f", "html", "-f", "epub")
    return book


def rail(book, language):
    page = BeautifulSoup(book.read(f"build/html/{language}/oven.html"), "html.parser")
    return page.select_one("#book-contents")


def test_chapters_run_on_through_the_parts_and_appendices_have_letters(book):
    lines = [text_of(each) for each in rail(book, "en").select(":scope > p, :scope > ul > li > a")]
    assert lines[:9] == [
        *("Part I · Dough", "1 Flour", "2 Water", "Part II · Heat", "3 Oven"),
        *("Appendices", "A Units", "B Shops", "Thanks"),
    ]
    assert "See Fig. 3.1, Fig. A.1 and" in text_of(book.page())
    assert "A.1 Inside Units" in text_of(book.page("units"))
    assert "第 II 部分 · 火候" in text_of(rail(book, "zh_CN"))


def test_the_site_links_to_its_index(book):
    assert text_of(rail(book, "zh_CN").select_one("a[href='genindex.html']")) == "索引"


def test_the_front_page_has_the_free_text_and_no_isbn(book):
    paragraphs = [list(p.stripped_strings) for p in book.page().select(".copyright-page p")]
    assert paragraphs == [["Copy it freely & <often>, 100%."], ["First edition", "Set in Charter"]]


def test_the_epub_has_a_page_for_each_part_and_its_own_isbn(book):
    path = book.root / "build/epub/test-book-en.epub"
    text = " ".join(epub_text(path).split())
    assert "Part II Heat 3 Oven" in text
    assert "Appendix B Shops" in text and "© 2026, The Bakery" in text
    assert "ISBN 0-306-40615-2" in text and "978" not in text
    assert b">urn:isbn:0306406152<" in zipfile.ZipFile(path).read("content.opf")
    assert "ISBN" not in epub_text(book.root / "build/epub/test-book-zh_CN.epub")


@pytest.mark.tools("epubcheck")
def test_epubcheck_accepts_them(book):
    epubcheck(book.root / "build/epub/test-book-en.epub")


@pytest.mark.tools(*TEX)
def test_the_pdf(book):
    assert "warning" not in book.run("build", "-l", "en", "-f", "pdf")
    book.run("audit", "-l", "en")
    path = book.root / "build/pdf/test-book-en.pdf"
    pages = [" ".join(page.split()) for page in pdftotext(path).split("\f")]
    assert "<often>, 100%. First edition Set in Charter ISBN 978-0-306-40615-7" in pages[1]
    assert pages[pages.index("Part II Heat") + 1].startswith("Chapter 3 Oven")
    assert pages[pages.index("Appendices") + 1].startswith("Appendix A Units")
    assert any(page.startswith("Appendix C Spare") for page in pages)
    pdf = PdfReader(path)
    outermost = [each.title for each in pdf.outline if not isinstance(each, list)]
    assert outermost[2:] == [
        "Part I Dough",
        "Part II Heat",
        "Appendices",
        "Thanks",
        "C Spare",
        "Index",
    ]
    preface = next(page for page in pdf.pages if "Fig. A.1" in page.extract_text())
    last_link = pdf.named_destinations[preface["/Annots"][-1]["/A"]["/D"]]
    assert pages[pdf.get_destination_page_number(last_link)].startswith("Index")


def test_a_new_chapter_renumbers_the_later_part(tmp_path):
    book = bakery(tmp_path)
    book.html("-l", "en")
    book.write({"source/salt.md": chapter("Salt")})
    book.html("-l", "en")
    book.edit("source/index.md", "water\n", "water\nsalt\n")
    book.html("-l", "en")
    assert "Fig. 4.1" in text_of(book.page("oven"))


@pytest.mark.parametrize(
    ("setting", "said"),
    [('"978-0-306-40615-8"', "is no ISBN"), ('{"en.doc": "0306406152"}', "names no edition")],
)
def test_a_wrong_isbn_is_an_error_at_its_line(tmp_path, setting, said):
    book = TestBook(tmp_path, {"source/index.md": "# A\n"}, f"proofbook_isbn = {setting}\n")
    assert "conf.py:3: error: proofbook_isbn: " in (printed := book.html(ok=False))
    assert said in printed


def test_a_part_inside_a_chapter_is_warned_of(tmp_path):
    pages = {"index": toctree("a"), "a": toctree(":part:", "b"), "b": ""}
    book = TestBook(tmp_path, {f"source/{n}.md": f"# {n}\n\n{text}" for n, text in pages.items()})
    assert "a.md:3: warning: :part: has no effect" in book.html()


def test_a_page_that_print_leaves_out_is_warned_of(tmp_path):
    pages = {"source/index.md": "# A\n", "source/aside.md": "---\norphan: true\n---\n# B\n"}
    said = TestBook(tmp_path, pages).sphinx("latex", "out")
    assert "aside.md:1: WARNING: the PDF leaves this out" in said


def test_letters_go_on_after_z():
    assert [letter(n) for n in (1, 26, 27, 52, 53)] == ["A", "Z", "AA", "AZ", "BA"]
