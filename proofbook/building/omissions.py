"""The quotes and proofs that a format leaves out on purpose."""

from __future__ import annotations

from collections.abc import Iterator

from docutils import nodes
from sphinx import addnodes
from sphinx.environment import BuildEnvironment
from sphinx.util.tags import Tags

from proofbook.formats import FORMATS
from proofbook.sphinxext.compat import builder_of
from proofbook.sphinxext.directives.nodes import measured, proof
from proofbook.sphinxext.pages import Page, pages_of, use_at


def left_out(env: BuildEnvironment) -> dict[str, dict[str, list[str]]]:
    found: dict[str, dict[str, list[str]]] = {name: {} for name in FORMATS}
    listed = env.collect_relations()
    for docname, page in pages_of(env).items():
        if not page.quotes and not page.proofs:
            continue
        parts = list(env.get_doctree(docname).findall(_is_conditional))
        for name, format in FORMATS.items():
            tags = Tags([*builder_of(env).tags, *format.tags])
            hidden = {id(node): node for part in parts for node in _hidden(part, tags)}
            found[name][docname] = [e for node in hidden.values() for e in _expressions(node, page)]
            if format.is_printed and docname not in listed:
                found[name][docname] = [use.name for use in page.quotes + page.proofs]
    return found


def _is_conditional(node: nodes.Node) -> bool:
    kinds = addnodes.only | nodes.substitution_definition
    return isinstance(node, kinds) or type(node).__name__ == "ifconfig"


def _hidden(part: nodes.Node, tags: Tags) -> Iterator[nodes.Element]:
    try:
        is_shown = isinstance(part, addnodes.only) and tags.eval_condition(part["expr"])
    except Exception:  # Sphinx warns of any faulty expression, and shows its content
        is_shown = True
    if not is_shown:
        yield from part.findall(nodes.Element)


def _expressions(node: nodes.Element, page: Page) -> list[str]:
    if isinstance(node, measured):
        return [node["expression"]]
    if isinstance(node, proof):
        return [node["name"]]
    if isinstance(node, nodes.image | addnodes.toctree):
        return [use.name for use in page.quotes if use == use_at(node, use.name)]
    return []
