"""What the formats do through Sphinx's private parts."""

import zipfile

from books import TestBook

PAGE = {"source/index.md": "# One\n\n```{answer}\nYes.\n```\n"}
COUNT_COMPILING = """
import jinja2
def _compile(self, source, name=None, *rest, real=jinja2.Environment.compile, **more):
    print("compiling", name)
    return real(self, source, name, *rest, **more)
jinja2.Environment.compile = _compile
"""
SITE_VISITOR = """
def setup(app):
    from proofbook.sphinxext.directives.nodes import answer
    visit = lambda self, node: self.body.append("<p>for the site</p>")
    app.add_node(answer, html=(visit, lambda self, node: None))
"""


def test_templates_are_compiled_once(tmp_path):
    book = TestBook(tmp_path, PAGE, COUNT_COMPILING)
    first, second = book.sphinx("html", "out"), book.sphinx("html", "out", "-a")
    for name in "layout.html", "head.html":  # the theme's, and one of our own
        assert f"compiling {name}" in first
        assert f"compiling {name}" not in second


def test_the_sites_visitors_do_not_hide_the_epubs(tmp_path):
    TestBook(tmp_path, PAGE, SITE_VISITOR).sphinx("epub", "out")
    page = zipfile.ZipFile(tmp_path / "out/test-book-en.epub").read("index.xhtml")
    assert b'class="answer"' in page and b"for the site" not in page


def test_an_epub_needs_no_version_or_copyright(tmp_path):
    TestBook(tmp_path, PAGE).sphinx("epub", "out", "-W")
