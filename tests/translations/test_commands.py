"""A translator's day, through the real command."""

import json
import re
import shutil
import subprocess

import pytest
from books import MYST, TestBook, text_of
from bs4 import BeautifulSoup

from proofbook.translations.po.read import read_catalog

COST = "One add costs {measured}`cost.us:.2f` µs."
TERMS = "A {term}`stride` and a {term}`view`."
INDEX = f"""# Adding

{COST}

{TERMS}

The lamp turns all night.

It takes 3 ms.

```{{toctree}}
sub/words
```
"""
WORDS = "# Words\n\n```{glossary}\nstride\n  A step.\n\nview\n  A window.\n```\n"
PO = "locale/zh_CN/LC_MESSAGES/index.po"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    files = {
        "source/index.md": INDEX,
        "source/sub/words.md": WORDS,
        "proofs/cost.py": "measured = {'us': 0.538}\n",
        "locale/zh_CN/terms.toml": 'stride = { write = "步长", never = "步幅" }\n',
    }
    conf = 'gettext_compact = False\nproofbook_repository = "https://e.org/{path}#L{line}"\n'
    book = TestBook(tmp_path_factory.mktemp("book"), files, MYST + conf)
    translations = {
        "Adding": "加法",
        COST: "一次加法耗时 {measured}`cost.us:.2f` µs。",
        TERMS: "{term}`视图`和{term}`步长`。",
        "The lamp turns all day.": "灯整天旋转。",
    }
    book.translate("index", translations)
    book.translate("sub/words", {"stride": "步长", "view": "视图"})
    book.run("measure")
    assert "would write" in book.run("update", "--check", ok=False)
    assert read_catalog(book.root / PO).get("The lamp turns all day.")
    book.run("update")
    return book


@pytest.fixture
def book(original, tmp_path):
    """The same folder each time, since the cached English names it."""
    shutil.copytree(original.root / "locale", tmp_path / "locale")
    yield original
    shutil.rmtree(original.root / "locale")
    shutil.copytree(tmp_path / "locale", original.root / "locale")


def line_of(book, english):
    return read_catalog(book.root / PO).get(english).line


def test_a_sound_book_passes_and_a_second_run_reads_only_the_cache(book):
    assert "up to date" in book.run("update", "--check")
    assert "0.5" not in book.read(PO)
    warning, total = book.run("check").splitlines()
    assert "index.md:9: warning: '3 ms' is typed in" in warning
    assert total == "no errors, 1 warning."
    imports = book.run("check", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "proofbook.translations.report" in imports
    assert not re.search(r"\| +(sphinx|markdown_it|docutils)$", imports, re.MULTILINE)


def test_check_lists_every_fault_at_once_and_only_for_that_language(book):
    book.run("check")
    book.edit(PO, "耗时 {measured}`cost.us:.2f`", "耗时 0.54")
    book.edit(PO, "{term}`步长`。", "{term}`步幅 <stride>`。")
    book.edit(PO, 'msgstr "加法"', 'msgstr "加法')
    book.translate("index", {"Adding": "Sumar"}, "es")
    book.translate("index", {}, "chinese")
    said = book.run("check", ok=False)
    assert f"index.po:{line_of(book, COST)}: error: {{measured}}`cost.us:.2f` is missing" in said
    assert f"index.po:{line_of(book, COST)}: warning: '0.54 µs' is typed in" in said
    assert f"index.po:{line_of(book, TERMS)}: warning: 步幅 is a forbidden" in said
    assert 'closing " is missing' in said and "names no language" in said
    assert "run `proofbook update`" in book.run("check", "-l", "es")
    broken = book.read(PO)
    assert "left as it was" in book.run("update", ok=False)
    assert book.read(PO) == broken


def test_a_change_to_the_glossary_is_felt_on_other_pages(book):
    book.translate("sub/words", {"stride": "跨度", "view": "视窗"})
    said = book.run("check", ok=False)
    assert f"index.po:{line_of(book, TERMS)}: error: '步长' is not in the glossary" in said


def test_status(book):
    status = json.loads(book.run("status", "--json", "-l", "zh-Hans"))
    assert status["proofs"] == {"cost": "fresh"}
    page = status["languages"]["zh_CN"]["pages"]["index"]
    assert page["messages"] == {"translated": 3, "outdated": 1, "missing": 1, "faulty": 0}
    assert page["words"] == {"translated": 11, "outdated": 5, "missing": 4, "faulty": 0}
    assert re.search(r"index +3 +1 +1 +0 +55% +11 of 20", book.run("status"))
    assert "proofbook update -l fr" in book.run("status", "-l", "fr", ok=False)


@pytest.mark.tools("msgfmt")
def test_starting_a_language(book):
    assert "names no language" in book.run("update", "-l", "../korean", ok=False)
    book.run("update", "-l", "sv")
    assert "never" in book.read("locale/sv/terms.toml")
    assert "Translation review" in book.read("locale/sv/LC_MESSAGES/proofbook.po")
    assert "Translation review" not in book.read("locale/zh_CN/LC_MESSAGES/proofbook.po")
    for path in (book.root / "locale" / "sv").rglob("*.po"):
        subprocess.run(["msgfmt", "-c", "-o", "-", path], check=True, capture_output=True)
    book.run("check", "-l", "sv")


def test_review_pages(book):
    book.edit(PO, 'msgstr "加法"', 'msgstr "<script>加法"')
    book.html("-l", "zh_CN", "--keep-going")
    site = book.root / "build/html/zh_CN"
    pages = {
        p.relative_to(site).as_posix(): p.read_text("utf-8") for p in site.glob("_review/**/*.html")
    }
    index = BeautifulSoup(pages["_review/index.html"], "html.parser")
    assert {f"_review/{a['href']}" for a in index.select("table a")} < set(pages)
    assert 'href="../../../sub/words.html"' in pages["_review/pages/sub/words.html"]
    page = BeautifulSoup(pages["_review/pages/index.html"], "html.parser")
    rows = page.select("tbody tr")
    states = ["faulty", "translated", "translated", "outdated", "missing"]
    assert [row["class"][0] for row in rows] == states
    assert not page.select("table script") and "HTML tag <script>" in text_of(rows[0])
    assert [value.text for value in rows[1].select(".value")] == ["0.54", "0.54"]
    assert rows[1].a["href"] == f"https://e.org/{PO}#L{line_of(book, COST)}"
    assert (rows[3].find("del").text, rows[3].ins.text) == ("day.", "night.")
    assert not any(str(book.root) in html for html in pages.values())
