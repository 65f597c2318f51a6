from pathlib import Path

import pytest
from messages import message

from proofbook.base.languages import find_language
from proofbook.translations.inline import parse
from proofbook.translations.rules import style
from proofbook.translations.rules.style import half_width, spacing, typed_numbers
from proofbook.translations.rules.terms import forbidden_renderings, read_terms

LOCALE = Path(__file__).parents[2] / "locale"


def prose(text, kind):
    return style.prose(parse(message(text, kind)), kind)


def typography(words, language):
    return [*half_width(words, language), *spacing(words, language)]


def numbers(text, english=""):
    return list(typed_numbers(prose(text, "markdown"), "markdown", prose(english, "markdown")))


@pytest.mark.parametrize(
    "text",
    [
        *("0.5 µs", "0.5μs", "**12** ms", "3 s", "1,024 MB", "64 bytes", "4× faster", "10x", "40%"),
        *("3 times slower", "快了3倍", "约 0.538 微秒。", "64 个字节", "0,5 segundos"),
        *("[2 GiB](a.md)", "a 64-byte line", "5&nbsp;ms", "耗时 5 ms左右"),
    ],
)
def test_a_typed_quantity_is_found(text):
    assert len(numbers(text)) == 1


@pytest.mark.parametrize(
    "text",
    [
        *("{measured}`a.b:.2f` µs", "{constant}`64 bytes`", "`sleep 3 s`", "$2 ms$", "0x10"),
        *("a 64 × 128 matrix", "3x3", "the 1990s", "8 steps", "x86", "float32 bytes"),
        *("[a](b/50%20c.md)", "call it 3 times", "Part 2 shows", "2 × {measured}`a.b`"),
    ],
)
def test_other_numbers_are_let_be(text):
    assert numbers(text) == []


def test_a_unit_that_only_the_translation_needs_is_let_be():
    assert numbers("乘以 2 倍", english="multiply by 2") == []


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("张量,算子", "half-width"),
        ("这是张量.", "half-width"),
        ("张量(数组)", "half-width"),
        ("用PyTorch", "no space"),
        ("耗时{measured}`a.b` 秒", "no space"),
        ("张量 算子", "needless"),
        ("张量， 算子", "needless"),
        ("用 PyTorch 的**张量**（tensor），见[第 2 部分](a.md)。`f(甲,乙)`", ""),
        ("一个{term}`张量 <tensor>`有 {measured}`a.b` 个元素[^n]。", ""),
    ],
)
def test_chinese_typography(text, said):
    warnings = list(typography(prose(text, "markdown"), find_language("zh-hans")))
    assert [said in warning for warning in warnings] == [True] * bool(said)
    assert not list(typography(text, find_language("ko")))


def test_a_rendering_is_forbidden_only_for_its_term(tmp_path):
    path = tmp_path / "terms.toml"
    path.write_text('graph = { write = ["计算图"], never = ["图表"] }', "utf-8")
    terms, _ = read_terms(path)
    assert list(forbidden_renderings(terms, "Two Graphs", "两个图表")) == [
        "图表 is a forbidden rendering of 'graph'; write 计算图"
    ]
    assert not list(forbidden_renderings(terms, "A paragraph and a chart", "段落和图表"))


def test_the_books_term_lists_are_sound():
    lists = [read_terms(path) for path in LOCALE.glob("*/terms.toml")]
    assert lists and not any(faults for _, faults in lists)


@pytest.mark.parametrize(
    "typed", ["b = {", 'b = "x"', 'b = { nevr = ["x"] }', "b = { never = [1] }", "b = '\udcff'"]
)
def test_a_faulty_term_list_names_its_line(tmp_path, typed):
    path = tmp_path / "terms.toml"
    path.write_bytes(f'\ufeffa = {{ never = "x" }}\r\n{typed}'.encode(errors="surrogateescape"))
    assert [fault.line for fault in read_terms(path)[1]] == [2]


def test_a_bare_one_before_a_unit_is_how_a_translation_says_per():
    assert not list(typed_numbers("1 秒間に、1 バイトあたり", "markdown", "per second, per byte"))
    assert list(typed_numbers("1.5 秒", "markdown", "a moment"))
    assert list(typed_numbers("It takes 1 ms", "markdown"))
