"""Every patch to Sphinx, MyST and docutils, and every use of their private parts."""

from __future__ import annotations

import contextlib
import functools
import inspect
import logging
import re
import sys
from collections.abc import Callable, Iterator
from gettext import NullTranslations
from types import SimpleNamespace
from typing import Any

from docutils import nodes
from docutils.parsers.rst import directives, roles, states
from docutils.parsers.rst.directives.misc import Include
from jinja2 import BytecodeCache
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.myst_role import index as myst_role
from myst_parser.mdit_to_docutils.base import DocutilsRenderer
from myst_parser.mocking import MockIncludeDirective
from sphinx import locale, package_dir, project
from sphinx._cli.util.errors import strip_escape_sequences
from sphinx.application import Sphinx
from sphinx.builders import Builder, epub3
from sphinx.builders.latex import LaTeXBuilder
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.environment.adapters.indexentries import IndexEntries
from sphinx.environment.collectors import asset
from sphinx.environment.collectors.toctree import TocTreeCollector
from sphinx.highlighting import PygmentsBridge
from sphinx.highlighting import logger as highlighting_logger
from sphinx.jinja2glue import BuiltinTemplateLoader
from sphinx.transforms.i18n import Locale
from sphinx.transforms.post_transforms.images import DataURIExtractor, ImageDownloader
from sphinx.util import i18n
from sphinx.util.docutils import ReferenceRole
from sphinx.util.logging import getLogger as sphinx_logger
from sphinx.util.nodes import _clean_extracted_message

from proofbook.base.cache import Cache

_findall = nodes.Node.findall
_MANY_CHILDREN = 64


def message_id(source: str) -> str:
    """The msgid that Sphinx extracts from a paragraph's source."""
    return _clean_extracted_message(source)


def set_by_author(config: Config, name: str) -> bool:
    return name in config._raw_config or name in config._overrides


def language_in_conf(config: Config) -> object:
    """Whatever `-D language` says."""
    return config._raw_config.get("language")


def builder_of(env: BuildEnvironment) -> Builder:
    return env._app.builder


def remove_stock_translation(app: Sphinx) -> None:
    app.registry.transforms.remove(Locale)


def ignore_compiled_catalogs(builder: Builder) -> None:
    """Catalogs are read as .po files, so Sphinx has no .mo to make, or to fail at making."""
    vars(builder).update(use_message_catalog=False, compile_catalogs=lambda catalogs, message: None)


def speed_up_tree_walks() -> None:
    """Sphinx walks each page some sixty times, and docutils makes a generator for every node."""
    nodes.Node.findall = find_all  # type: ignore[method-assign,assignment]


def find_all(
    root: nodes.Node,
    condition: Any = None,
    include_self: bool = True,
    descend: bool = True,
    siblings: bool = False,
    ascend: bool = False,
) -> Iterator[Any]:
    """Like docutils' own, it sees changes that are made to the tree along the way."""
    if siblings or ascend or not descend:
        yield from _findall(root, condition, include_self, descend, siblings, ascend)
        return
    condition = nodes.Node if condition is None else condition
    is_class = isinstance(condition, type)
    stack: list[Iterator[nodes.Node]] = [iter([root] if include_self else root.children)]
    while stack:
        for node in stack[-1]:
            if isinstance(node, condition) if is_class else condition(node):
                yield node
            if node.children:
                stack.append(iter(node.children))
                break
        else:
            stack.pop()


def heading_slugs(document: nodes.document) -> dict[str, tuple[int | None, str, str]]:
    """The line, id and title of each heading. Links with no text of their own show that title."""
    return getattr(document, "myst_slugs", {})


def on_new_markdown_parser(prepare: Callable[[MarkdownIt], None]) -> None:
    """Call `prepare` with each markdown-it parser that makes docutils nodes. MyST has no hook.

    MyST's parser, MyST-NB's and a project's own have nothing in common but this renderer.
    """
    create = inspect.unwrap(DocutilsRenderer.__init__)

    @functools.wraps(create)
    def create_prepared(renderer: DocutilsRenderer, parser: MarkdownIt) -> None:
        create(renderer, parser)
        parser.renderer = renderer  # which markdown-it is about to do
        prepare(parser)

    DocutilsRenderer.__init__ = create_prepared  # type: ignore[method-assign,assignment]


def parser_for(env: BuildEnvironment, file: str) -> type:
    """The class of the parser that Sphinx has for such a file, or `object`."""
    kinds = (kind for end, kind in env.config.source_suffix.items() if file.endswith(end))
    kind = next((kind or "restructuredtext" for kind in kinds), "")
    return env._registry.source_parsers.get(kind, object)


def registered_directive(name: str) -> type:
    return directives._directives[name]  # type: ignore[attr-defined,no-any-return]


