"""The source text in a translated page, and the review pages. Only the translation is built."""

import json

import pytest
from axe_playwright_python.sync_playwright import Axe
from books import MYST, TestBook, text_of
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from proofbook.translations.message import Message

PO = "locale/de/LC_MESSAGES/part/first.po"
VALUES = "It has {measured}`n.count:,` {plural}`loaf|loaves` of `rye`, and $x^2$ {{ more }}."
LINKS = "See {numref}`bars`, {ref}`oven`, [](../index.md), {doc}`second`, {cite}`b`.[^n]"
FILLER = {f"Paragraph {n} of many.": f"Absatz {n} von vielen." for n in range(40)}
GERMAN = {
    "Bread": "Brot",
    VALUES: "Es hat {measured}`n.count:,` {plural}`Laib|Laibe` `rye` und $x^2$ {{ more }}.",
    LINKS: "Siehe {numref}`bars`, {ref}`oven`, [](../index.md), {doc}`second`, {cite}`b`.[^n]",
    "and more": "und mehr",
    "The oven": "Der Ofen",
    "one loaf": "ein Laib",
    "It is quick.": "Es dauert 5 ms.",
    "An item.": "Ein Punkt.",
    **FILLER,
}
FIRST = f"""# Bread

{VALUES}

{LINKS}

[^n]: A note.

(oven)=
## The oven

It is quick.

Left in English.

- An item.

```{{drawing}} bars
:alt: One bar.

Drawn.
```

{(chr(10) * 2).join(FILLER)}

```{{reference}} a
A paper.
```

```{{reference}} b
Another.
```
"""
DRAWING = """from matplotlib.figure import Figure

def bars(records, _):
    figure = Figure(figsize=(2, 1))
    figure.text(0.1, 0.5, _("one loaf"))
    return figure
"""
CONF = """myst_enable_extensions += ["substitution"]
myst_substitutions = {"more": "and more"}
"""


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    files = {
        "source/index.md": "# Baking\n\n```{toctree}\npart/first\npart/second\n```\n",
        "source/part/first.md": FIRST,
        "source/part/second.md": "# Cake\n",
        "source/drawings/bars.py": DRAWING,
        "proofs/n.py": 'measured = {"count": 12345}\n',
    }
    book = TestBook(tmp_path_factory.mktemp("bilingual"), files, MYST + CONF)
    book.translate("index", {"Baking": "Backen"}, "de")
    book.translate("part/first", GERMAN, "de")
    book.translate("part/second", {"Cake": "Kuchen"}, "de")
    book.html("-l", "de")
    return book


def passage(page, text):
    return page.locator(f"[data-passage='{Message(text).passage}']")


def place_of(book, text):
    return f"{PO}:{book.read(PO).splitlines().index(f'msgid {json.dumps(text)}') + 1}"


def is_sound(page, width):
    results = Axe().run(page, options={"preload": False})
    assert results.violations_count == 0, results.generate_report()
    return page.evaluate("document.documentElement.scrollWidth") == width


def test_a_passage_shows_its_source_and_its_entry(visit, book):
    page = visit("de/part/first.html", book=book)
    assert not page.locator("script[src*=_review]").count()
    for text in (VALUES, LINKS):
        passage(page, text).hover()
        page.click(".source-handle")
    sources = page.locator(".source-text > [lang=en][dir=ltr]")
    expect(sources).to_have_text(
        [
            "It has 12,345 loaves of rye, and x2 and more.",
            "See Fig. 1, The oven, Baking, Cake, [2].[1]",
        ]
    )
    assert sources.locator("math").count() == sources.locator("code").count() == 1
    fix = passage(page, LINKS).locator(".suggest-fix")
    page.evaluate("addEventListener('proofbook:fix', (e) => e.preventDefault(), { once: true })")
    fix.click()
    expect(page.locator(".fix-place code")).to_have_count(0)
    fix.click()
    expect(page.locator(".fix-place code")).to_have_text(place_of(book, LINKS))
    assert is_sound(page, 1400)
    passage(page, LINKS).locator(".source-links a").click()
    expect(page.locator("tr:target")).to_contain_text("Siehe Abb. 1, Der Ofen, Backen, Kuchen")
    page.click("tr:target .in-page")
    page.wait_for_url(f"**/de/part/first.html?at={Message(LINKS).passage}#bread")


