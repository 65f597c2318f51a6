"""More faults of the kinds in tests/cases, as the pages of one book that is built once."""

import re

import pytest
from books import TestBook, text_of

from proofbook.translations.po import Entry
from proofbook.translations.po.merge import merge
from proofbook.translations.po.read import read_catalog

CONF = """
myst_enable_extensions = [
    "amsmath", "attrs_inline", "colon_fence", "deflist", "dollarmath", "fieldlist",
    "strikethrough",
]
suppress_warnings = ["myst.strikethrough", "ref.footnote", "ref.citation"]
numfig = True
locale_dirs = ["../locale", "../older"]
gettext_additional_targets = ["index"]
rst_prolog = ".. |product| replace:: the *big* one"
"""
PROOF = "# /// script\n# [tool.proofbook]\n# timed = false\n# ///\nmeasured = {'a': 12, 'b': 56}\n"
GLOSSARY = "```{glossary}\nrind\npeel\n  x\n\nzest\n  x\n\n`pith` cell\n  x\n\nseed : S\n  x\n```\n"
TERMS = {"rind": "外皮", "peel": "果皮", "zest": "果皮", "`pith` cell": "`pith` 细胞"}
#: What the paragraphs below refer to.
AROUND = {
    "md": "\n\n[^a]: x\n\n```{table} x\n:name: t\n| x |\n|---|\n```\n",
    "rst": "\n\n.. _name: https://n.org\n.. [#] x\n.. [#n] x\n.. [CIT] x\n",
}
#: English, translation, and the paragraph that the reader gets.
SOUND = {
    "md": [
        ("Starred.", "* 加星。", "* 加星。"),
        ("Old ~~text.~~ here", "旧~~文。~~在此", "旧<s>文。</s>在此"),
        ("2 * 3 * 4 is big", "2*3*4很大", "2*3*4很大"),
        ("H * W by C * D", "高*宽乘以长*深", "高*宽乘以长*深"),
        ("*Both* *.py and *.md", "*两者*：*.py和*.md", "<em>两者</em>：*.py和*.md"),
        ("Names add_ and _mul", "名字_mul和add_都行", "名字_mul和add_都行"),
        ("*Big*: 2 * 3 * 4", "*大*：二乘三乘四", "<em>大</em>：二乘三乘四"),
        ("Low {sub}`two words`", "低{sub}`两个\n词`", "低<sub>两个词</sub>"),
        (
            "Run `cp [FILE] <dir>`",
            "运行`cp [文件] <目录>`",
            "运行<code>cp [文件] &lt;目录&gt;</code>",
        ),
        ("See {file}`a/{name}`", "见{file}`a/{名字}`", "见<code>a/<em>名字</em></code>"),
        ("A <u>stray</u></dd>", "一个<u>多余</u>", "一个<u>多余</u>"),
        ("Plain seed.", "{term}`种子`。", '<a href="terms.html#term-seed">种子</a>。'),
        ("A {term}`peel`", "{term}`果皮`", '<a href="terms.html#term-peel">果皮</a>'),
        ("A {term}`zest`", "{term}`果皮`", '<a href="terms.html#term-zest">果皮</a>'),
        ("A pith", "{term}`pith 细胞`", '<a href="terms.html#term-pith-cell">pith 细胞</a>'),
        (
            '[Link](https://e.org "of {measured}`p.b`")',
            '[链](https://e.org "值 {measured}`p.b`")',
            '<a href="https://e.org" title="值 56">链</a>',
        ),
    ],
    "rst": [
        ("See name_ now", "见name_吧", '见<a href="https://n.org">name</a>吧'),
        ("Names a and b", "名字add_和mul_都行", "名字add_和mul_都行"),
        (
            "At https://x.org now",
            "在https://x.org吧",
            '在<a href="https://x.org">https://x.org</a>吧',
        ),
        ("See `P <https://p.org>`_", "见`派<https://p.org>`_", '见<a href="https://p.org">派</a>'),
        ("Again `P`_", "又`P`_", '又<a href="https://p.org">P</a>'),
        ("An _`inner goal`", "一个_`目标`在此", "一个目标在此"),
        (
            "To `inner goal`_ or name_",
            "去`目标`_或`名字`_",
            '去<a href="#inner-goal">目标</a>或<a href="https://n.org">名字</a>',
        ),
        (
            "N [#]_ [#n]_ [CIT]_",
            "注[#n]_[#]_[CIT]_",
            '注<a href="#n">[2]</a><a href="#id4">[1]</a><a href="#cit">[CIT]</a>',
        ),
        (":measured:`p.a` ms, **b**", ":measured:`p.a`ms，**乙**x", "12ms，<strong>乙</strong>x"),
        ("Use |product|.", "用|product|。", "用那个<em>大</em>的。"),
    ],
}
#: English, translation, and a part of the refusal.
FAULTY = [
    ("Twice[^a] so[^a]", "一次[^a]", "[^a] twice, and the translation once"),
    ("Noted[^a]", "注[^a]\n\n[^a]: 译注", "[^a] once, and the translation twice"),
    ("No term", "{term}`不存在`", "'不存在' is not in the glossary"),
    ("The {term}`rind`", "{term}`种子`", "no {term} role leads to 'rind'"),
    ("One {term}`rind`", "{term}`外皮＜rind＞`", "half-width < and >"),
    ("{numref}`Table %s <t>`", "{numref}`表 ％s <t>`", "{numref}`表 ％s <t>`"),
    ("See [a](https://a.org)", "见[](https://a.org)", "empty link"),
    ("Use <b>bold</b>", "用<b>粗体<b>", "<b> and </b> do not pair up"),
    ("<kbd>a</kbd> <kbd>b</kbd>", "<kbd>a</kbd>和<kbd>b", "do not pair up"),
    ("Hi <i>x</i>", '嗨<i onclick="x()">甲</i>', "is not in the source"),
    ("Hello", "嗨<?x><script>x()</script>?>", "is not in the source"),
    ("Use **bold**", "用＊＊粗体＊＊", "stray emphasis mark"),
    ("Five or six dollars", "$5或$6", "would be a formula"),
    ("A dash", "破折号&mdash；吧", "stray entity"),
    ("One. Two.", "一。\\n二。", "stray escape"),
    ("A [b](https://b.org){target=_blank}", "[乙](https://b.org)", "{target=_blank} is missing"),
    ("Index `a[i]`", "下标`a[甲]`", "has become"),
    ("List `[1, 2]`", "列表`[1，2]`", "has become"),
    ("It is {measured}`p.b`", "是 1{measured}`p.b`", "a digit touches"),
    ("Function", "功能".encode().decode("latin-1"), "wrong encoding"),
]
BLOCKS = r"""# Blocks

```{contents}
```

```{image} https://e.org/a.png
:alt: At {measured}`p.a`
```

## Head[^a] {index}`word`

```{table} x
| x |
|---|
```

\begin{align}
c &= 1
\end{align}

```{sidebar} x
:subtitle: Beside
x
```

```{py:function} f(x)

:param x: the x
```

```{index} pair: loop; body
```

{measured}`p.a` µs and {measured}`p.b` MB

[^a]: x
"""
TRANSLATED_BLOCKS = {
    "Blocks": "块",
    "Head[^a] {index}`word`": "题[^a] {index}`词`",
    "Beside": "旁边",
    "the x": "那个 x",
    "loop": "循环; 回路",
    "body": "主体",
    "{measured}`p.a` µs and {measured}`p.b` MB": "{measured}`p.b` 微秒和 {measured}`p.a` MB",
}


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    files = {
        "proofs/p.py": PROOF,
        "source/index.md": "# x\n\n```{toctree}\n:glob:\n*\n```\n",
        "source/terms.md": "# x\n\n```{include} terms.txt\n```\n",
        "source/terms.txt": GLOSSARY,
        "source/blocks.md": BLOCKS,
        "source/code.rst": "x\n=\n\nCall ``f``::\n\n  f\n\nThus::\n\n  g\n\n`a`_ `b`_\n\n"
        ".. _a: https://a.org\n.. _b: https://b.org\n",
        "source/layers.md": "# First\n\nSecond\n\nThird `x`\n\nLoose \nend\n",
    }
    book = TestBook(tmp_path_factory.mktemp("kinds"), files, CONF)
    pages = {"md.md": SOUND["md"], "rst.rst": SOUND["rst"], "faulty.md": FAULTY}
    for file, rows in pages.items():
        name, suffix = file.split(".")
        around = AROUND[suffix] if name != "md" else ""
        book.write({f"source/{file}": "x\n=\n\n" + "\n\n".join(row[0] for row in rows) + around})
        book.translate(name, {row[0]: row[1] for row in rows} | {"the *big* one": "那个*大*的"})
    book.translate("terms", TERMS | {"seed : S": "种子 : Z"})
    book.translate("blocks", TRANSLATED_BLOCKS)
    code = {"Call ``f``::": "调用``f``::", "Thus::": "如下：：", "`a`_ `b`_": "`甲`_ `乙`_"}
    book.translate("code", code)
    book.translate("layers", {"First": "旧", "Second": "第二", "Third `x`": "第三"})
    (book.root / "older/zh_CN/LC_MESSAGES").mkdir(parents=True)
    tail = "zh_CN/LC_MESSAGES/layers.po"
    (book.root / "locale" / tail).rename(book.root / "older" / tail)
    book.translate("layers", {"First": "第一", "Second": "\u200b", "Loose end": "松"})
    book.built, book.checked = book.html("--keep-going"), book.run("check", ok=False)
    return book


