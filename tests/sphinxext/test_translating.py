import os

import pytest
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from books import MYST, ROOT, TestBook, main_of, text_of

from proofbook.translations.po.read import read_catalog

PAGE = "# Tides\n\nThe bay empties.\n\nBring `boots`.\n"
CHINESE = {"Tides": "潮汐", "The bay empties.": "海湾退潮。", "Bring `boots`.": "带上 `boots`。"}
PO = "locale/zh_CN/LC_MESSAGES/index.po"


@pytest.fixture
def book(tmp_path):
    book = TestBook(tmp_path, {"source/index.md": PAGE})
    book.translate("index", CHINESE)
    return book


def chinese(book, name="index"):
    assert "warning" not in book.html("-l", "zh_CN")
    return book.page(name, "zh_CN")


def test_the_po_file_wins_over_a_stale_mo_whatever_its_time(book):
    with (book.root / PO).open("rb") as po, (book.root / PO).with_suffix(".mo").open("wb") as mo:
        write_mo(mo, read_po(po))
    assert "海湾退潮。" in text_of(chinese(book))
    book.edit(PO, "海湾退潮", "海湾干了")
    os.utime(book.root / PO, (1, 1))
    assert "海湾干了。" in text_of(chinese(book))
    (book.root / PO).unlink()
    assert "The bay empties." in text_of(chinese(book))


@pytest.mark.parametrize("folder", ["zh-CN", "zh_Hans", "zh-hans"])
def test_a_language_is_known_by_any_spelling(tmp_path, folder):
    book = TestBook(tmp_path, {"source/index.md": PAGE + "\n```{note}\n`x`\n```\n"})
    book.translate("index", CHINESE, folder)
    book.html("-l", folder)
    assert "海湾退潮。" in text_of(book.page(language=folder))
    assert "Note" not in text_of(book.page(language=folder))
    book.sphinx("html", "out", "-D", "language=zh_CN")
    assert "海湾退潮。" in text_of(main_of(book.root / "out/index.html"))


def test_a_folder_that_is_no_language_is_an_error(book):
    book.translate("index", CHINESE, "chinese")
    assert "locale/chinese: error: this folder names no language" in book.html(ok=False)


def test_a_faulty_catalog_fails_its_own_language_only(book):
    book.translate("index", CHINESE | {"Bring `boots`.": "带上靴子。"})
    assert "index.po:10: error" in book.html(ok=False)
    assert "Bring" in text_of(book.page())
    assert "index.po:10: warning" in book.html("--keep-going")
    page = book.page(language="zh_CN")
    assert "海湾退潮。" in text_of(page)
    assert text_of(page.select_one(".untranslated[lang=en]")) == "Bring boots."
    book.html(ok=False)


def test_changed_english_is_shown_and_marked_until_it_is_translated(book):
    assert not chinese(book).select(".notice, [lang=en]")
    book.edit("source/index.md", "empties", "empties twice")
    book.run("update")
    page = chinese(book)
    assert text_of(page.select_one(".untranslated[lang=en]")) == "The bay empties twice."
    assert "海湾退潮" not in text_of(page)
    assert "只翻译了一部分" in text_of(page.select_one(".notice"))


def test_code_blocks_and_links_across_pages(tmp_path):
    files = {
        "source/index.md": "# A\n\nSee [](b.md#far-end).\n\n```python\n# one\nx = 1\n```\n",
        "source/b.md": "---\norphan: true\n---\n# B\n\n## Far end\n",
    }
    conf = 'myst_heading_anchors = 2\ngettext_additional_targets = ["literal-block"]\n'
    book = TestBook(tmp_path, files, conf)
    link = {"See [](b.md#far-end).": "见[](b.md#far-end)。"}
    book.translate("index", link | {"# one\nx = 1\n": "# 一\nx = 1\n"})
    book.translate("b", {"Far end": "远端"})
    page = chinese(book)
    assert text_of(page.select_one("a[href='b.html#far-end']")) == "远端"
    assert text_of(page.select_one(".highlight .c1")) == "# 一"
    book.translate("b", {"Far end": "尽头"})
    assert "见尽头。" in text_of(chinese(book))


def test_an_rst_page(tmp_path):
    source = (
        "Ferries\n=======\n\nRead `the map`_ [#a]_ and *then* go::\n\n   go()\n\n"
        "First step\n----------\n\n.. _the map: https://example.org/m\n.. [#a] Old.\n"
    )
    book = TestBook(tmp_path, {"source/index.rst": source})
    paragraph = {"Read `the map`_ [#a]_ and *then* go::": "读 `地图`_ [#a]_，*然后* 出发::"}
    book.translate("index", paragraph | {"First step": "1. 第一步", "Old.": "旧的。"})
    page = chinese(book)
    assert text_of(page.select_one("a[href='https://example.org/m']")) == "地图"
    assert text_of(page.select_one("em")) == "然后"
    assert page.select_one("a.footnote-reference[href='#a']")
    assert "1. 第一步" in text_of(page.select_one("#first-step h2"))
    assert "::" not in text_of(page)


