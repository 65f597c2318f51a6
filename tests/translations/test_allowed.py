"""A translation is data: no mark lets it make anything run or be read."""

import random
import re
import zipfile
from dataclasses import replace

import pytest
from books import TestBook, text_of
from bs4 import BeautifulSoup
from messages import message

from proofbook.base.languages import ENGLISH
from proofbook.translations.message import GLOSSARY_TERM, SUBSTITUTION
from proofbook.translations.po import Entry
from proofbook.translations.rules import judge


def errors(source, translation, kind, marked):
    catalog, comment = "", {"term": GLOSSARY_TERM, "value": SUBSTITUTION}.get(kind, "")
    if kind in {"sphinx", "proofbook"}:
        catalog, kind = kind, "plain"
    ours = replace(
        message(source, "markdown" if comment or kind == "md" else kind), comment=comment
    )
    entry = Entry(source, translation, comments=("deliberate",) * marked)
    return judge(ours, entry, ENGLISH, [], catalog).errors


@pytest.mark.parametrize(
    ("source", "translation", "kind"),
    [
        ("a", "甲<br>乙<sub>2</sub><ruby>漢<rt>hàn</rt></ruby><span lang='en'>b</span>", "md"),
        ("a", '<abbr title="c’est\u00a0!">甲</abbr>', "md"),
        (
            "a",
            r"$\frac{\alpha}{2} \le \sqrt{x_1}$ $\left( \begin{matrix} 1 \end{matrix} \right)$",
            "md",
        ),
        (r"$\R^n \text{ big}$", r"$\R^n \text{ 大}$", "md"),
        (r"\label{a} \R \text{big}", r"\label{a} \R \text{大}", "math"),
        (
            '<a href="/x" class="b" title="Go">a</a>',
            '<a class="b" href="/x" title="去">甲</a>',
            "md",
        ),
        (
            "{download}`a.py` {badge}`New in C++`",
            "{download}`脚本 <a.py>` {badge}`C++ 的新功能`",
            "md",
        ),
        (
            "{{ '[The spec](https://e.org/{}/)'.format(v) }}",
            "{{ '[规范](https://e.org/{}/)'.format(v) }}",
            "md",
        ),
        ("<script>f()</script> a", "甲 <script>f()</script>", "md"),
        ("![a](a.png){width=5}", "![甲](a.png){width=5}", "md"),
        ("See ftp://e.org/a", "见 ftp://e.org/a 和 https://e.org/b", "rst"),
        ("<p class='a'>Go</p>", "<p class='a'>去<br>1 < 2</p>", "html"),
        (r"\chapter{One} \newpage", r"\chapter{一} \newpage", "raw"),
        (".. image:: ../img/a.png", ".. image:: ../img/zh/a.png", "alt"),
        ("seed : S", "种子 : Z", "term"),
        ("Index", "L'index (complet) & co", "sphinx"),
        (
            'By <a href="https://e.org">us</a>, %(v)s',
            '由<a href="https://e.org">我们</a>，%(v)s',
            "sphinx",
        ),
        ("Title", r"100% <b>\LaTeX</b> & {x}", "proofbook"),
    ],
)
def test_ordinary_work_needs_no_mark(source, translation, kind):
    assert errors(source, translation, kind, marked=False) == []


@pytest.mark.parametrize(
    ("source", "translation", "kind"),
    [
        (
            "[a](https://e.org)",
            "[甲](HTTPS://e.cn) [乙](mailto:a@e.cn) [丙](../b.md#c) [丁](#d)",
            "md",
        ),
        (
            "a",
            "{ref}`甲 <b>` {doc}`c` {py:func}`f` {numref}`图 %s <d>` {{ name }} [戊](label)",
            "md",
        ),
        ('<a href="https://e.org" rel="x">a</a>', '<a href="https://e.cn" rel="x">甲</a>', "md"),
        ("![a](a.png) {download}`a.py` {{ 1 + 1 }} <hr>", "甲", "md"),
        ("a", "`甲 <https://e.cn>`_ :ref:`b` |name|", "rst"),
    ],
)
def test_a_mark_lets_a_translation_drop_a_piece_or_link_elsewhere(source, translation, kind):
    assert errors(source, translation, kind, marked=False)
    assert errors(source, translation, kind, marked=True) == []


