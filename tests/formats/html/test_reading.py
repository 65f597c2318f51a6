"""The site in real browsers, opened from its files. `read` is all three, `visit` Chromium."""

import pytest
from playwright.sync_api import expect

UNFOLD = "for (const each of document.querySelectorAll('main details')) each.open = true"


@pytest.mark.parametrize(("address", "width"), [("en/first.html", 1400), ("zh_CN/first.html", 360)])
def test_accessible_and_nothing_overflows(read, address, width):
    tab = read(address, width)
    if width == 360:
        tab.click("button.scheme")
    tab.do(UNFOLD)
    assert tab.violations() == []
    assert tab.value("document.documentElement.scrollWidth") <= width


def test_the_other_pages_are_accessible(visit):
    from axe_playwright_python.sync_playwright import Axe

    page = visit("en/index.html")
    site = page.url.removesuffix("en/index.html")
    for address, width, scheme in [
        ("en/first.html", 360, "light"),
        ("zh_CN/first.html", 1100, "dark"),
        ("en/index.html", 360, "light"),
        ("index.html#editions", 360, "light"),
        ("en/search.html?q=add", 360, "dark"),
        ("index.html#editions", 360, "dark"),
    ]:
        page.set_viewport_size({"width": width, "height": 700})
        page.emulate_media(color_scheme=scheme)
        page.goto(site + address)
        page.evaluate(UNFOLD)
        results = Axe().run(page, options={"preload": False})  # file:// has no fetch
        assert results.violations_count == 0, (address, scheme, results.generate_report())
        assert page.evaluate("document.documentElement.scrollWidth") == width, address


@pytest.mark.parametrize(
    ("locale", "folder"),
    [("zh-CN", "zh_CN"), ("zh-SG", "zh_CN"), ("ja-JP", "ja"), ("en-GB", "en"), ("de", "en")],
)
def test_root_follows_the_browser(visit, locale, folder):
    visit("index.html", locale=locale).wait_for_url(f"**/{folder}/index.html")


def test_without_javascript(read):
    tab = read("index.html", 360, scripts=False)
    tab.click("[lang=zh-CN] a.read")
    tab.at("zh_CN/index.html")
    tab.click(".open-contents")
    tab.click("#book-contents [href='first.html']")
    tab.at("zh_CN/first.html")
    tab.do("scrollTo(0, 300)")
    for close in (lambda: tab.click(".close-contents"), lambda: tab.click_at(320, 400)):
        tab.click(".open-contents")
        tab.until("shown('#book-contents')")
        close()
        tab.until("!shown('#book-contents')")
    assert tab.value("scrollY") == 300
    assert "gradient" in tab.value("style('.table-frame', 'background-image')")
    tab.click(".language-picker summary")
    tab.click(".language-picker [lang=en]")
    tab.at("en/first.html")
    tab.click("[data-proof=cost] .proof-script summary")
    tab.until("shown('[data-proof=cost] .proof-source')")


def test_a_value_stays_on_the_line_of_its_unit(read):
    tab = read("en/more/second.html")
    tab.do("$('.measured').closest('p').style = 'width: 1em; overflow-wrap: normal'")
    tops = tab.value("""(() => {
        const unit = new Range();
        const text = $(".measured").closest("a").nextSibling;
        unit.setStart(text, 1);
        unit.setEnd(text, 3);
        return [$(".measured"), unit].map(each => each.getClientRects()[0].top);
    })()""")
    assert tops[0] == pytest.approx(tops[1], abs=1)


def test_dark_is_kept_and_chinese_is_stressed_with_dots(read):
    tab = read("zh_CN/first.html")
    paper = tab.value("style('body', 'background-color')")
    assert tab.value("style('.drawing img', 'filter')") == "none"
    tab.click("button.scheme")
    tab.reload()
    assert tab.value("style('body', 'background-color')") != paper
    assert "invert" in tab.value("style('.drawing img', 'filter')")
    assert tab.value("style('em:lang(zh)', 'font-style')") == "normal"
    assert "dot" in tab.value("style('em:lang(zh)', 'text-emphasis-style')")
    assert "CJK SC" in tab.value("style('em:lang(zh)', 'font-family')")
    assert tab.value("style('em:lang(en)', 'font-style')") == "italic"


def test_picker_offers_only_what_was_built(visit, copy):
    copy.html("-l", "en")
    page = visit("en/first.html", book=copy)
    expect(page.locator(".language-picker")).to_have_count(0)
    copy.html("-l", "zh_CN")
    page.reload()
    expect(page.locator(".language-picker a")).to_have_text(["English", "简体中文"])
