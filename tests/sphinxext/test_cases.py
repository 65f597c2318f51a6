"""Pages as authors write them, with catalogs as translators save them."""

import json
import re

import pytest
from books import ROOT, TestBook, text_of

CASES = sorted((ROOT / "tests" / "cases").iterdir())
CONF = """
root_doc = "page"
myst_enable_extensions = [
    "colon_fence", "deflist", "dollarmath", "attrs_inline", "attrs_block", "substitution",
    "fieldlist",
]
"""


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case(case, tmp_path):
    expected = json.loads((case / "expect.json").read_bytes())
    files = {
        "source/page.md": (case / "page.md").read_bytes(),
        "locale/zh_CN/LC_MESSAGES/page.po": (case / "page.po").read_bytes(),
    }
    book = TestBook(tmp_path, files, CONF)
    said = book.html("-l", "zh_CN", ok=expected["outcome"] == "builds")
    if expected["outcome"] == "refused":
        assert re.search(r"page\.po:\d+", said)
        assert all(part in said for part in expected["message"])
        return
    assert "warning" not in said
    page = book.page("page", "zh_CN")
    assert [text for text in expected["text"] if text not in text_of(page)] == []
    assert [text for text in expected["not_text"] if text in text_of(page)] == []
    for selector, text in expected["select"]:
        assert any(text in text_of(found) for found in page.select(selector)), selector
