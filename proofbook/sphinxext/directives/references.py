"""`{reference}` lists a source, and `{cite}` points to it. Each page numbers its own."""

from __future__ import annotations

from typing import Any

from docutils import nodes
from sphinx.transforms import SphinxTransform
from sphinx.util.docutils import SphinxDirective, SphinxRole
from sphinx.util.nodes import traverse_parent

from proofbook.base.faults import Fault, near_miss
from proofbook.sphinxext.directives.nodes import cite, reference
from proofbook.sphinxext.pages import current_page, use_at


class ReferenceDirective(SphinxDirective):
    required_arguments = 1
    has_content = True

    def run(self) -> list[nodes.Node]:
        self.assert_has_content()
        node = reference("", *self.parse_content_to_nodes(), key=self.arguments[0])
        self.set_source_info(node)
        return [node]


class CiteRole(SphinxRole):
    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        node = cite(self.rawtext, keys=[key.strip() for key in self.text.split(",")])
        self.set_source_info(node)
        return [node], []


class NumberReferences(SphinxTransform):
    default_priority = 30  # after translating, which makes the citations anew

    def apply(self, **kwargs: Any) -> None:
        self.anchors: dict[str, tuple[int, str]] = {}
        for source in list(self.document.findall(reference)):
            self._add_to_list(source)
        for citation in list(self.document.findall(cite)):
            citation.replace_self(self._links(citation))

    def _add_to_list(self, source: reference) -> None:
        key, number = source["key"], len(self.anchors) + 1
        if key in self.anchors:
            self._fault(source, f"this page already has a reference named {key!r}")
        anchor = nodes.make_id(f"reference-{key}")
        if anchor in self.document.ids:
            anchor = f"{anchor}-{number}"
        self.anchors[key] = number, anchor
        # A target inside the text, because LaTeX drops the ids of list items.
        target = self.document.ids[anchor] = nodes.target(ids=[anchor])
        (source.next_node(nodes.paragraph) or source).insert(0, target)
        item = nodes.list_item("", *source.children)
        place = source.parent.index(source)
        before = source.parent[place - 1] if place else None
        if isinstance(before, nodes.enumerated_list) and "references" in before["classes"]:
            before += item
            source.parent.remove(source)
        else:
            style = {"enumtype": "arabic", "prefix": "[", "suffix": "]", "start": number}
            source.replace_self(nodes.enumerated_list("", item, classes=["references"], **style))

    def _links(self, citation: cite) -> nodes.inline:
        links = nodes.inline("", "[", classes=["cite"])
        for index, key in enumerate(citation["keys"]):
            if key not in self.anchors:
                problem = f"this page has no reference named {key!r}{near_miss(key, self.anchors)}"
                # Only a translation marked as deliberate can cite what its source does not.
                above = (each for each in traverse_parent(citation) if each.get("translated"))
                self._fault(citation, problem, any(key not in each.rawsource for each in above))
                continue
            number, anchor = self.anchors[key]
            links += [nodes.Text(", ")] if index else []
            links += nodes.reference("", str(number), refid=anchor, classes=["citation-link"])
        links += nodes.Text("]")
        return links

    def _fault(self, node: nodes.Element, message: str, warning: bool = False) -> None:
        use = use_at(node, "")
        current_page(self.env).faults.append(Fault(use.path, use.line, message, warning))
