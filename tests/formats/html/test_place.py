"""A reader's place, and the previews that spare them leaving it."""

import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from journey import COST
from playwright.sync_api import expect

NO_STORAGE = """for (const name of ["localStorage", "sessionStorage"])
    Object.defineProperty(window, name, { get() { throw new Error("forbidden"); } });"""


@pytest.fixture
def specimen(journey):
    return journey


def paragraph(page, number):
    words = f"Paragraph {number} says", f"第 {number} 段"
    return page.locator(", ".join(f"main p:has-text('{each}')" for each in words))


def put(element, y):
    element.evaluate("(each, y) => scrollBy(0, each.getBoundingClientRect().top - y)", y)


def wait_until_at(element, y):
    is_there = "([each, y]) => Math.abs(each.getBoundingClientRect().top - y) < 2"
    element.page.wait_for_function(is_there, arg=[element.element_handle(), y])


def pick(page, folder):
    page.click(".language-picker summary")
    page.click(f".language-picker [data-folder={folder}]")
    page.wait_for_url(f"**/{folder}/**")


def assert_accessible(page):
    results = Axe().run(page, options={"preload": False})
    assert results.violations_count == 0, results.generate_report()


def test_previews_by_pointer_and_keyboard(visit):
    page = visit("en/long.html")
    preview = page.locator(".preview")
    assert not page.locator("script[src*=_previews]").count()
    assert not page.locator("a[href$='#plain']").get_attribute("data-preview")
    page.hover(".std-term")
    expect(preview).to_contain_text("What term c means.")
    preview.hover()
    page.keyboard.press("Escape")
    expect(preview).to_be_hidden()
    page.locator("main a[href*=term-c]").focus()
    expected = ["large 18.04", "size 16,384", "What it costs", "A paper of 2020", "at the foot"]
    for words in [*expected, "The plan", "Wide"]:
        page.keyboard.press("Tab")
        expect(preview).to_contain_text(words)
        assert not preview.locator("[id], [data-passage]").count()
        if words == "The plan":
            page.wait_for_function("document.querySelector('.preview img').naturalWidth === 90")
            assert (
                preview.locator("a")
                .first.get_attribute("href")
                .endswith("/en/glossary.html#term-term-a")
            )
            assert_accessible(page)
    page.keyboard.press("Tab")
    expect(preview).to_be_hidden()


def test_a_tap_previews_a_number_and_the_preview_leads_to_it(visit):
    page = visit("en/part/far.html", 360, has_touch=True)
    page.tap("[data-measured='cost.us.small:.2f']")
    expect(page.locator(".preview mark")).to_have_text("2.00")
    box = page.locator(".preview").bounding_box()
    assert page.url.endswith("far.html") and 0 <= box["x"] <= 360 - box["width"]
    page.tap(".preview-onward")
    expect(page.locator(".proof mark")).to_have_text(["2.00", "2.00"])
    expect(page.locator(".proof-quoted [aria-current]")).to_be_in_viewport(ratio=1)
    assert_accessible(page)


