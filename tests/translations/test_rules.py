import pytest
from messages import message

from proofbook.base.languages import ENGLISH
from proofbook.translations.inline import parse
from proofbook.translations.po import Entry
from proofbook.translations.rules import judge
from proofbook.translations.rules.glossary import make_glossary, resolve_terms, term_targets

A, B = "{measured}`cost.a:.2f`", "{measured}`cost.b`"
LINKS = (("L", "l.md"), ("LIST", "list.md"), ("SPEC", "https://e.org/spec"))


def faults(english, translation, kind="markdown", **entry):
    source, entry = message(english, kind, links=LINKS), Entry(english, translation, **entry)
    verdict = judge(source, entry, ENGLISH, [])
    return verdict.errors + [each for each in verdict.warnings if "is typed in" not in each]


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
        ("`bake <name>`, `on_<event>`", "`bake <nom>`, `on_<événement>`", "markdown"),
        ("`cp [file] /u/{id}` `[FILE]`", "`cp [fichier] /u/{numero}` `[FICHIER]`", "markdown"),
        ("`<your name>` {file}`{home}/a`", "`<votre nom>` {file}`{maison}/a`", "markdown"),
        ("`[integer...]` [a](x.md#b)", "`[整数...]` [甲](./x.md#b)", "markdown"),
        ("``bake <name>``", "``bake <nom>``", "rst"),
        ("Put __init__.py, a__b and __all__", "把__init__.py、a__b和 __all__ 放好", "rst"),
        ("`cost.a`:measured: and `x`:ref:", ":measured:`cost.a`和`x`:ref:吧", "rst"),
        ("H*W or a|b, *args and **kwargs", "高*宽或甲|乙，*args 和 **kwargs", "rst"),
        ("%s of %(all)d, 5%%", "%(all)d中的%s个，5%%", "plain"),
        ("The set {a, b}", "集合 {甲, 乙}", "plain"),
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
        (A, A.replace(".2f", ".1f"), "markdown", "not in the source"),
        (A, f"`` {A} ``", "markdown", "inside code marks"),
        (A, A.replace("{", "｛"), "markdown", "damaged"),
        (A, f"\\{A}", "markdown", "damaged"),
        (A, f"<!-- {A} -->", "markdown", "damaged"),
        (A, f"{A}，{{measured}} `cost.b`", "markdown", "damaged"),
        ("[a](x.md)", "好![甲](x.md)", "markdown", "image"),
        ("a", "甲<name>", "markdown", "HTML tag"),
        ("a", "#noqa", "markdown", "nothing but"),
        ("None", A, "markdown", "not in the source"),
        (f"A bar of {A}", "一根柱子", "alt", "is missing"),
        (":measured:`cost.a`", "``:measured:`cost.a```", "rst", "damaged"),
        ("`cost.a`:measured: jars", "42 个罐子", "rst", "is missing"),
        (":MEASURED:`cost.a` jars", "42 个罐子", "rst", "is missing"),
        ("{Measured}`cost.a` jars", "42 个罐子", "markdown", "is missing"),
        (f'[a](x.md "of {A}")', '[甲](x.md "值 0.5")', "markdown", "is missing"),
        (":measured:`cost.a`", "1\\ :measured:`cost.a`", "rst", "a digit touches"),
        (A, f"**1**{A}", "markdown", "a digit touches"),
        ("The script: {file}", "{file} {点击 展开}", "plain", "{点击 展开} is not in"),
        ("The script: {file}", "{file} {file.x[0]}", "plain", "is not in"),
        ("{} of {}", "{} {} {}", "plain", "{} is not in"),
        ("Page %s", "第%s页 100%", "plain", "% starts no field"),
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
        ("a", "[甲](x.md)", "markdown", "not in the source"),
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
        ("`[project]`", "`[projet]`", "markdown", "has become"),
        ("`vector<int>`", "`vector<entier>`", "markdown", "has become"),
        ("`bake <name>`", "`cuire <nom>`", "markdown", "has become"),
        ("a", "甲 |乙", "rst", "no partner"),
        ("$\\nu$", "$\nu$", "markdown", "formula"),
        ("[a]{#x}", "甲", "markdown", "{#x}"),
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


def test_brackets_are_a_link_only_where_the_page_defines_one():
    assert faults("[spec] [optional]", "[规范][spec] [可选]") == []
    assert faults("[spec]", "[规范](https://e.org/spec)") == []
    assert faults("[spec]", "[规范]")


def resolved(english, translation, glossary, kind="markdown"):
    targets = (term_targets(parse(message(text, kind))) for text in (english, translation))
    pairs = ((parse(message(a)), parse(message(b))) for a, b in glossary.items())
    return resolve_terms(*targets, make_glossary(pairs))


def test_translated_terms_lead_to_the_english_entries():
    english, glossary = "{term}`ops <op>` and {term}`stride`", {"stride": "步长", "op": "算子"}
    both, one = {"步长": "stride", "算子": "op"}, {"步长": "stride", "op": "op"}
    assert resolved(english, "{term}`步长`{term}`算子`", glossary) == (both, [])
    assert resolved(english, "{term}`步长 <步长>`{term}`算子 <op>`", glossary) == (one, [])
    assert resolved(english, "{term}`步长`{term}`算子 <op>`", {}) == (one, [])
    assert resolved(":term:`stride`", "`步长`:term:", {}, "rst") == ({"步长": "stride"}, [])
    assert len(resolved(english, "{term}`步长`{term}`算子`", {})[1]) == 2
    assert resolved("{term}`stride`", "{term}`算子`", glossary)[1] == [
        "no {term} role leads to 'stride'"
    ]
