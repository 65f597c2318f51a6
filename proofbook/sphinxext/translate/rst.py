"""Messages written in reStructuredText: on .rst pages, and in `eval-rst` blocks."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from docutils import languages as labels
from docutils import nodes
from docutils.parsers.rst import Parser, languages, states
from docutils.parsers.rst.directives.parts import Contents
from sphinx.directives import DefaultRole
from sphinx.environment import BuildEnvironment
from sphinx.util.rst import default_role

from proofbook.sphinxext.compat import locate_messages_at, parser_for
from proofbook.sphinxext.translate.page import substitution_value, value_roles
from proofbook.translations.inline.rst import dialect_of, parse_inline
from proofbook.translations.message import Dialect, Message

_RST, _DEFAULT_ROLES = "proofbook_rst", "proofbook_default_roles"


class SourceAnchoredContents(Contents):
    """The `contents` directive, with an anchor that does not come from its translated title."""

    def run(self) -> list[nodes.Node]:
        settings = self.state.document.settings
        language, settings.language_code = settings.language_code, "en"
        try:
            made = list(super().run())
        finally:
            settings.language_code = language
        title = made[0].next_node(nodes.title)
        if title is not None and not self.arguments:
            title.rawsource, title["stock_label"] = title.astext(), True
            title[:] = [nodes.Text(labels.get_language(language).labels["contents"])]
        return made


class NotedDefaultRole(DefaultRole):
    """The `default-role` directive, which a translation must obey after the page has ended."""

    def run(self) -> list[nodes.Node]:
        choice = *self.get_source_info(), "".join(self.arguments).lower()
        notes = self.env.current_document
        notes[_DEFAULT_ROLES] = [*(notes.get(_DEFAULT_ROLES) or ()), choice]
        return super().run()


def mark_rst(parsed: list[nodes.Node]) -> None:
    for top in parsed:
        for node in top.findall(nodes.Element):
            setattr(node, _RST, True)


def is_rst(env: BuildEnvironment, node: nodes.Element, file: object) -> bool:
    """Whether the node is from an `eval-rst` block, or the file is one for a reST parser."""
    return getattr(node, _RST, False) or issubclass(parser_for(env, str(file)), Parser)


def rst_dialect(document: nodes.document, node: nodes.Element) -> Dialect:
    env, roles = document.settings.env, value_roles()
    default = env.config.default_role
    for source, line, name in env.current_document.get(_DEFAULT_ROLES, ()):
        if source != node.source or line <= (node.line or 0):
            default = name
    roles |= {"": roles.get(default, default)} if default else {}
    return dialect_of(document.settings)._replace(roles=tuple(roles.items()))


def expose_substitutions(document: nodes.document) -> None:
    used = {use["refname"].lower() for use in document.findall(nodes.substitution_reference)}
    for name, definition in document.substitution_defs.items():
        value = " ".join(definition.rawsource.partition(" replace::")[2].split())
        if not value or name.lower() not in used:
            continue
        source, line = str(definition.source), definition.line or 0
        if not Path(source).is_file():  # it is in rst_prolog or rst_epilog
            source, line = document["source"], 1
        message = Message(value, line=line, kind="rst", dialect=rst_dialect(document, definition))
        if wrapper := substitution_value(name, message, definition.children, source):
            mark_rst([wrapper])
            definition[:] = [wrapper]


def parse_rst(
    document: nodes.document, text: str, node: nodes.Element, dialect: Dialect
) -> list[nodes.Node]:
    """Inline markup only, so that "1. 和面" stays text. Takes over the links of the source."""
    if node.rawsource.rstrip().endswith("::") and text.endswith(("::", "：：")):
        # The paragraph introduces a literal block, and the marker is not printed.
        text = text[:-2].rstrip() if text[-3:-2] in " ：" else text[:-1]
    inliner = states.Inliner()
    inliner.init_customizations(document.settings)
    language = languages.get_language(document.settings.language_code)
    locate_messages_at(document, node)
    source_names = list(_link_names(node))
    with default_role(document.settings.env.docname, dict(dialect.roles).get("", "")):
        parsed, messages = parse_inline(inliner, text, node, document, language)
    holder = nodes.Element("", *parsed)
    _retarget(document, holder, source_names)
    return [*holder.children, *messages]


def _link_names(node: nodes.Element) -> Iterator[str]:
    return (link["refname"] for link in node.findall(nodes.reference) if "refname" in link)


def _retarget(document: nodes.document, holder: nodes.Element, source: list[str]) -> None:
    """A link like `Python`_ is its own target's name, so a translated one needs the source."""
    kept = set(_link_names(holder))
    reached = {document.nameids.get(name) for name in kept} - {None}
    spare = [n for n in source if n not in kept and document.nameids.get(n) not in reached]
    known = set(source)
    for link in holder.findall(nodes.reference):
        name = link.get("refname")
        if name and name not in known and name not in document.nameids and spare:
            document.refnames[name].remove(link)
            link["refname"] = spare.pop(0)
            document.note_refname(link)
