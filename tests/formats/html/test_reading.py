"""The site in a real browser, opened from its files."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

pytestmark = pytest.mark.tools("chromium")
UNFOLD = "for (const each of document.querySelectorAll('main details')) each.open = true"


def style(page, selector, name):
    script = "(element, name) => getComputedStyle(element).getPropertyValue(name)"
    return page.locator(selector).first.evaluate(script, name)


@pytest.mark.parametrize(
    ("address", "width", "scheme"),
    [
        ("en/first.html", 1400, "light"),
        ("en/first.html", 360, "dark"),
        ("zh_CN/first.html", 360, "light"),
        ("zh_CN/first.html", 1100, "dark"),
        ("en/index.html", 360, "light"),
        ("en/search.html?q=add", 360, "dark"),
        ("index.html#editions", 360, "light"),
    ],
)
def test_accessible_and_nothing_overflows(visit, address, width, scheme):
    page = visit(address, width, color_scheme=scheme)
    page.evaluate(UNFOLD)
    results = Axe().run(page, options={"preload": False})  # file:// has no fetch
    assert results.violations_count == 0, results.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth") == width


@pytest.mark.parametrize(
    ("locale", "folder"),
    [("zh-CN", "zh_CN"), ("zh-SG", "zh_CN"), ("ja-JP", "ja"), ("en-GB", "en"), ("de", "en")],
)
def test_root_follows_the_browser(visit, locale, folder):
    visit("index.html", locale=locale).wait_for_url(f"**/{folder}/index.html")


def test_without_javascript(visit):
    page = visit("index.html", 360, java_script_enabled=False)
    page.get_by_text("在线阅读").click()
    page.get_by_role("button", name="目录").click()
    page.click("#book-contents >> text=计算图")
    page.click(".language-picker summary")
    page.click(".language-picker [lang=en]")
    page.click("text=The script: cost.py")
    expect(page.get_by_text("folded_needle")).to_be_visible()


def test_picker_keeps_the_section_and_is_remembered(visit):
    page = visit("en/first.html")
    page.evaluate("document.getElementById('formulas').scrollIntoView()")
    expect(page.locator(".page-contents [aria-current]")).to_have_text("0.2 Formulas")
    page.locator(".language-picker summary").press("Enter")
    page.locator(".language-picker [lang=zh-CN]").press("Enter")
    page.wait_for_url("**/zh_CN/first.html?at=*#formulas")
    page.goto(page.url.partition("zh_CN/")[0] + "index.html")
    page.wait_for_url("**/zh_CN/index.html")


def test_a_value_leads_to_its_proof_and_the_script_can_be_copied(visit, specimen):
    page = visit("en/more/second.html", permissions=["clipboard-read", "clipboard-write"])
    page.click(".measured")
    proof = page.locator("[data-proof=cost]")
    expect(proof).to_be_in_viewport()
    expect(proof.locator(".proof-source")).to_be_hidden()
    proof.get_by_role("button", name="Copy").click()
    expect(proof.get_by_role("button")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == specimen.read("proofs/cost.py")


def test_a_value_stays_on_the_line_of_its_unit(visit):
    page = visit("en/more/second.html")
    page.add_style_tag(content="main p { width: 1em; overflow-wrap: normal }")
    tops = page.locator(".measured").evaluate("""value => {
        const unit = new Range();
        const text = value.closest("a").nextSibling;
        unit.setStart(text, 1);
        unit.setEnd(text, 3);
        return [value, unit].map(each => each.getClientRects()[0].top);
    }""")
    assert tops[0] == tops[1]


def test_dark_is_chosen_kept_and_reaches_the_drawings(visit):
    page = visit("en/first.html", color_scheme="light")
    paper = style(page, "body", "background-color")
    assert style(page, ".drawing img", "filter") == "none"
    page.get_by_role("button", name="Dark colours").click()
    page.reload()
    assert style(page, "body", "background-color") != paper
    assert "invert" in style(page, ".drawing img", "filter")


def test_chinese_is_stressed_with_dots(visit):
    page = visit("zh_CN/first.html")
    assert style(page, "em:lang(zh)", "font-style") == "normal"
    assert "dot" in style(page, "em:lang(zh)", "text-emphasis-style")
    assert "CJK SC" in style(page, "em:lang(zh)", "font-family")
    assert style(page, "em:lang(en)", "font-style") == "italic"


def test_keyboard_skips_to_the_text_and_leaves_the_drawer(visit):
    page = visit("en/first.html", 360)
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#book-contents")).to_be_visible()
    for key in ("Escape", "Shift+Tab", "Enter", "Tab"):
        page.keyboard.press(key)
    expect(page.locator("#book-contents")).to_be_hidden()
    expect(page.locator("main .measured-link").first).to_be_focused()


def test_a_tap_enlarges_a_drawing_on_a_phone(visit):
    page = visit("en/first.html", 360)
    page.click(".drawing img")
    assert page.locator(".drawing img").bounding_box()["width"] > 518
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_under_a_sub_path(visit, specimen):
    handler = partial(SimpleHTTPRequestHandler, directory=specimen.root)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            page = visit(f"http://127.0.0.1:{server.server_port}/build/html/en/more/second.html")
            page.get_by_role("searchbox").fill("bandwidth")
            page.keyboard.press("Enter")
            page.click("ul.search a")
            page.wait_for_url("**/build/html/en/first.html?*")
            assert page.locator(".drawing img").evaluate("image => image.naturalWidth") > 0
        finally:
            server.shutdown()


def test_picker_offers_only_what_was_built(visit, copy):
    copy.html("-l", "en")
    expect(visit("en/first.html", book=copy).locator(".language-picker")).to_have_count(0)
    copy.html("-l", "zh_CN")
    links = visit("en/first.html", book=copy).locator(".language-picker a")
    expect(links).to_have_text(["English", "简体中文"])