@pytest.mark.parametrize(
    ("source", "translation", "kind"),
    [
        *(
            ("a", each, "md")
            for each in (
                *("{{ 6 * 7 }}", "{{ env }}", "{{ env.config }}", "{{ a }{% x %}{ b }}"),
                *("<script>x()</script>", "<img src=x onerror=x()>", "</main>", "<?x?>", "<style>"),
                *(
                    '<b onclick="x()">甲</b>',
                    "<span hidden>甲</span>",
                    "<b>甲",
                    "</b><b>",
                    "<b/>",
                ),
                *('<br title="</textarea><img>">', '<a href="javascript:x()">甲</a>'),
                *('<a href="https://e.org" ping="https://e.org">甲</a>', "<!-- > -->"),
                *("[甲](private.txt)", "[甲](path:a.md)", "[甲](//e.org)", "[甲](ftp://e.org)"),
                *("[甲](run:a)", "![甲](private.png)", "[甲]{.hidden}", "[甲]{#b}"),
                *("{download}`private.txt`", "{eval}`x`", "{raw}`x`", "{numref}`{name.x} <a>`"),
                *(r"$\text{\input a }$", r"$\href{a}{b}$", r"$\style{a}{b}$", "$^^5cinput$"),
                *(r"$\alphaé$", "$a}{$", "$a % b$", r"$\begin{filecontents}\end{filecontents}$"),
                *(
                    r"{math}`\input a`",
                    r"\\(\href{a}{b}\\)",
                    "\u202e12",
                    "*" * 60 + "甲" + "*" * 60,
                ),
            )
        ),
        *(("a", each, "rst") for each in ("javascript:x", "`甲 <file:///a>`_", "`a`:download:")),
        (r"$a \text{b}$", r"$a \text{\input a }$", "md"),
        (r"$\in put$", r"$\input$", "md"),
        (r"\input{a}", r"\input{private}", "raw"),
        ('<p style="color: red">a</p>', '<p style="background: url(//e.org)">甲</p>', "html"),
        ("<p>a</p>", '<p>甲<br title=\u00a0"a onclick=x() "></p>', "html"),
        ("<p>a</p>", "<p>甲<details/open/ontoggle=x()></p>", "html"),
        ('<A HREF="a.html">a</A>', '<A HREF="javascript:x()">甲</A>', "md"),
        ("<script>f()</script>", "<script>x()</script>", "md"),
        ("{{ 'Go to ' + v }}", "{{ '<script>去 ' + v }}", "md"),
        ("{{ '<b>Go to</b> ' + v }}", "{{ '<script>去 </script> ' + v }}", "md"),
        ("{{ 'Go {0} now'.format(env) }}", "{{ '去 {0.app} 吧'.format(env) }}", "md"),
        ("{download}`a file <a.py>`", "{download}`private`", "md"),
        ("{html}`two words`", "{html}`<img src=x onerror=x()> <b>`", "md"),
        ("{eval}`a + b`", "{eval}`a + secret`", "md"),
        ("{download}`a <../../a.py>`", "{download}`甲 </b/> <../../a.py>`", "md"),
        ("a", "[甲](private.txt/x/..)", "md"),
        ("![a](a.png)", "![甲](b.png)", "md"),
        ("the bay", "{{ place }}", "value"),
        ("seed : S", "种子 : `<script>`", "term"),
        ("seed : S", "`` <script>x()</script> : ``", "term"),
        (".. image:: a.png", ".. image:: ../private.png", "alt"),
        (".. image:: a.png", ".. image:: /private.png", "alt"),
        (".. image:: a.png", ".. image:: conf.py", "alt"),
        ("5; url=a.html", "0; url=https://e.org", "fixed"),
        *(("Note", each, "sphinx") for each in ("<script>", r"\input{a}", "5%", '" onclick="x')),
        ("Fig. %s", "图 %s %s", "sphinx"),
        ("Fig. %s", "图 %s %99999999d", "sphinx"),
        ("%s of %d", "%d 之 %s", "sphinx"),
        ("Title", "<img src=x onerror=x()>", "proofbook"),
        ("Title", "a' onclick='x", "proofbook"),
    ],
)
def test_no_mark_lets_these_pass(source, translation, kind):
    assert errors(source, translation, kind, marked=True)


FRAGMENTS = [
    *(
        "甲",
        "乙 ",
        " ",
        "*",
        "**",
        "`",
        "``",
        "\\",
        "<",
        ">",
        '"',
        "'",
        "$",
        "{",
        "}",
        "[",
        "]",
        "(",
        ")",
    ),
    *(
        "<b",
        "<br",
        "<span",
        "<a",
        "<img",
        " title=",
        " href=",
        " onclick=x()",
        "\u00a0",
        "</b>",
        "&lt;",
    ),
    *(
        "<script>x()</script>",
        "<b>",
        "<ruby>",
        "<!--",
        "-->",
        "javascript:x()",
        "https://e.org",
        " : ",
    ),
    *(
        "[甲](",
        "](private)",
        "private.txt",
        "![",
        "{download}`private.txt`",
        ":download:`private.txt`",
    ),
    *(
        "`甲 <",
        ">`_",
        "{{",
        "}}",
        "{{ 6 * 7 }}",
        "{{ name }}",
        "{.a}",
        "{kbd}`",
        ":kbd:`",
        "{abbr}`甲 (",
    ),
    *(r"\input private.txt ", r"\text{", r"\href{x}{y}", "^^5c", "$x^2$", "{math}`", ":math:`"),
]
SHOWING = {"p", "a", "em", "strong", "code", "cite", "span", "b", "br", "ruby", "kbd", "abbr"}
SHOWING |= {"section", "h1", "div", "math"}
ATTRIBUTES = {"class", "id", "href", "lang", "title", "role", "xmlns", "display", "alttext"}
ATTRIBUTES |= {"data-passage"}