def paragraphs(page):
    """As HTML, with only the tags and attributes that a reader notices."""
    for span in page.select("p span, p a.measured-link"):
        span.unwrap()
    for element in page.select("p *"):
        element.attrs = {k: v for k, v in element.attrs.items() if k in {"href", "title"}}
    return [each.decode_contents() for each in page.select("section > p")]


@pytest.mark.parametrize("name", SOUND)
def test_sound_translations_are_shown_as_meant(book, name):
    assert paragraphs(book.page(name, "zh_CN")) == [row[2] for row in SOUND[name]]
    assert f"{name}.po" not in book.built


@pytest.mark.parametrize(("english", "translation", "message"), FAULTY)
def test_a_faulty_translation_is_refused(book, english, translation, message):
    line = read_catalog(book.root / "locale/zh_CN/LC_MESSAGES/faulty.po").get(english).line
    assert re.search(rf"faulty\.po:{line}: error: .*{re.escape(message)}", book.checked)


def test_check_and_the_build_name_the_same_faults(book):
    built = re.findall(r"(\S+): warning: (.*) \(English is shown", book.built)
    assert sorted(built) == sorted(re.findall(r"(\S+): error: (.*)", book.checked))
    assert len(built) == book.built.count("warning:")
    assert not re.search("[一-鿿]", "".join(paragraphs(book.page("faulty", "zh_CN"))))


