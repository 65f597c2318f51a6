"""MyST's renderer and docutils' parser."""

from __future__ import annotations

import functools
import inspect
import sys
from collections.abc import Callable
from typing import Any

from docutils import nodes
from docutils.parsers.rst import states
from docutils.parsers.rst.directives.misc import Include
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from myst_parser.mdit_to_docutils.base import DocutilsRenderer
from myst_parser.mocking import MockIncludeDirective
from sphinx.domains.std import Glossary

from proofbook.sphinxext.compat.wrapping import wrap_method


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


def around_rendering(
    parser: MarkdownIt,
    kind: str,
    instead: Callable[[SyntaxTreeNode, Callable[[], list[nodes.Node]]], None],
) -> None:
    """Call `instead` with each token of this kind, and a function that gives its new nodes."""
    renderer: Any = parser.renderer
    render = renderer.rules.get(name := f"render_{kind}")

    def made_of(token: SyntaxTreeNode) -> list[nodes.Node]:
        parent = renderer.current_node
        before = len(parent.children)
        render(token)
        return list(parent.children[before:])

    if render:
        renderer.rules[name] = lambda token: instead(token, lambda: made_of(token))


def around_glossary(wrapper: Callable[..., list[nodes.Node]]) -> None:
    wrap_method(Glossary, "run", wrapper)


def locate_comments() -> None:
    """docutils gives a comment the line at which it ends, or that of what holds it."""
    wrap_method(states.Body, "comment", _located_comment)


def _located_comment(parse: Callable[..., Any], state: Any, match: object) -> Any:
    place = state.state_machine.get_source_and_line()
    made, blank_finish = parse(state, match)
    for comment in made:
        comment.source, comment.line = place
    return made, blank_finish


def number_equation_labels(parser: MarkdownIt) -> None:
    """MyST labels an amsmath equation at random, which gives each edition another anchor."""
    renderer: Any = parser.renderer

    def next_label() -> str:
        env = renderer.sphinx_env
        return f"{env.docname}-amsmath-{env.new_serialno('amsmath')}"

    renderer._random_label = next_label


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


def before_cleaning_titles(prepare: Callable[[nodes.Element], nodes.Element]) -> None:
    """Sphinx and MyST have no hook where they make a link's text of a title."""
    for name, module in list(sys.modules.items()):
        if name.startswith(("sphinx.", "myst_parser.")) and "clean_astext" in vars(module):
            clean = inspect.unwrap(module.clean_astext)
            prepared = functools.wraps(clean)(lambda node, clean=clean: clean(prepare(node)))
            vars(module)["clean_astext"] = prepared
