"""Chosen lines of a proof, and proofs that are quoted and never shown."""

from pathlib import Path

import pytest
from books import TestBook, text_of

from proofbook.measuring import Proof
from proofbook.sphinxext.directives.excerpt import NoMatch, chosen_lines
from proofbook.translations.code.excerpts import excerpt_text

SCRIPT = """\
import functools

@functools.cache
def double(x):
    return 2 * x  # twice

class Box:
    def size(self):
        return 21

measured = {"n": double(Box().size())}
print("the answer", measured["n"])
assert measured["n"] == 42, "Doubling works."
assert measured["n"] > 0, "It is positive."
"""
PYTHON = Proof("a", Path("a.py"), SCRIPT)
C = Proof("a", Path("a.c"), "#include <stdio.h>\nint main() {\n  return 0;\n}\n")
DOUBLE = "@functools.cache\ndef double(x):\n    return 2 * x  # twice"


def excerpt(script, options):
    return excerpt_text(script.source, chosen_lines(script, options))


@pytest.mark.parametrize(
    ("options", "shown"),
    [
        ({"pyobject": "double"}, DOUBLE),
        ({"pyobject": "Box.size"}, "def size(self):\n    return 21"),
        (
            {"pyobject": "double, Box"},
            f"{DOUBLE}\n\nclass Box:\n    def size(self):\n        return 21",
        ),
        ({"pyobject": "double", "lines": "3-"}, "return 2 * x  # twice"),
        ({"lines": "-1, 7"}, "import functools\n...\nclass Box:"),
        ({"start-after": "import", "end-at": "twice"}, DOUBLE),
        (
            {"start-at": "return 2", "end-before": "return"},
            "    return 2 * x  # twice\n\nclass Box:\n    def size(self):",
        ),
    ],
)
def test_options_choose_lines(options, shown):
    assert excerpt(PYTHON, options) == shown


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"pyobject": "doble"}, "did you mean 'double'"),
        ({"lines": "1-99999999999"}, "not within 1-14"),
        ({"lines": "0"}, "not within"),
        ({"lines": "5-3"}, "not within"),
        ({"lines": "-"}, "no number or range"),
        ({"lines": "2"}, "choose no code"),
        ({"start-at": ""}, "has no value"),
        ({"start-at": "Box", "end-at": "twice"}, "'twice' is on no line"),
        ({"end-at": "a", "end-before": "b"}, "not both"),
    ],
)
def test_a_choice_of_nothing_is_refused(options, said):
    with pytest.raises(NoMatch, match=said):
        excerpt(PYTHON, options)


def test_a_script_need_not_be_python():
    assert excerpt(C, {"start-at": "main", "end-before": "}"}) == "int main() {\n  return 0;"
    with pytest.raises(NoMatch, match="only Python"):
        excerpt(C, {"pyobject": "main"})


FILES = {
    **{f"proofs/{name}.py": SCRIPT for name in ("shown", "quiet", "front", "aside", "web")},
    "source/index.md": "# Book\n\nIt is {measured}`front.n`.\n\n```{toctree}\none\ntwo\n```\n",
    "source/one.md": """\
# One

See {measured}`quiet.n`, {measured}`shown.n` and {measured}`aside.n`.[^a]

```{only} html
On the web, {measured}`web.n`.
```

## Last

The end.

[^a]: A note.
""",
    "source/two.rst": """\
Two
===

Again :measured:`quiet.n`.

.. proof:: shown
   :pyobject: double

   A caption.
""",
    "source/loose.md": "---\norphan: true\n---\n# Loose\n\n```{proof} aside\n```\n",
}


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    conf = 'gettext_additional_targets = ["literal-block"]\n'
    book = TestBook(tmp_path_factory.mktemp("excerpts"), FILES, conf)
    book.translate("one", {"Doubling works.": "加倍有效。"})
    assert "warning" not in book.html()
    return book


def proofs_on(book, page, language="en"):
    return [each["data-proof"] for each in book.page(page, language).select("[data-proof]")]


def test_an_excerpt_is_unfolded(book):
    shown = book.page("two").select_one(".proof > .proof-excerpt")
    assert shown.get_text().strip() == DOUBLE
    assert shown.select_one(".k").get_text() == "def"


@pytest.mark.parametrize("language", ["en", "zh_CN"])
def test_a_quoted_proof_is_published_once(book, language):
    assert proofs_on(book, "index", language) == ["front"]
    assert proofs_on(book, "one", language) == ["aside", "quiet", "web"]
    assert proofs_on(book, "two", language) == ["shown"]
    assert book.page("two", language).select_one(".measured-link")["href"] == "one.html#proof-quiet"
    said = text_of(book.page("one", language).select_one("#proof-quiet"))
    claim = "Doubling works." if language == "en" else "加倍有效。"
    assert all(each in said for each in ("the answer 42", claim, "It is positive.", "Python 3"))


@pytest.mark.slow
def test_neither_adds_a_message(book):
    book.run("audit", "-f", "html")
    book.run("update", "-l", "de")
    assert "Doubling" not in book.read("locale/de/LC_MESSAGES/one.po")
    assert "twice" not in book.read("locale/de/LC_MESSAGES/two.po")
    book.sphinx("gettext", "pot")
    assert "Doubling" not in book.read("pot/one.pot")
    assert "twice" not in book.read("pot/two.pot")


@pytest.mark.tools("xelatex")
def test_print_and_epub_have_them(book):
    formats = "-l", "en", "-f", "pdf", "-f", "epub"
    (warning,) = (line for line in book.run("build", *formats).split("\n") if "warning" in line)
    assert "loose.md:1: warning: the PDF leaves this out" in warning
    book.run("audit", *formats)
    tex = "".join(path.read_text("utf-8") for path in book.root.glob("build/cache/en/latex/*.tex"))
    assert tex.count(r"\begin{proofbookproof}") == 4  # all but the one for the web


@pytest.mark.slow
def test_showing_a_proof_elsewhere_takes_it_away_and_a_wrong_choice_stops(tmp_path):
    files = {
        "proofs/a.py": SCRIPT,
        "source/index.md": "# Book\n\n{measured}`a.n`\n\n```{toctree}\nb\n```\n",
        "source/b.md": "# B\n",
    }
    book = TestBook(tmp_path, files)
    for text, on_index in ("", ["a"]), ("```{proof} a\n```\n", []), ("", ["a"]):
        book.write({"source/b.md": f"# B\n\n{text}"})
        book.html()
        assert proofs_on(book, "index") == on_index
    book.write({"source/b.md": "# B\n\n```{proof} a\n:pyobject: triple\n```\n"})
    for said in book.html(ok=False), book.run("check", ok=False):
        assert "source/b.md:3: error: a.py: :pyobject: there is no function" in said