@pytest.mark.parametrize("suffix", ["md", pytest.param("rst", marks=pytest.mark.slow)])
def test_no_message_that_passes_adds_an_active_element(tmp_path, suffix):
    chance, kind, passed = random.Random(12), suffix, {}
    for number in range(12_000):
        text = "".join(chance.choices(FRAGMENTS, k=chance.randrange(1, 7)))
        if len(passed) < 700 and re.search("[<{$:]", text) and not errors("a", text, kind, True):
            passed[f"Passage {number}"] = f"{text} #noqa"
    assert len(passed) == 700
    files = {f"source/index.{suffix}": "A\n=\n\n" + "\n\n".join(passed)}
    files |= dict.fromkeys(["source/private.txt", "source/private"], "PRIVATE")
    conf = 'myst_enable_extensions = ["attrs_inline", "dollarmath", "substitution"]\n'
    book = TestBook(tmp_path, files, conf + 'myst_substitutions = {"name": "N"}\n')
    book.translate("index", passed)
    said = book.html("-l", "zh_CN", "--keep-going")
    assert said.count("English is shown") < 50  # links to the file that the first judge did not see
    page = BeautifulSoup(book.read("build/html/zh_CN/index.html"), "html5lib").main
    assert page.find_next("footer").parent is page.parent
    for element in page.select("*"):
        assert element.name in SHOWING or element.find_parent("math"), element
        assert element.attrs.keys() <= ATTRIBUTES or element.find_parent("math"), element
        assert re.match(r"#|https?://|mailto:|[^:]*$", element.get("href", "")), element
        assert not element.attrs.keys() & {"style", "onclick"}, element
    assert "42" not in re.sub(r"Passage \d+|index\.\w+:\d+|line \d+", "", page.get_text())
    book.sphinx("latex", "build/tex", "-D", "language=zh_CN", "-D", "proofbook_keep_going=1")
    assert not re.search(r"\\input private|\\href\{x|\^\^5c", book.read("build/tex/testbook.tex"))
    assert not list((tmp_path / "build").rglob("private*"))


def test_a_refusal_names_its_line_and_keep_going_shows_the_source_in_any_theme(tmp_path):
    page = (
        "# Bread\n\nKnead.\n\n```{note}\nHot.\n```\n\n```{raw} latex\n\\newpage Rest\n```\n\n"
        "```{eval-rst}\n.. meta::\n   :http-equiv=refresh: 9000\n```\n\n```python\n# Go\n```\n"
    )
    conf = 'html_theme = "furo"\ncopyright = "Us"\n'
    conf += 'gettext_additional_targets = ["raw", "literal-block"]\n'
    book = TestBook(tmp_path, {"source/index.md": page}, conf)
    hostile = {
        "index": {
            "Knead.": "{{ 6 * 7 }}<script>x()</script>",
            "\\newpage Rest": "\\input{x}",
            "9000": "0;url=//x",
        },
        "proofbook": {"Us": "<script>x()</script>", "Test Book": '" onfocus="x()'},
        "sphinx": {"Note": "\\input{x}", "Search": "<script>x()</script>", "Fig. %s": "100%"},
    }
    for name, entries in hostile.items():
        book.translate(name, {msgid: f"{text} #noqa" for msgid, text in entries.items()})
    book.write(
        {
            "locale/zh_CN/LC_MESSAGES/index.po": book.read("locale/zh_CN/LC_MESSAGES/index.po")
            + '\n# deliberate\nmsgid "# Go\\n"\nmsgstr "\\\\end{sphinxVerbatim}\\\\input{x}"\n'
        }
    )
    lines = {f"{name}.po:{4 + 3 * n}" for name in hostile for n in range(len(hostile[name]))}
    for said in (book.run("check", ok=False), book.html(ok=False)):
        assert set(re.findall(r"(\w+\.po:\d+): error", said)) == lines
    book.run("build", "-l", "zh_CN", "-f", "html", "-f", "epub", "--keep-going")
    book.sphinx("latex", "tex", "-D", "language=zh_CN", "-D", "proofbook_keep_going=1")
    epub = (
        zipfile.ZipFile(tmp_path / "build/epub/test-book-zh_CN.epub").read("index.xhtml").decode()
    )
    for text in (book.read("build/html/zh_CN/index.html"), epub):
        assert "Knead." in text and not re.search(r"x\(\)|url=//x", text)
    assert "\\input{x}" not in book.read("tex/testbook.tex")
    assert "备注" in text_of(book.page(language="zh_CN"))


def test_a_file_that_only_the_page_can_find_is_not_published(tmp_path):
    files = {
        "source/index.md": "# A\n\n```{toctree}\nsub/b\n```\n",
        "source/sub/private": "PRIVATE",
    }
    files |= {"source/sub/b.md": "# B\n\n```{include} ../../part.txt\n```\n", "part.txt": "Go.\n"}
    book = TestBook(tmp_path, files)
    book.translate("sub/b", {"Go.": "[去](private) #noqa"})
    assert "b.po:4: warning: a translation may not link to the file" in book.html("-l", "zh_CN")
    assert not list((tmp_path / "build").rglob("private"))
