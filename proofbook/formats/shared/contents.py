"""The table of contents, hidden toctrees included, and the numbers that every format shows."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from docutils import nodes
from sphinx import addnodes
from sphinx.builders import Builder
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.util import url_re

from proofbook.formats.shared.raw_html import plain_text
from proofbook.sphinxext.state import edition_of

_GENERATED = {"genindex", "modindex", "search"}  # pages that a toctree may list with no source


@dataclass
class Item:
    title: str
    href: str = ""  # empty for a toctree, whose title is its caption
    page: str = ""  # empty for that, and for an address on the web
    number: str = ""
    untranslated: bool = False
    children: list[Item] = field(default_factory=list)
    part: tuple[str, str] | None = None  # its label and title, for a toctree that is one

    def holds(self, page: str) -> bool:
        return self.page == page or any(child.holds(page) for child in self.children)


class Contents:
    """It is read once a build, where Sphinx's `toctree()` resolves it anew for each page."""

    def __init__(self, builder: Builder, toc_of: Callable[[str], nodes.Node]) -> None:
        self._env, self._href, self._toc_of = builder.env, builder.get_target_uri, toc_of

    def page(self, name: str, title: str | None = None) -> Item:
        if name in _GENERATED and name not in self._env.titles:
            page, _anchor, own_title = self._env.domains.standard_domain.labels[name]
            return Item(title or str(own_title), self._href(page), page)
        own, numbers = self._env.titles[name], self._env.toc_secnumbers
        in_one_page = numbers.get(self._env.config.root_doc, {}).get(f"{name}/")  # singlehtml's
        number = numbers.get(name, {}).get("") or in_one_page
        untranslated = not title and _is_untranslated(own)
        return Item(title or plain_text(own), self._href(name), name, dotted(number), untranslated)

    def toctrees(self, *path: str) -> list[Item]:
        """Those of the last page in the path, each with its pages, and these with theirs."""
        trees = self._toc_of(path[-1]).findall(addnodes.toctree)
        items = (
            Item(t.get("caption") or "", part=part_of(t), children=list(self._listed(t, path)))
            for t in trees
        )
        return [item for item in items if item.children]

    def _listed(self, tree: nodes.Element, path: tuple[str, ...]) -> Iterator[Item]:
        for title, target in tree["entries"]:
            if url_re.match(target):
                yield Item(title or target, target)
            elif target == "self":
                yield self.page(tree["parent"], title)
            elif target in self._env.tocs and target not in path:
                item = self.page(target, title)
                item.children = self.toctrees(*path, target)
                yield item
            elif target in _GENERATED:
                yield self.page(target, title)

    def headings(self, page: str, toc: nodes.Node | None = None) -> Iterator[Item]:
        for line in (toc or self._toc_of(page)).children:
            if isinstance(line, nodes.list_item) and (link := line.next_node(nodes.reference)):
                href, number = self._href(page) + link["anchorname"], dotted(link.get("secnumber"))
                below = [each for rest in line.children[1:] for each in self.headings(page, rest)]
                title = plain_text(link).strip() or href
                yield Item(title, href, page, number, _is_untranslated(link), below)


def _is_untranslated(title: nodes.Element) -> bool:
    return any("untranslated" in each["classes"] for each in title.findall(nodes.inline))


def part_of(node: nodes.Element) -> tuple[str, str] | None:
    return (node["part_label"], node["part_title"]) if "part_title" in node else None


def dotted(number: Sequence[int | str] | None) -> str:
    return ".".join(map(str, number or ()))


def chapter_label(config: Config, number: str) -> str:
    """Such as "Part 3". Only a chapter or an appendix has one."""
    if number.isalpha():
        _ = edition_of(config).words
        return _("Appendix {letter}").replace("{letter}", number)
    return config.proofbook_chapter_label.replace("{number}", number) if number.isdigit() else ""


def equation_number(env: BuildEnvironment, node: nodes.math_block) -> str:
    """As `:eq:` gives it: by chapter under `numfig`, and else by its place in its page."""
    if not node.get("number"):
        return ""
    numbers = env.toc_fignumbers.get(node["docname"], {}).get("displaymath", {})
    number = numbers.get(nodes.make_id(f"equation-{node['label']}"))
    if number and env.config.numfig and env.config.math_numfig:
        return str(env.config.math_numsep).join(dotted(number).rsplit(".", 1))
    return str(node["number"])
