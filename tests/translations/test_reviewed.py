"""A person's mark: how it is made, when it falls, and who tells of it."""

import json
import subprocess
import zipfile

import pytest
from books import TestBook, text_of
from bs4 import BeautifulSoup

from proofbook.translations.po import Entry
from proofbook.translations.po.edit import with_comments
from proofbook.translations.po.read import read_catalog
from proofbook.translations.reviewed import awaits_seal, is_reviewed, with_review

PO = "locale/de/LC_MESSAGES/page.po"
KNEAD = "Knead the dough for a while."


@pytest.fixture
def book(tmp_path):
    files = {
        "source/index.md": "# Bread\n\n```{toctree}\npage\n```\n",
        "source/page.md": f"# Dough\n\n{KNEAD}\n\nLet it rise.\n",
    }
    book = TestBook(tmp_path, files, 'proofbook_model_translated = ["de"]')
    book.translate("index", {"Bread": "Brot"}, "de")
    book.translate("page", {"Dough": "Teig", KNEAD: "Knete den Teig.", "Let it rise.": ""}, "de")
    return book


def reviewed(book):
    language = json.loads(book.run("status", "--json"))["languages"]["de"]
    return language["reviewed"]["messages"], language["only_model_translated_words"]


def notice(book):
    book.html("-l", "de")
    return text_of(book.page(language="de").select_one(".notice-by-model"))


def test_a_mark_holds_for_one_source():
    entry = with_review(Entry("Wait.", "Warte.", comments=("reviewed by nobody yet",)), True)
    signed = Entry("Wait.", "Warte.", comments=(f"{entry.comments[1].title()} by me",))
    assert is_reviewed(entry) and is_reviewed(signed) and with_review(signed, True) == signed
    assert with_review(entry, False).comments == ("reviewed by nobody yet",)
    for other in ({"context": "verb"}, {"flags": ("fuzzy",)}):
        assert not is_reviewed(Entry("Wait.", "Warte.", comments=entry.comments, **other))
    bare = Entry("Wait.", "Warte.", comments=("Reviewed",))
    assert awaits_seal(bare) and not is_reviewed(bare)
    assert not awaits_seal(Entry("Wait.", "Warte.", comments=("reviewed",), previous="Stop."))


@pytest.mark.parametrize(("encoding", "end"), [("utf-8-sig", "\r\n"), ("utf-16", "\n")])
def test_only_the_mark_is_written(tmp_path, encoding, end):
    typed = 'msgid "a"\nmsgstr "ä"\n\n\n\n#mine\n# reviewed\n#: x.md\nmsgid ""\n"b"\nmsgstr   "c"'
    (path := tmp_path / "a.po").write_bytes(typed.replace("\n", end).encode(encoding))
    first, second = (with_review(each, True) for each in read_catalog(path).entries)
    wanted = f"# {first.comments[0]}\n" + typed.replace("reviewed", second.comments[1])
    assert with_comments(path, [first, second]) == wanted.replace("\n", end).encode(encoding)


@pytest.mark.slow
def test_status_and_the_notice_follow_the_marks(book):
    assert "kein" in notice(book) and "model-translated: 100%, 8 of 8" in book.run("status")
    before = book.read(PO)
    assert "1 marked" in book.run("review", f"{PO}:8")
    assert reviewed(book) == (1, 2) and "25 %" in notice(book)
    assert "kein" not in notice(book)
    review = BeautifulSoup(book.read("build/html/de/_review/pages/page.html"), "html.parser")
    assert [KNEAD in text_of(row) for row in review.select("tr:has(.reviewed)")] == [True]
    book.run("build", "-f", "epub", "-l", "de")
    epub = zipfile.ZipFile(book.root / "build/epub/test-book-de.epub")
    assert any("25\xa0%".encode() in epub.read(name) for name in epub.namelist())
    book.sphinx("latex", "tex", "-D", "language=de")
    assert r"25~\% sind noch" in next((book.root / "tex").glob("*.tex")).read_text("utf-8")

    book.edit("locale/de/LC_MESSAGES/index.po", 'msgid "Bread"', '# reviewed\nmsgid "Bread"')
    assert "`proofbook review -l de` is run: 1." in book.run("status")
    book.run("review")
    assert "outdated, missing or faulty: 1" in book.run("review", "source/page.md")
    assert reviewed(book) == (3, 0) and "die ganze Übersetzung" in notice(book)
    own = "This edition is model-translated, and no person has reviewed it."
    book.translate("proofbook", {f"{own} Corrections are welcome.": "Von der Maschine."}, "de")
    assert notice(book).startswith("Diese Ausgabe wurde von einem Modell übersetzt. Korrekturen")
    own = "This edition is model-translated."
    book.translate("proofbook", {f"{own} Corrections are welcome.": "Von der Maschine."}, "de")
    assert notice(book).startswith("Von der Maschine. Ein Mensch hat einen Teil")
    book.run("review", "--undo", "page")
    assert book.read(PO) == before
    assert "did you mean 'page'" in book.run("review", "pgae", ok=False)
    assert "page.po:99: error: no entry" in book.run("review", f"{PO}:99", ok=False)


@pytest.mark.tools("msgmerge")
@pytest.mark.parametrize("tool", ["update", "msgmerge"])
def test_the_mark_falls_whichever_tool_merges(book, tool):
    book.run("review", "page")
    book.edit("source/page.md", "a while", "a long while")
    if tool == "update":
        book.run("update")
    else:
        book.write({"new.pot": book.read(PO).replace("a while", "a long while")})
        subprocess.run(
            ["msgmerge", "-qU", "--backup=off", PO, "new.pot"], cwd=book.root, check=True
        )
    book.edit(PO, "#, fuzzy\n", "")
    assert book.read(PO).count("# reviewed: ") == 2 and reviewed(book) == (1, 8)
