"""The pages, quotes and proofs that a format leaves out on purpose."""

from __future__ import annotations

from collections.abc import Iterator

from docutils import nodes
from sphinx import addnodes
from sphinx.environment import BuildEnvironment
from sphinx.util.tags import Tags

from proofbook.formats import FORMATS, PDF, Format
from proofbook.measuring.quoting import MEASURED_ROLE
from proofbook.sphinxext.compat import builder_of
from proofbook.sphinxext.directives.nodes import measured, proof
from proofbook.sphinxext.directives.table import SHAPE
from proofbook.sphinxext.pages import Page, pages_of, use_at


def left_out(env: BuildEnvironment) -> dict[str, dict[str, list[str]]]:
    found: dict[str, dict[str, list[str]]] = {name: {} for name in FORMATS}
    printed = printed_pages(env)
    for docname, page in pages_of(env).items():
        if not page.quotes and not page.proofs:
            continue
        tree = env.get_doctree(docname)
        parts, unmarked = list(tree.findall(is_conditional)), _in_attributes(tree)
        for name, format in FORMATS.items():
            tags = tags_of(env, format)
            hidden = {id(node): node for part in parts for node in _hidden(part, tags)}
            found[name][docname] = [e for node in hidden.values() for e in _expressions(node, page)]
            found[name][docname] += unmarked
            if format.is_printed and docname not in printed:
                found[name][docname] = [use.name for use in page.quotes + page.proofs]
    return found


def _in_attributes(tree: nodes.document) -> list[str]:
    """Values in a link's title, in metadata or in a formula, which are not the page's text."""
    holders = [*tree.findall(nodes.reference), *tree.findall(nodes.meta)]
    texts = [node.get(name, "") for node in holders for name in ("reftitle", "title", "content")]
    texts += [
        node.astext() for node in (*tree.findall(nodes.math), *tree.findall(nodes.math_block))
    ]
    return [expression.strip() for text in texts for expression in MEASURED_ROLE.findall(text)]


def tags_of(env: BuildEnvironment, format: Format) -> Tags:
    return Tags([*builder_of(env).tags, *format.tags])


def printed_pages(env: BuildEnvironment) -> set[str]:
    """Those that the first of `latex_documents` reaches through toctrees."""
    first = next(iter(env.config.latex_documents), [env.config.root_doc])
    found, waiting = set(), [first[0]]
    while waiting:
        if (docname := waiting.pop()) not in found:
            found.add(docname)
            waiting += set(env.toctree_includes.get(docname, ())) - _unprinted(env, docname)
    has_toctrees_only = len(first) > 5 and first[5]
    return found - {first[0]} if has_toctrees_only else found


def _unprinted(env: BuildEnvironment, docname: str) -> set[str]:
    """Pages that a toctree lists inside a part that print leaves out."""
    if not env.toctree_includes.get(docname):
        return set()
    tags, parts = tags_of(env, PDF), env.get_doctree(docname).findall(is_conditional)
    hidden = (node for part in parts for node in _hidden(part, tags))
    toctrees = (node for node in hidden if isinstance(node, addnodes.toctree))
    return {name for node in toctrees for name in node["includefiles"]}


def is_conditional(node: nodes.Node) -> bool:
    kinds = addnodes.only | nodes.substitution_definition
    return isinstance(node, kinds) or type(node).__name__ == "ifconfig"


def is_shown(part: nodes.Node, tags: Tags) -> bool:
    """Of a node that is conditional."""
    try:
        return isinstance(part, addnodes.only) and tags.eval_condition(part["expr"])
    except Exception:  # Sphinx warns of any faulty expression, and shows its content
        return True


def _hidden(part: nodes.Node, tags: Tags) -> Iterator[nodes.Element]:
    if not is_shown(part, tags):
        yield from part.findall(nodes.Element)


def _expressions(node: nodes.Element, page: Page) -> list[str]:
    if isinstance(node, measured):
        return [node["expression"]]
    if SHAPE in node:
        return [node[SHAPE]]
    if isinstance(node, proof):
        return [node["name"]]
    if isinstance(node, nodes.image | addnodes.toctree):
        return [use.name for use in page.quotes if use == use_at(node, use.name)]
    return []
