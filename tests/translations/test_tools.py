"""sphinx-intl itself, and what Poedit 3.2.2 and Weblate 5.14.3 saved.

In saved/, zh_CN.po is a catalog of `update`'s after two edits in that program, and es.po is a
language that the program started from the template of `make gettext`.
"""

import shutil
import subprocess
from pathlib import Path

import pytest
from books import TestBook, text_of

from proofbook.translations.po.read import read_catalog

SAVED = Path(__file__).with_name("saved")
CONF = 'locale_dirs = [__file__.replace("conf.py", "locale")]\n'


def lighthouse(root, conf=CONF):
    shutil.copytree(SAVED / "book", root, dirs_exist_ok=True)
    return TestBook(root, conf=conf)


def catalogs(book):
    return {path: path.read_bytes() for path in book.root.glob("locale/**/*.po")}


def intl(book, *arguments):
    return book.run(*arguments, module="sphinx_intl")


def templates_and_update(book, *arguments):
    book.run("sphinx", "gettext")
    return intl(book, "update", "-j", "1", *arguments)


@pytest.mark.slow
def test_sphinx_intl_finds_inits_book_up_to_date_and_starts_a_language(tmp_path):
    TestBook(tmp_path).run("init", "new")
    book = TestBook(tmp_path)
    book.root /= "new"
    before = catalogs(book)
    templates_and_update(book)
    assert catalogs(book) == before
    assert intl(book, "stat").count(" 0 fuzzy, 0 untranslated") == len(before)
    intl(book, "update", "-j", "1", "-l", "ko")
    assert "up to date" in book.run("update")


@pytest.mark.slow
def test_neither_sphinx_intl_nor_update_undoes_the_other(tmp_path):
    book = lighthouse(tmp_path, CONF + "gettext_uuid = True\n")
    book.write({"source/empty.md": "% i18n:skip\n# Nothing\n"})
    book.write({"locale/zh_CN/LC_MESSAGES/index.po": (SAVED / "poedit/zh_CN.po").read_bytes()})
    templates_and_update(book, "-l", "zh_CN", "-l", "fi")  # the tool ships no Finnish words
    assert "new words" in book.run("update", "--check")
    (behind,) = (each for each in book.run("check").splitlines() if "proofbook.catalog" in each)
    assert behind.startswith("locale/fi/LC_MESSAGES/proofbook.po")
    book.run("update")
    book.edit("source/index.md", "until noon.", "until one.\n\nGulls nest here.")
    for _ in range(2):
        templates_and_update(book)
        written = catalogs(book)
        assert "up to date" in book.run("update") and catalogs(book) == written
        book.edit("source/index.md", "Gulls", "Terns and gulls")
        book.run("update")
        written = catalogs(book)
        assert "Update" not in templates_and_update(book) and catalogs(book) == written
        book.edit("source/index.md", "Terns and gulls", "Gulls")
    sign = read_catalog(book.root / "locale/zh_CN/LC_MESSAGES/index.po").get(
        "Open", "a sign on the door"
    )
    assert sign.msgstr == "营业中" and sign.extracted[0].startswith("TRANSLATORS: One word")
    assert sign.references[0] == "../../source/index.md:7"

    book.run("update")
    book.edit("source/index.md", "Supplies", "% TRANSLATORS: Food.\nSupplies")
    assert "Update" not in templates_and_update(book)  # it writes only for a new msgid
    assert "new notes" in book.run("update", "--check")
    book.run("update")
    assert "#. TRANSLATORS: Food.\n" in book.read("locale/fi/LC_MESSAGES/index.po")


@pytest.mark.slow
@pytest.mark.parametrize("tool", ["poedit", "weblate"])
def test_what_an_editor_saved_is_up_to_date_and_is_published(tmp_path, tool):
    book = lighthouse(tmp_path)
    paths = {code: f"locale/{code}/LC_MESSAGES/index.po" for code in ("zh_CN", "es")}
    saved = {path: (SAVED / tool / f"{code}.po").read_bytes() for code, path in paths.items()}
    book.write(saved)
    assert "index.po" not in book.run("update")
    book.html("-l", "zh_CN")
    page = text_of(book.page(language="zh_CN"))
    assert all(each in page for each in ("灯每夜转 720 圈", "营业中", "看守人睡到中午。"))

    gulls = "Gulls nest on the gallery in spring, and their young must be lifted off the stairs."
    book.edit("source/index.md", "Supplies", f"{gulls}\n\nSupplies")
    book.run("update")
    if tool == "poedit":  # Weblate wraps only what is edited in it
        gulls = '"\n"' + gulls.replace("off the ", 'off the "\n"')
    added = f'#: ../../source/index.md:11\nmsgid "{gulls}"\nmsgstr ""\n\n'
    assert book.read(paths["es"]).replace(added, "").encode() == saved[paths["es"]]
    assert read_catalog(book.root / paths["es"]).get("The lighthouse").msgstr == "El faro"


@pytest.mark.tools("msgfmt")
def test_the_check_that_poedit_runs_finds_a_damaged_role(tmp_path):
    book = lighthouse(tmp_path)
    book.run("update", "-l", "es")
    blank = book.read("locale/es/LC_MESSAGES/index.po")
    for role, status in {"{measured}": 0, "{medido}": 1, "measured": 1}.items():
        typed = blank.replace('turning."\nmsgstr ""', f'turning."\nmsgstr "{role}`lamp.turns`"')
        done = subprocess.run(
            ["msgfmt", "-c", "-o", "-", "-"], input=typed.encode(), capture_output=True
        )
        assert done.returncode == status, done.stderr
