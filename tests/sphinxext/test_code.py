"""Comments and printed words, from the catalog to every format and back through the audit."""

import json
import shutil
import zipfile

import pytest
from books import MYST, TestBook
from pypdf import PdfReader

from proofbook.translations.po.read import read_catalog

CONF = MYST + "proofbook_translate_comments = True\nproofbook_translate_output = True\n"
CONF += """
def setup(app):
    from pygments.lexers.sql import SqlLexer
    app.add_lexer("query", SqlLexer)
"""
SCRIPT = '''"""Count the rows."""

from _rows import ROWS

# Print a table
# of the rows.
print(f"{'kind':8}{'count':>7}")
for kind, count in {"small": ROWS, "large": ROWS * 1000}.items():
    print(f"{kind:8}{count:7,}")
print(f"{ROWS} rows in all")
print("enod"[::-1])
measured = {"rows": ROWS}
assert ROWS, "There are rows."
'''
PAGE = """# Code

```{code-block} python
:emphasize-lines: 3

# A long story.
a = 1
b = 2  # The second.
```

```{code-block} c
:linenos:

/* A long story. */
int a;
```

```{literalinclude} tool.sh
:language: bash
```

```{proof} rows
:start-at: of the rows
:end-at: "'kind'"
:translate: done
```

```{toctree}
other
```
"""
OTHER = """Other
=====

.. highlight:: query

::

   SELECT 1; -- Pick one.

>>> 1 + 1  # Add up.
2

It has :measured:`quiet.n`.
"""
LONG = "这是一个很长的故事，" * 9 + "完。"
WORDS = {
    "A long story.": LONG,
    "The second.": "第二个 <b>{measured}`a.b`",
    "Say hello.": "打招呼。",
    "Count the rows.": "数一数行。",
    "Print a table of the rows.": "打印各行的表。",
    "How many there are.": "行的数目。",
    "kind": "种类",
    "count": "数目",
    "small": "比较小的一种",
    "large": "大",
    "{ROWS} rows in all": "共 {ROWS} 行",
    "done": "完成",
    "There are rows.": "有行。",
}
OTHER_WORDS = {"Pick one.": "选一个。", "Add up.": "相加。", "Never shown.": "从未展示。"}
PRINTED = "kind      count\nsmall        12\nlarge    12,000\n12 rows in all\ndone\n"
SHOWN = "种类            数目\n比较小的一种      12\n大            12,000\n共 12 行\n完成\n"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    files = {
        "source/index.md": PAGE,
        "source/other.rst": OTHER,
        "source/tool.sh": "#!/bin/sh\n# Say hello.\necho hello\n",
        "proofs/rows.py": SCRIPT,
        "proofs/_rows.py": "ROWS = 12  # How many there are.\n",
        "proofs/quiet.py": '# Never shown.\nmeasured = {"n": 3}\n',
    }
    book = TestBook(tmp_path_factory.mktemp("code"), files, CONF)
    book.translate("index", WORDS)
    book.translate("other", OTHER_WORDS)
    book.run("update")
    book.run("build", "-f", "html", "-f", "epub")
    return book


@pytest.fixture
def book(built, tmp_path):
    shutil.copytree(built.root, tmp_path, dirs_exist_ok=True)
    return TestBook(tmp_path, conf=CONF)


def test_the_catalogs_hold_the_words_and_no_run_changes_them(built):
    entries = read_catalog(built.root / "locale/zh_CN/LC_MESSAGES/index.po").entries
    assert {each.msgid for each in entries if not each.obsolete} == {"Code", *WORDS}
    built.run("update", "--check")  # they were written before the first run


def test_the_site(built):
    page = built.page(language="zh_CN")
    plain, numbered, included = (each.get_text() for each in page.select("pre")[:3])
    assert plain.count("# ") > 2 and "# 第二个 <b>{measured}`a.b`" in plain
    assert [each.get_text()[:5] for each in page.select(".hll")] == ["b = 2"]
    assert numbered == f"1/* {LONG} */\n2int a;\n"
    assert included == "#!/bin/sh\n# 打招呼。\necho hello\n"
    assert page.select_one(".proof-excerpt").get_text().startswith("# 打印各行的表。\nprint(")
    assert page.select_one(".proof-translated pre").get_text() == SHOWN
    assert page.select_one("details.as-printed pre").get_text() == PRINTED
    script = page.select_one(".proof-source").get_text()
    assert '"""数一数行。"""' in script and '"There are rows."' in script
    assert built.read("build/html/zh_CN/_proofs/rows.py") == SCRIPT
    other = built.page("other", "zh_CN").get_text()
    assert all(each in other for each in OTHER_WORDS.values())
    english = built.page()
    assert not english.select(".as-printed, .proof-translated")
    ours, theirs = (each.select(".proof-source [data-passage]") for each in (english, page))
    assert [each["data-passage"] for each in ours] == [each["data-passage"] for each in theirs]
    assert ours[1].get_text() == "# Print a table\n# of the rows."
    assert page.select(".proof-translated [data-passage]")[-2].get_text() == "共 12 行"


