"""What other extensions draw and write."""

import json
import re

import pytest
from books import TestBook, text_of
from finished import TEX, epub_text, epubcheck, pdftotext

TOOLS = pytest.mark.tools(*TEX, "dot", "rsvg-convert", "epubcheck")
CONF = """\
extensions += ["myst_nb", "sphinx.ext.graphviz", "sphinxcontrib.mermaid"]
extensions += ["sphinx.ext.inheritance_diagram", "matplotlib.sphinxext.plot_directive"]
numfig, nb_execution_mode = True, "off"
graphviz_output_format, mermaid_cmd = "svg", "no-mmdc"
"""
PAGE = """\
# Diagrams

```{graphviz}
:caption: Drawn
digraph { knead -> bake }
```

```{graphviz}
:caption: Wrong
digraph { unfinished -> }
```

```{mermaid}
:caption: Undrawn
graph LR; rest --> shape
```

```{eval-rst}
.. plot::
   :caption: Plotted

   import matplotlib.pyplot as plt
   plt.plot([1, 2])
```

```{inheritance-diagram} json.JSONDecodeError
:caption: Classes
```
"""
CAPTIONS = {"Drawn": "甲", "Wrong": "乙", "Undrawn": "丙", "Plotted": "丁", "Classes": "戊"}
SVG = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="30"><text y="20">crust</text></svg>'
)


def notebook():
    forms = [{"image/svg+xml": SVG, "text/plain": "<a.SVG object>"}]
    forms += [{"text/html": "<script>1</script>", "text/plain": "<a.Widget at 0x1f>"}]
    outputs = [{"output_type": "display_data", "data": each, "metadata": {}} for each in forms]
    outputs += [{"output_type": "stream", "name": "stdout", "text": "\x1b[31mhot\x1b[0m oven"}]
    code = {"cell_type": "code", "source": "show()", "outputs": outputs, "execution_count": 1}
    cells = [
        each | {"metadata": {}} for each in ({"cell_type": "markdown", "source": "# Nb"}, code)
    ]
    about = {"language_info": {"name": "python"}}
    return json.dumps({"cells": cells, "metadata": about, "nbformat": 4, "nbformat_minor": 4})


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    files = {"source/index.md": "# Book\n\n```{toctree}\n:numbered:\npage\nnb\n```\n"}
    files |= {"source/page.md": PAGE, "source/nb.ipynb": notebook()}
    book = TestBook(tmp_path_factory.mktemp("extensions"), files, CONF)
    book.translate("page", {"Diagrams": "图解", **CAPTIONS})
    book.said = book.run("build", "-l", "zh_CN")
    book.pdf = pdftotext(book.root / "build/pdf/test-book-zh_CN.pdf")
    book.epub = book.root / "build/epub/test-book-zh_CN.epub"
    return book


@TOOLS
def test_figures_have_one_number_and_a_translated_caption_in_every_format(book):
    site = text_of(book.page("page", "zh_CN"))
    wanted = [(str(n), caption) for n, caption in enumerate(CAPTIONS.values(), 1)]
    for text in (site, book.pdf, epub_text(book.epub)):
        assert sorted(re.findall(r"图\s*1\.(\d)\s*(\w)", text)) == wanted
    assert not book.page("page", "zh_CN").select(".untranslated")


@TOOLS
def test_a_diagram_that_cannot_be_drawn_is_shown_as_its_source(book):
    assert re.search(r"page.md:8: warning: .*syntax error", book.said)
    assert re.search(r"page.md:13: warning: .*needs no-mmdc", book.said)
    for text in (book.pdf, epub_text(book.epub)):
        assert "unfinished ->" in text and "rest --> shape" in text
        assert "digraph { knead" not in text
    assert "knead" in book.pdf


@TOOLS
def test_a_notebooks_output_is_printed_or_warned_of(book):
    assert "crust" in book.pdf and "hot oven" in book.pdf and "a.SVG" not in book.pdf
    assert re.search(r"nb.ipynb:\d+: warning: this output needs a browser", book.said)


@TOOLS
def test_the_editions_are_valid(book):
    epubcheck(book.epub)
    book.run("audit", "-l", "zh_CN")


@pytest.mark.tools("dot")
def test_an_extensions_images_stay_in_the_site_for_as_long_as_a_page_shows_them(tmp_path):
    page = "# A\n\n```{{graphviz}}\ndigraph {{ {} }}\n```\n".format
    files = {"source/index.md": page("a") + "\n```{toctree}\nb\n```\n", "source/b.md": page("b")}
    book = TestBook(tmp_path, files, 'extensions += ["sphinx.ext.graphviz"]\n')
    for _ in range(2):
        book.html()
        shown = {book.page(name).img["src"].removeprefix("_images/") for name in ("index", "b")}
        published = {path.name for path in tmp_path.glob("build/html/en/_images/*")}
        assert published == shown | {f"{name}.map" for name in shown}
        book.edit("source/b.md", " }", " -> c }")
