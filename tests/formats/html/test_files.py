"""What is written, with no browser."""

import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from books import ROOT, TestBook, text_of
from bs4 import BeautifulSoup

from proofbook.base.languages import find_language
from proofbook.book import Book
from proofbook.formats.html.site import finish_site
from proofbook.translations.words import shipped


def whole(book, name):
    return BeautifulSoup(book.read(f"build/html/{name}"), "html.parser")


def contents(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_the_frame_of_a_page(specimen):
    page = whole(specimen, "zh_CN/more/second.html")
    assert page.html["lang"] == "zh-CN"
    assert len(page.select("[role=main]")) == 1
    assert {link["hreflang"]: link["href"] for link in page.select("link[hreflang]")} == {
        "en": "../../en/more/second.html",
        "ja": "../../ja/more/second.html",
        "zh-CN": "../../zh_CN/more/second.html",
    }
    assert text_of(page.select_one(".opener")) == "第 1 部分 阅读约需 1 分钟"
    assert text_of(page.select_one("[rel=prev]")) == "上一页 · 第 0 部分 计算图"
    assert text_of(page.select_one("[aria-current=page] [lang=en]")) == "Elsewhere"
    review = page.find("a", string=shipped(find_language("zh_CN"))["Translation review"])
    assert (specimen.root / "build/html/zh_CN/more" / review["href"]).is_file()


@pytest.mark.parametrize("code", ["zh_CN", "ja", "es"])
def test_every_word_of_the_interface_is_translated(code):
    files = [
        path
        for path in (ROOT / "proofbook/formats/html").rglob("*")
        if path.suffix in {".py", ".html"}
    ]
    text = "".join(path.read_text(encoding="utf-8") for path in files)
    words = set(re.findall(r'\b_\("([^"]+)"\)', text))
    assert {"Search", "Skip to the text"} <= words
    assert {word for word in words if not shipped(find_language(code)).get(word)} == set()


def test_downloads_are_the_script_and_its_helpers(specimen):
    script, bundle = (
        specimen.root / "build/html/en" / link["href"]
        for link in specimen.page("first").select("[data-proof=cost] a[download]")
    )
    assert script.read_bytes() == (specimen.root / "proofs/cost.py").read_bytes()
    assert zipfile.ZipFile(bundle).namelist() == ["cost/_sizes.py", "cost/cost.py"]
    assert len(specimen.page("first").select("[data-proof=far] a[download]")) == 1


def test_an_incremental_build_writes_one_page_and_equals_a_clean_one(copy):
    site = copy.root / "build/html"
    copy.html("-l", "zh_CN")
    untouched = (site / "zh_CN/more/second.html").stat().st_mtime_ns
    copy.edit("locale/zh_CN/LC_MESSAGES/first.po", "内存带宽", "总线带宽")
    copy.html("-l", "zh_CN")
    assert (site / "zh_CN/more/second.html").stat().st_mtime_ns == untouched
    incremental = contents(site)
    assert "总线带宽" in incremental["zh_CN/searchindex.js"].decode()
    copy.edit("proofs/cost.py", '"us": 0.538', '"us": 0.777')
    copy.html("-l", "zh_CN")
    assert "总线带宽" in incremental["zh_CN/_review/pages/first.html"].decode()
    incremental = contents(site)
    assert "0.78" in incremental["zh_CN/_review/pages/more/second.html"].decode()
    shutil.rmtree(copy.root / "build")
    copy.html("-l", "zh_CN")
    assert contents(site) == incremental


@pytest.mark.parametrize("builder", ["dirhtml", "singlehtml"])
def test_plain_sphinx(copy, builder):
    copy.sphinx(builder, "out", "-W", "-j", "2")
    out = copy.root / "out"
    path = out / ("first/index.html" if builder == "dirhtml" else "index.html")
    page = BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")
    needed = [each["src"] for each in page.select("[src]")]
    needed += [each["href"] for each in page.select("a[download], link[rel=stylesheet]")]
    assert [name for name in needed if not (path.parent / name.partition("?")[0]).is_file()] == []
    assert page.select_one("[data-proof=cost]")
    assert builder == "singlehtml" or "bandwidth" in copy.read("out/searchindex.js")


def test_the_site_holds_the_downloads_that_exist(copy, specimen):
    shutil.copytree(specimen.root / "build/html", copy.root / "build/html")
    before, book = contents(copy.root / "build/html"), Book.open(copy.root)
    for pdf in (b"first", b"the second"):
        copy.write({"build/pdf/test-book-zh_CN.pdf": pdf})
        finish_site(book)
        (link,) = whole(copy, "index.html").select("[lang=zh-CN] a[download]")
        assert (copy.root / "build/html" / link["href"]).read_bytes() == pdf
    assert link["href"] in copy.read("build/html/editions.js")
    shutil.rmtree(copy.root / "build/pdf")
    finish_site(book)
    assert contents(copy.root / "build/html") == before


def test_finishing_the_site_imports_nothing_dear():
    script = (
        "import sys, proofbook.formats.html.site; print({'sphinx', 'jinja2'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_a_formula_that_cannot_be_converted_is_named_and_shown(tmp_path):
    book = TestBook(tmp_path, {"source/index.md": "# Title\n\nSee $\\nosuch x$.\n"})
    assert re.search(r"index.md:3: warning: .*\\nosuch is not a command", book.html())
    assert text_of(book.page().select_one(".math")) == r"\nosuch x"


def test_what_an_author_chose_stands(tmp_path):
    conf = 'html_theme_options = {"nosidebar": True}\nextensions += ["sphinx.ext.mathjax"]\n'
    book = TestBook(tmp_path, {"source/index.md": "# Title\n\n{math}`x`\n"}, conf)
    book.html()
    page = book.read("build/html/en/index.html")
    assert "alabaster.css" in page and "mathjax" in page and "<math" not in page


@pytest.mark.parametrize(
    ("setting", "complaint"),
    [('proofbook_accent = "red;}"', "such as #1f6f8b"), ('proofbook_cover = "x"', "named 'x'")],
)
def test_a_bad_identity_is_refused(tmp_path, setting, complaint):
    book = TestBook(tmp_path, {"source/index.md": "# Title\n"}, setting)
    assert complaint in book.html(ok=False)


def test_a_lost_cache_drops_no_page_from_the_search(tmp_path):
    files = {
        "source/index.md": "# One\n\n```{toctree}\ntwo\n```\n",
        "source/two.md": "# Two\n\nRare.",
    }
    book = TestBook(tmp_path, files)
    book.html()
    shutil.rmtree(tmp_path / "build/cache/en/doctrees/notes")
    book.edit("source/index.md", "# One\n", "# One\n\nMore.\n")
    assert "warning" not in book.html()
    assert "Rare." in book.read("build/html/en/searchindex.js")


def test_a_file_in_the_place_of_the_cache_costs_the_search_nothing(tmp_path):
    book = TestBook(tmp_path, {"source/index.md": "# One\n", "build/cache/values": ""})
    assert "warning" not in book.html()
    assert "One" in book.read("build/html/en/searchindex.js")


def test_a_build_with_nothing_to_do_renders_nothing(specimen):
    said = specimen.html(env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "formats.html.site" in said
    assert not re.search(r"\| +(jinja2|sphinx)$", said, re.MULTILINE)
