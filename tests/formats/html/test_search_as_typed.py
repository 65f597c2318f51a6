"""The search, on a book of its own: what it understands, and the field on every page."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from books import MYST, TestBook
from playwright.sync_api import expect

pytestmark = pytest.mark.tools("chromium")

FOLDED = "<details><summary>Script</summary><pre>{}</pre></details>".format("kettle " * 30)
PAGES = {
    "source/index.md": "# Kitchen\n\n```{toctree}\n:numbered:\nbread\ntea\nwords\n```\n",
    "source/dot.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>',
    "source/bread.md": f"""# Bread

## Shopping

Buy flour, and some leaven. {{numref}}`loaf` shows why. This oven model is cheap.

{FOLDED}

<div class="no-search"><div>Twice</div> told <img alt=""> tale</div><p>Afterword</p>

<script>window.unread = "<p>hush</p>"</script>

<img alt="" src="data:image/png;base64,BULK" onerror="window.ran = true">

Close it with `</script>`, or with `<a href="lid">`.

## Rising

A {{term}}`leaven` makes dough rise. Feed the leaven daily, and keep the leaven warm.

## Baking

Set `steam_mode` on the OvenTimer. That mode suits any model, and bakes 1,457 rolls.

```{{figure}} dot.svg
:name: loaf
:alt: A crusty dome

A loaf.
```
""",
    "source/tea.md": """# Tea

## Water

Fill the kettle.

## Thai

การชงชาต้องใช้น้ำร้อน

## Infusing

An infusion needs time. Stir the infusion, cover the infusion, and warm the infuser.

## Korean

찻잎을 냉장고에 보관합니다. 메밀차는 구수합니다. 메밀차를 끓일 때는 볶은 메밀을 씁니다.

## Labels

