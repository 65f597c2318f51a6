import random
from pathlib import Path

import pytest

from proofbook.translations.inline.markdown import make_parser
from proofbook.translations.message import Message
from proofbook.translations.po.read import Entry
from proofbook.translations.rules import compare as judge
from proofbook.translations.rules.glossary import term_problems, with_english_targets
from proofbook.translations.rules.shortcut import plainly_faithful

MD = make_parser(["dollarmath", "substitution", "attrs_inline"])
A, B = "{measured}`cost.a:.2f`", "{measured}`cost.b`"


def faults(english, translation, kind="markdown", page=Path("absent.md"), **entry):
    message, entry = Message(english, page, 1, kind), Entry(english, translation, **entry)
    return [fault.message for fault in judge.compare(message, entry, Path("page.po"), MD)]


@pytest.mark.parametrize(
    ("english", "translation", "kind"),
    [
        (f"{A} then {B}", f"**{B}**在{A}之后", "markdown"),
        ("Call *add* on `x`, then `x`", "对`x`调用 `add`，即 $a+b$", "markdown"),
        ("[a](x.md) and <https://e.org/é>", "[乙](https://e.org/%C3%A9)和[甲](x.md)", "markdown"),
        ("See https://e.org/a.", "见[这里](https://e.org/a)。", "markdown"),
        ("[the list][l], x[0][1]", "[目录][L]，`x[0][1]`", "markdown"),
        ("{ref}`soil` {numref}`Fig. %s <f>`", "{numref}`图 %s <f>`{ref}`土<soil>`", "markdown"),
        ("{term}`stride` {term}`ops <op>`", "{term}`算子 <op>`的{term}`步长`", "markdown"),
        ("{constant}`64 bytes`, twice", "{constant}`64 字节`，{constant}`2 倍`", "markdown"),
        ("{cite}`a,b` {species}`heron`", "{cite}`b, a` {species}`苍鹭`", "markdown"),
        ("$v_\\text{max} = 1$", "$v_\\text{最大}=1$", "markdown"),
        ("{{ 'The spec ' + v }}", "{{'规范 '+v}}", "markdown"),
        ("an underscore or a star, 2 times 3", "下划线 (_) 或星号 (*)，2*3", "markdown"),
        ("the set {a} of `x`", "集合 {a} `x`", "markdown"),
        ("<b>a</b> b", "甲<br>乙", "markdown"),
        ("Use ``a``, `b <x.html>`_ [#n]_ |s|", "用``a``和`乙 <x.html>`_[#n]_，|s|", "rst"),
        ("See Python_ and :ref:`x`", "见 `蟒 <Python_>`_ 和:ref:`甲 <x>`", "rst"),
        ("{n} of {total:,}", "{total:,} 中的 {n}", "plain"),
        ("A *star* and `tick`", "星号和反引号", "plain"),
        ("x = f(1)  # one\nprint('hi')", "x = f(1)  # 一\nprint('你好')", "literal"),
        ("\\text{speed} = d", "\\text{速度}=d", "math"),
    ],
)
def test_normal_work_raises_no_alarm(english, translation, kind):
    assert faults(english, translation, kind) == []


@pytest.mark.parametrize(
    ("english", "translation", "kind", "said"),
    [
        (f"{A} µs", "0.538 µs", "markdown", "is missing"),
        (f"{A} {B}", f"{A} {A}", "markdown", "twice"),
        (f"{A} {A}", A, "markdown", "once"),
        (A, A.replace(".2f", ".1f"), "markdown", "not in the English"),
        (A, f"`` {A} ``", "markdown", "inside code marks"),
        (A, A.replace("{", "｛"), "markdown", "damaged"),
        (A, f"\\{A}", "markdown", "damaged"),
        (A, f"<!-- {A} -->", "markdown", "damaged"),
        (A, f"{A}，{{measured}} `cost.b`", "markdown", "damaged"),
        ("a", "#noqa", "markdown", "nothing but"),
        ("None", A, "markdown", "not in the English"),
        (f"A bar of {A}", "一根柱子", "alt", "is missing"),
        (":measured:`cost.a`", "``:measured:`cost.a```", "rst", "damaged"),
        ("{n} bytes", "{数} 字节", "plain", "{n} is missing"),
        ("{n} bytes", "{n} 字节}", "plain", "brace"),
        ("a", "<<<<<<< HEAD\n甲", "markdown", "merge"),
        ("x \\frac{a}{b}", "x \frac{a}{b}", "math", "write \\\\f"),
    ],
)
def test_no_mark_excuses_these(english, translation, kind, said):
    for entry in ({}, {"comments": ("deliberate: yes",)}):
        assert said in "\n".join(faults(english, translation, kind, **entry))
    assert faults(english, translation, kind, flags=("fuzzy",)) == []


