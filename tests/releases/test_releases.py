"""A book written against a release keeps working. Never edit or measure these books again."""

import shutil
import zipfile
from pathlib import Path

import pytest
from books import TestBook, text_of
from bs4 import BeautifulSoup
from pypdf import PdfReader

from proofbook.book import Book

#: What 0.1.0 itself printed, by language and page.
TEXTS = {
    ("en", "index"): ["Sums, Measured", "Count twice.", "AMD EPYC"],
    ("en", "sums"): [
        "The sum is 12,674, and the draw is 0.9545.",
        "A cache line is 64 bytes [1]. See Fig. 0.1 and Fig. 0.2.",
        "Adding up.",
        "total 12674",
        "The whole is more than a part.",
        "It is even.",
        "The processor’s manual.",
    ],
    ("en", "more"): ["The first part is 12000 here."],
    ("zh_CN", "index"): ["实测求和", "数两遍。"],
    ("zh_CN", "sums"): ["抽到 0.9545，和是 12,674。", "相加。", "整体大于部分。", "它是偶数。"],
    ("zh_CN", "more"): ["第一份是 12000。"],
}
PATHS = [
    "html/index.html",
    "html/en/_proofs/total.py",
    "html/en/_proofs/total.zip",
    "html/zh_CN/_review/index.html",
]


@pytest.fixture
def book(tmp_path):
    book = TestBook(tmp_path)
    shutil.copytree(Path(__file__).with_name("0.1.0"), tmp_path, dirs_exist_ok=True)
    record = book.read("experiments/records/total.json")
    yield book
    # The proof draws a random number, so any run would show here.
    assert book.read("experiments/records/total.json") == record


def missing(texts, shown):
    return [text for text in texts if "".join(text.split()) not in "".join(shown.split())]


def test_its_site(book):
    said = book.html()
    assert "running" not in said and "warning" not in said
    assert [path for path in PATHS if not (book.root / "build" / path).is_file()] == []
    for (language, page), texts in TEXTS.items():
        assert [text for text in texts if text not in text_of(book.page(page, language))] == []
    assert "只有一个和的书" in text_of(book.page(language="zh_CN"))
    assert "模型" in text_of(book.page(language="zh_CN").select_one(".notice"))
    assert book.page("sums", "zh_CN").select_one("img[alt='最后一份是 74。']")
    (drawing,) = book.root.glob("build/html/zh_CN/_drawings/bars*.svg")
    assert "3 份" in drawing.read_text(encoding="utf-8")
    assert "#7c3aed" in book.read("build/html/en/index.html")
    review = book.read("build/html/zh_CN/_review/pages/sums.html")
    assert "https://example.org/sums/locale/zh_CN/LC_MESSAGES/sums.po#L" in review
    book.run("audit")


@pytest.mark.tools("cjk-fonts")
@pytest.mark.filterwarnings("ignore::bs4.XMLParsedAsHTMLWarning")
def test_its_epub(book):
    assert "running" not in book.run("build", "-f", "html", "-f", "epub")
    assert (book.root / "build/html/downloads/sums-measured-zh_CN.epub").is_file()
    for (language, _page), texts in TEXTS.items():
        with zipfile.ZipFile(book.root / f"build/epub/sums-measured-{language}.epub") as epub:
            names = [name for name in epub.namelist() if name.endswith(".xhtml")]
            shown = "".join(BeautifulSoup(epub.read(n), "html.parser").get_text() for n in names)
        assert missing(texts, shown) == []
    book.run("audit")


@pytest.mark.tools("xelatex", "cjk-fonts")
def test_its_pdf(book):
    assert "running" not in book.run("build", "-f", "pdf")
    for language, chapter in (("en", "Part 0"), ("zh_CN", "第 0 部分")):
        pdf = PdfReader(book.root / f"build/pdf/sums-measured-{language}.pdf")
        shown = "".join(page.extract_text() for page in pdf.pages).lower()
        texts = [chapter, TEXTS[language, "sums"][0], *TEXTS[language, "more"]]
        assert missing([text.lower() for text in texts], shown) == []
    book.run("audit")


def test_its_catalogs_and_scripts(book):
    assert "no errors" in book.run("check")
    book.run("update", "--check")
    proofs = Book.open(book.root).proofs
    assert {name: proofs.state(name) for name in proofs.names()} == {"total": "fresh"}
    assert proofs.record_path("total") == book.root / "experiments/records/total.json"


#: What 0.2.0 itself printed.
DICE = {
    ("zh_CN", "rolls"): [
        "注意：用 1 个均匀的骰子，平均点数为 3.501，且 n=6。",
        "少 3,503 3,525",
        "return sum(random.randint(1, faces)",
        "random.Random.randint (random.py:358)",
        "骰子有六个面。",
    ],
    ("de", "rolls"): ["Bei 1 Würfel, fair, ist das Mittel 3,501", "viele 350.121 350.090"],
    ("de", "index"): ["Teil I · Werfen", "A Rechner", "Kopieren ist erlaubt."],
    ("de", "machines"): ["faces ✓ rolls ✓"],
}


def test_the_book_of_the_second_release(tmp_path):
    book = TestBook(tmp_path)
    shutil.copytree(Path(__file__).with_name("0.2.0"), tmp_path, dirs_exist_ok=True)
    said = book.html() + book.run("update", "--check")
    assert [each for each in ("running", "looking", "warning") if each in said] == []
    for (language, page), texts in DICE.items():
        assert missing(texts, text_of(book.page(page, language))) == []
    assert book.run("check") == "no errors, no warnings.\n"
    book.run("audit", "-f", "html")


#: What 0.3.0 itself printed, once one entry had the mark that it wrote.
SHOP = [
    "仍有 90% 仅由模型翻译",
    "营业中 打开 Panem et circenses. 我们卖了4,739个面包。",
    "oven = 220 # 先预热。",
    "卖出的面包 4739 rye 2369 库存 3",
    "loaves sold 4739",
    "# 数一数卖了多少。",
]


def test_the_book_of_the_third_release(tmp_path):
    book, note = TestBook(tmp_path), "#. A comment in code."
    shutil.copytree(Path(__file__).with_name("0.3.0"), tmp_path, dirs_exist_ok=True)
    book.edit("locale/zh_CN/LC_MESSAGES/index.po", note, f"# reviewed: 96dd7ddc\n{note}")
    said = book.html() + book.run("update", "--check")
    assert "running" not in said and "warning" not in said
    page = book.page(language="zh_CN")
    assert missing(SHOP, text_of(page)) == []
    assert "新鲜面包" in book.read(f"build/html/zh_CN/{page.select_one('img[alt=招牌]')['src']}")
    assert book.run("check") == "no errors, no warnings.\n"
    book.run("audit", "-f", "html")
