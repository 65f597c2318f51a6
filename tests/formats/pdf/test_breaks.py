"""Where pages and lines may end. Each kind of block is tried at many heights on the page."""

import re
import subprocess

import pytest
from books import TestBook

pytestmark = pytest.mark.tools("xelatex", "pdftotext", "cjk-fonts")

ROOM = range(20, 260, 12)  # points left on the page
SCRIPT = "measured = {'n': 4321}\nprint(*range(8), sep='\\n')\n" + "".join(
    f"assert measured, 'Claim {n} holds.'\n" for n in range(6)
)
BLOCKS = [
    "```text\n" + "short row\n" * 8 + "```",
    "```text\n" + "long row\n" * 14 + "```",
    "```{proof} sure\n```",
    "Some term\n: Its meaning.",
]
GAP = "```{raw} latex\n\\clearpage\\null\\vskip\\dimexpr\\textheight-%dpt\\relax Filler.\\par\n```"


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    blocks = [f"{GAP % room}\n\n{block}" for block in BLOCKS for room in ROOM]
    prose = " ".join("a " * (n % 7) + "{measured}`sure.n` ms in [Part 9](#one)" for n in range(90))
    absent = "# /// script\n# [tool.proofbook]\n# needs = ['no-such-program']\n# ///\n"
    files = {
        "source/index.md": "\n\n".join(["(one)=\n# One", *blocks, prose, "```{proof} absent\n```"]),
        "proofs/sure.py": SCRIPT,
        "proofs/absent.py": absent + "assert input(), 'Only predicted.'\n",
    }
    book = TestBook(tmp_path_factory.mktemp("breaks"), files)
    book.run("build", "-f", "pdf")
    command = ["pdftotext", "-layout", book.root / "build" / "pdf" / "test-book-en.pdf", "-"]
    return subprocess.check_output(command, encoding="utf-8").split("\f")


def counts(pages, pattern):
    return {len(re.findall(pattern, page)) for page in pages} - {0}


def test_a_short_listing_is_whole(pages):
    assert counts(pages, "short row") == {8}


def test_a_long_listing_leaves_three_rows(pages):
    assert min(counts(pages, "long row")) == 3


def test_claims_stay_together(pages):
    assert counts(pages, r"✓ +Claim") == {6}


def test_a_term_stays_with_its_definition(pages):
    assert counts(pages, "Some term|Its meaning") == {2}


def test_a_number_stays_with_its_unit_or_name(pages):
    text = "".join(pages)
    assert len(re.findall("4321 +ms", text)) == len(re.findall("Part +9", text)) == 90


def test_a_claim_that_never_ran_has_no_tick(pages):
    assert re.search("○ +Only predicted", "".join(pages))
