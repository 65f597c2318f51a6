"""Translations that a catalog need not hold: those of an included page, and the tool's own."""

import json
import re

import pytest
from books import TestBook, text_of

pytestmark = pytest.mark.slow
GLOVES = "Wear oven gloves."
TIP = {"Use water.": "用水冲。"}
FILES = {
    "source/index.md": "# Trial\n\n```{toctree}\npage\nsafety\nold\nsub/new\n```\n",
    "source/page.md": "# Baking\n\n```{include} safety.md\n:start-line: 2\n```\n",
    "source/safety.md": f"# Safety\n\n{GLOVES}\n\n## Burns\n\n```{{include}} tip.txt\n```\n",
    "source/tip.txt": "Use water.\n",
    "source/old.rst": "Old\n===\n\nCool it.\n\n.. include:: /wait.txt\n",
    "source/wait.txt": "Wait.\n",
    "source/sub/new.rst": "New\n===\n\n.. include:: ../old.rst\n   :start-line: 3\n",
}


def test_included_text_takes_its_own_pages_translation(tmp_path):
    book = TestBook(tmp_path, FILES)
    book.translate("safety", {"Safety": "安全", GLOVES: "戴手套。", "Burns": "烫伤"} | TIP)
    book.translate("page", {"Baking": "烘烤", "Burns": "", "Gone": ""})
    book.translate("old", {"Cool it.": "放凉。", "Wait.": "等着。"})
    assert "page.po: 2 translated, 0 outdated, 0 missing" in book.run("update")
    assert GLOVES not in book.read("locale/zh_CN/LC_MESSAGES/page.po")
    assert "no warnings" in book.run("check")
    book.run("update", "--check")

    def shown():
        book.html("-l", "zh_CN")
        pages = json.loads(book.run("status", "--json"))["languages"]["zh_CN"]["pages"]
        return text_of(book.page("page", "zh_CN")), pages["page"]["messages"]["missing"]

    text, missing = shown()
    assert "戴手套。" in text and "烫伤" in text and "用水冲。" in text and not missing
    assert "放凉。 等着。" in text_of(book.page("sub/new", "zh_CN"))
    book.run("audit", "-f", "html", "-l", "zh_CN")
    book.edit("locale/zh_CN/LC_MESSAGES/safety.po", "戴手套。", "")
    book.translate("page", {"Baking": "烘烤", "Burns": "灼伤"})
    text, missing = shown()
    assert GLOVES in text and "灼伤" in text and missing == 1
    book.translate("safety", {GLOVES: "戴好手套。"})
    assert "戴好手套。" in shown()[0]


def test_a_newer_tool_fails_no_check_and_loses_no_words(tmp_path):
    conf = 'proofbook_model_translated = ["sv", "de"]\n'
    book = TestBook(tmp_path, {"source/index.md": "# Tides\n"}, conf)
    book.run("update", "-l", "sv", "-l", "de")
    catalog = "locale/sv/LC_MESSAGES/proofbook.po"
    entries = book.read(catalog).split("\n\n")
    older = "\n\n".join(each for each in entries if "is model-translated, and" not in each)
    older = re.sub(r'(how\."\nmsgstr )""', r'\1"Maskinöversatt."', older)
    older = re.sub(r'(is shown in English\."\nmsgstr )""', r'\1"På engelska."', older)
    book.write({catalog: older, catalog.replace("sv", "de"): older.replace("Maskin", "KI-")})
    assert "new words" in book.run("update", "--check")
    book.html()
    notices = [text_of(each) for each in book.page(language="sv").select(".notice")]
    assert notices == ["Maskinöversatt.", "På engelska."]
    assert "KI-" in text_of(book.page(language="de")) and "Suche" in book.read(
        "build/html/de/index.html"
    )
    assert "wrote" in book.run("update")


def test_the_notice_names_a_guide_only_if_there_is_one(tmp_path):
    book = TestBook(tmp_path, {"source/index.md": "# T\n"}, 'proofbook_model_translated = ["ru"]')
    book.translate("index", {}, "ru")
    for has_guide in (False, True):
        book.html("-l", "ru")
        assert ("CONTRIBUTING.md" in text_of(book.page(language="ru"))) == has_guide
        book.write({"CONTRIBUTING.md": "Write to us."})
