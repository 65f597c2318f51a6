"""`{source}` points at a symbol in an installed package, by its file and line."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.transforms import SphinxTransform
from sphinx.util import logging
from sphinx.util.docutils import ReferenceRole
from sphinx.util.nodes import traverse_parent

from proofbook.base.faults import BookError, Fault
from proofbook.measuring.errands import symbols
from proofbook.sphinxext.compat import has_role
from proofbook.sphinxext.freshness import note_file, read_again
from proofbook.sphinxext.pages import current_page, pages_of, use_at
from proofbook.sphinxext.state import Stop, edition_of
from proofbook.sphinxext.translate.page import find
from proofbook.translations.inline.spans import split_target

ROLE, _SETTING = "source", "proofbook_source_urls"
logger = logging.getLogger(__name__)


def register(app: Sphinx) -> None:
    app.connect("builder-inited", _add_role, priority=900)  # after extlinks has added its own
    app.connect("env-updated", _find_missing, priority=105)


def _add_role(app: Sphinx) -> None:
    templates, book = app.config[_SETTING], edition_of(app.config).book
    if not isinstance(templates, dict) or not all(map(symbols.is_template, templates.values())):
        problem = "maps a package to an http(s) address, with {version}, {path} and {line}"
        line = book.line_in_conf(_SETTING)
        raise Stop(Fault(book.conf_dir / "conf.py", line, f"{_SETTING} {problem}"))
    if not has_role(ROLE):
        app.add_role(ROLE, SourceRole())
        app.add_transform(FillSymbols)


class SourceRole(ReferenceRole):
    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        target = _tidy(self.target)
        node = nodes.inline(self.rawtext, classes=["source-symbol"], symbol=target)
        if self.has_explicit_title:
            node += nodes.Text(self.title)
        else:
            name = target.partition("#")[2].strip() or target
            node += nodes.literal(name, name)
        self.set_source_info(node)
        return [node], []


def _tidy(target: str) -> str:
    return " ".join(target.split())


class FillSymbols(SphinxTransform):
    default_priority = 30  # after translating, and after ids are made

    def apply(self, **kwargs: Any) -> None:
        edition, page = edition_of(self.config), current_page(self.env)
        for node in [each for each in self.document.findall(nodes.inline) if "symbol" in each]:
            target, path, line = use = use_at(node, node["symbol"])
            if not symbols.is_target(target):
                problem = "write a name, as json.dumps, or a file, as json/encoder.py#some text"
                page.faults.append(Fault(path, line, f"{target!r} is no symbol; {problem}"))
            elif edition.translated and not self._is_the_sources(node):
                problem = f"a translation may not point at {target}, as its source does not"
                page.faults.append(Fault(path, line, problem, warning=True))
            elif edition.extracting or not self._fill(node, target):
                page.symbols.append(use)

    def _is_the_sources(self, node: nodes.inline) -> bool:
        """Looking for a symbol imports it, so the catalogs' rules are not the only guard."""
        return node["symbol"] in self._in_messages or node.rawsource in self._typed

    @cached_property
    def _in_messages(self) -> set[str]:
        messages = (each for each in current_page(self.env).messages if ROLE in each.text)
        spans = (span for each in messages for span in find(self.env, each).verdict.source)
        contents = (span.text for span in spans if (span.kind, span.name) == ("role", ROLE))
        return {_tidy(split_target(content)[1] or content) for content in contents}

    @cached_property
    def _typed(self) -> str:
        """For a role that is in no message, such as a substitution with no words."""
        return "\n".join(self._own_texts())

    def _own_texts(self) -> Iterator[str]:
        env, config = self.env, self.config
        for name in (env.doc2path(env.docname), *env.dependencies.get(env.docname, ())):
            if (path := Path(env.srcdir, name)).suffix not in {".po", ".mo"} and path.is_file():
                yield path.read_text("utf-8", "replace")
        yield from map(str, [config.rst_prolog, config.rst_epilog])
        yield from map(str, config.myst_substitutions.values())

    def _fill(self, node: nodes.inline, target: str) -> bool:
        proofs = edition_of(self.config).book.proofs
        try:
            place = symbols.place_of(proofs, target)
        except BookError as error:
            raise Stop(*error.faults) from None
        if place is None:
            return False
        for path in symbols.watched_files(proofs, target):
            note_file(self.env, path)
        is_file = "/" in target and "#" not in target
        where = place.path if is_file else f"{place.path}:{place.line}"
        if node.astext() != where:
            node += [nodes.Text(" ("), nodes.literal(where, where), nodes.Text(")")]
        address = place.address(self.config[_SETTING])
        if address and not any(traverse_parent(node, nodes.reference)):
            node[:] = [nodes.reference("", "", *node.children, refuri=address, internal=False)]
        return True


def _find_missing(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """In one run for the whole book, as an import may take seconds."""
    edition = edition_of(app.config)
    pages = {name: page for name, page in pages_of(env).items() if page.symbols}
    if edition.extracting or not pages:
        return []
    uses = [use for page in pages.values() for use in page.symbols]
    try:
        faults = symbols.find_symbols(edition.book.proofs, uses, edition.cache, logger.info)
    except BookError as error:
        raise Stop(*error.faults) from None
    for page in pages.values():
        page.faults += [faults[use] for use in page.symbols if use in faults]
    read_again(
        app, [name for name, page in pages.items() if faults.keys().isdisjoint(page.symbols)]
    )
    return list(pages)