def test_back_from_each_of_two_numbers_and_copy(visit):
    page = visit("en/long.html", permissions=["clipboard-read", "clipboard-write"])
    for y, text in (300, "16,384"), (200, "18.0"):
        number = page.locator("a.measured-link", has_text=text)
        put(number, y)
        number.click()
        expect(page.locator(".proof-quoted mark")).to_have_text(text)
    page.go_back()
    wait_until_at(number, 200)
    expect(page.locator(".proof-source")).to_be_hidden()
    page.get_by_role("button", name="Copy").click()
    expect(page.locator(".proof-top .copy")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == COST


def test_the_picker_keeps_the_paragraph_the_entry_and_the_query(visit):
    page = visit("en/long.html?find=thing")
    put(paragraph(page, 15), 70)
    pick(page, "zh_CN")
    wait_until_at(paragraph(page, 15), 70)
    assert "find=thing" in page.url
    page.goto(page.url.partition("zh_CN")[0] + "en/glossary.html")
    put(page.locator("#term-term-m"), 90)
    pick(page, "zh_CN")
    wait_until_at(page.locator("#term-term-m"), 90)
    page.goto(page.url.partition("zh_CN")[0] + "en/search.html?q=thing")
    pick(page, "zh_CN")
    assert page.url.partition("&")[0].endswith("zh_CN/search.html?q=thing")


def test_a_place_is_opened_and_says_that_it_is_untranslated(visit, specimen):
    def place(words):
        return specimen.page("long").find("p", string=lambda s: s and words in s)["data-passage"]

    page = visit(f"zh_CN/long.html?at={place('second answer')}#middle", 360)
    expect(page.get_by_text("The second answer")).to_be_in_viewport()
    expect(page.get_by_text("The first answer")).to_be_hidden()
    expect(page.locator(".arrival-notice")).to_be_in_viewport()
    page.goto(page.url.replace(place("second answer"), place("Paragraph 11 ")))
    expect(paragraph(page, 11)).to_be_in_viewport()
    expect(paragraph(page, 11)).to_be_focused()
    assert not page.locator(".arrival-notice").count()
    page.goto(page.url.replace(place("Paragraph 11 "), '"].x&y=z'))
    expect(page.locator("#middle h2")).to_be_in_viewport()


@pytest.mark.parametrize("script", ["", NO_STORAGE], ids=["storage", "no storage"])
def test_back_and_reload_return_to_the_passage(visit, specimen, tmp_path, script):
    shutil.copytree(specimen.root / "build/html", tmp_path / "site")
    file = tmp_path / "site/en/long.html"
    (tmp_path / "site/en/_static/sphinx_highlight.js").write_text("")  # it needs storage
    page = visit("en/index.html")
    page.add_init_script(script)
    page.goto(file.as_uri())
    page.click(".proof-script summary")
    page.locator(".answer summary").last.click()
    put(paragraph(page, 20), 100)
    page.click(".book-title")
    page.wait_for_url("**/index.html")
    page.go_back()
    wait_until_at(paragraph(page, 20), 100)

    html = file.read_text("utf-8").replace("Paragraph 3 says", "More. " * 300)
    file.write_text(html.replace("Paragraph 20 says", "第 20 段"), "utf-8")
    page.reload()
    wait_until_at(paragraph(page, 20), 100)
    assert page.locator("main details[open]").count() == 2
    expect(page.get_by_text("The second answer")).to_be_visible()

    page.add_style_tag(content="html { overflow-anchor: none }")  # which Safari lacks
    paragraph(page, 2).evaluate("each => each.after(each.cloneNode(true).textContent)")
    wait_until_at(paragraph(page, 20), 100)
    page.evaluate("document.querySelector('.answer').open = true; scrollTo(0, 300)")
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    assert page.evaluate("scrollY") == 300


def test_the_front_page_goes_on_in_its_own_book(visit, specimen, tmp_path):
    shutil.copytree(specimen.root / "build/html", tmp_path / "other")
    page = visit("en/long.html")
    site = page.url.removesuffix("en/long.html")
    put(paragraph(page, 15), 70)
    page.goto((tmp_path / "other/en/index.html").as_uri())
    assert not page.locator(".resume").count()
    page.goto(f"{site}zh_CN/index.html")
    page.click(".resume a")
    page.wait_for_url("**/zh_CN/long.html?*")
    wait_until_at(paragraph(page, 15), 70)


def test_the_languages_page_is_in_the_readers_and_remembers(visit):
    page = visit("index.html#editions", locale="zh-CN")
    expect(page.locator("html:lang(zh) h1")).to_have_text("样书")
    page.get_by_text("Read online").click()
    page.get_by_text("Languages and downloads").click()
    expect(page.locator("html:lang(en) #editions h1")).to_have_text("Test Book")
    page.goto(page.url.removesuffix("#editions"))
    page.wait_for_url("**/en/index.html")
