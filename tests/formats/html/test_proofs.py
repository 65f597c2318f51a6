"""What a proof says of its values and of how to run it, and the data of previews."""

import io
import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from books import MYST, TestBook, text_of
from journey import SHOWN

from proofbook.formats.html.proofs.output import Output


@pytest.fixture
def book(journey):
    return journey


def quoted(book, language="en"):
    return [text_of(each) for each in book.page("long", language).select(".proof-quoted li")]


@pytest.mark.parametrize(
    ("output", "key", "value", "printed", "spots"),
    [
        ("n 16384\nm 116384 1.16384", "n", 16384, "16,384", [(0, "16384", 0)]),
        ("a 1,571.8", "a", 1571.83, "1,572", [(0, "1,571.8", 0)]),
        ("x 36.0%", "x", 0.36, "36%", [(0, "36.0%", 0)]),
        ("44 4", "n", 4, "4", [(0, "4", 2)]),
        ("old 7\nnew 7", "times.new", 7, "7", [(1, "7", 0)]),
        ("float32 v2.32.0 -32", "n", 32, "32", []),
        ("2 threads", "us", 1.56, "1.56", []),
        ("avx2 or avx", "isa", "avx", "avx", [(0, "avx", 1)]),
        ("0 " * 13, "n", 0, "0", []),
        ("1", "n", 10**400, "1" + "0" * 400, []),
    ],
)
def test_where_a_value_stands(output, key, value, printed, spots):
    assert Output(output).spots(key, value, printed) == spots


@pytest.mark.slow
def test_a_proof_lists_what_any_page_quotes_as_it_is_printed(book):
    prose = ["us.large 18.0", "size 16,384", "cost.us.large / cost.us.small 9"]
    cells = [f"rows.r{n} {100 + n}" for n in range(9)]
    assert quoted(book) == [*prose, "odd <b>&", "us.small 2.00", *cells]
    assert quoted(book, "de")[:2] == ["us.large 18,0", "size 16.384"]
    values = book.page("long").select_one(".proof-quoted.no-search")
    assert json.loads(values.li["data-spots"]) == [[3, "18.04", 0]]
    assert not values.details.has_attr("open")


@pytest.mark.slow
@pytest.mark.parametrize("name", SHOWN)
def test_the_command_runs_the_download(book, name, tmp_path):
    proof = book.page("kinds").select_one(f"#proof-{name}")
    file = book.root / "build/html/en" / proof.select(".proof-top a[download]")[-1]["href"]
    assert ("zip" in proof.select_one(".proof-run").text) == (file.suffix == ".zip")
    if file.suffix == ".zip":
        zipfile.ZipFile(io.BytesIO(file.read_bytes())).extractall(tmp_path)
    else:
        (tmp_path / file.name).write_bytes(file.read_bytes())
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    command = proof.select_one(".proof-run code").text
    said = subprocess.check_output(command, shell=True, cwd=tmp_path, env={"PATH": path}, text=True)
    assert said == proof.select_one(".proof-output pre").text


@pytest.mark.slow
def test_other_pages_edits_reach_the_proof_and_the_previews(book, tmp_path):
    shutil.copytree(book.root, tmp_path, dirs_exist_ok=True)
    book = TestBook(tmp_path, conf=f"{MYST}numfig = True\n")
    site = tmp_path / "build/html/en"
    book.html("-l", "en")
    book.edit("source/part/far.md", "small:.2f", "small:.3f")
    book.edit("source/glossary.md", "What term c means", "Reworded")
    book.html("-l", "en")
    assert "us.small 2.000" in quoted(book) and "us.small 2.00" not in quoted(book)
    assert "Reworded" in book.read("build/html/en/_previews/glossary.js")

    book.write({"source/part/far.md": "(plan)=\n(sizes)=\n(plain)=\n# Far\n"})
    book.edit("source/long.md", "{numref}", "{ref}")
    book.html("-l", "en")
    files = {path: path.read_bytes() for path in site.rglob("*") if path.is_file()}
    assert not (site / "_previews/part").exists()
    shutil.rmtree(tmp_path / "build")
    book.html("-l", "en")
    assert files == {path: path.read_bytes() for path in site.rglob("*") if path.is_file()}

    book.run("audit", "-f", "html", "-l", "en")
    book.edit("build/html/en/long.html", ">16,384</bdi>", ">16,385</bdi>")
    assert "'16,385'" in book.run("audit", "-f", "html", "-l", "en", ok=False)
