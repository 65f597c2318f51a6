"""The book itself: the code that it shows runs, and each part has what it promises."""

import re
import shutil
import subprocess
import sys

import pytest
from books import ROOT
from markdown_it import MarkdownIt

from proofbook.book import Book
from proofbook.measuring.setups import setups_of

PARTS = sorted(ROOT.glob("source/[0-9]*.md"))


def fenced(text, kind):
    for token in MarkdownIt().parse(text):
        if token.type == "fence" and token.info.strip() == kind:
            yield token.content
        elif token.type == "fence" and token.info.startswith("{"):
            yield from fenced(token.content, kind)


# Some parts show only code that they include from a proof, which runs it.
WITH_CODE = [part for part in PARTS if "```python" in part.read_text(encoding="utf-8")]


@pytest.mark.slow
@pytest.mark.parametrize("part", WITH_CODE, ids=lambda part: part.stem)
def test_the_code_in_the_text_runs(part, tmp_path):
    blocks = list(fenced(part.read_text(encoding="utf-8"), "python"))
    assert blocks
    shutil.copy(ROOT / "proofs/gpt/_gpt.py", tmp_path)
    script = tmp_path / "page.py"
    script.write_text("\n".join(blocks), encoding="utf-8")
    run = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr


@pytest.mark.parametrize("part", PARTS, ids=lambda part: part.stem)
def test_a_part_is_whole(part):
    text = part.read_text(encoding="utf-8")
    assert text.count("```{proof}") >= 6
    assert text.count("```{drawing}") >= 4
    for needed in ("{depth}", "## What you can now say", "## A task", "{reference}"):
        assert needed in text
    assert text.count("{source}`") >= 3
    assert f"]({part.name})" in (ROOT / "source/index.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("part", PARTS, ids=lambda part: part.stem)
def test_every_answer_is_run(part):
    text = part.read_text(encoding="utf-8")
    answers = list(fenced(text, "{answer}"))
    assert len(answers) == text.count("{answer}")
    for answer in answers:
        assert "```{proof}" in answer or "assert" in "".join(fenced(answer, "python")), answer


def test_every_proof_passes_on_each_setup_or_the_book_says_why_not():
    proofs = Book.open(ROOT).proofs
    setups, page = setups_of(proofs), (ROOT / "source/setups.md").read_text(encoding="utf-8")
    assert len(setups.names()) >= 4
    # A changed script only outdates its runs, and a reader's set-up may hold a few proofs.
    for name in proofs.names():
        for setup, run in setups.runs(name).items():
            if setup in page and setups.state(run) in {"failed", "crashed", "partial"}:
                assert f"`{name}`" in page, setup


def test_every_proof_is_shown():
    pages = "".join(part.read_text(encoding="utf-8") for part in PARTS)
    shown = set(re.findall(r"\{proof\} (\w+)", pages))
    assert shown == set(Book.open(ROOT).proofs.names())
