"""What a link to another page shows where it stands.

Each page's terms, citations, figures, tables and proofs are kept, as they were written, in a
script of the page's own. It is made with the page, and loaded when a reader asks for a preview.
"""

from __future__ import annotations

import contextlib
import json
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from docutils import nodes
from markupsafe import Markup
from sphinx.application import Sphinx

from proofbook.base.files import write_atomically
from proofbook.formats.html import neighbours
from proofbook.formats.html.proof_translator import ProofTranslator
from proofbook.formats.shared.hypertext import locate
from proofbook.sphinxext.state import edition_of

FOLDER = "_previews"
_KEPT = "previews"  # an attribute of the document: a list of ids, each with its HTML


def join_builder(app: Sphinx) -> None:
    app.connect("env-get-updated", neighbours.pages_to_write, priority=900)
    app.connect("html-page-context", _write_previews)
    app.connect("html-page-context", _name_page)


class PreviewTranslator(ProofTranslator):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self._starts: dict[int, int] = {}  # in `body`, by node

    def starttag(self, node: Any, tagname: str, *args: Any, **attributes: Any) -> str:
        if tagname == "a" and (page := self._previewed_page(node.get("refuri", ""))):
            attributes["data-preview"] = page
        return super().starttag(node, tagname, *args, **attributes)

    def _previewed_page(self, address: str) -> str:
        if address.find("#") < 1 or ":" in address.partition("/")[0].partition("#")[0]:
            return ""
        known = neighbours.neighbours_of(self.builder)
        here = unquote(self.builder.get_target_uri(self.builder.current_docname))
        path, anchor = locate(here, address)
        page = known.pages_by_address.get(path, "")
        return page if page and anchor in known.targets[page] else ""

    def _keep(self, ids: list[str], html: list[str]) -> None:
        targets = neighbours.neighbours_of(self.builder).targets
        if wanted := [i for i in ids if i in targets.get(self.builder.current_docname, ())]:
            self.document.attributes.setdefault(_KEPT, []).append((wanted, "".join(html)))

    def keep_proof(self, node: nodes.Element, start: int) -> None:
        self._keep(node["ids"], [*self.body[start:], "</div>"])

    def _start(self, node: nodes.Element) -> None:
        self._starts[id(node)] = len(self.body)

    def _end(self, node: nodes.Element) -> None:
        terms = [child for child in node.children if isinstance(child, nodes.term)]
        ids = [name for each in (node, *terms) for name in each["ids"]]
        self._keep(ids, self.body[self._starts.pop(id(node), len(self.body)) :])

    def visit_figure(self, node: Any) -> None:
        self._start(node)
        super().visit_figure(node)

    def depart_figure(self, node: Any) -> None:
        super().depart_figure(node)
        self._end(node)

    def visit_table(self, node: Any) -> None:
        self._start(node)
        super().visit_table(node)

    def depart_table(self, node: Any) -> None:
        super().depart_table(node)
        self._end(node)

    def visit_citation(self, node: Any) -> None:
        self._start(node)
        super().visit_citation(node)

    def depart_citation(self, node: Any) -> None:
        super().depart_citation(node)
        self._end(node)

    def visit_definition_list_item(self, node: Any) -> None:
        self._start(node)
        super().visit_definition_list_item(node)

    def depart_definition_list_item(self, node: Any) -> None:
        super().depart_definition_list_item(node)
        self._end(node)


def _write_previews(
    app: Sphinx, name: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    if doctree is None:
        return
    path = Path(app.outdir, FOLDER, f"{name}.js")
    if name in neighbours.neighbours_of(app.builder).targets:
        kept = json.dumps(doctree.attributes.pop(_KEPT, []), ensure_ascii=False)
        # The mark says UTF-8 to any server and page.
        write_atomically(path, f"\ufeffdocument.currentScript.previews = {kept};\n")
    elif path.is_file():
        path.unlink()
        with contextlib.suppress(OSError):
            for folder in path.parents[: name.count("/") + 1]:
                folder.rmdir()


def _name_page(
    app: Sphinx, name: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    """Two books may be served from one address in turn, so a reader's place is kept by title."""
    if doctree is not None:
        tag = Markup('\n<meta name="proofbook-{}" content="{}">')
        kind = "front" if name == app.config.root_doc else "page"
        slug = edition_of(app.config).book.slug
        context["metatags"] = f"{context.get('metatags', '')}{tag.format(kind, slug)}"
