"""Other languages, faults, rebuilding, and the author's own LaTeX settings."""

import os
import re
import shutil
import subprocess

import pytest
from books import MYST, TestBook
from mishaps import picture
from pypdf import PdfReader

from proofbook.base.languages import ENGLISH
from proofbook.book import Book
from proofbook.formats.pdf import typeset

needs_tex = pytest.mark.tools("xelatex", "pdftotext", "cjk-fonts")
EPOCH = {"SOURCE_DATE_EPOCH": "1700000000"}
RAW = "```{raw} latex\n\\nonsense\n```"
PAGES = {
    "source/index.md": "# Test Book\n\n```{toctree}\n:numbered:\n\none\n```\n",
    "source/one.md": "# One\n\nSome words.\n",
}


def text_in(path):
    return " ".join(subprocess.check_output(["pdftotext", path, "-"], encoding="utf-8").split())


def pdf_of(book, language="en"):
    return book.root / "build" / "pdf" / f"test-book-{language}.pdf"


@needs_tex
def test_languages_need_no_setting(tmp_path):
    samples = {
        "es": ("¿Qué año? «Ñandú» ÁÉÍÓÚ ü", "14 de noviembre de 2023", "Capítulo 1"),
        "ja": ("計算グラフは「速い」。", "2023年11月14日", "第 1 章"),
        "ko": ("계산 그래프는 빠르다.", "2023년 11월 14일"),
        "ru": ("Съешь ещё этих булок.", "14 ноября 2023"),
        "zh-Hant": ("計算圖很快。", "2023年11月14日"),
    }
    book = TestBook(tmp_path, PAGES)
    for language, (sentence, *_words) in samples.items():
        book.translate("one", {"Some words.": sentence}, language)
    book.edit("source/one.md", "Some words.", "Some words.\n\nCode.")
    book.translate("one", {"Some words.": samples["ja"][0], "Code.": "コードチェック" * 40}, "ja")
    book.run("build", "-f", "pdf", *(f"-l{language}" for language in samples), env=EPOCH)
    for language, expected in samples.items():
        text = text_in(pdf_of(book, language))
        assert language == "ja" or expected[0] in text  # pdftotext sees a space after 」
        for words in expected:
            assert words.replace(" ", "") in text.replace(" ", "")
        assert PdfReader(pdf_of(book, language)).root_object["/Lang"] == language
    lines = subprocess.check_output(["pdftotext", pdf_of(book, "ja"), "-"], encoding="utf-8")
    assert not {line[:1] for line in lines.splitlines()} & set("ーェッ")


@needs_tex
def test_a_missing_glyph_names_its_source(tmp_path):
    files = {"source/one.md": "# One\n\nSome words.\n\nA \U0010fff1.\n\n```{proof} wild\n```\n"}
    book = TestBook(tmp_path, PAGES | files | {"proofs/wild.py": "print(chr(0x10FFF2))\n"})
    book.translate("one", {"One": "Uno", "Some words.": "Un \U0010fff3."}, "es")
    said = book.run("build", "-f", "pdf", "-l", "es")
    assert r"one.md:5: warning: no font of the PDF (es) has '\U0010fff1' (U+10FFF1)" in said
    assert r"one.po:7: warning: no font of the PDF (es) has '\U0010fff3'" in said
    assert r"wild.py: warning: proof wild: no font of the PDF (es) has '\U0010fff2'" in said
    assert "A \U0010fff1" in text_in(pdf_of(book, "es"))


@needs_tex
def test_rebuilding(tmp_path):
    """One story, because each build takes seconds."""
    files = {"source/one.md": "# One\n\nSome words.\n\n```{proof} sum\n```\n"}
    book = TestBook(tmp_path / "first", PAGES | files | {"proofs/sum.py": "print(1 + 1)\n"})
    book.run("build", "-f", "pdf", env=EPOCH)
    good = pdf_of(book).read_bytes()

    book.edit("source/one.md", "Some words.", RAW)
    said = book.run("build", "-f", "pdf", ok=False, env=EPOCH)
    assert "one.md:3: error: LaTeX: Undefined control sequence" in said
    assert r"\nonsense" in said and len(said.splitlines()) < 8
    assert pdf_of(book).read_bytes() == good

    book.edit("source/one.md", RAW, "## Added\n\n" + "More words.\n\n" * 60)
    book.run("build", "-f", "pdf", env=EPOCH)
    elsewhere = shutil.copytree(book.root, tmp_path / "second", ignore=lambda *_: ["build"])
    clean = TestBook(elsewhere)
    clean.run("build", "-f", "pdf", env=EPOCH)
    assert good != pdf_of(book).read_bytes() == pdf_of(clean).read_bytes()

    (log,) = (book.root / "build" / "cache" / "en" / "typeset").glob("*.log")
    written = log.stat().st_mtime_ns
    pdf_of(book).unlink()
    book.run("build", "-f", "pdf", env=EPOCH)
    assert log.stat().st_mtime_ns == written
    assert pdf_of(book).read_bytes() == pdf_of(clean).read_bytes()


