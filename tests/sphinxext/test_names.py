"""Pages with any name, in every format and in translation."""

import re
import zipfile
from unicodedata import normalize
from urllib.parse import quote, unquote

import pytest
from books import TestBook
from bs4 import BeautifulSoup
from finished import TEX, epub_text, epubcheck, pdftotext
from pypdf import PdfReader

pytestmark = pytest.mark.tools(*TEX, "epubcheck")


def split(name):
    return normalize("NFD", name)


#: On the disk, in the text, and as a catalog.
NAMES = [(split("Küche"), "Küche", "Küche"), ("Öl", split("Öl"), split("Öl"))]
NAMES += [(split("été/crème"),) * 3]
NAMES += [(name,) * 3 for name in ("two words", "70%", "a%20b", "c#", "切面", "a&b_{c}")]


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    listed = "\n".join(name for _, name, _ in NAMES)
    links = "".join(f"- {{doc}}`Role {n} <{name}>`\n" for n, (_, name, _) in enumerate(NAMES))
    links += "".join(f"- {{ref}}`Label {n} <part-{n}>`\n" for n in range(len(NAMES)))
    links += "".join(f"- [Link {n}]({quote(e[1])}.md)\n" for n, e in enumerate(NAMES))
    files = {
        "source/index.md": f"# Book\n\n```{{toctree}}\nlinks\n{listed}\n```\n",
        "source/links.md": f"# Links\n\n{links}\n```{{include}} süß.txt\n```\n",
        split("source/süß.txt"): "Included.\n",
    }
    for n, (name, _, _) in enumerate(NAMES):
        files[f"source/{name}.md"] = f"# Page {n}\n\nText {n}.\n\n(part-{n})=\n## Part\n"
    book = TestBook(tmp_path_factory.mktemp("names"), files)
    for n, (_, _, name) in enumerate(NAMES):
        book.translate(name, {f"Text {n}.": f"Texto {n}."}, "es")
    book.run("update")
    book.said = book.run("build", "-l", "es")
    return book


def test_each_page_has_one_catalog_and_nothing_is_warned_of(book):
    assert len(list(book.root.glob("locale/es/**/*.po"))) == len(NAMES) + 3
    assert "warning:" not in book.said + book.run("check")


def test_every_format_has_each_page_in_translation(book):
    site = "".join(book.page(normalize("NFC", name), "es").get_text() for name, _, _ in NAMES)
    pdf = pdftotext(book.root / "build/pdf/test-book-es.pdf")
    for text in (site, pdf, epub_text(book.root / "build/epub/test-book-es.epub")):
        assert [n for n in range(len(NAMES)) if f"Texto {n}." not in text] == []
    assert "Included." in pdf


def test_each_link_leads_to_its_page(book):
    pages = [normalize("NFC", name) for name, _, _ in NAMES] * 3
    links = book.page("links", "es").select("li a")
    assert [unquote(a["href"].partition(".html")[0]) for a in links] == pages
    with zipfile.ZipFile(book.root / "build/epub/test-book-es.epub") as epub:
        assert len(BeautifulSoup(epub.read("links.xhtml").decode(), "html.parser")("a")) == len(
            pages
        )
    pdf = PdfReader(book.root / "build/pdf/test-book-es.pdf")
    pages = [each for each in pdf.pages if re.search(r"(Role|Label|Link) \d", each.extract_text())]
    targets = [link.get_object()["/A"]["/D"] for page in pages for link in page["/Annots"]]
    reached = [pdf.get_destination_page_number(pdf.named_destinations[each]) for each in targets]
    assert reached == sorted(set(reached)) * 3 and len(reached) == 3 * len(NAMES)


def test_the_editions_are_valid(book):
    book.run("audit", "-l", "es")
    epubcheck(book.root / "build/epub/test-book-es.epub")
