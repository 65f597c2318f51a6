"""When one of these fails after an upgrade, sphinxext/compat/ must follow the library."""

import gettext
import itertools
import pickle
import random
import re
import zipfile

import pytest
from books import TestBook, catalog, main_of, text_of
from docutils import nodes
from docutils.core import publish_doctree
from docutils.parsers.rst import Parser, roles
from myst_parser.config.main import MdParserConfig
from myst_parser.mdit_to_docutils.base import DocutilsRenderer
from myst_parser.parsers.mdit import create_md_parser
from myst_parser.parsers.sphinx_ import MystParser
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.highlighting import PygmentsBridge
from sphinx.locale import _ as sphinx_words
from sphinx.locale import translators
from sphinx.util.docutils import ReferenceRole, docutils_namespace
from sphinx.util.nodes import NodeMatcher
from sphinx.writers.latex import LaTeXTranslator

from proofbook.base.cache import Cache
from proofbook.sphinxext import compat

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


@pytest.fixture
def app(tmp_path):
    settings, words = {"extensions": ["myst_parser"], "language": "de"}, dict(translators)
    with docutils_namespace():
        folders = tmp_path, None, tmp_path / "out", tmp_path / "trees"
        yield Sphinx(*folders, "dummy", settings, status=None)
    translators.clear()
    translators.update(words)


def test_a_message_id_is_the_source_on_one_line():
    assert compat.message_id(" one \\\ntwo\nthree ") == "one two three"


def test_an_authors_settings_are_told_from_defaults():
    config = Config({"project": "Book"}, {"language": "ja"})
    names = ["project", "language", "author"]
    assert [compat.set_by_author(config, name) for name in names] == [True, True, False]


def test_another_extensions_translator_is_seen(app):
    assert not compat.has_translator(app, "latex")
    app.set_translator("latex", LaTeXTranslator)
    assert compat.has_translator(app, "latex")
    assert not compat.has_translator(app, "html")


@pytest.mark.parametrize("condition", [nodes.Element, lambda node: node.children])
def test_our_tree_walk_is_that_of_docutils(condition):
    def walk(find):
        tree, seen = publish_doctree("*a* b\n\n- c **d**\n- e\n\nf *g*"), []
        for node in find(tree):
            seen.append(node.astext())
            if isinstance(node, nodes.emphasis):
                node.replace_self(nodes.literal("", "replaced"))
            elif isinstance(node, nodes.list_item):
                node.append(nodes.paragraph("", "added"))
        return seen

    ours = walk(lambda tree: compat.find_all(tree, condition))
    assert ours == walk(lambda tree: tree.findall(condition))
    assert "added" in ours


def test_a_walk_finds_what_came_since_the_last_one_however_it_came():
    tree = publish_doctree("*a* b\n\n- c")
    [emphasis], [item] = (compat.find_all(tree, kind) for kind in (nodes.emphasis, nodes.list_item))
    changes = {
        nodes.strong: lambda: item[0].children.append(nodes.strong()),
        nodes.image: lambda: setattr(item, "children", [nodes.figure("", nodes.image())]),
        nodes.literal: lambda: setattr(emphasis, "__class__", nodes.literal),
    }
    for kind, change in changes.items():
        assert not list(compat.find_all(tree, kind))
        change()
        for condition in (kind, NodeMatcher(kind, nodes.raw), NodeMatcher(kind | nodes.raw)):
            assert [type(node) for node in compat.find_all(tree, condition)] == [kind]


def test_quotes_are_curled_as_sphinx_curls_them(tmp_path):
    chance = random.Random(0)
    pieces = ["a", " ", ".", ". ", "-", "'", '"', "\\", "\\\\", "&#39;", "*b* ", " ``c'`` ", "`"]
    lines = ("x" + "".join(chance.choices(pieces, k=4)) + "x" for _ in range(600))
    book = TestBook(tmp_path, {"source/index.rst": "Book\n====\n\n" + "\n\n".join(lines)})
    book.html()
    book.sphinx("html", "plain")
    ours, theirs = book.page().select("p"), main_of(tmp_path / "plain/index.html").select("p")
    assert len(ours) > 500 and "…" in str(ours) and "“" in str(ours)
    assert list(map(text_of, ours)) == list(map(text_of, theirs))


def test_pages_are_written_and_warned_of_as_by_plain_sphinx(tmp_path):
    page = 'A & <B>\n=======\n\n.. _here:\n\nx\\ *y* \\*z a@b.c "q" here_ nowhere_ [#]_\n\n'
    page += ".. [#] ``a  <b>``\n\n.. rst-class:: own language-de\n\n- one\n\n----\n\nEnd.\n"
    book = TestBook(tmp_path, {"source/index.rst": page})
    for printed in (book.html(), book.sphinx("html", "plain")):
        assert 'Unknown target name: "nowhere"' in printed
    ours, theirs = (
        re.search("(?s)<main.*</main>", book.read(f"{folder}/index.html"))[0]
        for folder in ("build/html/en", "plain")
    )
    assert ours == theirs and "&amp; &lt;B&gt;" in ours and 'lang="de"' in ours


def test_a_writers_method_that_an_extension_replaced_stays_for_every_format(tmp_path):
    own = "from docutils.writers._html_base import HTMLTranslator as T\n"
    own += "T.encode = lambda self, text: text.replace('Yes', 'Aye')\n"
    conf = "import sys; sys.path.insert(0, '.')\nextensions += ['own']\n"
    book = TestBook(tmp_path, PAGE | {"own.py": own + "setup = lambda app: None\n"}, conf)
    book.run("build", "-f", "html", "-f", "epub")
    assert "Aye." in text_of(book.page())
    assert b"Aye." in zipfile.ZipFile(tmp_path / "build/epub/test-book-en.epub").read("index.xhtml")


