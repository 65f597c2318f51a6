"""Books that are not written in English."""

import json
import zipfile

import pytest
from books import MYST, TestBook, main_of, text_of

from proofbook.base.faults import BookError
from proofbook.book import Book

LONG = "面团需要在温暖的地方静置，直到体积变成原来的两倍。"
INDEX = f"""# 面包

**注意：**烤盘
很烫。

{LONG}

他说"好"。

面

```{{answer}}
烤 20 秒,再看。
```

```{{toctree}}
more
```
"""
FROM_ENVIRONMENT = 'import os\nlanguage = os.environ.get("BOOK_LANG", "{}")\n'.format


@pytest.mark.parametrize(
    ("conf", "catalog", "variable", "source"),
    [
        ('language = "de"', "", "", "de"),
        ('language = "de"', "de/index", "", "en"),
        ('language = "de"', "de/proofbook", "", "de"),
        ('language = "zh_CN"', "zh_Hans/index", "", "en"),
        ('language = "en_GB"', "", "", "en"),
        ('language = "de"\nproofbook_source_language = "ja"', "ja/index", "", "ja"),
        (FROM_ENVIRONMENT("en"), "", "fr", "en"),
        (FROM_ENVIRONMENT("zh_CN"), "en/index", "en", "zh_CN"),
        ('import os\nlanguage = os.environ["BOOK_LANG"]', "", "fr", "fr"),
    ],
)
def test_which_language_is_the_source(tmp_path, monkeypatch, conf, catalog, variable, source):
    book = TestBook(tmp_path, conf=conf)
    if catalog:
        book.translate(catalog.split("/")[1], {}, catalog.split("/")[0])
    if variable:
        monkeypatch.setenv("BOOK_LANG", variable)
    assert Book.open(tmp_path).source_language.folder == source


def test_a_setting_that_names_no_language(tmp_path):
    TestBook(tmp_path, conf='proofbook_source_language = "Chinese"')
    with pytest.raises(BookError) as raised:
        Book.open(tmp_path)
    assert raised.value.faults[0].line == 3


@pytest.fixture(scope="module")
def chinese(tmp_path_factory):
    files = {
        "source/index.md": INDEX,
        "source/more.rst": "更多\n====\n\n先和面，\n再 *发酵*\n一次。\n",
    }
    conf = MYST + 'language = "zh_CN"\nproofbook_model_translated = ["en"]\n'
    book = TestBook(tmp_path_factory.mktemp("chinese"), files, conf)
    english = {
        "面包": "Bread",
        "**注意：**烤盘很烫。": '**Note:** the "tray" is hot。',
        LONG: "Let the dough rise.",
        "面": "面",
    }
    book.translate("index", english, "en")
    book.translate("index", {"面包": "خبز"}, "ar")
    book.run("update")
    book.said = book.run("build", "-f", "html", "-f", "epub")
    return book


@pytest.mark.slow
def test_the_source_edition(chinese):
    assert "warning" not in chinese.said
    page = chinese.page(language="zh_CN")
    assert "注意：烤盘很烫。" in text_of(page) and "答案" in text_of(page)
    assert not page.select(".notice, .untranslated")
    assert "先和面，再 发酵一次。" in text_of(chinese.page("more", "zh_CN"))
    chinese.run("audit", "-f", "html", "-f", "epub")


@pytest.mark.slow
def test_english_is_a_translation(chinese):
    page = chinese.page()
    assert "the “tray” is hot" in text_of(page)
    assert [text_of(each) for each in page.select(".notice")] == [
        "This edition is model-translated, and no person has reviewed it. Corrections are welcome.",
        "This page is partly translated. The rest is shown in the original language.",
    ]
    assert text_of(page.select_one("p[lang=zh-CN]")) == '他说"好"。'
    assert chinese.page(language="ar").select_one("p[lang=zh-CN]")["dir"] == "ltr"
    with zipfile.ZipFile(chinese.root / "build/epub/test-book-ar.epub") as epub:
        assert all(b'"zh-CN"' in epub.read(n) for n in epub.namelist() if n.endswith("nav.xhtml"))
    review = chinese.read("build/html/en/_review/pages/index.html")
    assert '<div lang="zh-CN"' in review and ">Original<" in review


@pytest.mark.slow
def test_counts_and_checks(chinese):
    words = json.loads(chinese.run("status", "--json"))["languages"]["en"]["pages"]["index"]
    assert words["words"]["translated"] > 30
    said = chinese.run("check")
    for warning in ("'20 秒' is typed", "half-width", "full-width punctuation is left", "a copy"):
        assert warning in said
    assert "Interface" not in chinese.read("locale/en/LC_MESSAGES/proofbook.po")


@pytest.mark.slow
def test_plain_sphinx_chooses_an_edition_and_not_the_source(chinese):
    chinese.sphinx("html", "out", "-D", "language=en")
    assert "Let the dough rise." in text_of(main_of(chinese.root / "out/index.html"))


@pytest.mark.slow
def test_a_reworded_message_is_matched(tmp_path):
    book = TestBook(tmp_path, {"source/index.md": f"# 面包\n\n{LONG}\n"}, 'language = "zh_CN"')
    old = LONG.replace("温暖", "暖和").replace("变成", "达到") + "然后把它轻轻地按下去。"
    book.translate("index", {old: "Let it rise."}, "en")
    assert "1 outdated" in book.run("update")
    book.html("-l", "en")
    assert "<ins>变成</ins>原来" in book.read("build/html/en/_review/pages/index.html")


@pytest.mark.slow
def test_a_source_gives_the_tool_its_words(tmp_path):
    page = "# Bröd\n\n```{answer}\nJa.\n```\n"
    book = TestBook(tmp_path, {"source/index.md": page}, 'language = "sv"')
    book.html()
    book.run("update", "-l", "sv")
    catalog = "locale/sv/LC_MESSAGES/proofbook.po"
    assert [path.name for path in (tmp_path / "locale").rglob("*.*")] == ["proofbook.po"]
    book.edit(catalog, '"Answer"\nmsgstr ""', '"Answer"\nmsgstr "Svar"')
    book.html()
    assert "Svar" in text_of(book.page(language="sv"))
    book.edit(catalog, '"Chapter {number}"\nmsgstr ""', '"Chapter {number}"\nmsgstr "{nummer}"')
    assert "{nummer}" in book.run("check", ok=False) and "{nummer}" in book.html(ok=False)


@pytest.mark.slow
def test_translated_catalogs_of_the_source_are_a_warning(tmp_path):
    book = TestBook(tmp_path, {"source/index.md": "# 面包\n"})
    book.translate("index", {"面包": "Bread"}, "en")
    assert "set proofbook_source_language" in book.run("check")
