"""Keeps the HTML of what other pages preview, and finds the links that have a preview."""

from __future__ import annotations

from typing import Any
from urllib.parse import unquote

from docutils import nodes

from proofbook.formats.html import neighbours
from proofbook.formats.html.previews import KEPT
from proofbook.formats.html.translator.proofs import ProofTranslator
from proofbook.formats.shared.hypertext import locate


class PreviewTranslator(ProofTranslator):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self._starts: dict[int, int] = {}  # in `body`, by node

    def previewed_page(self, address: str) -> str:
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
            self.document.attributes.setdefault(KEPT, []).append((wanted, "".join(html)))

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
