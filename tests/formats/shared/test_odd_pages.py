"""What real books had: listed indices, films, handwritten MathML and half-translated lists."""

import re
import zipfile

import pytest
from books import MYST, TestBook, main_of, text_of
from bs4 import BeautifulSoup
from finished import epub_text, epubcheck

pytestmark = [
    pytest.mark.slow,
    pytest.mark.filterwarnings("ignore::bs4.XMLParsedAsHTMLWarning"),
]

INDEX = "# Book\n\n```{toctree}\nlists\nformulas\ndeep/media\ngenindex\nsearch\n```\n"
LISTS = """# Lists

- Flour
- Water

1. Mix
2. `rest()`

| Tin | Size |
|---|---|
| Round | 20 |

Load it with a <script type="module"> tag.

Then bake.
"""
MEDIA = """# Media

<video src="knead.mp4"><track src="knead.vtt"></video>

<audio><source src="../crack.ogg"></audio> <a href="big%20menu.pdf#page=2">Menu</a>

<video src="../_static/bake.webm"></video> <a href="../index.md">Not copied</a>
"""
FORMULAS = r"""# Formulas

<math display="BLOCK" size="2">a = <mfrac><mn>1</mn></mfrac><mi mathvariant="x"><b>b</b></mi></math>

<math><apply><plus/><ci>c</ci></apply></math>

<math><mtable><mtd columnalign="far"><mn>7</mn></mtd><mi>d</mi></mtable><mtd>e</mtd></math>

<math><semantics><mi>f</mi><mi color="peru">g</mi><annotation-xml/></semantics></math>

<math><mmultiscripts><mi>C</mi><mprescripts/><mn>6</mn><mn>14</mn></mmultiscripts><none/></math>

$\color{orange}{x} \quad \left(\frac{a}{b}\right) \binom{n}{k} \overbrace{y}^{2} \big[ \boxed{z}$

$$\begin{array}{l|r} 1 & 2 \\ \hline 3 & 4 \end{array} \sum_{i}^{n} \hspace{1em} \mathbf{v}$$
"""
FILES = "source/deep/knead.mp4", "source/deep/knead.vtt", "source/crack.ogg"
FILES += "source/deep/big menu.pdf", "static/bake.webm"


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    pages = {"index": INDEX, "lists": LISTS, "formulas": FORMULAS, "deep/media": MEDIA}
    files = {f"source/{name}.md": text for name, text in pages.items()} | {n: n for n in FILES}
    conf = MYST + 'html_static_path = ["static"]\n'
    book = TestBook(tmp_path_factory.mktemp("odd"), files, conf)
    book.translate("lists", {"Flour": "دقيق"}, "ar")
    book.said = book.run("build", "-l", "ar", "-f", "html", "-f", "epub")
    book.epub = book.root / "build/epub/test-book-ar.epub"
    return book


def in_epub(book, name):
    with zipfile.ZipFile(book.epub) as epub:
        return BeautifulSoup(epub.read(f"{name}.xhtml").decode(), "html.parser")


def test_the_next_page_may_be_the_index(book):
    page = BeautifulSoup(book.read("build/html/ar/deep/media.html"), "html.parser")
    assert page.select_one("a[rel=next]")["href"] == "../genindex.html"


def played(main, folder):
    addresses = [each["src"] for each in main.select("[src]")]
    return [(folder / address).read_text() for address in addresses]


def test_the_site_has_the_files_that_only_html_names(book):
    main, site = book.page("deep/media", "ar"), book.root / "build/html/ar"
    assert played(main, site / "deep") == [*FILES[:3], FILES[4]]
    assert main.find("a", string="Menu")["href"] == "../_images/big%20menu.pdf#page=2"
    copies = {each.name for each in (site / "_images").iterdir()}
    assert copies == {"knead.mp4", "knead.vtt", "crack.ogg", "big menu.pdf"}


@pytest.mark.parametrize(("builder", "folder"), [("dirhtml", "deep/media"), ("singlehtml", "")])
def test_so_do_the_other_builders(book, builder, folder):
    book.sphinx(builder, builder, "-D", "language=ar", "-D", "html_theme=alabaster")
    folder = book.root / builder / folder
    main = main_of(folder / "index.html")
    assert played(main, folder.resolve()) == [*FILES[:3], FILES[4]]
    assert main.section["dir"] == "rtl"


def test_only_what_is_wholly_untranslated_changes_sides(book):
    for page in (book.page("lists", "ar"), in_epub(book, "lists")):
        assert [page.find(tag).get("dir") for tag in ("ul", "ol", "table")] == [None, "ltr", "ltr"]


def test_contents_stay_on_the_editions_side(book):
    assert [each.get("dir") for each in book.page("index", "ar")("ul")] == [None]


def test_a_tag_that_is_only_spoken_of_does_not_take_the_rest_of_its_page(book):
    for page in (book.page("lists", "ar"), in_epub(book, "lists")):
        assert 'with a <script type="module"> tag. Then bake.' in text_of(page)
    assert "lists.md:13: warning: <script> is never closed" in book.said
    book.run("audit", "-l", "ar", "-f", "epub")


def test_handwritten_mathml_keeps_its_content_and_names_what_it_loses(book):
    page = in_epub(book, "formulas")
    assert [text_of(each) for each in page("math")[:5]] == ["a = 1b", "c", "7de", "fg", "C614"]
    losses = re.findall(r"formulas.md:(\d+): warning: .*formula's (.*), and", book.said)
    assert losses == [("3", "<mfrac>"), ("5", "<apply>, <plus>, <ci>")]
    assert page.find("mi", string="g")["style"] == "color: peru"
    assert page.find("mmultiscripts") and page.find("mtable", columnlines="solid")


@pytest.mark.tools("epubcheck")
def test_epubcheck_accepts_it(book):
    epubcheck(book.epub)


VIDEO = """
from docutils import nodes
class video_node(nodes.General, nodes.Element): pass
def skip(translator, node): raise nodes.SkipNode
def film(name, typed, text, line, *rest):
    node = video_node(sources=[(text, "video/webm", False)], alt="Kneading", caption="By hand")
    node.line = line
    return [node], []
def setup(app):
    app.add_node(video_node, html=(skip, None), epub=(skip, None))
    app.add_role("video", film)
"""
CELLS = """---
file_format: mystnb
kernelspec: {name: python3}
---
# Cells

{video}`knead.webm`

```{code-cell}
:tags: [hide-input]
knead(twice)
```

```{dropdown} Why
For the crumb.
```
"""


def test_what_extensions_fold_or_play_keeps_its_words_in_an_epub(tmp_path):
    conf = 'import sys\nsys.path.insert(0, ".")\nnb_execution_mode = "off"\n'
    conf += 'extensions[:0] = ["myst_nb", "sphinx_design", "sphinxcontrib.video"]\n'
    book = TestBook(tmp_path, {"source/index.md": CELLS, "sphinxcontrib/video.py": VIDEO}, conf)
    assert "warning: only the site can play knead.webm" in book.run("build", "-f", "epub")
    text = " ".join(epub_text(tmp_path / "build/epub/test-book-en.epub").split())
    assert "[Kneading] By hand knead(twice) Why For the crumb." in text
