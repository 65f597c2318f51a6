"""The contents of a large book: a page holds a few lines, and shares the rest."""

import shutil

import pytest
from books import TestBook, text_of
from bs4 import BeautifulSoup

from proofbook.formats.html.theme.navigation import GAP, Navigation
from proofbook.formats.shared.contents import Item

LINES = "$$('#book-contents :is(.rail-title, li > a):not(.sections *)').map((e) => e.textContent)"


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    files = {f"source/p{n:02}.md": f"# Page {n}\n" for n in range(38)}
    files |= {f"source/in/q{n}.md": f"# Inner <{n}> & co\n\n## Part\n" for n in range(8)}
    files["source/p20.md"] += "```{toctree}\n:glob:\n:caption: Within\n\nin/*\n```\n"
    files["source/index.md"] = "# Large\n\n```{toctree}\n:glob:\n:hidden:\n\np*\n```\n"
    book = TestBook(tmp_path_factory.mktemp("large"), files)
    assert "warning" not in book.html()
    return book


def files_of(book):
    site = book.root / "build/html/en"
    return {p.relative_to(site).as_posix(): p.read_bytes() for p in site.rglob("*") if p.is_file()}


def lines_of(trees):
    return [e for tree in trees for line in tree.children for e in (line, *lines_of(line.children))]


@pytest.mark.parametrize("shape", [(3000,), (60, 50), (15, 15, 15)])
def test_a_page_holds_a_few_lines_and_few_pages_hold_a_line(shape):
    def trees(name, counts):
        pages = [f"{name}/{n}" for n in range(counts[0] if counts else 0)]
        lines = [Item(page, page=page, children=trees(page, counts[1:])) for page in pages]
        return [Item("", children=lines)] if lines else []

    navigation = Navigation(trees("", shape))
    pages = [line.page for line in lines_of(navigation.toctrees)]
    shown = {page: lines_of(navigation.around(page)[0]) for page in pages}
    shown = {page: [e.page for e in lines if e is not GAP] for page, lines in shown.items()}
    assert all(page in lines and len(lines) <= 12 for page, lines in shown.items())
    assert sum(pages[-8] in lines for lines in shown.values()) == 5


@pytest.mark.slow
def test_a_title_changes_few_pages_and_a_book_can_shrink(large, tmp_path):
    book = TestBook(shutil.copytree(large.root, tmp_path / "book"))
    before = files_of(book)
    rail = BeautifulSoup(before["p10.html"], "html.parser").select("#book-contents li > a")
    assert [text_of(each) for each in rail] == [*(f"Page {n}" for n in range(8, 13)), "All pages"]
    book.run("audit", "-f", "html")
    book.edit("source/p10.md", "Page 10", "Tenth")
    book.html()
    changed = {name for name, data in files_of(book).items() if data != before[name]}
    shared = {"_contents.html", "_static/proofbook/contents.js", "objects.inv", "searchindex.js"}
    assert changed - shared == {f"p{n:02}.html" for n in range(8, 13)}

    book.edit("source/index.md", "p*", "p0*")
    book.html()
    assert not {"_contents.html", "_static/proofbook/contents.js"} & files_of(book).keys()


def test_the_rest_is_loaded_or_else_linked(read, large):
    tab = read("en/in/q6.html", 1100, large)
    pages, inner = [f"Page {n}" for n in range(38)], [f"Inner <{n}> & co" for n in range(8)]
    assert tab.value(LINES) == [*pages[:21], "Within", *inner, *pages[21:], "All pages"]
    assert tab.value("shown('[aria-current=page] + .sections')")
    assert tab.value("box('#book-contents [aria-current=page]').bottom < innerHeight")
    tab.click("#book-contents [href$='/p37.html']")
    tab.at("en/p37.html")

    tab = read("en/in/q6.html", 1100, large, scripts=False)
    assert tab.value(LINES) == ["Page 20", "Within", *inner[4:], "All pages"]
    tab.click("#book-contents .indices a")
    tab.at("en/_contents.html")
    assert tab.value("$$('main li a').length") == 46
    tab.click("main [href='in/q0.html']")
    tab.at("en/in/q0.html")
