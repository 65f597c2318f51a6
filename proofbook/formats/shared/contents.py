"""The table of contents. It lists hidden toctrees too, as a reader has no sidebar."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from docutils import nodes
from sphinx import addnodes
from sphinx.builders import Builder
from sphinx.config import Config
from sphinx.environment.adapters.toctree import document_toc


@dataclass
class Entry:
    title: str
    href: str  # empty for the caption of a toctree
    label: str = ""  # "Part 2" or "2.1"
    children: list[Entry] = field(default_factory=list)
    untranslated: bool = False


def number_label(config: Config, number: Sequence[int]) -> str:
    if len(number) == 1 and config.proofbook_chapter_label:
        return str(config.proofbook_chapter_label).replace("{number}", str(number[0]))
    return ".".join(map(str, number))


class Contents:
    def __init__(self, builder: Builder) -> None:
        self._builder, self._env = builder, builder.env
        self.docnames: list[str] = []  # in reading order
        self.chapters: dict[str, Entry] = {}
        root = builder.config.root_doc
        front, chapters = self._page(root, None)
        self.entries = _pruned([*front, *chapters], builder.config.epub_tocdepth)

    def _page(self, docname: str, title: str | None) -> tuple[list[Entry], list[Entry]]:
        """A page's own headings, and the pages that it lists."""
        self.docnames.append(docname)
        uri = self._builder.get_target_uri(docname)
        toc = document_toc(self._env, docname, self._builder.tags)
        own = list(self._headings(toc, uri)) or [Entry(docname, uri)]
        if title:
            own[0].title, own[0].untranslated = title, False
        self.chapters[docname] = own[0]
        return own, [entry for tree in toc.findall(addnodes.toctree) for entry in self._tree(tree)]

    def _headings(self, toc: nodes.Node, uri: str) -> Iterator[Entry]:
        for item in toc.children:
            link = item.next_node(nodes.reference) if isinstance(item, nodes.list_item) else None
            if link is not None:
                label = number_label(self._builder.config, link.get("secnumber") or ())
                below = [each for rest in item.children[1:] for each in self._headings(rest, uri)]
                title = link.astext().strip() or uri
                english = any("untranslated" in e["classes"] for e in link.findall(nodes.inline))
                yield Entry(title, uri + link["anchorname"], label, below, english)

    def _tree(self, tree: addnodes.toctree) -> list[Entry]:
        entries = []
        for title, docname in tree["entries"]:
            if docname not in self._env.tocs or docname in self.docnames:
                continue
            if self._builder.get_target_uri(docname) not in self._builder.config.epub_exclude_files:
                own, listed = self._page(docname, title)
                # After the page's own sections, since the contents must follow the reading order.
                own[-1].children += listed
                entries += own
        return [Entry(tree["caption"], "", "", entries)] if tree["caption"] and entries else entries


def _pruned(entries: list[Entry], depth: int) -> list[Entry]:
    for entry in entries:
        below = depth - 1 if entry.href else depth
        entry.children = _pruned(entry.children, below) if below > 0 else []
    return entries
