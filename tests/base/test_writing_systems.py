import subprocess
import sys

import pytest

from proofbook.base.languages import find_language
from proofbook.base.writing_systems import columns, noto_region


def test_ascii_loads_no_table():
    script = """
import sys
from proofbook.base.languages import ENGLISH
from proofbook.base.collation import sort_key
from proofbook.base.writing_systems import columns
assert sort_key("a", ENGLISH) < sort_key("b", ENGLISH) and columns("a") == 1
assert not {"pypinyin", "wcwidth"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    ("text", "width"), [("3 µs", 4), ("张量，x", 7), ("e\u0301", 1), ("한\x1b", 3), ("ｶ", 1)]
)
def test_columns(text, width):
    assert columns(text) == width


def test_noto_regions():
    codes = "zh_Hans", "zh_TW", "ja", "ko", "en"
    assert [noto_region(find_language(code)) for code in codes] == ["SC", "TC", "JP", "KR", "SC"]
