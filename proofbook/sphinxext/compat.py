"""Every use of Sphinx's and MyST's private parts. tests/test_internals.py fails when one moves."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from gettext import NullTranslations
from typing import Any

from docutils import nodes
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from myst_parser.config.main import MdParserConfig
from myst_parser.mdit_to_docutils.base import DocutilsRenderer
from myst_parser.parsers import sphinx_ as myst_sphinx
from sphinx import locale, package_dir
from sphinx.application import Sphinx
from sphinx.builders import Builder
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.transforms.i18n import Locale
from sphinx.util.nodes import _clean_extracted_message


def message_id(source: str) -> str:
    """The msgid that Sphinx extracts from a paragraph's source."""
    return _clean_extracted_message(source)


def set_by_author(config: Config, name: str) -> bool:
    return name in config._raw_config or name in config._overrides


def builder_of(env: BuildEnvironment) -> Builder:
    return env._app.builder


def remove_stock_translation(app: Sphinx) -> None:
    app.registry.transforms.remove(Locale)


def ignore_compiled_catalogs(builder: Builder) -> None:
    """Catalogs are read as .po files, so Sphinx has no .mo to make, or to fail at making."""
    vars(builder).update(use_message_catalog=False, compile_catalogs=lambda catalogs, message: None)


def speed_up_tree_walks() -> None:
    """Sphinx walks each page some sixty times, and docutils makes a generator for every node."""
    nodes.Node._fast_findall = find_all  # type: ignore[attr-defined]


def find_all(root: nodes.Node, kind: type) -> Iterator[nodes.Node]:
    """Like docutils' own, it sees changes that are made to the tree along the way."""
    stack: list[Iterator[nodes.Node]] = [iter([root])]
    while stack:
        for node in stack[-1]:
            if isinstance(node, kind):
                yield node
            if node.children:
                stack.append(iter(node.children))
                break
        else:
            stack.pop()


def myst_settings(env: BuildEnvironment) -> MdParserConfig:
    settings: MdParserConfig = env.myst_config  # type: ignore[attr-defined]
    return settings


def heading_slugs(document: nodes.document) -> dict[str, tuple[int | None, str, str]]:
    """The line, id and title of each heading. Links with no text of their own show that title."""
    return getattr(document, "myst_slugs", {})


def on_new_markdown_parser(prepare: Callable[[Any], None]) -> None:
    """Call `prepare` with each page's markdown-it parser, which MyST makes with no hook.

    Replacing MyST's parser class instead would collide with the extensions that subclass it.
    """
    module: Any = myst_sphinx
    create = getattr(module.create_md_parser, "original", module.create_md_parser)

    def create_prepared(config: MdParserConfig, renderer: type[DocutilsRenderer]) -> Any:
        parser = create(config, renderer)
        prepare(parser)
        return parser

    create_prepared.original = create  # type: ignore[attr-defined]
    module.create_md_parser = create_prepared


def after_rendering(
    parser: MarkdownIt, kind: str, then: Callable[[SyntaxTreeNode, list[nodes.Node]], None]
) -> None:
    """Call `then` with each token of this kind and the nodes that MyST made of it."""
    renderer: Any = parser.renderer
    name = f"render_{kind}"
    render = getattr(renderer, name)

    def render_and_tell(token: SyntaxTreeNode) -> None:
        parent = renderer.current_node
        before = len(parent.children)
        render(token)
        then(token, parent.children[before:])

    setattr(renderer, name, render_and_tell)
    renderer.rules[name] = render_and_tell


def number_equation_labels(parser: MarkdownIt) -> None:
    """MyST labels an amsmath equation at random, which gives each edition another anchor."""
    renderer: Any = parser.renderer

    def next_label() -> str:
        env = renderer.sphinx_env
        return f"{env.docname}-amsmath-{env.new_serialno('amsmath')}"

    renderer._random_label = next_label


def load_sphinx_words(app: Sphinx, words: NullTranslations) -> None:
    """Put `words` before Sphinx's own, for the language that is set now.

    Sphinx loads its words before any extension runs, by the folder's spelling and from .mo files.
    """
    locale.translators.pop(("general", "sphinx"), None)
    builtin, _ = locale.init([str(package_dir / "locale")], app.config.language)
    words.add_fallback(builtin)
    app.translator = locale.translators["general", "sphinx"] = words


def has_translator(app: Sphinx, builder: str) -> bool:
    """Whether an extension has already given this builder a translator of its own."""
    return builder in app.registry.translators


def default(config: Config, name: str, value: Any) -> None:
    """Set what the author has left unset.

    Call it whatever the builder: formats share doctrees only while their settings are equal.
    """
    if not set_by_author(config, name):
        config[name] = value