@needs_tex
@pytest.mark.tools("latexmk", "make")
def test_plain_sphinx_with_the_authors_settings(tmp_path):
    elements = {
        "papersize": "a4paper",
        "fontpkg": r"\setmainfont{FreeSerif}",
        "preamble": r"\newcommand\mine{From the preamble.}",
    }
    files = {"source/one.md": "# One\n\nSome words.\n\n```{raw} latex\n\\mine\n```\n"}
    book = TestBook(tmp_path, PAGES | files, MYST + f"latex_elements = {elements!r}\n")
    book.translate("one", {"Some words.": "喆堃镕。"})
    arguments = "-M", "latexpdf", "source", "out", "-c", ".", "-D", "language=zh_CN"
    book.run(*arguments, module="sphinx", env={"LATEXOPTS": "-halt-on-error"})
    pdf = book.root / "out" / "latex" / "testbook.pdf"
    assert "喆堃镕。 From the preamble." in text_in(pdf)
    assert "第1章" in text_in(pdf).replace(" ", "")
    assert round(PdfReader(pdf).pages[0].mediabox.width) == 595
    fonts = subprocess.check_output(["pdffonts", pdf], encoding="utf-8")
    assert "FreeSerif" in fonts and "Charter" not in fonts


@needs_tex
def test_a_book_of_one_page_keeps_its_title_and_sections(tmp_path):
    page = "# Notes\n\nFirst words.\n\n## Detail\n\n$$" + "x + " * 60 + "1$$\n"
    book = TestBook(tmp_path, {"source/index.md": page})
    said = book.run("build", "-f", "pdf")
    assert re.search("index.md:7: warning: this formula .* half", said)
    _contents, chapter, (section,) = PdfReader(pdf_of(book)).outline
    assert (chapter.title, section.title) == ("Notes", "Detail")


@needs_tex
def test_an_endless_loop_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(typeset, "_PATIENCE", 1)
    book = Book.open(TestBook(tmp_path, PAGES).root)
    latex = tmp_path / "latex"
    latex.mkdir()
    (latex / "loop.tex").write_text(r"\def\again{\again}\again", encoding="utf-8")
    manifest = '{"engine": "xelatex", "designed": true, "documents": ["loop.tex"]}'
    (latex / typeset.MANIFEST).write_text(manifest, encoding="utf-8")
    (fault,) = typeset.typeset(book, ENGLISH, latex, tmp_path / "loop.pdf")
    assert "was stopped" in fault.message


@needs_tex
@pytest.mark.tools("latexmk", "pdflatex")
def test_the_authors_engine_is_used(tmp_path):
    conf = 'latex_engine = "pdflatex"\nlatex_elements = {"fontpkg": r"\\usepackage{times}"}\n'
    book = TestBook(tmp_path, PAGES, conf)
    book.run("build", "-f", "pdf")
    assert "pdfTeX" in PdfReader(pdf_of(book)).metadata.producer
    assert "Some words." in text_in(pdf_of(book))


@needs_tex
@pytest.mark.parametrize(
    "engine", ["xelatex", pytest.param("pdflatex", marks=pytest.mark.tools("latexmk", "pdflatex"))]
)
def test_tex_reads_nothing_outside_its_folder(tmp_path, engine):
    conf = f'latex_engine = "{engine}"\nlatex_additional_files = ["listed.tex"]\n'
    conf += 'latex_elements = {"fontpkg": ""}\n' * (engine != "xelatex")
    page = "# One\n\n![Dot](dot.png)\n\n```{raw} latex\n\\input{listed.tex}\n```\n"
    files = {"source/one.md": page, "source/dot.png": picture(0), "listed.tex": "Own words."}
    book = TestBook(tmp_path, PAGES | files, conf)
    book.run("build", "-f", "pdf")
    assert "Own words." in text_in(pdf_of(book))
    for path in (tmp_path / "listed.tex", "../../../../listed.tex"):
        book.write({"source/one.md": page.replace("listed.tex", str(path))})
        said = book.run("build", "-f", "pdf", ok=False, env={"TEXMFOUTPUT": str(tmp_path)})
        assert f"TeX may not read {path}" in said


@needs_tex
def test_a_preamble_may_name_a_file_outside(tmp_path):
    conf = f"latex_elements = {{'preamble': r'\\input{{{tmp_path}/macros}}'}}\n"
    book = TestBook(tmp_path / "book", PAGES, conf)
    for words in ("Old words.", "New words."):
        (tmp_path / "macros.tex").write_text(rf"\AtEndDocument{{{words}}}", encoding="utf-8")
        book.run("build", "-f", "pdf")
        assert words in text_in(pdf_of(book))


@needs_tex
def test_damage_to_what_tex_kept_costs_only_time(tmp_path):
    book = TestBook(tmp_path, PAGES)
    book.run("build", "-f", "pdf", env=EPOCH)
    for path in (tmp_path / "build/cache/en/typeset").glob("*.aux"):
        path.write_text(r"\nonsense{", encoding="utf-8")
    book.edit("source/one.md", "Some", "Other")
    book.run("build", "-f", "pdf", env=EPOCH)
    assert "Other words." in text_in(pdf_of(book))


def test_without_tex_it_says_what_to_install(tmp_path):
    book = TestBook(tmp_path, PAGES)
    assert "texlive-xetex" in book.run("build", "-f", "pdf", ok=False, env={"PATH": os.devnull})


@pytest.mark.parametrize("setting", ["proofbook_cover", "proofbook_accent"])
def test_a_bad_identity_names_the_setting(tmp_path, setting):
    book = TestBook(tmp_path, PAGES, f'{setting} = "nothing"\n')
    said = book.sphinx("latex", "out", ok=False)
    assert "conf.py" in said and setting in said