def test_substitution_values_are_translated_and_html_blocks_reported(tmp_path):
    page = "# On {{ where }}\n\nWe sail to {{ where }} now.\n\n<div>Only English</div>\n"
    conf = (
        'myst_enable_extensions = ["substitution"]\nmyst_substitutions = {"where": "the *bay*"}\n'
    )
    book = TestBook(tmp_path, {"source/index.md": page}, conf)
    sentences = {
        "On {{ where }}": "在{{ where }}",
        "We sail to {{ where }} now.": "去{{ where }}吧。",
    }
    book.translate("index", sentences | {"the *bay*": "那个*海湾*"})
    assert "在那个海湾" in text_of(chinese(book))
    assert "去那个海湾吧。" in text_of(chinese(book))
    assert "index.md:5: warning: text in an HTML block" in book.run("check")


def test_what_a_substitutions_expression_gives_is_translated(tmp_path):
    conf = 'myst_enable_extensions = ["substitution"]\nmyst_substitutions = {"to": "the bay"}\n'
    book = TestBook(tmp_path, {"source/index.md": "# A\n\nTo {{ to | upper }}.\n"}, conf)
    book.translate("index", {"To {{ to | upper }}.": "去{{ to | upper }}。", "THE BAY": "海湾"})
    assert "去海湾。" in text_of(chinese(book))


def test_terms_of_another_page_are_told_apart_and_sorted_by_pinyin(tmp_path):
    sentence = "A {term}`tensor` has a {term}`stride`."
    terms = "```{glossary}\n:sorted:\n\nkernel\n  K.\n\nstride\n  S.\n\ntensor\n  T.\n```\n"
    files = {
        "source/index.md": f"# A\n\n{sentence}\n",
        "source/g.md": f"---\norphan: true\n---\n# G\n\n{terms}",
    }
    book = TestBook(tmp_path, files)
    book.translate("index", {sentence: "{term}`步长`属于{term}`张量`。"})
    book.translate("g", {"tensor": "张量", "stride": "步长", "kernel": "重载"})
    links = {text_of(link): link["href"] for link in chinese(book).select("p a")}
    assert links == {"步长": "g.html#term-stride", "张量": "g.html#term-tensor"}
    order = [term["id"] for term in book.page("g", "zh_CN").select("dt")]
    assert order == ["term-stride", "term-kernel", "term-tensor"]


def test_a_page_as_editors_save_it(tmp_path):
    page = "\ufeff# Cafe\u0301\r\n\r\nOne\r\nline"
    book = TestBook(tmp_path, {"source/index.md": page})
    book.translate("index", {"Caf\u00e9": "咖啡馆", "One line": "一行"})
    assert "一行" in text_of(chinese(book))
    assert "咖啡馆" in text_of(book.page(language="zh_CN").select_one("h1"))
    book.write({"source/index.md": "# A\n\n中文".encode("gbk")})
    assert "index.md:3: error: this is not UTF-8" in book.html(ok=False)


def test_the_title_and_the_tools_words_in_a_new_language(tmp_path):
    book = TestBook(tmp_path, {"source/index.md": "# A\n\n```{answer}\nYes.\n```\n"})
    book.run("update", "-l", "th")
    assert read_catalog(book.root / "locale/th/LC_MESSAGES/proofbook.po").get("Answer")
    book.translate("proofbook", {"Answer": "คำตอบ", "Test Book": "หนังสือทดสอบ"}, "th")
    book.html()
    assert "คำตอบ" in text_of(book.page(language="th"))
    assert "หนังสือทดสอบ" in book.read("build/html/th/index.html")


@pytest.mark.slow
def test_message_ids_are_those_of_stock_sphinx(tmp_path):
    pages = {
        f"source/{p.parent.name}.md": p.read_bytes() for p in ROOT.glob("tests/cases/*/page.md")
    }
    extensions = '["colon_fence", "deflist", "dollarmath", "attrs_block", "fieldlist"]'
    book = TestBook(tmp_path, pages | {"source/index.md": "# A\n"}, MYST)
    book.write({"conf.py": book.read("conf.py") + f"myst_enable_extensions = {extensions}\n"})
    book.run("update", "-l", "zh_CN")
    book.sphinx("gettext", "pot", "-D", "extensions=myst_parser")
    templates = list((tmp_path / "pot").glob("*.pot"))
    assert len(templates) > 50
    for template in templates:
        ours = read_catalog(tmp_path / f"locale/zh_CN/LC_MESSAGES/{template.stem}.po")
        stock = read_catalog(template)
        assert {e.msgid for e in ours.entries} - {""} == {e.msgid for e in stock.entries} - {""}


def test_english_that_is_left_keeps_its_options_and_the_word_count_is_the_sources(tmp_path):
    page = "# A\n\nOne two three four.\n\nIt's --all ...\n\n{sub-ref}`wordcount-words`\n"
    book = TestBook(tmp_path, {"source/index.md": page})
    book.translate("index", {"One two three four.": "一二三四。"})
    assert text_of(chinese(book)).endswith("一二三四。 It’s --all ... 6")
