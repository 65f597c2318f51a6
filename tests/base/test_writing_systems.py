import string
import subprocess
import sys

import pytest
from pyuca.collator import Collator_10_0_0

from proofbook.base.collation import sort_key
from proofbook.base.languages import ENGLISH, find_language
from proofbook.base.writing_systems import columns, noto_region


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("en", "a-b a1 ab Ac b"),
        ("fr", "cote côte coter école effet œuf zèbre"),
        ("de", "Äpfel Apostel Straße Strauch"),
        ("es", "anual año árbol arco búfer bytecode"),
        ("ja", "ガード カーネル カスタム きかい デバイス 主張 勾配"),
        ("ja", "ディスパッチ データ デバイス"),
        ("zh_CN", "ABI 重载 存储 DTensor 西安 先 重量"),
    ],
)
def test_order(code, words):
    language, words = find_language(code), words.split()
    backwards = words[::-1]
    assert sorted(backwards, key=lambda word: sort_key(word, language)) == words


def test_ascii_is_in_the_collators_order():
    characters = " " + string.punctuation + string.digits + string.ascii_lowercase
    ours = sorted(characters, key=lambda each: sort_key(each, ENGLISH))
    assert ours == sorted(characters, key=Collator_10_0_0().sort_key)


def test_ascii_loads_no_table():
    script = """
import sys
from proofbook.base.languages import ENGLISH
from proofbook.base.collation import sort_key
from proofbook.base.writing_systems import columns
assert sort_key("a", ENGLISH) < sort_key("b", ENGLISH) and columns("a") == 1
assert not {"pyuca", "pypinyin", "wcwidth"} & set(sys.modules)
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
