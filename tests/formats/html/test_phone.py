"""A narrow screen, and the keyboard, in each browser."""

SMALL_TARGETS = """$$("a[href], button, summary, input").filter((each) => {
    const { width, height } = each.getBoundingClientRect();
    return width && (width < 24 || height < 24);
}).map((each) => each.outerHTML)"""


def test_the_drawer(read):
    tab = read("en/first.html", 360)
    tab.press("Tab", "Tab", "Space")
    tab.until("focused('#book-contents [aria-current=page]')")
    tab.press("Tab")
    assert tab.value("focused('#page-sections')")
    for key in ("Tab",) * 4 + ("Shift+Tab",) * 2:  # past both ends
        tab.press(key)
        assert tab.value("focused('#book-contents')")
    assert tab.value(SMALL_TARGETS) == []
    tab.press("Escape")
    tab.until("focused('.open-contents') && !shown('#book-contents')")

    tab.press("Enter")
    tab.click(".close-contents")
    tab.until("focused('.open-contents') && !shown('#book-contents')")

    x, y = tab.value("[box('button.scheme').x + 10, box('button.scheme').y + 10]")
    tab.click(".open-contents")
    tab.click_at(x, y)
    tab.until("!shown('#book-contents')")
    assert tab.value("[document.documentElement.dataset.theme, location.hash]") == ["auto", ""]

    tab.click(".open-contents")
    tab.click("#book-contents [href='#formulas']")
    tab.until("!shown('#book-contents') && Math.abs(box('#formulas').top - 80) < 30")


def test_the_text_and_its_sections_are_a_few_keys_away(read):
    tab = read("en/first.html")
    tab.press("Tab", "Enter", "Tab")
    tab.until("focused('main')")
    for width, sections in ((1400, ".page-contents"), (1100, "#page-sections")):
        tab = read("en/first.html", width)
        tab.press("Tab", "Tab", "Enter", "Tab")
        tab.until(f"focused('{sections}')")
    assert tab.value(SMALL_TARGETS) == []

    tab.do("$('.language-picker summary').focus()")
    tab.press("Enter", "Tab", "Tab", "Tab")
    assert tab.value("focused('.language-picker[open] a')")
    tab.press("Tab")
    tab.until("!$('.language-picker').open")


def test_what_is_too_wide(read):
    tab = read("en/first.html", 360)
    for frame in (".table-frame", ".formula", "#formulas .highlight pre"):
        more = f"$('{frame}').dataset.more"
        tab.until(f"{more} === 'right' && $('{frame}').tabIndex === 0")
        assert "svg" in tab.value(f"style('{frame}', 'mask-image')")
        for distance, sides in ((10, "left right"), (9999, "left")):
            tab.do(f"$('{frame}').scrollLeft = {distance}")
            tab.until(f"{more} === '{sides}'")
    tab.do("$('.table-frame td').textContent = 'a'")
    tab.until("!$('.table-frame').matches('[data-more], [tabindex]')")

    tab.until("shown('.drawing button')")
    tab.do("$('.drawing button').focus()")
    tab.press("Enter")
    tab.until("box('.drawing img').width > 518 && $('.drawing-frame').dataset.more === 'right'")
    tab.press("Tab", "ArrowRight")
    tab.until("$('.drawing-frame').scrollLeft > 0")
    assert tab.value("document.documentElement.scrollWidth") <= 360
    tab.click(".drawing img")
    tab.until("box('.drawing img').width < 360 && $('.drawing [aria-pressed=false]') !== null")