@pytest.mark.parametrize("name", ["md", "rst", "blocks", "terms"])
def test_anchors_are_those_of_the_english(book, name):
    english, chinese = (
        sorted(each["id"] for each in book.page(name, language).select("[id]"))
        for language in ("en", "zh_CN")
    )
    assert chinese == english


def test_subtitles_fields_and_index_entries(book):
    page = book.page("blocks", "zh_CN")
    assert text_of(page.select_one(".sidebar-subtitle")) == "旁边"
    assert text_of(page.select_one(".topic-title")) == "目录"
    assert "那个 x" in text_of(page.select_one(".field-list"))
    assert not page.select("[lang=en].untranslated")
    assert "循环, 回路" in text_of(book.page("genindex", "zh_CN"))


def test_the_mark_before_a_literal_block_becomes_one_colon(book):
    assert paragraphs(book.page("code", "zh_CN"))[:2] == ["调用<code>f</code>:", "如下："]


def test_what_may_have_changed_places_is_warned_of(book):
    assert "warning: {measured}`p.b` is in MB in the source, not µs" in book.checked
    assert "warning: the translated links get their targets in the order" in book.checked


def test_a_later_locale_folder_fills_the_gaps_of_the_first(book):
    page = text_of(book.page("layers", "zh_CN"))
    assert "第一" in page
    assert "第二" in page
    assert re.search(r"older.zh_CN.LC_MESSAGES.layers\.po:10: error", book.checked)


def test_a_space_at_the_end_of_a_line_keeps_the_translation(book):
    assert "松" in text_of(book.page("layers", "zh_CN"))
    [kept] = merge([Entry("Loose end", "松")], [Entry("Loose  end")], {})
    assert kept == Entry("Loose  end", "松")


def test_sphinxs_own_templates_hold_the_roles_of_alt_text(book):
    book.sphinx("gettext", "pot")
    assert read_catalog(book.root / "pot/blocks.pot").get("At {measured}`p.a`")


def test_a_role_in_the_first_line_of_a_backtick_fence_and_raw_html(tmp_path):
    page = "# x\n\n<p><a href='a.html'>Go</a></p>\n\n```{note} At {measured}`p.a`\nx\n```\n"
    files = {"proofs/p.py": PROOF, "source/index.md": page}
    book = TestBook(tmp_path, files, 'gettext_additional_targets = ["raw"]\n')
    book.translate("index", {"<p><a href='a.html'>Go</a></p>\n": "<p><a href='b.html'>去</a></p>"})
    said = book.run("check", ok=False)
    assert "index.md:5: error: a directive whose first line holds a backtick" in said
    assert "error: the HTML tag <a href='a.html'> has become <a href='b.html'>" in said