@pytest.mark.parametrize(
    "signal", ["SkipNode", "SkipDeparture", "SkipChildren", "SkipSiblings", "StopTraversal"]
)
def test_our_visit_to_a_tree_is_that_of_docutils(signal, monkeypatch):
    def walk():
        tree, seen = publish_doctree("*a* b\n\n- c **d** e\n- f\n\ng"), []

        class Visitor(nodes.GenericNodeVisitor):
            def default_visit(self, node):
                seen.append(node.astext())
                if isinstance(node, nodes.strong):
                    raise getattr(nodes, signal)

            def default_departure(self, node):
                seen.append(f"/{node.astext()}")

        return tree.walkabout(Visitor(tree)), seen

    assert nodes.Node.walkabout is not compat.walk_about
    theirs = walk()
    monkeypatch.setattr(nodes.Node, "walkabout", compat.walk_about)
    assert walk() == theirs


def test_an_outline_holds_what_can_be_numbered_and_no_more():
    page = "A\n=\n\nProse.\n\n.. note::\n\n   .. figure:: a.png\n      :name: it\n\n      Cap.\n"
    outline = compat.Outline(publish_doctree(page, settings_overrides={"doctitle_xform": False}))
    assert outline.ids["it"].parent is outline.ids["a"]
    assert b"Cap." in (pickled := pickle.dumps(outline)) and b"Prose." not in pickled


def test_the_builder_and_the_parsers_are_found_from_the_environment(app):
    assert compat.builder_of(app.env) is app.builder
    assert issubclass(compat.parser_for(app.env, "a.rst"), Parser)
    assert compat.parser_for(app.env, "a.md") is MystParser
    assert compat.parser_for(app.env, "a.png") is object


def test_a_derived_role_is_traced_to_its_function(app):
    roles.register_local_role("mine", roles.CustomRole("mine", roles.code_role))
    assert dict(compat.registered_roles())["mine"] is roles.code_role


def test_each_new_parser_is_prepared_once_and_tells_what_it_rendered(monkeypatch):
    monkeypatch.setattr(DocutilsRenderer, "__init__", DocutilsRenderer.__init__)
    made = []

    def prepare(parser):
        compat.after_rendering(parser, "em", lambda token, new: made.extend(new))

    compat.on_new_markdown_parser(prepare)
    compat.on_new_markdown_parser(prepare)
    document = create_md_parser(MdParserConfig(heading_anchors=1), DocutilsRenderer).render("# *a*")
    assert [each.pformat().split() for each in made] == [["<emphasis>", "a"]]
    assert compat.heading_slugs(document) == {"a": (1, "a", "a")}


def test_our_words_come_before_sphinxs_own(app):
    class Words(gettext.NullTranslations):
        def gettext(self, message):
            return "Obacht" if message == "Note" else super().gettext(message)

    compat.load_sphinx_words(app, Words(), lambda stock: stock)
    assert [str(sphinx_words(each)) for each in ("Note", "Warning")] == ["Obacht", "Warnung"]


def test_code_is_highlighted_once_for_each_set_of_options(tmp_path, monkeypatch):
    bridge, cache = PygmentsBridge(), Cache(tmp_path)
    plain, numbered = (bridge.highlight_block("x", "python", linenos=n) for n in (False, True))
    with compat.remembered_highlighting(cache, "setup"):
        assert bridge.highlight_block("x", "python", linenos=False, location="a") == plain
        assert bridge.highlight_block("x", "python", linenos=True) == numbered != plain
        monkeypatch.setattr(bridge, "get_lexer", None)
        assert bridge.highlight_block("x", "python", linenos=False, location="b") == plain


def test_sphinx_makes_no_mo_file_and_equations_keep_their_anchors(tmp_path):
    page = "# A\n\n\\begin{align}\nx\n\\end{align}\n\n```{eval-rst}\nWord\n```\n"
    book = TestBook(tmp_path, {"source/index.md": page}, 'myst_enable_extensions = ["amsmath"]\n')
    book.write({"locale/de/LC_MESSAGES/index.po": catalog({"A": "B", "Word": "*Wort #noqa"})})
    assert "index.md:8: warning: Inline emphasis start-string" in book.html("-l", "de")
    assert text_of(book.page(language="de").h1).startswith("B")
    assert book.page(language="de").select("#equation-index-amsmath-0")
    assert not list(tmp_path.rglob("*.mo"))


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


def test_a_child_is_found_whichever_was_found_last():
    parent = nodes.paragraph("", "", *(nodes.Text(number) for number in map(str, range(300))))
    places = [*range(300), *range(299, -1, -1), 250, 3, 120]
    assert [compat.child_index(parent, parent[place]) for place in places] == places
    with pytest.raises(ValueError, match="not in list"):
        compat.child_index(parent, nodes.Text("none"))


def test_a_roles_title_is_split_from_its_target_as_sphinx_does():
    compat.speed_up_long_input()
    ours = ReferenceRole.explicit_title_re
    stock = re.compile(r"^(.+?)\s*(?<!\x00)<(.*?)>$", re.DOTALL)
    assert ours.pattern.replace(r"(\s|.+?(?<!\s))", "(.+?)") == stock.pattern != ours.pattern
    for letters in itertools.product("a <>\0", repeat=5):
        text = "".join(letters)
        assert ours.findall(text) == stock.findall(text)
