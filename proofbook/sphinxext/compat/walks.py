"""Cheaper walks over a page's tree, which meet the same nodes as docutils' own."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from operator import attrgetter
from typing import Any

from docutils import nodes
from docutils.transforms.references import DanglingReferencesVisitor
from sphinx import addnodes
from sphinx.transforms.post_transforms.code import (
    HighlightLanguageTransform,
    HighlightLanguageVisitor,
)
from sphinx.util.nodes import NodeMatcher

from proofbook.sphinxext.compat.wrapping import wrap_method

_findall = nodes.Node.findall
_children = attrgetter("children")
_TEXT = nodes.Text  # most nodes are, and `isinstance` is slow to say no


def speed_up_tree_walks() -> None:
    """Sphinx walks each page some sixty times, and docutils makes a generator for every node."""
    nodes.Node.findall = find_all  # type: ignore[method-assign,assignment]
    nodes.Node.walkabout = walk_about  # type: ignore[method-assign,assignment]
    wrap_method(nodes.document, "walk", _walk_to_references)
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


def _walk_to_references(walk: Callable[..., bool], page: nodes.document, visitor: Any) -> bool:
    """This visitor looks for references by name, which Markdown has none of."""
    is_idle = type(visitor) is DanglingReferencesVisitor and not any(
        "refname" in each.attributes for each in find_all(page, nodes.Referential)
    )
    return False if is_idle else walk(page, visitor)


def _set_languages(apply: Callable[..., None], transform: Any, **options: Any) -> None:
    """Visits only the code blocks, unless the page has more that decides their language."""
    page = transform.document
    if any(True for _ in page.findall(NodeMatcher(addnodes.highlightlang, addnodes.start_of_file))):
        return apply(transform, **options)
    visitor = HighlightLanguageVisitor(page, transform.config.highlight_language)
    for node in (page, *page.findall(nodes.literal_block)):
        visitor.dispatch_visit(node)


class _Census:
    """The nodes of the last page that was asked about. Most walks look for a kind that it lacks."""

    def __init__(self) -> None:
        self._elements: list[nodes.Element] = []
        self._children: list[list[nodes.Node]] = []

    def has(self, page: nodes.document, wanted: tuple[type, ...]) -> bool:
        # Nothing tells of a change to a tree, but comparing lists is far cheaper than a walk.
        elements = self._elements
        if not elements or elements[0] is not page or [*map(_children, elements)] != self._children:
            elements = self._elements = [page]
            for element in elements:
                for each in element.children:
                    if type(each) is not _TEXT and isinstance(each, nodes.Element):
                        elements.append(each)
            self._children = [each.children[:] for each in elements]
        return any(issubclass(kind, wanted) for kind in set(map(type, elements)))


_CENSUS = _Census()


@cache
def _are_elements(*kinds: Any) -> bool:
    return all(isinstance(each, type) and issubclass(each, nodes.Element) for each in kinds)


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
    wanted = condition.classes if type(condition) is NodeMatcher else (condition,) * is_class
    passed_over = _TEXT if wanted and _are_elements(*wanted) else None
    if passed_over and isinstance(root, nodes.document) and not _CENSUS.has(root, wanted):
        return
    stack: list[Iterator[nodes.Node]] = [iter([root] if include_self else root.children)]
    while stack:
        for node in stack[-1]:
            if type(node) is passed_over:
                continue
            if isinstance(node, condition) if is_class else condition(node):
                yield node
            if node.children:
                stack.append(iter(node.children))
                break
        else:
            stack.pop()
