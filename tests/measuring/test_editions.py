"""The manual's proofs in C and shell, with a used value and a picture, in every format."""

import json
import subprocess
import sys
import zipfile

import pytest
from books import ROOT, TestBook, text_of
from markdown_it import MarkdownIt

pytestmark = pytest.mark.tools("cc")
PAGE = """# Sums

The odd ones make {measured}`total.sum.odd`, or {measured}`share.share:.0%`.

```{proof} total
```

```{proof} share
```

```{proof} letters
```
"""


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    tokens = MarkdownIt().parse((ROOT / "docs/proofs.md").read_text(encoding="utf-8"))
    last = {token.info: token.content for token in tokens if token.type == "fence"}
    files = {"total.c": last["c"], "letters.sh": last["sh"], "share.py": last["python"]}
    files = {f"proofs/{name}": text for name, text in files.items()}
    book = TestBook(tmp_path_factory.mktemp("kinds"), {"source/index.md": PAGE, **files})
    book.translate("index", {"A bar that is half full.": 'Halb "voll" <b>.'}, language="de")
    assert "warning" not in book.html()
    return book


def test_the_site(book, tmp_path):
    page = book.page()
    assert "The odd ones make 2500, or 50%." in text_of(page)
    total = page.select_one("#proof-total")
    assert text_of(total.select_one(".proof-output")) == "2500 of 5050"
    assert total.select_one(".highlight-c") and total.select_one("a[href$='/total.c']")
    [compiler] = json.loads(book.read("proofs/records/total.json"))["machine"]["toolchain"]
    assert "." in compiler and text_of(total.select_one(".proof-machine")).endswith(compiler)
    assert book.page(language="de").select_one(".proof-picture img")["alt"] == 'Halb "voll" <b>.'
    book.run("audit", "-f", "html")
    zipfile.ZipFile(next(book.root.glob("build/html/en/*/share.zip"))).extractall(tmp_path)
    subprocess.run([sys.executable, "share.py"], cwd=tmp_path / "share", check=True)


@pytest.mark.parametrize(
    "format", ["epub", pytest.param("pdf", marks=pytest.mark.tools("xelatex", "rsvg-convert"))]
)
def test_the_other_formats(book, format):
    assert "warning" not in book.run("build", "-f", format, "-l", "en")
    book.run("audit", "-f", format, "-l", "en")
