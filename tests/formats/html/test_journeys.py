"""What a reader does, from start to end, in the other browsers and in aged ones.

The details are tested in today's Chromium, by the other files here.
"""

import pytest
from browsers import needs

pytestmark = pytest.mark.parametrize(
    ("read", "old"),
    [
        pytest.param(name, old, marks=needs(name), id=f"old {name}" if old else name)
        for name, old in [
            ("chromium", True),
            ("firefox", False),
            ("webkit", False),
            ("webkit", True),
        ]
    ],
    indirect=["read"],
)
FOUND = """CSS.highlights ? [...CSS.highlights.get("found") ?? []].map(String)
    : $$("mark.found").map((each) => each.textContent)"""


@pytest.fixture
def specimen(journey):
    return journey


def paragraph(number):
    return f"$$('main p').find((p) => /^(Paragraph|第) {number} /.test(p.textContent))"


def put(tab, element, y):
    tab.until(f"(scrollBy(0, {element}.getBoundingClientRect().top - {y}), true)")


def is_at(element, y):
    return f"Math.abs({element}.getBoundingClientRect().top - {y}) < 2"


def test_search_by_keyboard_under_a_sub_path(read, old):
    tab = read("en/part/far.html", old=old, served=True)
    assert not tab.value("$$('script[src*=searchindex]').length")
    tab.type("/paragrpah")
    tab.until("$('.search-summary').textContent.includes('“paragraph”')")
    tab.press("ArrowDown")
    second = tab.until("$('[role=option]:nth-child(2)[aria-selected=true]').href")
    tab.press("Enter")
    tab.until(f"location.href === {second!r} && ({FOUND}).includes('Paragraph')")

    tab.type("/square")
    tab.click("form[role=search] button")
    tab.click("ul.search a")
    tab.until("location.pathname.endsWith('/en/part/far.html') && $('#plan img').naturalWidth")


def test_a_preview(read, old):
    tab = read("en/long.html", old=old)
    tab.hover(".std-term")
    tab.until("$('.preview').textContent.includes('What term c means.')")
    assert tab.value("box('.preview').top > 0 && box('.preview').bottom < innerHeight")
    tab.press("Escape")
    tab.until("!shown('.preview')")
    tab.do("$('main a[href*=term-c]').focus()")
    tab.press("Tab")
    tab.until("$('.preview mark').textContent === '18.04'")
    tab.click(".preview-onward")
    tab.until("$('.proof-quoted mark').textContent === '18.0' && !shown('.preview')")


def test_the_picker_keeps_the_paragraph_and_is_remembered(read, old):
    tab = read("en/long.html", old=old, served=True)
    put(tab, paragraph(15), 70)
    tab.until("$('.page-contents [aria-current]').textContent === 'Middle'")
    tab.click(".language-picker summary")
    tab.click(".language-picker [lang=zh-CN]")
    tab.until("location.pathname.endsWith('zh_CN/long.html') && location.hash === '#middle'")
    tab.until(is_at(paragraph(15), 70))
    tab.go("index.html")
    tab.at("zh_CN/index.html")
    tab.click(".resume a")
    tab.until(is_at(paragraph(15), 70))


def test_back_and_reload_with_an_opened_script(read, old):
    tab = read("en/long.html", 360, old=old)
    tab.click(".proof-script summary")
    tab.until("shown('.proof-source')")
    put(tab, paragraph(20), 100)
    tab.click(".book-title")
    tab.at("en/index.html")
    for leave in (tab.back, tab.reload):
        leave()
        tab.until(f"shown('.proof-source') && {is_at(paragraph(20), 100)}")


def test_a_number_is_marked_in_its_proof(read, old):
    tab = read("en/part/far.html", 360, old=old)
    tab.click("[data-measured='cost.us.small:.2f']")
    tab.until("$$('.proof mark').map((each) => each.textContent).join() === '2.00,2.00'")
    item = "box('.proof-quoted [aria-current]')"
    tab.until(f"{item}.top > box('.masthead').bottom && {item}.bottom < innerHeight")
    number = "[data-measured='cost.size:,']"
    put(tab, f'$("{number}")', 300)
    tab.click(number)
    tab.until(f"$('.proof-quoted mark').textContent === '16,384' && {item}.bottom < innerHeight")
    tab.do("history.back()")
    tab.until(is_at(f'$("{number}")', 300))


def test_both_languages(read, old):
    tab = read("zh_CN/long.html", old=old, served=True)
    own, source = paragraph(15), f"{paragraph(15)}.querySelector('.source-text')"
    put(tab, own, 60)
    tab.click(".both-toggle")
    tab.until(f"{source}.textContent.startsWith('Paragraph 15 says') && {is_at(own, 60)}")
    assert tab.value(f"{is_at(source, 60)} && {source}.getBoundingClientRect().x > innerWidth / 2")
    tab.reload()
    tab.until(f"{source} && {is_at(own, 60)}")
    tab.click(".both-toggle")
    tab.until(f"!shown('.source-text') && {is_at(own, 60)}")
