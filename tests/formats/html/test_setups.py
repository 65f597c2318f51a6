"""What the editions show of other set-ups."""

import json
import shlex
import shutil

import pytest
from books import ROOT, TestBook, text_of
from finished import TEX, epub_text, epubcheck, pdftotext
from markdown_it import MarkdownIt
from playwright.sync_api import expect

from proofbook.measuring.setups_file import _seal

HOSTILE = r"</script><img src=x onerror=alert(1)> \input{x} 100% $a_b & {{ c }} `d`"
INDEX = """# Speed

It takes {measured}`speed.us:.2f` µs, and ends as {measured}`speed.last`.

:::{proof} speed
:::

:::{proof} brittle
:::

:::{toctree}
table
plain
:::
"""


def example(language):
    tokens = MarkdownIt().parse((ROOT / "docs/setups.md").read_text(encoding="utf-8"))
    return next(token.content for token in tokens if token.info == language)


def make_book(root):
    shutil.copytree(ROOT / "tests/measuring/setups_1", root, dirs_exist_ok=True)
    pages = {"index": INDEX, "table": example("md"), "plain": "# Plain\n"}
    book = TestBook(root, {f"source/{name}.md": text for name, text in pages.items()})
    name = "proofs/setups/slow_box/speed.json"
    fields = json.loads(book.read(name))
    del fields["checksum"]
    fields["machine"]["cpu"] = fields["values"]["last"] = HOSTILE
    book.write({name: json.dumps(fields | {"checksum": _seal(fields)})})
    return book


def rows_of(book):
    return [text_of(row) for row in book.page("table").select(".setups-table tr")]


@pytest.fixture(scope="module")
def specimen(tmp_path_factory):
    book = make_book(tmp_path_factory.mktemp("setups"))
    book.translate("index", {"It is fast.": "它很快。"})
    assert "warning" not in book.html()
    return book


def test_a_proof_says_where_its_claims_held(specimen):
    assert [text_of(each) for each in specimen.page().select(".proof-setups")] == [
        "The claims held on: torch-2.14.1",
        "This claim failed on slow_box: It is fast.",
        "This claim failed on slow_box: It is not *slow* & <dull>.",
        "The claims held on: torch-2.14.1",
        "Only some claims were checked, and held, on: hurried",
        "The script crashed on: slow_box",
    ]
    failed = specimen.page(language="zh_CN").select_one(".proof-failed")
    assert text_of(failed) == "此断言在 slow_box 上不成立： 它很快。"


def test_the_table(specimen):
    page = specimen.page("table")
    heads = "Proof hurried slow_box torch-2.14.1"
    assert rows_of(specimen) == [heads, "brittle (✓) ! ✓", "far · – –", "speed · ✗ ✓"]
    assert page.select("td a")[-1]["href"] == "index.html#proof-speed"
    assert page.select_one("td .setup-failed abbr")["title"] == "a claim failed"
    assert HOSTILE in text_of(page.dl) and not page.select("img")
    assert "setups" not in specimen.read("build/html/en/plain.html")


@pytest.mark.slow
def test_the_audit_confirms_them(specimen, tmp_path):
    shutil.copytree(specimen.root, tmp_path, dirs_exist_ok=True)
    book = TestBook(tmp_path)
    book.run("audit", "-f", "html")
    book.edit("build/html/en/index.html", "held on: torch-2.14.1", "held on: slow_box")
    book.edit("build/html/en/table.html", ">✗</abbr>", ">✓</abbr>")
    said = book.run("audit", "-f", "html", ok=False)
    assert "the claims of speed are" in said and "'speed · ✗ ✓'" in said


@pytest.mark.slow
def test_a_change_to_a_set_up_is_built_or_refused(tmp_path):
    book = make_book(tmp_path)
    shutil.rmtree(tmp_path / "proofs/setups")
    book.html()
    assert "setups" not in book.read("build/html/en/index.html")
    assert "has been saved yet" in text_of(book.page("table"))
    for line in example("sh").splitlines():
        book.run(*shlex.split(line)[1:])
    book.html()
    assert "The claims held on: torch-2.14.1" in text_of(book.page())
    assert rows_of(book)[-1] == "speed ✓"

    book.write({"proofs/_units.py": "SCALE = 2\n"})
    assert "warning" not in book.html() + book.run("audit", "-f", "html")
    assert rows_of(book)[-1] == "speed ○" and "Outdated" in text_of(book.page())
    assert '"state": "outdated"' in book.read("build/html/en/index.html")

    book.write({"proofs/setups/torch-2.14.1/new.py": "print(1)"})
    for said in book.html(ok=False), book.run("check", ok=False):
        assert "new.py: error: only `verify --save` writes here" in said
    assert not (tmp_path / "proofs/records/new.json").exists()


def test_pointer_and_keyboard_show_the_other_values(visit):
    page = visit("en/index.html")
    panel, numbers = page.locator(".preview"), page.locator("a.measured-link")
    numbers.first.hover()
    panel.wait_for()
    assert panel.locator("td").all_inner_texts() == ["1.50", "33.33", "2.25"]
    assert "a claim failed" in panel.inner_text()
    page.mouse.move(0, 0)
    panel.wait_for(state="hidden")
    numbers.first.focus()
    page.keyboard.press("Tab")
    expect(panel.locator("td").nth(1)).to_have_text(HOSTILE[:60] + "…")
    assert panel.is_visible() and not panel.locator("img").count()
    page.keyboard.press("Escape")
    assert panel.is_hidden()


def test_a_first_tap_shows_them_and_a_second_follows_the_link(visit):
    page = visit("zh_CN/index.html", width=340, has_touch=True)
    panel, number = page.locator(".preview"), page.locator("a.measured-link").last
    number.tap()
    panel.wait_for()
    box = panel.bounding_box()
    assert "本书" in panel.inner_text() and "#" not in page.url
    assert 0 <= box["x"] <= 340 - box["width"]
    number.tap()
    page.wait_for_url("**#proof-speed")


@pytest.mark.tools(*TEX, "epubcheck")
def test_print_and_epub(tmp_path):
    book = make_book(tmp_path)
    assert "warning" not in book.run("build", "-f", "pdf", "-f", "epub")
    book.run("audit", "-f", "pdf", "-f", "epub")
    [pdf], [epub] = tmp_path.glob("build/pdf/**/*.pdf"), tmp_path.glob("build/epub/**/*.epub")
    epubcheck(epub)
    for text in pdftotext(pdf, "-layout"), epub_text(epub):
        text = " ".join(text.split())
        assert "This claim failed on slow_box: It is fast." in text
        assert "speed · ✗ ✓" in text and r"\input{x} 100% $a_b" in text
