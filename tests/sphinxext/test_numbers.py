"""Arithmetic, marks, plurals, tables and expectations, on the manual's own examples."""

import re
import shutil
import subprocess

import pytest
from books import MYST, TestBook, examples, text_of
from finished import TEX, epub_text, pdftotext

pytestmark = pytest.mark.slow

PROOF = examples("numbers.md", "python")[0]
QUOTING, EXPECTING, TABLE = examples("numbers.md", "md")
DRAWING = """from matplotlib.figure import Figure

def bars(records, _):
    figure = Figure(figsize=(4, 2))
    axes = figure.add_subplot(ylim=(0, 1), title="torch 2.13")
    axes.text(0.1, 0.2, f"{records['copy']['bytes'] / 10:,.1f} B")
    axes.text(0.1, 0.6, f"lr={1 / 8}", family="monospace")
    return figure
"""
RUSSIAN = (
    "{measured}`copy.kinds.fresh.faults:,` {plural}`сбой|сбоя|сбоев|сбоя`,"
    " {choice}`memory = память | compute = ядра <copy.limit>`."
)
FAULTS = (
    "{measured}`copy.kinds.fresh.faults:,` faults,"
    " {choice}`memory = memory | compute = cores <copy.limit>`."
)


def book_of(root, page, conf=""):
    files = {"proofs/copy.py": PROOF, "source/index.md": f"# Copies\n\n{page}\n"}
    return TestBook(root, files, MYST + conf)


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    drawing = "```{drawing} bars\n:alt: Bars\n```\n\n$$\nb = {measured}`copy.bytes:,`\n$$\n"
    page = "\n".join([QUOTING, EXPECTING, TABLE, FAULTS, "", drawing, "```{proof} copy\n```"])
    book = book_of(tmp_path_factory.mktemp("numbers"), page)
    book.write({"source/drawings/bars.py": DRAWING})
    book.translate("index", {"Buffer": "Puffer", "A fresh one": "Ein neuer"}, "de")
    book.translate("index", {FAULTS: RUSSIAN}, "ru")
    assert "warning" not in book.run("build", "-f", "html", "-f", "epub")
    return book


def rows(book, language):
    table = book.page(language=language).select_one("table.measured-table")
    return [[text_of(cell) for cell in row.select("th, td")] for row in table.select("tr")]


def test_the_manuals_sentence(book):
    text = text_of(book.page())
    assert "It copies 34.8 KiB with 3 adds, in 10.0 ± 1.3 µs, so t=9.5n." in text
    assert "It takes 1 fault, and is bound by the memory." in text
    assert "expect" not in text and "bear out" not in text


def test_each_language_has_its_own_marks_and_plurals(book):
    german = text_of(book.page(language="de"))
    assert "34,8 KiB" in german and "t=9,5n" in german and "b=35.594" in german
    assert "1 fault," in german  # the passage is still English
    assert "4\xa0096 сбоев, память." in book.page(language="ru").get_text()


def test_a_drawing_has_them_where_it_formats_a_number(book):
    def labels(language):
        svg = next(book.root.glob(f"build/html/{language}/_drawings/*.svg")).read_text("utf-8")
        return set(re.findall(r">([^<>]+)</text>", svg))

    assert {"3,559.4 B", "0.2"} <= labels("en")
    assert {"3.559,4 B", "0,2", "torch 2.13", "lr=0.125"} <= labels("de")


def test_a_table_has_translated_headings_and_no_cell_is_a_message(book):
    assert rows(book, "de") == [
        ["Puffer", "Faults", "Time (ms)"],
        ["Ein neuer", "4.096", "0,0132"],
        ["One that is reused", "1", "0,0095"],
    ]
    assert len(book.page().select("table .text-right")) == 6
    book.run("update", "-l", "ja")
    catalog = book.read("locale/ja/LC_MESSAGES/index.po")
    assert 'msgid "What each copy costs."' in catalog
    assert "row." not in catalog and "reused.us" not in catalog
    shutil.rmtree(book.root / "locale" / "ja")


def test_the_audit_confirms_the_cells_and_the_marks(book):
    book.run("audit", "-f", "html", "-f", "epub")
    assert "4.096" in epub_text(book.root / "build/epub/test-book-de.epub")
    page = "build/html/de/index.html"
    whole = book.read(page)
    book.edit(page, ">0,0095<", ">0.0095<")
    said = book.run("audit", "-l", "de", "-f", "html", ok=False)
    book.write({page: whole})
    assert "reads '0.0095', but the record has '0,0095'" in said


@pytest.mark.tools(*TEX)
def test_the_pdf(book):
    assert "warning" not in book.run("build", "-l", "ru", "-f", "pdf")
    book.run("audit", "-l", "ru", "-f", "pdf")
    text = "".join(pdftotext(book.root / "build/pdf/test-book-ru.pdf", "-layout").split())
    assert "Afreshone40960,0132" in text and "t=9,5n" in text and "b=35594" in text


def test_a_table_from_keys_alone_and_a_setting_that_keeps_the_marks(tmp_path):
    page = "```{measured-table} copy.kinds\n:format: ,.1f\n```"
    book = book_of(tmp_path, page, "proofbook_english_numbers = True\n")
    book.translate("index", {"Copies": "Kopien"}, "de")
    book.html("-l", "de")
    assert rows(book, "de")[:2] == [["", "faults", "us"], ["fresh", "4,096.0", "13.2"]]