@pytest.mark.parametrize(
    ("english", "translation", "kind", "said"),
    [
        ("[a](x.md)", "[甲](y.md)", "markdown", "(x.md) has become […](y.md)"),
        ("[a](x.md)", "【甲】(x.md)", "markdown", "half-width"),
        ("[a](x.md)", "好![甲](x.md)", "markdown", "image"),
        ("a", "[甲](x.md)", "markdown", "not in the English"),
        ("[a][list]", "[甲][目录]", "markdown", "[list] is missing"),
        ("See https://e.org/a", "见 https://e.org/b", "markdown", "address"),
        ("a[^n]", "甲[^注]", "markdown", "footnote"),
        ("{cite}`a`", "{cite}`b`", "markdown", "has become"),
        ("{numref}`a`", "{ref}`a`", "markdown", "{numref}`a` is missing"),
        ("{issue}`12`", "{issue}`21`", "markdown", "has become"),
        ("{kbd}`A` {kbd}`B`", "{kbd}`A`", "markdown", "{kbd}`B` is missing"),
        ("{term}`stride`", "步长", "markdown", "is missing"),
        ("{term}`stride`", "{term}`步长 <strid>`", "markdown", "has become"),
        ("{constant}`64 bytes`", "{constant}`46 字节`", "markdown", "digits"),
        ("`a`", "a", "markdown", "put its backticks back"),
        ("$\\nu$", "$\nu$", "markdown", "formula"),
        ("[a]{#x}", "甲", "markdown", "{#x}"),
        ("a", "甲<name>", "markdown", "HTML tag"),
        ("**a**", "** 甲 **", "markdown", "stray emphasis"),
        ("*a* b", "*甲乙", "markdown", "stray emphasis"),
        ("_a_ b", "_甲 _ 乙", "markdown", "stray underscore"),
        ("a", "`甲", "markdown", "stray backtick"),
        ("``a`` b", "``a` 乙", "rst", "code"),
        (":ref:`a`", "：ref：`a`", "rst", "missing"),
        ("`a <x.html>`_", "`甲 <x.html>`", "rst", "link"),
        ("a [1]_ |s|", "甲 [1] |替|", "rst", "footnote"),
        ("x = load_it(1)", "x = load(1)", "literal", "load_it"),
        ("a + b", "::", "math", "formula"),
    ],
)
def test_a_difference_is_refused_unless_it_is_marked(english, translation, kind, said):
    assert said in "\n".join(faults(english, translation, kind))
    assert faults(english, translation, kind, comments=("Deliberate：中文文档",)) == []
    assert faults(english, translation, kind, flags=("deliberate",)) == []
    assert faults(english, f"{translation} #noqa", kind) == []
    assert faults(english, translation, kind, comments=("deliberately vague",))


def test_brackets_are_a_link_only_where_the_page_defines_one(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("[Spec]: https://e.org/spec\n", encoding="utf-8")
    assert faults("[spec] [optional]", "[规范][spec] [可选]", page=page) == []
    assert faults("[spec]", "[规范](https://e.org/spec)", page=page) == []
    assert faults("[spec]", "[规范]", page=page)


def test_the_shortcut_passes_nothing_that_the_parser_would_refuse(monkeypatch):
    monkeypatch.setattr(judge, "plainly_faithful", lambda *texts: False)
    markup = [A, "`x`", "[a](x.md)", "[^n]", "{term}`t`", "{ref}`r`", "**ab**", "*c*", "`[`"]
    glue = [*"甲甲甲a  ，。!()_\\`*[]<>$&\n", "", "{", "**"]
    chance, passed = random.Random(4), 0
    for _ in range(20_000):
        pieces = chance.choices(markup, k=chance.randrange(1, 4))
        english = " ".join(pieces)
        chance.shuffle(pieces)
        translation = "".join(chance.choice(glue) + each for each in [*pieces, ""]).strip()
        if plainly_faithful(english, translation):
            passed += 1
            assert faults(english, translation) == [], (english, translation)
    assert passed > 1000


def test_translated_terms_lead_to_the_english_entries():
    english, glossary = "{term}`ops <op>` and {term}`stride`", {"stride": "步长", "op": "算子"}
    linked = "{term}`步长 <stride>`{term}`算子 <op>`"
    assert with_english_targets(english, "{term}`步长`{term}`算子`", glossary) == linked
    assert with_english_targets(english, "{term}`步长 <步长>`{term}`算子 <op>`", glossary) == linked
    assert with_english_targets(english, "{term}`步长`{term}`算子 <op>`", {}) == linked
    assert with_english_targets(":term:`stride`", ":term:`步长`", {}) == ":term:`步长 <stride>`"
    assert term_problems(english, "{term}`步长`{term}`算子`", glossary) == []
    assert len(term_problems(english, "{term}`步长`{term}`算子`", {})) == 2
    assert term_problems("{term}`stride`", "{term}`算子`", glossary) == [
        "no {term} role leads to 'stride'"
    ]
