"""The book itself: the code that it shows runs, and each part has what it promises."""

import re
import shutil
import subprocess
import sys

import pytest
from books import ROOT
from markdown_it import MarkdownIt

PARTS = sorted(ROOT.glob("source/[0-9]*.md"))


def python_blocks(text):
    for token in MarkdownIt().parse(text):
        if token.type == "fence" and token.info.strip() == "python":
            yield token.content
        elif token.type == "fence" and token.info.startswith("{"):
            yield from python_blocks(token.content)


# Some parts show only code that they include from a proof, which runs it.
WITH_CODE = [part for part in PARTS if "```python" in part.read_text(encoding="utf-8")]


@pytest.mark.slow
@pytest.mark.parametrize("part", WITH_CODE, ids=lambda part: part.stem)
def test_the_code_in_the_text_runs(part, tmp_path):
    blocks = list(python_blocks(part.read_text(encoding="utf-8")))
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
    for needed in ("{depth}", "## What you can now say", "{answer}", "{reference}"):
        assert needed in text
    assert f"]({part.name})" in (ROOT / "source/index.md").read_text(encoding="utf-8")


def test_every_proof_is_shown():
    pages = "".join(part.read_text(encoding="utf-8") for part in PARTS)
    shown = set(re.findall(r"\{proof\} (\w+)", pages))
    assert shown == {path.stem for path in ROOT.glob("proofs/**/[!_]*.py")}
