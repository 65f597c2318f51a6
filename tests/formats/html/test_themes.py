"""An author's own theme keeps its look, and gains the book's parts."""

import pytest
from playwright.sync_api import expect
from reader import prepare

COLOURS = """["accent", "held", "failed", "mark", "card"].map((name) => {
    const probe = document.querySelector(".proof").appendChild(document.createElement("i"));
    probe.style.background = `var(--pb-${name})`;
    const pen = document.createElement("canvas").getContext("2d");
    pen.fillStyle = getComputedStyle(probe).backgroundColor;
    pen.fillRect(0, 0, 1, 1);
    return [...pen.getImageData(0, 0, 1, 1).data];
})"""


@pytest.mark.parametrize("theme", ["alabaster", "furo", "pydata_sphinx_theme", "sphinx_book_theme"])
def test_theme(visit, copy, theme, tmp_path):
    copy.write({"conf.py": copy.read("conf.py") + f"html_theme = {theme!r}\n"})
    assert "warning" not in copy.html("-l", "en", "-l", "zh_CN")
    page = visit("zh_CN/search.html?q=内存带宽", book=copy, color_scheme="dark")
    page.click("ul.search a")
    page.wait_for_url("**/first.html?*")
    assert page.locator(".masthead").count() == 0
    expect(page.locator("[data-measured='cost.us:.2f']")).to_have_text("0.54")
    expect(page.locator("[data-proof=cost] .proof-output")).to_contain_text("<script>")
    expect(page.locator("math").first).to_be_visible()
    expect(page.locator(".notice")).to_be_visible()
    page.click("[data-proof=cost] .proof-script summary")
    expect(page.get_by_text("folded_needle")).to_be_visible()
    is_inverted = "invert" in page.evaluate(
        "getComputedStyle(document.querySelector('.drawing img')).filter"
    )
    assert is_inverted == (theme != "alabaster")  # which has no dark scheme
    page.click(".language-picker summary")
    expect(page.locator(".language-picker a")).to_have_text(["English", "简体中文"])
    page.locator("[data-proof=cost] .proof-script summary").focus()
    expect(page.locator(".language-picker a").first).to_be_hidden()

    colours = accent, *_, card = page.evaluate(COLOURS)
    assert (sum(accent[:3]) > 400) == is_inverted
    assert theme == "alabaster" or (sum(card[:3]) < 100 and card[3] == 255)
    prepare(copy.root / "build/html", old := tmp_path / "old", scripts=True, old=True)
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(f"{old.as_uri()}/en/first.html")
    assert page.evaluate(COLOURS) == colours
    expect(page.locator(".highlight-python pre[data-more=right]").last).to_be_attached()
    if theme != "alabaster":  # whose tables widen the page
        expect(page.locator("[data-more=right]:has(> table), table[data-more]")).to_be_attached()
