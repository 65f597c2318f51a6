"""Features of a translated site that meet each other, and what a second build leaves alone."""

import pytest
from books import MYST, TestBook
from playwright.sync_api import expect

from proofbook.translations.message import Message

FILLER = {
    f"Line {n} has a [link](two.md).": f"Zeile {n} hat einen [Link](two.md)." for n in range(40)
}
SCRIPT = '# Count the loaves.\nmeasured = {"n": 1234}\nprint("loaves baked", 1234)\n'
DRAWING = """from matplotlib.figure import Figure

def bars(records, _):
    figure = Figure(figsize=(2, 1))
    figure.text(0.1, 0.5, _("one loaf"))
    return figure
"""
ONE = f"""# Bread

{(chr(10) * 2).join(FILLER)}

```{{proof}} count
```

```{{drawing}} bars
:alt: One bar.
```
"""
CONF = "proofbook_translate_comments = proofbook_translate_output = True\n"


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    files = {
        "source/index.md": "# Baking\n\n```{toctree}\n:glob:\n\n*\n```\n",
        "source/one.md": ONE,
        "source/two.md": "# Cake\n\nIt is {measured}`count.n:,`.\n",
        "source/drawings/bars.py": DRAWING,
        "proofs/count.py": SCRIPT,
    }
    book = TestBook(tmp_path_factory.mktemp("together"), files, MYST + CONF)
    book.translate(
        "one", {"Bread": "Brot", "Count the loaves.": "Zähle die Laibe.", **FILLER}, "de"
    )
    book.translate("two", {"Cake": "Kuchen"}, "de")
    book.html("-l", "de")
    return book


@pytest.mark.tools("chromium")
def test_continue_reading_names_the_heading_in_one_language(visit, book):
    page = visit("de/one.html", book=book)
    page.click(".both-toggle")
    expect(page.locator("h1 .source-text")).to_have_text("Bread")
    page.click(".book-title")
    expect(page.locator(".resume bdi")).to_have_text("Brot")


@pytest.mark.tools("chromium")
def test_tab_goes_on_from_the_line_that_back_returned_to(visit, book):
    page = visit("de/one.html", book=book)
    link = page.locator("main p > a.reference").nth(20)
    link.evaluate("(link) => link.scrollIntoView({ block: 'center', behavior: 'instant' })")
    link.press("Enter")
    page.wait_for_url("**/two.html")
    page.go_back()
    expect(page.locator("html")).to_have_attribute("data-place", "kept")
    page.keyboard.press("Tab")
    expect(page.locator("main p > a:focus")).to_be_in_viewport()
    expect(link).to_be_in_viewport()


@pytest.mark.tools("chromium")
def test_copy_gives_the_script_whose_comments_are_shown_translated(visit, book):
    page = visit("de/one.html", book=book, permissions=["clipboard-read", "clipboard-write"])
    expect(page.locator(".proof-script")).to_contain_text("Zähle die Laibe.")
    page.click(".proof-files .copy")
    expect(page.locator(".proof-files .copy")).to_have_text("Kopiert")
    assert page.evaluate("navigator.clipboard.readText()") == SCRIPT


@pytest.mark.slow
def test_a_message_with_no_element_is_linked_by_what_holds_it(book):
    review = book.read("build/html/de/_review/pages/one.html")
    anchors = {"one loaf": "bars", "One bar.": "bars", "loaves baked {n}": "proof-count"}
    for text, anchor in anchors.items():
        assert f'one.html?at={Message(text).passage}#{anchor}"' in review


@pytest.mark.slow
def test_plain_sphinx_keeps_the_review_pages_whole(book):
    def build():
        book.sphinx("html", "out", "-D", "language=de", "-j", "2")
        folder = book.root / "out/_review"
        return {p.relative_to(folder).as_posix(): p.read_text("utf-8") for p in folder.rglob("*.*")}

    book.write({"source/three.md": "# Tart\n"})
    first = build()
    (book.root / "out/_review/pages/one.html").unlink()
    book.write({"out/_review/sources/two.js": "", "out/_review/index.html": ""})
    assert build() == first
    (book.root / "source/three.md").unlink()
    book.edit("locale/de/LC_MESSAGES/two.po", "Kuchen", "Torten")
    last = build()
    assert set(first) - set(last) == {"pages/three.html", "sources/three.js"}
    assert "Torten" in last["index.html"] and "Torten" in last["pages/two.html"]


@pytest.mark.tools("chromium")
def test_a_book_on_one_page_has_previews_and_links_that_lead_somewhere(visit, book):
    book.sphinx("singlehtml", "single", "-D", "language=de")
    page = visit(f"{book.root.as_uri()}/single/_review/pages/two.html")
    page.locator("a.in-page").last.click()
    page.focus("a.measured-link")
    expect(page.locator(".preview-value")).to_have_text("n 1.234")
    page.keyboard.press("Enter")
    expect(page.locator(".proof-quoted mark")).to_have_text("1.234")
