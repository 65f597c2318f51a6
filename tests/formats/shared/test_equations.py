"""An equation has the same number in every format, and in the references to it."""

import re
import subprocess
import zipfile

import pytest
from books import MYST, TestBook, text_of
from bs4 import BeautifulSoup

pytestmark = pytest.mark.filterwarnings("ignore::bs4.XMLParsedAsHTMLWarning")

PAGES = {
    "source/index.md": "# Book\n\n```{toctree}\n:numbered:\none\ntwo\n```\n",
    "source/one.rst": "One\n===\n\n.. math:: a\n   :label: a\n\nSee :eq:`a`.\n",
    "source/two.md": r"""# Two

$$ b $$ (b)

$$ c $$

```{math}
d
```

```{math}
:label: e
:nowrap:
\begin{equation} e \end{equation}
```

See {eq}`b` and {eq}`e`.
""",
}
SETTINGS = {
    "": "1 1 | 1 2 1 2",
    "math_number_all = True": "1 1 | 1 2 3 1 3",
    "numfig = True; math_numfig = False": "1 1 | 1 2 1 2",
    "numfig = True; math_numsep = '-'": "1-1 1-1 | 2-1 2-2 2-1 2-2",
}
each_setting = pytest.mark.parametrize("setting", SETTINGS)


def numbers(*texts):
    return " | ".join(" ".join(re.findall(r"\(([^()]*)\)", text)) for text in texts)


@each_setting
def test_on_the_web_and_in_the_epub(tmp_path, setting):
    book = TestBook(tmp_path, PAGES, MYST + setting)
    assert "warning" not in book.run("build", "-f", "html", "-f", "epub")
    assert numbers(text_of(book.page("one")), text_of(book.page("two"))) == SETTINGS[setting]
    epub = zipfile.ZipFile(tmp_path / "build/epub/test-book-en.epub")
    pages = (BeautifulSoup(epub.read(f"{name}.xhtml"), "html.parser") for name in ("one", "two"))
    assert numbers(*map(text_of, pages)) == SETTINGS[setting]


@pytest.mark.tools("xelatex", "pdftotext", "cjk-fonts")
@each_setting
def test_in_the_pdf(tmp_path, setting):
    TestBook(tmp_path, PAGES, MYST + setting).run("build", "-f", "pdf")
    command = ["pdftotext", "-layout", tmp_path / "build/pdf/test-book-en.pdf", "-"]
    pages = subprocess.check_output(command, encoding="utf-8").split("\f")
    assert numbers(*(page for page in pages if "See" in page)) == SETTINGS[setting]
