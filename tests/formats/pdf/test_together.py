"""One translated book with theorems, cards, citations, a notebook, wide formulas and parts."""

import json
import re

import pytest
from books import MYST, TestBook, text_of
from finished import TEX, pdftotext

pytestmark = pytest.mark.tools(*TEX)

CONF = f"""{MYST}
extensions = ["myst_nb", "proofbook", "sphinx_proof", "sphinx_design", "sphinxcontrib.bibtex"]
bibtex_bibfiles = ["source/refs.bib"]
nb_execution_mode = "off"
"""
NO_FONTS = 'latex_elements = {"fontpkg": ""}\n'  # Sphinx's are in a package that we do not need
INDEX = """# Test Book

```{toctree}
:numbered:
:caption: Main

one
cells
```

```{toctree}
:caption: Afterwards

back
```
"""
ONE = r"""# Water, H{sub}`2`O

$$ SUM + y_{777} $$ (wide)

$$\begin{align} y &= SUM + y_{888} \\ z &= 1 \end{align}$$

$$ SUM + SUM + SUM $$

```{raw} latex
\sphinxincludegraphics[height=2cm]{{gone}.png} \sphinxincludegraphics{{gone}.pdf}
```

(big)=
## Up to 10<sup>6</sup> rows

```{prf:theorem}
It holds {cite}`k`, by {eq}`wide`.
```

```{prf:lemma}
:nonumber:
So does this.
```

```{proof} p
```

:::::{card} Card title
Card body

::::{tab-set}
:::{tab-item} First tab
:name: tab
```python
inside = 1
```
:::
::::
:::::

:::{dropdown} Folded
:name: folded
| left | right |
|---|--:|
| cell | 2 |
:::
""".replace("SUM", " + ".join(f"a_{{{n}}} x^{{{n}}}" for n in range(14)))
BACK = "# Last\n\nSee [](#big); {ref}`big`; {doc}`one`; {ref}`tab`.\n\n```{bibliography}\n```\n"
OUTPUTS = [
    {"text/html": "<p>scripted words</p><script>f()</script>"},
    {"text/html": "<table><tr><td>only</td><td>html</td></tr></table>"},
    {"application/javascript": "f()"},
]


def notebook():
    cells = [{"cell_type": "markdown", "id": "top", "metadata": {}, "source": "# Cells"}]
    for number, data in enumerate(OUTPUTS):
        output = {"output_type": "display_data", "metadata": {}, "data": data}
        cell = {"cell_type": "code", "id": f"c{number}", "metadata": {}, "source": "show()"}
        cells.append(cell | {"execution_count": 1, "outputs": [output]})
    metadata = {"language_info": {"name": "python"}}
    return json.dumps({"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": cells})


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    files = {"index.md": INDEX, "one.md": ONE, "back.md": BACK, "cells.ipynb": notebook()}
    files["refs.bib"] = "@book{k, title={Cited}, author={A. Writer}, year=2000, publisher={P}}"
    files = {f"source/{name}": content for name, content in files.items()}
    book = TestBook(tmp_path_factory.mktemp("book"), files | {"proofs/p.py": "print(1)\n"}, CONF)
    book.translate("one", {"Card title": "Tarjeta", "First tab": "Pestaña"}, "es")
    book.said = book.run("build", "-f", "pdf", "-f", "html", "-l", "es", "--keep-going")
    book.text = pdftotext(book.root / "build/pdf/test-book-es.pdf", "-layout")
    return book


def test_theorems_are_named_in_the_language(book):
    assert "Teorema 1.1" in book.text and "Lema" in book.text and "Theorem" not in book.text
    assert "[Wri00]" in book.text


def test_a_link_keeps_a_titles_powers(book):
    expected = "See Up to 10⁶ rows; Up to 10⁶ rows; Water, H₂O; Pestaña."
    assert expected in " ".join(book.text.split())
    assert expected in text_of(book.page("back", "es"))


def test_wide_formulas_are_scaled(book):
    assert "777" in book.text and "888" in book.text and book.text.count("(1.1)") == 2
    assert "too wide" not in book.said
    assert re.findall(r"one.md:(\d+): warning: this formula is so wide", book.said) == ["7"]


def test_a_missing_image_in_raw_latex_is_named(book):
    assert re.search(r"one.md:9: warning: .*gone.png", book.said)


def test_cards_and_tabs_are_set_off(book):
    indents = {line.strip(): len(line) - len(line.lstrip()) for line in book.text.split("\n")}
    assert indents["Pestaña"] > indents["Tarjeta"] and "inside = 1" in indents
    assert book.said.count("shown as plain text") == 1  # the missing image


def test_notebook_output_is_printed_or_said(book):
    assert "scripted words" in book.text and re.search("only +html", book.text)
    assert "[application/javascript]" in book.text
    assert book.said.count("needs a browser") == 1 and "No mime type" not in book.said


def test_the_scripts_come_before_an_unnumbered_part(book):
    assert book.text.rindex("Los scripts") < book.text.rindex("Afterwards")


@pytest.mark.tools("pdflatex", "latexmk")
def test_another_engine_goes_on_only_when_asked(tmp_path):
    page = {"source/index.md": "# Title\n\nBefore 切 after.\n"}
    book = TestBook(tmp_path, page, 'latex_engine = "pdflatex"\n' + NO_FONTS)
    assert "text may be missing" in book.run("build", "-f", "pdf", "--keep-going")
    assert "after." in pdftotext(tmp_path / "build/pdf/test-book-en.pdf")
    assert 'without latex_engine = "pdflatex"' in book.run("build", "-f", "pdf", ok=False)
