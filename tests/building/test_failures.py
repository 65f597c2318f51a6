"""A crash inside Sphinx or an extension is a fault in the author's files, never in theirs."""

import os
import re

import pytest
from books import TestBook

EXTENSION = """\
from docutils import nodes
from docutils.parsers.rst import Directive
from sphinx.transforms import SphinxTransform
from sphinx.transforms.post_transforms import SphinxPostTransform


class bomb(nodes.General, nodes.Element):
    pass


def explode(self, node, stage="writer"):
    if node["stage"] == stage:
        raise ValueError(f"broken {stage}")
    if stage == "writer":
        raise nodes.SkipNode


class Bomb(Directive):
    required_arguments = 1

    def run(self):
        node = bomb(stage=self.arguments[0])
        explode(self, node, "directive")
        node.source, node.line = self.state_machine.get_source_and_line(self.lineno)
        return [node]


class Transform(SphinxTransform):
    default_priority, stage = 500, "transform"

    def apply(self):
        for each in self.document.findall(bomb):
            explode(self, each, self.stage)


class Resolver(SphinxPostTransform):
    default_priority, stage, apply = 500, "resolver", Transform.apply


def read(app, docname, text):
    if "event" in text[0]:
        open(__file__ + ".lost")


def updated(app, env):
    if app.config.author == "nowhere":
        raise KeyError("no page")


def setup(app):
    app.add_node(bomb, html=(explode, None), latex=(explode, None))
    app.add_directive("bomb", Bomb)
    app.add_transform(Transform)
    app.add_post_transform(Resolver)
    app.connect("source-read", read)
    app.connect("env-updated", updated)
"""
VENV = "book/.venv/lib/site-packages"
FORMATS = ["html", "epub", pytest.param("pdf", marks=pytest.mark.tools("xelatex", "cjk-fonts"))]


def book_with(folder, stage, conf="", home=VENV):
    files = {
        "source/index.md": "# A\n\n```{toctree}\none\ntwo\n```\n",
        "source/one.md": f"# One\n\nWords.\n\n```{{bomb}} {stage}\n```\n",
        "source/two.md": "# Two\n",
    }
    (folder / home).mkdir(parents=True)
    (folder / home / "bombs.py").write_text(EXTENSION, encoding="utf-8")
    return TestBook(folder / "book", files, f'extensions += ["bombs"]\n{conf}')


@pytest.fixture(autouse=True)
def search_path(tmp_path, monkeypatch):
    """The extension is found as an installed one is, and not by what conf.py adds."""
    for home in (VENV, "elsewhere"):
        monkeypatch.setenv("PYTHONPATH", str(tmp_path / home), prepend=os.pathsep)


def error_of(book, format="html"):
    said = book.run("build", "-f", format, ok=False)
    [error] = [line for line in said.splitlines() if ": error: " in line]
    return error


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("stage", ["directive", "transform", "resolver", "writer"])
def test_a_crash_names_the_page_and_line(tmp_path, stage, format):
    error = error_of(book_with(tmp_path, stage), format)
    assert error == f"source/one.md:5: error: ValueError: broken {stage} (in bombs)"


def test_a_crash_in_restructured_text(tmp_path):
    book = book_with(tmp_path, "none", home="elsewhere")
    (book.root / "source/two.md").unlink()
    book.write({"source/two.rst": "Two\n===\n\nWords.\n\n.. bomb:: directive\n"})
    assert error_of(book).startswith("source/two.rst:6: error: ValueError")


def test_a_crash_with_no_node_names_the_page(tmp_path):
    error = error_of(book_with(tmp_path, "event"))
    assert error.startswith("source/one.md: error: FileNotFoundError")


def test_a_crash_with_no_page_names_conf(tmp_path):
    error = error_of(book_with(tmp_path, "none", 'author = "nowhere"\n'))
    assert error.startswith("conf.py: error: ") and "no page" in error


def test_the_authors_own_extension_comes_first(tmp_path):
    conf = 'import os, sys\nsys.path.insert(0, os.path.abspath("_ext"))\n'
    book = book_with(tmp_path, "writer", conf, home="book/_ext")
    assert error_of(book) == "_ext/bombs.py:13: error: ValueError: broken writer"


@pytest.mark.parametrize("mistake", ["{{ 1 / 0 }}", "{% if %}"])
def test_the_authors_own_template_comes_first(tmp_path, mistake):
    book = book_with(tmp_path, "none", 'templates_path = ["_templates"]\n')
    book.write({"_templates/page.html": f"<p>\n{mistake}\n"})
    assert re.match(r"_templates/page\.html:2: error: \w+Error", error_of(book))
