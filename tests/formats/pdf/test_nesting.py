"""Structures inside one another, and taller than a page: every word is printed, on the page."""

import re
import textwrap

import pytest
from books import MYST, TestBook
from bs4 import BeautifulSoup
from finished import TEX, pdftotext
from mishaps import picture

pytestmark = pytest.mark.tools(*TEX)
CONF = """
numfig = True
latex_elements = {"preamble": r"\\hyphenpenalty=10000"}
extensions += ["sphinx_proof"]
from docutils import nodes
from docutils.parsers.rst import Directive

class Gadget(Directive):
    has_content = True
    def run(self):
        node = nodes.Element()
        node.source, node.line = self.state_machine.get_source_and_line(self.lineno)
        self.state.nested_parse(self.content, 0, node)
        return [node]

def setup(app):
    app.add_directive("gadget", Gadget)
"""


def words(name, count=1):
    return " ".join(f"zq{name}{n}z" for n in range(count))


def inside(directive, *parts):
    return f".. {directive}\n\n" + textwrap.indent("\n\n".join(parts), "   ")


def table(*rows, caption=""):
    def item(mark, text):
        return mark + textwrap.indent(text, "  ")[1:]

    listed = (item("*", "\n".join(item("-", cell) for cell in row)) for row in rows)
    return inside(f"list-table:: {caption}\n   :header-rows: 1", "\n".join(listed))


def code(name, count):
    lines = words(name, count).replace(" ", "\n")
    return inside("code-block:: text\n   :linenos:", lines)


def everything(name):
    return "\n\n".join(
        [
            inside("figure:: dot.png\n   :align: right", words(f"{name}figure")),
            table(["A", "B"], [words(f"{name}cell"), "b"], caption=words(f"{name}caption")),
            code(f"{name}code", 3),
            inside("note::", words(f"{name}note")),
        ]
    )


def deep(name, marks, depth):
    lines, prefix = [], ""
    for n in range(depth):
        mark = marks[n % len(marks)]
        if mark == ": ":
            lines += [f"{prefix}Term{n}"]
        lines += [f"{prefix}{mark}zq{name}{n}z and some more words to fill it"]
        prefix += mark if mark == "> " else " " * len(mark)
        lines += [prefix]
    return "\n".join(lines)


def nested(depth):
    return table(["A", "B"], [words(f"nest{depth}x"), nested(depth - 1) if depth else "end"])


SPANS = f"""
+-----------+-----------+
| zqspan0z              |
+===========+===========+
| zqspan1z  | zqspan2z  |
|           +-----------+
|           | zqspan3z  |
{"".join(f"|           | zqspan{n}z |{chr(10)}" for n in range(10, 90))}+-----------+-----------+
"""
BULLETS = "\n".join(f"- {each}" for each in words("item", 60).split())
RST = [
    "Boxes\n=====",
    ".. contents::\n   :local:",
    "Marks [*]_ and [*]_, rich [#rich]_.\n\n.. [*] zqstar0z\n.. [*] zqdagger0z",
    ".. [#rich] Holds:\n\n" + textwrap.indent(everything("foot"), "   "),
    "Tall\n----",
    table(
        ["zqhead0z [#head]_", "Other"],
        [words("left", 150), words("right", 400) + " [#cell]_"],
        [code("tall", 70), BULLETS],
        [everything("cell"), "Last"],
        caption="Tall",
    ),
    ".. [#head] zqheadnote0z\n.. [#cell] zqcellfoot0z",
    SPANS,
    nested(4),
    table(*([words(f"wide{row}x{n}x") for n in range(9)] for row in range(2))),
    "Nested\n------",
    inside("note::", table(["A", "B"], *([each, "b"] for each in words("row", 70).split()))),
    inside("note::", inside("warning::", inside("tip::", words("box", 600), code("boxed", 70)))),
    inside("note::", everything("note")),
    inside("topic:: Topic", everything("topic"), inside("hint::", words("topic", 400))),
    inside("sidebar:: Sidebar", everything("side"), inside("topic:: Inner", words("inner"))),
    inside("figure:: dot.png", "Caption", words("legend", 500)),
    inside("py:class:: Oven(heat: int = 1)", inside("py:method:: bake(x)", ":param x: zqparam0z")),
    inside("gadget::", words("gadget")),
    ".. gadget::",
]
MARKDOWN = [
    '# Lists -- "deep"',
    deep("bullet", ["- "], 49),
    deep("number", ["1. "], 49),
    deep("quote", ["> "], 49),
    deep("term", [": "], 20),
    deep("mixed", ["- ", "> ", "1. "], 48),
    "| Left | Middle | Right |\n|:--|:-:|--:|\n| zqleftz | zqmiddlez | zqrightz |",
    *(f"{'#' * n} zqheading{n}z" for n in range(2, 7)),
    "```{prf:theorem} Halves\n:label: halves\nzqtheorem0z\n```",
    "```{prf:lemma}\nzqlemma0z\n```",
    "```{prf:proof}\nzqproof0z by {prf:ref}`halves`\n```",
    "```{raw} latex\n\\noindent\\rule{1pt}{700pt}\n```",
    "After it.",
]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    files = {
        "source/index.md": "# Test Book\n\n```{toctree}\nboxes\nlists\n```\n",
        "source/boxes.rst": "\n\n".join(RST) + "\n",
        "source/lists.md": "\n\n".join(MARKDOWN) + "\n",
        "source/dot.png": picture(0),
    }
    book = TestBook(tmp_path_factory.mktemp("nesting"), files, MYST + CONF)
    said = book.run("build", "-f", "pdf")
    pdf = book.root / "build/pdf/test-book-en.pdf"
    found = BeautifulSoup(pdftotext(pdf, "-bbox"), "html.parser").find_all("word")
    return book, said, " ".join(pdftotext(pdf, "-layout").split()), found


def test_every_word_is_in_the_text_block(built):
    book, _, _, found = built
    fitting = (each for each in found if float(each["xmax"]) < 462 and float(each["ymax"]) < 625)
    printed = set(re.findall(r"zq\w+z", " ".join(each.text for each in fitting)))
    written = re.findall(r"zq\w+z", book.read("source/boxes.rst") + book.read("source/lists.md"))
    assert [each for each in written if each not in printed] == []


def test_only_what_cannot_be_shown_is_warned_of(built):
    book, said, text, _ = built
    rule = book.read("source/lists.md").split("\n").index("```{raw} latex") + 1
    gadget = book.read("source/boxes.rst").count("\n")
    assert sorted(re.findall(r"(\w+\.\w+):(\d+): warning", said)) == [
        ("boxes.rst", str(gadget)),
        ("lists.md", str(rule)),
    ]
    assert "too tall" in said and "[Element]" in text


def test_the_audit_reads_each_cell_whole(built):
    built[0].run("audit", "-f", "pdf")


def test_heads_marks_and_numbers(built):
    text = built[2]
    assert text.count("zqhead0z") > 2
    assert re.search(r"Marks ?\* and ?†", text)
    assert "Theorem 1 (Halves)" in text and "Lemma 1" in text


def test_columns_are_aligned(built):
    edges = {each.text: (float(each["xmin"]), float(each["xmax"])) for each in built[3]}
    assert edges["Left"][0] == pytest.approx(edges["zqleftz"][0], abs=1)
    assert sum(edges["Middle"]) == pytest.approx(sum(edges["zqmiddlez"]), abs=1)
    assert edges["Right"][1] == pytest.approx(edges["zqrightz"][1], abs=1)