```
inf inf inf
```
""".replace("Stir the infusion,", "Stir the infusion," * 20),
    "source/words.md": "# Words\n\n```{glossary}\nleaven\nsourdough starter\n  Old dough.\n```\n",
    "locale/zh_CN/terms.toml": 'oven = { write = ["烤箱"], never = ["炉灶"] }\n',
}
RISING = "A {term}`leaven` makes dough rise. Feed the leaven daily, and keep the leaven warm."
SHOPPING = "Buy flour, and some leaven. {numref}`loaf` shows why. This oven model is cheap."


@pytest.fixture(scope="module")
def kitchen(tmp_path_factory):
    book = TestBook(tmp_path_factory.mktemp("kitchen"), PAGES, MYST + "numfig = True\n")
    chinese = {
        RISING: "{term}`酵种`让面团发起来。酵种每天都要喂养，酵种还要保温。",
        SHOPPING: "买面粉，再买一点酵种。{numref}`loaf` 说明了原因。这款烤箱很便宜。",
    }
    book.translate("bread", chinese)
    book.translate("words", {"leaven": "酵种"})
    book.translate("tea", {"Fill the kettle.": "やかんにミネラルウォーターを入れます。"}, "ja")
    book.translate("tea", {"Fill the kettle.": "La preparación exige calentar las teteras."}, "es")
    book.translate("tea", {"Fill the kettle.": "اِمْلَأ الإبريق بالماء."}, "ar")
    book.translate("tea", {"Fill the kettle.": "주전자에 물을 채웁니다."}, "ko")
    book.html()
    return book


@pytest.fixture(scope="module")
def specimen(kitchen):
    return kitchen


def anchors(page, query):
    page.fill("#search-page input", query)
    return page.eval_on_selector_all("ul.search a", "all => all.map(a => a.hash.slice(1))")


PASTED = (
    'File "/opt/lib/main.py", line 7, in run ' * 12 + "Error: this oven model is cheap (code 9)"
)
FIRST = {
    "en": {
        "rising": ["leaven", "How do I feed my leavens?", "levaen", "sourdough starter", "leav"],
        "baking": ["steam mode", "steammode", "oven timer", "1457", "Figure 1.1", "1.3", "crusty"],
        "water": ["kettle", "kettel", "filling kettles", "ettl", "ชงชา kettle fill"],
        "infusing": ["inf", "infu", "cover the inf"],
        "shopping": ["</script>", '<a href="lid">', PASTED],
        "korean": ["냉장고", "찻잎 보관"],
        "thai": ["ชงชาอย่างไร", "น้ำร้อนชงชา"],
    },
    "zh_CN": {
        "rising": ["酵种保温", "为什么要喂养酵种？", "教种", "leaven", "jiaozhong", "酵種"],
        "shopping": ["炉灶", "烤香"],
        "baking": ["图 1.1", "图1.1", "Figure 1.1"],
    },
    "ja": {"water": ["ミネラルウォーターはどうやって入れるの？", "ミネラルウオーター"]},
    "ko": {"korean": ["찻잎은 어떻게 보관하나요?", "메밀 차", "매밀", "냉작", "냉장ㄱ"]},
    "es": {"water": ["¿cómo se calienta la tetera?", "preparaciones", "preparacion"]},
    "ar": {"water": ["ابريق", "ما هو الماء؟", "املا"]},
}


@pytest.mark.parametrize("folder", FIRST)
def test_the_section_that_teaches_it_is_first(visit, folder):
    page = visit(f"{folder}/search.html")
    wanted = {query: [anchor] for anchor, queries in FIRST[folder].items() for query in queries}
    assert {query: anchors(page, query)[:1] for query in wanted} == wanted


def test_order_marks_and_what_is_said(visit):
    page = visit("en/search.html")
    assert anchors(page, "leaven") == ["rising", "term-leaven", "shopping"]
    assert anchors(page, "kettle") == ["water", "shopping"]
    assert anchors(page, "mode") == ["baking", "shopping"]  # any run of characters is found
    assert page.locator("ul.search mark").all_inner_texts() == ["mode", "mode"]
    assert anchors(page, '"leaven warm" flour') == ["rising"]
    assert anchors(page, "Twice") == anchors(page, "tale") == []
    assert anchors(page, "Afterword") == ["shopping"]
    anchors(page, "kettel")
    expect(page.get_by_role("status")).to_contain_text("Showing results for “kettle”")
    assert anchors(page, "zzyzx dough")
    expect(page.get_by_role("status")).to_contain_text("Not in this book: zzyzx")
    assert page.url.endswith("search.html?q=zzyzx+dough")
    page.keyboard.press("ArrowDown")
    expect(page.locator("ul.search a").first).to_be_focused()


def test_a_word_that_the_book_lacks_is_not_forced_into_one_that_it_has(visit):
    page = visit("zh_CN/search.html")
    assert anchors(page, "covet") == ["infusing"]
    assert anchors(page, "tmex") == []
    anchors(page, "面粉 鲸鱼")
    expect(page.get_by_role("status")).to_contain_text("鲸鱼")
    assert anchors(page, "第二章")[0] == "tea"


def test_the_index_is_only_read(visit, kitchen):
    page = visit("en/search.html")
    assert anchors(page, "hush") == []
    assert page.evaluate("[window.ran, window.unread]") == [None, None]
    assert "BULK" not in kitchen.read("build/html/en/searchindex.js")


def test_another_language_shows_what_the_query_found(visit):
    page = visit("zh_CN/search.html")
    found = anchors(page, "怎么喂养酵种")
    page.click(".language-picker summary")
    page.click(".language-picker a[hreflang=en]")
    page.wait_for_url("**/en/search.html?*")
    expect(page.locator("#search-page input")).to_have_value("怎么喂养酵种")
    expect(page.locator("ul.search a")).to_have_count(len(found))
    expect(page.locator("ul.search li").first).to_contain_text("makes dough rise")
    assert anchors(page, "kettle")[0] == "water"


@pytest.mark.parametrize(("folder", "word"), [("ko", "주전자"), ("en", "kettle")])
def test_a_word_that_is_still_composed_is_searched_for(visit, folder, word):
    page = visit(f"{folder}/bread.html")
    page.keyboard.press("/")
    composed = {"text": word, "selectionStart": len(word), "selectionEnd": len(word)}
    page.context.new_cdp_session(page).send("Input.imeSetComposition", composed)
    expect(page.get_by_role("option").first).to_contain_text(word)


@pytest.mark.parametrize("has_highlights", [True, False])
def test_the_page_marks_what_the_search_met(visit, has_highlights):
    page = visit("en/search.html?q=modes+baked")
    if not has_highlights:
        page.add_init_script("delete CSS.highlights")
    page.keyboard.press("Enter")
    page.wait_for_url("**/bread.html?*#baking")
    if has_highlights:
        marks = page.evaluate("[...CSS.highlights.get('found')].map(String)")
    else:
        marks = page.locator("mark.found").all_inner_texts()
    assert marks == ["Baking", "mode", "mode", "bakes"]


def test_results_come_under_the_field_by_keyboard(visit):
    page = visit("en/tea.html")
    field, options = page.get_by_role("combobox"), page.get_by_role("option")
    page.keyboard.press("/")
    expect(field).to_be_focused()
    assert page.locator("script[src*=searchindex]").count() == 0
    page.keyboard.type("leaven")
    expect(options).to_have_count(3)
    results = Axe().run(page, options={"preload": False})
    assert results.violations_count == 0, results.generate_report()
    page.keyboard.press("Escape")
    expect(field).to_have_attribute("aria-expanded", "false")
    expect(field).to_have_value("leaven")
    page.keyboard.press("ArrowDown")
    expect(options).to_have_count(3)
    page.keyboard.press("ArrowDown")
    expect(field).to_have_attribute("aria-activedescendant", options.nth(1).get_attribute("id"))
    page.keyboard.press("Enter")
    page.wait_for_url("**/words.html?*#term-leaven")
    page.keyboard.press("Control+k")
    page.keyboard.type("kettle\n")  # before the index has come
    page.wait_for_url("**/tea.html?*#water")


@pytest.mark.parametrize("before", ["", "leave"], ids=["no index yet", "older results"])
def test_keys_that_outrun_the_results_act_on_them(visit, before):
    page = visit("en/tea.html")
    page.keyboard.press("/")
    page.keyboard.type(before)
    expect(page.get_by_role("option")).to_have_count(3 if before else 0)
    page.get_by_role("combobox").evaluate("""(field) => {
        field.value = "leaven";
        field.dispatchEvent(new InputEvent("input"));
        for (const key of ["ArrowDown", "Enter"]) field.dispatchEvent(new KeyboardEvent("keydown", { key }));
    }""")  # noqa: E501
    page.wait_for_url("**/*?find=*")
    assert page.url.endswith("#term-leaven")


def test_an_arrow_before_the_pause_of_a_long_book_reaches_the_new_results(visit, tmp_path):
    book = TestBook(tmp_path, PAGES, MYST + "numfig = True\n")
    book.write({"source/words.md": PAGES["source/words.md"] + "\n    crumb crust" * 130_000})
    book.html("-l", "en")
    page = visit((tmp_path / "build/html/en/search.html").as_uri() + "?q=kettle")
    assert page.evaluate("proofbookSearch.pause()")
    page.locator("#search-page input").evaluate("""(field) => {
        field.value = "leaven";
        field.dispatchEvent(new InputEvent("input"));
        field.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowDown", bubbles: true }));
    }""")
    assert page.evaluate("document.activeElement.hash") == "#rising"


def test_an_input_method_keeps_its_keys(visit):
    page = visit("zh_CN/tea.html")
    page.keyboard.press("/")
    method = page.context.new_cdp_session(page)
    method.send("Input.imeSetComposition", {"text": "kao", "selectionStart": 3, "selectionEnd": 3})
    page.get_by_role("combobox").dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    assert page.locator("script[src*=searchindex]").count() == 0
    method.send("Input.insertText", {"text": "烤箱"})
    expect(page.get_by_role("option").first).to_contain_text("这款烤箱")


def test_a_phone_gets_a_sheet(visit):
    page = visit("ar/bread.html", 360, has_touch=True, is_mobile=True, color_scheme="dark")
    page.tap("form[role=search] button")
    page.keyboard.type("kettle")
    option = page.get_by_role("dialog").get_by_role("option").first
    expect(option).to_be_in_viewport(ratio=1)
    results = Axe().run(page, options={"preload": False})
    assert results.violations_count == 0, results.generate_report()
    page.tap(".search-sheet button")
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.tap("form[role=search] button")
    option.tap()
    page.wait_for_url("**/bread.html?find=kettle#shopping")
    expect(page.locator("details pre")).to_be_visible()


def test_a_changed_term_list_reaches_the_index(tmp_path):
    book = TestBook(tmp_path, {"source/index.md": "# Oven\n"})
    book.translate("index", {"Oven": "烤箱"})
    book.html("-l", "zh_CN")
    book.write({"locale/zh_CN/terms.toml": PAGES["locale/zh_CN/terms.toml"]})
    book.html("-l", "zh_CN")
    assert "炉灶" in book.read("build/html/zh_CN/searchindex.js")


@pytest.mark.parametrize("theme", ["alabaster", "furo", "pydata_sphinx_theme"])
def test_other_themes_with_a_folder_for_each_page(visit, tmp_path, theme):
    book = TestBook(tmp_path, PAGES, MYST + f"numfig = True\nhtml_theme = {theme!r}\n")
    book.run("-b", "dirhtml", "-c", ".", "source", "out", module="sphinx")
    page = visit((tmp_path / "out/tea/index.html").as_uri())
    page.keyboard.press("Control+k")
    page.keyboard.type("levaen")
    option = page.get_by_role("option").first
    expect(option).to_be_in_viewport(ratio=1)
    assert option.get_attribute("href").endswith("/out/bread/?find=leaven#rising")
