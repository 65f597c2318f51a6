import random

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.tools("chromium")


def results(page, query):
    page.fill("#search-page input", query)
    script = "links => links.map(link => link.getAttribute('href').replace(/\\?[^#]*/, ''))"
    return page.eval_on_selector_all("ul.search a", script)


@pytest.mark.parametrize(
    ("folder", "queries"),
    [
        (
            "zh_CN",
            ["计算图", "叶子张量", "内存带宽", "叶", "调用loss.backward", "ｌｏｓｓ", "图就“用完"],
        ),
        ("ja", ["グラフ", "たどる", "算グ"]),
        ("en", ["loss.backward", "LEAF tensor", "0.54 μs of", "cafe's", "35,594", "tagged <b>&"]),
    ],
)
def test_finds_phrases(visit, folder, queries):
    page = visit(f"{folder}/search.html")
    for query in queries:
        assert results(page, query)[:1] == ["first.html#the-graph"], query


@pytest.mark.parametrize("folder", ["en", "zh_CN"])
def test_finds_any_run_of_characters_that_the_browser_shows(visit, folder):
    shown = visit(f"{folder}/first.html").locator("main :is(p, pre):not(.proof-files, :has(math))")
    lines = [line.replace("¶", "") for text in shown.all_inner_texts() for line in text.split("\n")]
    lines = [line for line in lines if len(line) > 4]
    assert len(lines) > 15
    page, chance = visit(f"{folder}/search.html"), random.Random(0)
    for line in lines:
        start = chance.randrange(len(line) - 3)
        if query := line[start : start + chance.randint(2, 25)].strip():
            assert any(found.startswith("first.html") for found in results(page, query)), query


def test_words_apart_quotes_and_misses(visit):
    page = visit("en/search.html")
    assert results(page, "bandwidth leaf") == ["first.html#the-graph"]
    assert results(page, '"bandwidth leaf"') == []
    assert results(page, "Download") == []
    assert results(page, "(.*[") == []
    expect(page.get_by_role("status")).to_have_text("Nothing found.")


def test_a_term_of_the_glossary_is_a_result_of_its_own(visit):
    page = visit("en/search.html")
    assert results(page, "kernel") == ["more/second.html#term-kernel", "more/second.html#elsewhere"]


def test_output_stays_text_in_a_snippet(visit):
    page = visit("en/search.html?q=%3Cscript%3Ealert(1)")
    expect(page.locator("ul.search mark").first).to_have_text("<script>alert(1)")


def test_a_result_opens_the_fold_that_hides_it(visit):
    page = visit("en/search.html?q=folded_needle")
    page.click("ul.search a")
    expect(page.locator("main").get_by_text("folded_needle")).to_be_in_viewport()
    assert page.evaluate("[...CSS.highlights.get('found')].map(String)") == ["folded_needle"]