def around_numbering(wrapper: Callable[..., list[str]]) -> None:
    """Sphinx numbers the figures from the sections at once, with no event between."""
    wrap_method(TocTreeCollector, "assign_section_numbers", wrapper)


def registered_roles() -> Iterator[tuple[str, object]]:
    """Each role's name, and its function or the one that a `role` directive derived it from."""
    for name, role in roles._roles.items():  # type: ignore[attr-defined]
        while isinstance(role, roles.CustomRole):
            role = role.base_role
        yield name, role


def locate_messages_at(document: nodes.document, node: nodes.Element) -> None:
    """MyST's reporter knows no places, and that of reST has reached the end of the file."""
    vars(document.reporter)["get_source_and_line"] = lambda line=None: (node.source, line)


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


def load_sphinx_words(
    app: Sphinx, words: NullTranslations, wrap: Callable[[NullTranslations], NullTranslations]
) -> None:
    """Put `words` before Sphinx's own, for the language that is set now.

    Sphinx loads its words before any extension runs, by the folder's spelling and from .mo files.
    """
    locale.translators.pop(("general", "sphinx"), None)
    builtin, _ = locale.init([str(package_dir / "locale")], app.config.language)
    words.add_fallback(wrap(builtin))
    app.translator = locale.translators["general", "sphinx"] = words


def wrap_stock_words(wrap: Callable[[NullTranslations], NullTranslations]) -> None:
    """Those that themes and extensions have loaded so far."""
    for key, words in locale.translators.items():
        if key[0] == "general" and key[1] != "sphinx":
            locale.translators[key] = wrap(words)


def around_general_index(wrapper: Callable[..., Any]) -> None:
    wrap_method(IndexEntries, "create_index", wrapper)


def has_translator(app: Sphinx, builder: str) -> bool:
    """Whether an extension has already given this builder a translator of its own."""
    return builder in app.registry.translators


def default(config: Config, name: str, value: Any) -> None:
    """Set what the author has left unset.

    Call it whatever the builder: formats share doctrees only while their settings are equal.
    """
    if not set_by_author(config, name):
        config[name] = value


@contextlib.contextmanager
def remembered_highlighting(cache: Cache, setup: str) -> Iterator[None]:
    """Highlights each piece of code once, for every language, format and later build.

    `setup` stands for the lexers and styles, which an extension or a setting may change.
    """
    highlight_block = PygmentsBridge.highlight_block
    warnings: list[logging.LogRecord] = []

    def note(record: logging.LogRecord) -> bool:
        warnings.append(record)
        return True

    def remembered(bridge: PygmentsBridge, source: str, *arguments: Any, **options: Any) -> str:
        how = bridge.formatter, bridge.formatter_args, bridge.latex_engine, arguments[:3]
        name = repr([source, how, {k: v for k, v in options.items() if k != "location"}])
        text: str | None = cache.get(name, setup)
        if text is None:
            warnings.clear()
            text = highlight_block(bridge, source, *arguments, **options)
            if not warnings:  # or the warning would be given only once
                cache.put(name, setup, text)
        return text

    highlighting_logger.logger.addFilter(note)
    PygmentsBridge.highlight_block = remembered  # type: ignore[method-assign,assignment]
    try:
        yield
    finally:
        PygmentsBridge.highlight_block = highlight_block  # type: ignore[method-assign]
        highlighting_logger.logger.removeFilter(note)


@contextlib.contextmanager
def on_failed_writes(fail: Callable[[str, Exception], None]) -> Iterator[None]:
    """Call `fail` where a builder would only warn that it could not write or copy a file.

    Those warnings are translated and have no type, but each has its exception as an argument.
    """

    def note(record: logging.LogRecord) -> bool:
        for argument in record.args if record.levelno >= logging.WARNING and record.args else ():
            if isinstance(argument, Exception):
                fail(record.getMessage(), argument)
        return True

    builders = "html", "latex", "_epub_base"
    loggers = [sphinx_logger(f"sphinx.builders.{name}").logger for name in builders]
    for logger in loggers:
        logger.addFilter(note)
    try:
        yield
    finally:
        for logger in loggers:
            logger.removeFilter(note)


def cache_theme_templates(builder: Builder, cache: BytecodeCache) -> None:
    if isinstance(builder.templates, BuiltinTemplateLoader):
        builder.templates.environment.bytecode_cache = cache


def prefer_own_visitors(translator: nodes.NodeVisitor, *classes: type) -> None:
    """Sphinx lends every HTML builder the site's visitors, which would hide those of `classes`."""
    for name in (name for each in classes for name in vars(each)):
        if name.startswith(("visit_", "depart_")):
            vars(translator).pop(name, None)


