"""Patches that change no output, only its cost."""

from __future__ import annotations

import contextlib
import logging
import os
import re
import sys
from collections.abc import Callable, Iterator
from functools import partial
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from docutils import nodes
from jinja2 import BytecodeCache, Environment, FunctionLoader, Template
from mdit_py_plugins.myst_role import index as myst_role
from sphinx import addnodes, theming
from sphinx.builders import Builder
from sphinx.highlighting import PygmentsBridge
from sphinx.highlighting import logger as highlighting_logger
from sphinx.jinja2glue import BuiltinTemplateLoader
from sphinx.transforms.post_transforms.code import (
    HighlightLanguageTransform,
    HighlightLanguageVisitor,
)
from sphinx.util.docutils import ReferenceRole

from proofbook.base.cache import Cache
from proofbook.base.files import digest
from proofbook.sphinxext.compat.wrapping import wrap_method

_findall = nodes.Node.findall
_MANY_CHILDREN = 64


def speed_up_tree_walks() -> None:
    """Sphinx walks each page some sixty times, and docutils makes a generator for every node."""
    nodes.Node.findall = find_all  # type: ignore[method-assign,assignment]
    nodes.Node.walkabout = walk_about  # type: ignore[method-assign,assignment]
    wrap_method(HighlightLanguageTransform, "apply", _set_languages)


def walk_about(node: nodes.Node, visitor: nodes.NodeVisitor) -> bool:
    """Docutils' own, but for the two debugging messages that it makes and drops at each node."""
    departs, stops = True, False
    try:
        try:
            visitor.dispatch_visit(node)
        except nodes.SkipNode:
            return False
        except nodes.SkipDeparture:
            departs = False
        try:
            for child in node.children[:]:
                if stops := child.walkabout(visitor):
                    break
        except nodes.SkipSiblings:
            pass
    except nodes.SkipChildren:
        pass
    except nodes.StopTraversal:
        stops = True
    if departs:
        visitor.dispatch_departure(node)
    return stops


def _set_languages(apply: Callable[..., None], transform: Any, **options: Any) -> None:
    """Visits only the code blocks, unless the page has more that decides their language."""
    page = transform.document
    kinds = nodes.literal_block | addnodes.highlightlang | addnodes.start_of_file
    blocks = list(page.findall(lambda node: isinstance(node, kinds)))
    if not all(isinstance(node, nodes.literal_block) for node in blocks):
        return apply(transform, **options)
    visitor = HighlightLanguageVisitor(page, transform.config.highlight_language)
    for node in (page, *blocks):
        visitor.dispatch_visit(node)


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


def cache_theme_templates(builder: Builder, cache: BytecodeCache) -> None:
    if isinstance(builder.templates, BuiltinTemplateLoader):
        environment = builder.templates.environment
        environment.bytecode_cache = cache
        vars(environment)["from_string"] = partial(_static_template, environment)


def _static_template(environment: Environment, source: str, *more: Any, **options: Any) -> Template:
    """Jinja caches only what a loader gives it, and Sphinx renders static files from strings."""
    if more or options or not isinstance(source, str):
        return Environment.from_string(environment, source, *more, **options)
    return FunctionLoader(lambda name: source).load(
        environment, digest(source), environment.globals
    )


def remember_installed_themes(cache: Cache) -> None:
    """Sphinx reads every installed package's metadata to list them."""

    def listed(group: str) -> list[EntryPoint]:
        def read() -> list[tuple[str, str]]:
            return [(each.name, each.value) for each in entry_points(group=group)]

        folders = (
            f"{each} {os.stat(each).st_mtime_ns}" for each in sys.path if os.path.isdir(each)
        )
        found = cache.remember(f"entry points {group}", digest(*dict.fromkeys(folders)), read)
        return [EntryPoint(name, value, group) for name, value in found]

    vars(theming)["entry_points"] = listed
