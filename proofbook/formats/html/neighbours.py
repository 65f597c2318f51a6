"""What a page of the site needs to know of the others, and which pages a change in that outdates.

A proof lists what any page quotes from it, and a link says whether its target has a preview.
"""

from __future__ import annotations

import posixpath
from functools import cached_property
from urllib.parse import unquote
from weakref import WeakKeyDictionary, proxy

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.builders import Builder
from sphinx.environment import BuildEnvironment

from proofbook.base.files import digest
from proofbook.formats.html.proofs.quoted import Quotes, quotes_by_proof
from proofbook.sphinxext.directives.proof import proof_id
from proofbook.sphinxext.freshness import notes
from proofbook.sphinxext.pages import current_page, pages_of


def note_targets(app: Sphinx, doctree: nodes.document) -> None:
    """For any builder, since they share what was read."""
    current_page(app.env).targets = {
        name: node.tagname
        for name, node in doctree.ids.items()
        if isinstance(node, nodes.term | nodes.citation)
        or (isinstance(node, nodes.figure | nodes.table) and node["names"])
    }


class Neighbours:
    """Good from when the pages have been read."""

    def __init__(self, builder: Builder) -> None:
        self._builder, self._env = proxy(builder), builder.env
        self._is_one_page = builder.name == "singlehtml"

    @cached_property
    def quotes(self) -> dict[str, Quotes]:
        return quotes_by_proof(self._env)

    @cached_property
    def targets(self) -> dict[str, set[str]]:
        """By page: the ids that another page can show a preview of."""
        if self._is_one_page:
            return {}
        found = {name: set(page.targets) for name, page in pages_of(self._env).items()}
        # sphinxcontrib-bibtex makes its entries only as a page is written.
        for each in self._env.domaindata.get("cite", {}).get("citations", ()):
            found.setdefault(each.bibliography_key.docname, set()).add(each.citation_id)
        for name, page in pages_of(self._env).items():
            quoted = (use.name for use in page.proofs if use.name in self.quotes)
            found[name].update(proof_id(e) for e in quoted if self.quotes[e].pages - {name})
        return {name: ids for name, ids in found.items() if ids}

    @cached_property
    def pages_by_address(self) -> dict[str, str]:
        address = self._builder.get_target_uri
        return {posixpath.normpath(unquote(address(name))): name for name in self.targets}

    def keys(self) -> tuple[str, dict[str, str]]:
        """Digests of what all pages were told, and of what each that shows a quoted proof was."""
        # A label can pass from a section to a figure, and no link to it change.
        labelled, own = [], {}
        for name, page in sorted(pages_of(self._env).items()):
            labelled += [f"{name}#{id}" for id in page.targets]
            if shown := [self.quotes[e.name] for e in page.proofs if e.name in self.quotes]:
                facts = [(each.expressions, bool(each.pages - {name})) for each in shown]
                own[name] = digest(repr(facts))
        return digest(*labelled), own


_KNOWN: WeakKeyDictionary[Builder, Neighbours] = WeakKeyDictionary()


def neighbours_of(builder: Builder) -> Neighbours:
    return _KNOWN.get(builder) or _KNOWN.setdefault(builder, Neighbours(builder))


def pages_to_write(app: Sphinx, env: BuildEnvironment) -> list[str]:
    _KNOWN.pop(app.builder, None)
    shared, own = neighbours_of(app.builder).keys()
    cache, slot = notes(app), f"neighbours {app.builder.name} {app.outdir}"
    written: dict[str, str] | None = cache.get(slot, shared)
    if written == own:
        return []
    outdated = [n for n in env.all_docs if written is None or written.get(n) != own.get(n)]
    # Until they are written they match nothing, so a build that is killed leaves them outdated.
    cache.put(slot, shared, own | dict.fromkeys(outdated, ""))

    def finish(app: Sphinx, error: Exception | None) -> None:
        if error is None:
            cache.put(slot, shared, own)

    app.connect("build-finished", finish, priority=900)
    return outdated