def allow_empty_epub_settings(app: Sphinx) -> None:
    """Sphinx warns of an empty version or copyright, which our package simply leaves out."""
    for listener in list(app.events.listeners["builder-inited"]):
        if listener.handler is epub3.validate_config_values:
            app.disconnect(listener.id)


def wrap_method(owner: object, name: str, wrapper: Callable[..., Any]) -> None:
    """`wrapper` is called in the method's place, with the method and then its arguments."""
    method = getattr(owner, name)
    if getattr(method, "proofbook_wrapper", None) is wrapper:
        return

    @functools.wraps(method)
    def wrapped(*arguments: Any, **options: Any) -> Any:
        return wrapper(method, *arguments, **options)

    vars(wrapped)["proofbook_wrapper"] = wrapper
    setattr(owner, name, wrapped)


def around_nested_parsing(
    *,
    children: Callable[..., Any],
    text: Callable[..., Any],
    block: Callable[..., Any],
    lines: Callable[..., Any],
    substitution: Callable[..., Any],
    include: Callable[..., Any],
) -> None:
    """Wraps each method by which MyST or docutils goes a level deeper. Neither has a hook."""
    wrap_method(DocutilsRenderer, "render_children", children)
    wrap_method(DocutilsRenderer, "nested_render_text", text)
    wrap_method(states.RSTState, "nested_parse", block)
    wrap_method(states.Body, "nest_line_block_segment", lines)
    wrap_method(DocutilsRenderer, "render_substitution", substitution)
    wrap_method(MockIncludeDirective, "run", include)
    wrap_method(Include, "run", include)


def around_file_names(
    *,
    pages: Callable[..., Any],
    path: Callable[..., Any],
    localized: Callable[..., Any],
    latex_target: Callable[..., Any],
) -> None:
    """Wraps how Sphinx lists pages, finds a file or a localized image, and links to a page."""
    wrap_method(project, "get_matching_files", pages)
    wrap_method(BuildEnvironment, "relfn2path", path)
    wrap_method(LaTeXBuilder, "get_target_uri", latex_target)
    for module in (i18n, asset):
        wrap_method(module, "get_image_filename_for_language", localized)


def image_name_in(code: str, name_of: Callable[..., str], file: str, env: BuildEnvironment) -> str:
    """What Sphinx's `name_of` would give if this were its language."""
    pattern = env.config.figure_language_filename
    config = SimpleNamespace(language=code, figure_language_filename=pattern)
    return name_of(file, SimpleNamespace(config=config, current_document=env.current_document))


def without_colours(text: str) -> str:
    """Those of a terminal."""
    return strip_escape_sequences(text)


def remove_stock_fetching(app: Sphinx) -> None:
    """It waits for a server for ever, and ends the build at a damaged data: address."""
    stock = ImageDownloader, DataURIExtractor
    app.registry.post_transforms[:] = [t for t in app.registry.post_transforms if t not in stock]


def inheritance_source(diagram: nodes.Element, config: Config) -> str:
    """An inheritance diagram, in Graphviz's language."""
    return str(diagram["graph"]._generate_dot("inheritance", config=config))


def speed_up_long_input() -> None:
    """Mends the places where the libraries take the square of a text's length."""
    nodes.Element.index = child_index  # type: ignore[method-assign,assignment]
    nodes.Element.remove = _remove_child  # type: ignore[method-assign]
    # The same matches, without trying a run of spaces from each of its places.
    titled = ReferenceRole.explicit_title_re
    pattern = titled.pattern.replace(r"^(.+?)\s*", r"^(\s|.+?(?<!\s))\s*")
    ReferenceRole.explicit_title_re = re.compile(pattern, titled.flags)
    wrap_method(myst_role, "myst_role", _role_at_brace)


def _role_at_brace(rule: Callable[..., bool], state: Any, silent: bool) -> bool:
    """The rule copies the rest of the paragraph wherever it is tried."""
    return state.src[state.pos] == "{" and rule(state, silent)


def child_index(
    self: nodes.Element, node: nodes.Node, start: int = 0, stop: int = sys.maxsize
) -> int:
    """Transforms and writers go through children in order, so look first after the last found."""
    children = self.children
    if len(children) < _MANY_CHILDREN or start or stop != sys.maxsize:
        return children.index(node, start, stop)
    last = vars(self).get("_last_index", 0)
    # By identity, as two texts may be equal.
    near = range(max(last - 2, 0), min(last + _MANY_CHILDREN, len(children)))
    found = next((place for place in near if children[place] is node), None)
    vars(self)["_last_index"] = found = children.index(node) if found is None else found
    return found


def _remove_child(self: nodes.Element, item: nodes.Node) -> None:
    del self.children[self.index(item)]