def test_the_audit_passes(built):
    built.run("audit", "-f", "html", "-f", "epub")


def test_a_notebook_has_its_cells_translated_and_not_their_output(tmp_path):
    printed = {"output_type": "stream", "name": "stdout", "text": "# Say it.\n"}
    cell = {"cell_type": "code", "metadata": {}, "execution_count": 1, "outputs": [printed]}
    title = {"cell_type": "markdown", "metadata": {}, "source": "# Cells"}
    metadata = {"language_info": {"name": "python", "pygments_lexer": "ipython3"}}
    cells = [title, cell | {"source": "%time say()  # Say it."}, cell | {"source": "# Say it."}]
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4}
    conf = CONF + 'extensions += ["myst_nb"]\nnb_execution_mode = "off"\n'
    book = TestBook(tmp_path, {"source/index.ipynb": json.dumps(notebook)}, conf)
    book.translate("index", {"Say it.": "说出来。"})
    book.html("-l", "zh_CN")
    page = book.page(language="zh_CN")
    assert page.select(".cell_input")[-1].get_text().strip() == "# 说出来。"
    assert page.select(".cell_output")[-1].get_text().strip() == "# Say it."


def test_the_epub(built):
    (path,) = (built.root / "build").glob("epub/*zh_CN.epub")
    with zipfile.ZipFile(path) as archive:
        pages = {name.rpartition("/")[2]: archive.read(name) for name in archive.namelist()}
    assert b"rows.xhtml#printed" in pages["index.xhtml"]
    assert all(
        each in pages["rows.xhtml"].decode()
        for each in ("数一数行。", "行的数目。", "large    12,000")
    )


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("12,000\n<span", "12,001\n<span", "the translated output of rows reads"),
        ("large    12,000", "large    12,001", "the output of rows reads"),
        ("proof-translated", "other", "the translated output of rows is missing"),
        ("1000", "100", "the script of rows reads"),
        ("打招呼", "再见", "missing or changed"),
    ],
)
def test_the_audit_confirms_what_is_translated(built, old, new, problem):
    name, audit = "build/html/zh_CN/index.html", ("audit", "-f", "html", "-l", "zh_CN")
    right = built.read(name)
    try:
        built.edit(name, old, new)
        assert problem in built.run(*audit, ok=False)
    finally:
        built.write({name: right})


def test_faults_have_their_lines(book):
    book.edit("locale/zh_CN/LC_MESSAGES/index.po", "比较小的一种", "小 1")
    book.edit("source/index.md", ":translate: done", ":translate: {n} rows in all | done | gone")
    lines = book.read("locale/zh_CN/LC_MESSAGES/index.po").split("\n")
    line = lines.index('msgstr "小 1"')
    for said in book.run("check", ok=False), book.html("-l", "zh_CN", ok=False):
        assert f"index.po:{line}:" in said or f"index.po:{line + 1}:" in said
        assert "index.md:22: warning: :translate: 'gone' is not in the output of rows" in said


def test_a_block_that_is_translated_whole_wins(book):
    book.write({"conf.py": book.read("conf.py") + 'gettext_additional_targets = ["literal-block"]'})
    book.translate("index", WORDS | {"/* A long story. */\nint a;": "/* 整块 */\nint a;"})
    book.html("-l", "zh_CN")
    text = book.page(language="zh_CN").get_text()
    assert "/* 整块 */" in text and "# 打招呼。" in text
    book.run("audit", "-f", "html", "-l", "zh_CN")


def test_without_the_settings_only_listed_phrases_are_messages(book):
    book.write({"conf.py": book.read("conf.py").replace("True", "False")})
    book.html("-l", "zh_CN")
    page = book.page(language="zh_CN")
    assert page.select_one(".proof-translated pre").get_text() == PRINTED.replace("done", "完成")
    assert "# Say hello." in page.get_text()


@pytest.mark.tools("xelatex")
def test_the_pdf(book):
    book.run("build", "-f", "pdf", "-l", "zh_CN")
    book.run("audit", "-f", "pdf", "-l", "zh_CN")
    (path,) = (book.root / "build").glob("pdf/*zh_CN.pdf")
    text = "".join("".join(page.extract_text().split()) for page in PdfReader(path).pages)
    assert all(each in text for each in ("共12行", "12rowsinall", "数一数行", "原始输出见第"))