def test_a_false_expectation_is_an_error_and_a_readers_edition_is_marked(tmp_path):
    book = book_of(tmp_path, EXPECTING)
    book.html()
    book.edit("proofs/copy.py", '"us": 9.5', '"us": 14.5')
    problem = "source/index.md:5: error: this run does not bear out `copy.kinds.reused.us <"
    for said in (book.html(ok=False), book.run("check", ok=False)):
        assert (
            problem in said and "copy.kinds.reused.us = 14.5, copy.kinds.fresh.us = 13.25" in said
        )
    assert "index.md:5: warning: " in book.html("--keep-going")
    assert "do not bear out the passage above" in text_of(book.page().select_one("p + .notice"))
    assert problem in book.html(ok=False)


def test_faults_have_their_lines_in_check_and_in_build(tmp_path):
    blocks = {
        "{measured}`= copy.bytes / (copy.faults - 1)`": "divides by zero",
        "{plural}`fault|faults`": "needs a {measured} before it",
        "{plural}`a|b|c <copy.faults>`": "takes 2 forms",
        "{choice}`disk = the disk <copy.limit>`": "is 'memory', and this {choice} has no words",
        "$x = {measured}`copy.byte`$": "did you mean 'bytes'",
        "```{expect} copy.bytes\n```": "needs a comparison",
        "```{expect} cpy.bytes > 1\n```": "no proof named 'cpy'",
        "```{measured-table} copy.bytes\n```": "no members",
        "```{measured-table} copy.kinds\nTime <row.ms>\n```": "has no key 'ms'",
        "```{measured-table} copy.kinds\nTime\n```": "write a line",
    }
    book = book_of(tmp_path, page := "\n\n".join(blocks))
    for said in (book.html(ok=False), book.run("check", ok=False)):
        told = dict(re.findall(r"index.md:(\d+): error: (.*)", said))
        for block, problem in blocks.items():
            assert problem in told[str(3 + f"{page}\n\n".partition(f"{block}\n\n")[0].count("\n"))]


@pytest.mark.parametrize(
    ("translation", "problem"),
    [
        (
            RUSSIAN.replace("|сбоев|сбоя", ""),
            "Russian takes 4 forms with | between them, as for 1 | 2",
        ),
        (RUSSIAN.replace("memory =", "память ="), "must stay as the source has it"),
        (RUSSIAN.replace("сбоя`", "сбоя <copy.bytes>`"), "must follow a {measured} role"),
    ],
)
def test_a_translation_is_held_to_its_languages_forms(tmp_path, translation, problem):
    book = book_of(tmp_path, FAULTS)
    book.translate("index", {FAULTS: translation}, "ru")
    assert problem in book.run("check", ok=False)


def test_diff_and_measure_list_what_is_printed_differently(tmp_path):
    book = book_of(tmp_path, "\n".join([QUOTING, EXPECTING, TABLE]))
    book.write({"proofs/copy.py": f'{PROOF}print("one")\nassert measured, "It ran."\n'})
    book.run("measure")
    assert "git: " in book.run("diff", ok=False)
    for command in ("init -q", "add proofs", "-c user.name=a -c user.email=a commit -qm a"):
        subprocess.run(["git", *command.split()], cwd=tmp_path, check=True)
    assert book.run("diff") == "No changes to what the book prints.\n"
    assert "no revision is named 'nope'" in book.run("diff", "nope", ok=False)

    edits = {"35594": "35600", '"faults": 1,\n': '"faults": 2,\n', "13.25": "8.5"}
    for old, new in (edits | {'"one"': '"two"', "It ran": "It ended"}).items():
        book.edit("proofs/copy.py", old, new)
    said, listed = book.run("measure"), book.run("diff")
    assert said.endswith(listed)
    assert listed.splitlines() == [
        "source/index.md:5:",
        "  - It takes 1 fault, and is bound by the memory.",
        "  + It takes 2 faults, and is bound by the memory.",
        "source/index.md:15: table",
        "  - = copy.kinds.fresh.us / 1000:.4f: 0.0132",
        "  + = copy.kinds.fresh.us / 1000:.4f: 0.0085",
        *("proofs/copy.py: the output of copy", "  - one", "  + two"),
        *("proofs/copy.py: the claims of copy", "  - It ran.", "  + It ended."),
        "source/index.md:10: error: this run does not bear out `copy.kinds.reused.us <"
        " copy.kinds.fresh.us`: copy.kinds.reused.us = 9.5, copy.kinds.fresh.us = 8.5",
        'source/index.md:10: error: this run does not bear out `copy.limit == "memory" and'
        " copy.faults <= 1`: copy.limit = 'memory', copy.faults = 2",
        "4 changes to what the book prints.",
    ]


def test_a_page_compares_two_set_ups(tmp_path):
    page = "{measured}`copy.bytes@pi-4.1:,`, {measured}`= copy.bytes@pi-4.1 / copy.bytes:.1f`."
    book = book_of(tmp_path, page)
    book.run("verify", "--save", "pi-4.1")
    book.edit("proofs/copy.py", "35594", "17797")
    for said in (book.html(), book.run("check")):
        assert "index.md:3: warning: the run of copy on pi-4.1 is of an older script" in said
    assert "35,594, 2.0." in text_of(book.page())


def test_an_older_book_keeps_its_proofs_in_a_folder_named_setups(tmp_path):
    book = book_of(tmp_path, "It is {measured}`copy.bytes`.")
    book.run("measure")
    (tmp_path / "proofs/setups").mkdir()
    (tmp_path / "proofs/copy.py").rename(tmp_path / "proofs/setups/copy.py")
    book.html()
    assert "It is 35594." in text_of(book.page())
