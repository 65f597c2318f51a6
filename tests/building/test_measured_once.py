"""One run of a proof, whatever is built, and the same characters in every edition."""

import json
import shutil
import subprocess
import zipfile

import pytest
from books import TestBook, main_of, text_of
from bs4 import BeautifulSoup

PROOF = """\
# /// script
# [tool.proofbook]
# inputs = ["data.txt"]
# ///
import random
from pathlib import Path

import _help

with open({counter!r}, "a") as counter:
    counter.write("x")
measured = {{
    "number": random.randrange(10**8, 10**9),
    "text": 'it\\'s "so" -- 50% & more',
    "sum": 100 + _help.PART + int(Path(__file__).with_name("data.txt").read_text()),
}}
print("drew", measured["number"])
assert measured["number"] > 0, "The number is positive."
"""
SENTENCE = "It gave {measured}`dice.number` and {measured}`dice.text` today."
OTHER = "The sum is {measured}`dice.sum` here."


class Dice(TestBook):
    def __init__(self, folder):
        self.counter = folder / "runs"
        index = f"# Dice\n\n{SENTENCE}\n\n```{{proof}} dice\n```\n\n```{{toctree}}\nother\n```\n"
        files = {
            "source/index.md": index,
            "source/other.md": f"# Other\n\n{OTHER}\n",
            "proofs/dice.py": PROOF.format(counter=str(self.counter)),
            "proofs/_help.py": "PART = 20\n",
            "proofs/data.txt": "3\n",
        }
        super().__init__(folder / "book", files)
        self.translate(
            "index", {SENTENCE: "得到 {measured}`dice.text` 和 {measured}`dice.number`。"}
        )
        self.translate("other", {OTHER: "和是 {measured}`dice.sum`。"})

    @property
    def runs(self):
        return len(self.counter.read_text())

    def assert_shown_in(self, text):
        values = json.loads(self.read("proofs/records/dice.json"))["values"]
        text = "".join(text.split())
        assert text.count(str(values["number"])) >= 2  # quoted, and printed
        assert "".join(values["text"].split()) in text


@pytest.fixture
def book(tmp_path):
    return Dice(tmp_path)


@pytest.mark.tools("xelatex", "pdftotext", "cjk-fonts")
def test_six_editions_show_one_run(book):
    said = book.run("build")
    assert "warning" not in said
    assert "build/pdf/test-book-zh_CN.pdf" in said
    for language in ("en", "zh_CN"):
        book.assert_shown_in(text_of(book.page(language=language)))
        pdf = book.root / f"build/pdf/test-book-{language}.pdf"
        book.assert_shown_in(subprocess.check_output(["pdftotext", pdf, "-"]).decode())
        with zipfile.ZipFile(book.root / f"build/epub/test-book-{language}.epub") as epub:
            book.assert_shown_in(BeautifulSoup(epub.read("index.xhtml"), "html.parser").get_text())
    book.run("audit")
    assert book.runs == 1


@pytest.mark.slow
def test_plain_sphinx_builds_at_the_same_moment_share_one_run(book):
    options = "-c", ".", "-b", "html", "-W", "-j", "2"
    builds = {
        language: book.start("sphinx", *options, "-D", f"language={language}", "source", language)
        for language in ("en", "zh_CN")
    }
    for language, build in builds.items():
        said = build.communicate()[0]
        assert build.returncode == 0, said
        book.assert_shown_in(text_of(main_of(book.root / language / "index.html")))
    assert "得到" in text_of(main_of(book.root / "zh_CN/index.html"))
    assert book.runs == 1


@pytest.mark.slow
def test_eight_builds_at_once(book):
    builds = [book.start("proofbook", "build", "-f", "html") for _ in range(8)]
    said = [build.communicate()[0] for build in builds]
    assert [build.returncode for build in builds] == [0] * 8, said
    book.assert_shown_in(text_of(book.page(language="zh_CN")))
    assert book.runs == 1


@pytest.mark.slow
def test_what_leaves_a_proof_alone_runs_nothing(book, tmp_path):
    book.sphinx("gettext", "pot")
    assert not book.counter.exists()
    assert "The number is positive." in book.read("pot/index.pot")
    book.html()
    assert book.html().count("up to date") == 2
    book.edit("source/other.md", "# Other", "# Another")
    book.edit("locale/zh_CN/LC_MESSAGES/index.po", "得到", "结果是")
    book.html()
    assert "结果是" in text_of(book.page(language="zh_CN"))
    shutil.rmtree(book.root / "build")
    book.root = book.root.rename(tmp_path / "移动 过的")
    for path in book.root.rglob("*.*"):
        if path.is_file():
            path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    book.html(env={"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0"})
    book.assert_shown_in(text_of(book.page(language="zh_CN")))
    assert book.runs == 1


@pytest.mark.slow
def test_an_edit_to_a_script_helper_or_input_runs_it_once(book):
    book.html()
    edits = [("dice.py", "100 +", "400 +", 423), ("_help.py", "20", "50", 453)]
    for runs, (name, old, new, total) in enumerate([*edits, ("data.txt", "3", "6", 456)], 2):
        book.edit(f"proofs/{name}", old, new)
        book.html()
        assert book.runs == runs
        assert f"The sum is {total} here" in text_of(book.page("other"))
        assert f"和是 {total}。" in text_of(book.page("other", "zh_CN"))


def test_a_broken_claim_stops_the_build_and_keeps_the_record(book):
    book.html()
    record = book.read("proofs/records/dice.json")
    book.edit("proofs/dice.py", "> 0", "< 0")
    assert "dice.py:18: error" in book.html(ok=False)
    assert "dice.py:18: error" in book.sphinx("html", "out", ok=False)
    assert book.read("proofs/records/dice.json") == record
    assert "< 0" not in text_of(book.page())
