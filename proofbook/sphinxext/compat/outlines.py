"""Numbering the figures loads every page whole, and each {numref} loads its target's page again."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.domains.std import StandardDomain
from sphinx.environment import BuildEnvironment
from sphinx.environment.collectors.toctree import TocTreeCollector

from proofbook.base.cache import Cache
from proofbook.sphinxext.compat.wrapping import wrap_method

_CACHE = "proofbook_outlines"
_WHOLE = addnodes.toctree | nodes.title


class Outline(nodes.Element):
    """A page's sections, its toctrees, and whatever has an id. Nothing else can have a number."""

    def __init__(self, page: nodes.Element) -> None:
        super().__init__("", *_kept(page))
        self.ids = {name: node for node in self.findall(nodes.Element) for name in node["ids"]}


def _kept(parent: nodes.Element) -> Iterator[nodes.Node]:
    for node in parent.children:
        if isinstance(node, nodes.section):
            section = node.copy()
            section.extend(_kept(node))
            yield section
        elif isinstance(node, nodes.Element) and (node["ids"] or isinstance(node, _WHOLE)):
            yield _detached(node)
        elif isinstance(node, nodes.Element):
            yield from _kept(node)


def _detached(node: nodes.Node) -> nodes.Node:
    """A deep copy would still refer to its document, and be pickled with it."""
    copy = node.copy()
    if isinstance(copy, nodes.Element):
        copy.extend(map(_detached, node.children))
    return copy


class _Outlines:
    """An environment that gives an outline where it is asked for a doctree."""

    def __init__(self, env: BuildEnvironment) -> None:
        vars(self)["_env"] = env

    def __getattr__(self, name: str) -> Any:
        return getattr(self._env, name)

    def __setattr__(self, name: str, value: object) -> None:
        setattr(self._env, name, value)

    def get_doctree(self, docname: str) -> Outline:
        env: BuildEnvironment = self._env
        cache, known = vars(env._app)[_CACHE]
        if (key := (docname, str(env.all_docs[docname]))) not in known:
            slot = f"outline {docname}"
            known[key] = cache.remember(slot, key[1], lambda: Outline(env.get_doctree(docname)))
        outline: Outline = known[key]
        return outline


def number_by_outlines(app: Sphinx, cache: Cache) -> None:
    """`cache` must go when the doctrees do."""
    vars(app)[_CACHE] = cache, {}
    wrap_method(TocTreeCollector, "assign_figure_numbers", _with_outlines)
    wrap_method(StandardDomain, "_resolve_numref_xref", _with_outlines)


def _with_outlines(
    method: Callable[..., Any], owner: object, env: BuildEnvironment, *rest: Any
) -> Any:
    """Another extension's replacement may want more of a page."""
    is_ours = method.__module__.startswith("sphinx.") and _CACHE in vars(env._app)
    return method(owner, _Outlines(env) if is_ours else env, *rest)
