"""Pages in the order and at the depth that the site's navigation gives them.

Sphinx puts them where their toctree is typed, which is often under a page's last small heading.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.nodes import clean_astext

from proofbook.formats.pdf.blocks import is_latex
from proofbook.formats.shared.titles import as_words


class LiftToctrees(SphinxPostTransform):
    default_priority = 450  # after `only` has chosen

    def run(self, **kwargs: Any) -> None:
        for page in [self.document, *self.document.findall(addnodes.start_of_file)]:
            for top in page.children:
                if isinstance(top, nodes.section) and page.get("docname") in self.env.tocs:
                    self._lift(top, page["docname"], is_front=page is self.document)

    def _lift(self, top: nodes.section, name: str, *, is_front: bool) -> None:
        trees = list(_toctrees(top))
        holders = {id(tree.parent): tree.parent for tree in trees}.values()
        is_arranged = any(is_latex(each) for tree in trees for each in _neighbours(tree))
        if not trees or is_arranged or (name in self.env.toc_secnumbers and not is_front):
            return
        holder = trees[0].parent
        if all(each["hidden"] for each in self.env.tocs[name].findall(addnodes.toctree)):
            last = top[-1]
        elif is_front and len(holders) == 1 and holder is not top:  # such as "Contents"
            last = holder
            while last.parent is not top:
                last = last.parent
            holder.insert(holder.index(trees[0]), self._links(trees))
        else:
            return
        top.insert(top.index(last) + 1, place := nodes.comment())
        for tree in trees:
            tree.parent.remove(tree)
        top.replace(place, trees)

    def _links(self, trees: list[nodes.Element]) -> nodes.bullet_list:
        """As the site has in that place."""
        links = nodes.bullet_list()
        for page in (each for tree in trees for each in tree.children):
            if isinstance(page, addnodes.start_of_file):
                title = clean_astext(as_words(self.env.titles[page["docname"]]))
                link = nodes.reference("", title, refuri=f"%{page['docname']}")
                links += nodes.list_item("", nodes.paragraph("", "", link))
        return links


def _neighbours(node: nodes.Element) -> list[nodes.Node]:
    index = node.parent.index(node)
    return list(node.parent[max(0, index - 1) : index + 2])


def _toctrees(node: nodes.Element) -> Iterator[nodes.Element]:
    """Of one page, and not of those that it holds."""
    for child in node.children:
        if any(isinstance(each, addnodes.start_of_file) for each in child.children):
            yield from [child] if isinstance(child, nodes.compound) else []
        elif isinstance(child, nodes.Element) and not isinstance(child, nodes.TextElement):
            yield from _toctrees(child)
