"""Messages written in reStructuredText: on .rst pages, and in `eval-rst` blocks."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace

from docutils import nodes
from docutils.parsers.rst import languages, states
from sphinx.environment import BuildEnvironment
from sphinx.util import get_filetype

from proofbook.sphinxext.translate.substitutions import has_words, substitution_value

_RST = "proofbook_rst"


def mark_rst(parsed: list[nodes.Node]) -> None:
    for top in parsed:
        for node in top.findall(nodes.Element):
            setattr(node, _RST, True)


def is_rst(env: BuildEnvironment, node: nodes.Element) -> bool:
    if getattr(node, _RST, False) or str(node.source).endswith(".rst"):
        return True
    return get_filetype(env.config.source_suffix, env.doc2path(env.docname)) == "restructuredtext"


def expose_substitutions(document: nodes.document) -> None:
    """Makes the value of each `|name|` a message, which Sphinx would leave in English for ever."""
    used = {use["refname"].lower() for use in document.findall(nodes.substitution_reference)}
    for name, definition in document.substitution_defs.items():
        value = " ".join(definition.rawsource.partition(" replace::")[2].split())
        if name.lower() in used and has_words(value):
            wrapper = substitution_value(name, value, definition.children)
            wrapper.source, wrapper.line = definition.source, definition.line
            if not Path(str(wrapper.source)).is_file():  # it is in rst_prolog or rst_epilog
                wrapper.source, wrapper.line = document["source"], 1
            mark_rst([wrapper])
            definition[:] = [wrapper]


def parse_rst(document: nodes.document, text: str, node: nodes.Element) -> list[nodes.Node]:
    """Inline markup only, so that "1. 和面" stays text. Takes over the links of the English."""
    if node.rawsource.rstrip().endswith("::") and text.endswith(("::", "：：")):
        # The paragraph introduces a literal block, and the marker is not printed.
        text = text[:-2].rstrip() if text[-3:-2] in " ：" else text[:-1]
    inliner = states.Inliner()
    inliner.init_customizations(document.settings)
    language = languages.get_language(document.settings.language_code)
    memo = SimpleNamespace(document=document, reporter=document.reporter, language=language)
    # MyST's reporter has none, and that of .rst has reached the end of the file.
    vars(document.reporter)["get_source_and_line"] = lambda line=None: (node.source, line)
    english_names = list(_link_names(node))
    parsed, messages = inliner.parse(text, node.line or 0, memo, node)
    holder = nodes.Element("", *parsed)
    _retarget(document, holder, english_names)
    return [*holder.children, *messages]


def _link_names(node: nodes.Element) -> Iterator[str]:
    return (link["refname"] for link in node.findall(nodes.reference) if "refname" in link)


def _retarget(document: nodes.document, holder: nodes.Element, english: list[str]) -> None:
    """A link like `Python`_ is its own target's name, so a translated one needs the English."""
    kept = set(_link_names(holder))
    reached = {document.nameids.get(name) for name in kept} - {None}
    spare = [n for n in english if n not in kept and document.nameids.get(n) not in reached]
    for link in holder.findall(nodes.reference):
        name = link.get("refname")
        if name and name not in english and name not in document.nameids and spare:
            document.refnames[name].remove(link)
            link["refname"] = spare.pop(0)
            document.note_refname(link)
