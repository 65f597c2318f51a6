"""--keep-going gives a PDF whatever TeX fails on, and the next build still stops."""

import re

import pytest
from books import MYST, TestBook
from finished import TEX, pdftotext

pytestmark = pytest.mark.tools(*TEX)
RAW = {
    "unknown": r"\nonsense",
    "open": r"\textbf{never closed",
    "list": r"\begin{itemize}",
    "file": r"\input{no-such-file}",
    "math": "a_b",
}


def test_each_block_that_fails_is_shown_as_text(tmp_path):
    blocks = [f"```{{raw}} latex\n{raw}\n```\n\nAfter {name}." for name, raw in RAW.items()]
    sound = "```{raw} latex\n\\textbf{Sound}\n```\n\nGood $\\gamma$, bad $\\oops$."
    page = "\n\n".join(["# One", *blocks, sound, "- item\n\n  ```{raw} latex\n  \\deep\n  ```\n"])
    conf = MYST + 'latex_elements = {"preamble": r"\\usepackage{no-such-package}"}\n'
    book = TestBook(tmp_path, {"source/index.md": page}, conf)
    pdf = tmp_path / "build/pdf/test-book-en.pdf"
    said = book.run("build", "-f", "pdf", "--keep-going")
    lines = sorted(map(int, re.findall(r"index.md:(\d+): warning", said)))
    assert lines == [3, 9, 15, 21, 27, 37, 41]
    assert "conf.py: warning: LaTeX: File `no-such-package.sty' not found" in said
    text = " ".join(pdftotext(pdf).split())
    assert all(f"{raw} After {name}." in text for name, raw in RAW.items())
    assert r"SoundGoodγ,bad\oops." in text.replace(" ", "") and r"\textbf{Sound}" not in text

    again = book.run("build", "-f", "pdf", "--keep-going")
    assert again.count("warning:") == said.count("warning:")
    assert "error: LaTeX: File `no-such-package.sty'" in book.run("build", "-f", "pdf", ok=False)