def test_one_tab_stop_reaches_every_passage(visit, book):
    page = visit("de/part/first.html", book=book)
    assert not page.locator("[data-passage][tabindex]").count()
    page.focus(".source-handle")
    for key in ["ArrowDown"] * 6 + ["ArrowUp"] * 5 + ["Enter"]:
        page.keyboard.press(key)
    expect(passage(page, VALUES).locator(".suggest-fix")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator(".source-handle")).to_be_focused()
    expect(page.locator(".source-text")).to_have_count(0)


@pytest.mark.parametrize("width", [1400, 360])
def test_both_languages_keep_the_place_and_are_remembered(visit, book, width):
    page = visit("de/part/first.html", width, book=book, has_touch=True)
    middle = passage(page, "Paragraph 20 of many.")
    middle.evaluate(
        "(e) => scrollBy({ top: e.getBoundingClientRect().top - 60, behavior: 'instant' })"
    )
    page.tap(".both-toggle")
    expect(middle.locator(".source-text")).to_have_text("Paragraph 20 of many.")
    own, source = middle.bounding_box(), middle.locator(".source-text").bounding_box()
    assert abs(own["y"] - 60) < 2
    assert (source["x"] > own["x"] + 300) == (source["y"] < own["y"] + 10) == (width > 360)
    assert not passage(page, "Left in English.").locator(".source-text").count()
    middle.tap(position={"x": 5, "y": 5})
    page.tap(".source-handle")
    expect(middle.locator(".suggest-fix")).to_be_visible()
    assert is_sound(page, width)
    page.goto(page.url.replace("first", "second"))
    expect(page.locator("h1 .source-text")).to_have_text("Cake")
    page.tap(".both-toggle")
    expect(page.locator(".source-text")).to_have_count(0)


def test_the_review_pages(visit, book):
    index = BeautifulSoup(book.read("build/html/de/_review/index.html"), "html.parser")
    assert [text_of(a) for a in index.select("tbody a")][:3] == ["Backen", "Brot", "Kuchen"]
    assert [text_of(each) for each in index.select("td.warnings")] == ["2", "2"]  # and the total
    assert is_sound(visit("de/_review/index.html", 360, book=book), 360)
    page = visit("de/_review/pages/part/first.html", 360, book=book, color_scheme="dark")
    assert page.get_attribute("body", "data-catalog") == "part/first"
    picture = passage(page, "one loaf").locator("img")
    assert picture.evaluate("(image) => image.naturalWidth") and is_sound(page, 360)
    page.check("#warned")
    page.reload()
    expect(page.locator("tbody tr:visible")).to_contain_text(["Es dauert 5 ms."])
    expect(page.locator("tbody tr:visible")).to_have_count(1)
    book.run("audit", "-f", "html", "-l", "de")


def test_another_theme_and_builder_and_a_repository(visit, book):
    settings = "html_theme=furo", "language=de", "proofbook_repository=https://e.org/{path}#L{line}"
    book.sphinx("dirhtml", "out", *(part for each in settings for part in ("-D", each)))
    page = visit(f"{book.root.as_uri()}/out/part/first/index.html")
    page.click(".both-toggle")
    passage(page, "An item.").hover()
    page.click(".source-handle")
    expect(passage(page, "An item.").locator("[lang=en]")).to_have_text("An item.")
    address = "https://e.org/" + place_of(book, "An item.").replace(":", "#L")
    expect(page.locator(".suggest-fix")).to_have_attribute("href", address)
    assert 'href="../../../part/first/?at=' in book.read("out/_review/pages/part/first.html")


@pytest.mark.slow
def test_a_title_on_another_page_is_followed(book):
    book.edit("source/part/second.md", "Cake", "Tart")
    book.html("-l", "de")
    assert ">Tart<" in book.read("build/html/de/_review/sources/part/first.js")
