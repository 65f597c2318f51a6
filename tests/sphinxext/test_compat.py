"""When one of these fails after an upgrade, proofbook/compat.py must follow the library."""

import inspect

from docutils import nodes
from docutils.core import publish_doctree
from myst_parser.config.main import MdParserConfig
from myst_parser.mdit_to_docutils.sphinx_ import SphinxRenderer
from myst_parser.parsers import mdit, sphinx_
from sphinx import locale
from sphinx.application import Sphinx
from sphinx.builders import Builder
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.util.docutils import docutils_namespace
from sphinx.writers.latex import LaTeXTranslator

from proofbook.sphinxext import compat


def test_a_message_id_is_the_source_on_one_line():
    assert compat.message_id(" one \\\ntwo\nthree ") == "one two three"


def test_an_authors_settings_are_told_from_defaults():
    config = Config({"project": "Book"}, {"language": "ja"})
    names = ["project", "language", "author"]
    assert [compat.set_by_author(config, name) for name in names] == [True, True, False]


def test_another_extensions_translator_is_seen(tmp_path):
    with docutils_namespace():
        app = Sphinx(tmp_path, None, tmp_path / "out", tmp_path / "trees", "dummy", status=None)
    assert not compat.has_translator(app, "latex")
    app.set_translator("latex", LaTeXTranslator)
    assert compat.has_translator(app, "latex")
    assert not compat.has_translator(app, "html")


def test_myst_makes_its_parser_through_the_name_that_we_wrap():
    assert "create_md_parser(" in inspect.getsource(sphinx_.MystParser.parse)


def test_the_renderer_has_the_parts_that_we_call():
    renderer = mdit.create_md_parser(MdParserConfig(), SphinxRenderer).renderer
    assert {"render_restructuredtext", "render_substitution_inline"} <= renderer.rules.keys()
    assert "inline" in inspect.signature(renderer.nested_render_text).parameters
    assert "self._random_label()" in inspect.getsource(renderer.render_amsmath)
    assert "myst_slugs" in inspect.getsource(renderer._render_finalise)


def test_our_tree_walk_is_that_of_docutils():
    def walk(find):
        tree, seen = publish_doctree("*a* b\n\n- c **d**\n- e\n\nf *g*"), []
        for node in find(tree):
            seen.append(node.astext())
            if isinstance(node, nodes.emphasis):
                node.replace_self(nodes.literal("", "replaced"))
            elif isinstance(node, nodes.list_item):
                node.append(nodes.paragraph("", "added"))
        return seen

    ours = walk(lambda tree: compat.find_all(tree, nodes.Element))
    assert ours == walk(lambda tree: tree._fast_findall(nodes.Element))
    assert "added" in ours


def test_sphinx_keeps_its_state_where_we_look():
    assert "self._app = app" in inspect.getsource(BuildEnvironment.setup)
    assert "use_message_catalog" in inspect.getsource(BuildEnvironment.find_files)
    assert "self.compile_catalogs(" in inspect.getsource(Builder.compile_update_catalogs)
    assert "translators[namespace, catalog]" in inspect.getsource(locale.init)
