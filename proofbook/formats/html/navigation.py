"""The book's contents, read once a build. Sphinx's `toctree()` resolves it anew for each page."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from docutils import nodes
from sphinx import addnodes
from sphinx.environment import BuildEnvironment
from sphinx.util import url_re


@dataclass
class Entry:
    title: str
    target: str  # a page's name, or an address
    number: str = ""
    is_english: bool = False  # in a translated edition
    groups: list[Group] = field(default_factory=list)

    @property
    def is_address(self) -> bool:
        return bool(url_re.match(self.target))

    def holds(self, page: str) -> bool:
        below = (entry for group in self.groups for entry in group.entries)
        return self.target == page or any(entry.holds(page) for entry in below)


@dataclass
class Group:
    """One toctree."""

    caption: str
    entries: list[Entry]


def page_entry(env: BuildEnvironment, name: str, title: str | None = None) -> Entry:
    number = ".".join(map(str, env.toc_secnumbers.get(name, {}).get("", ())))
    own = env.titles[name]
    is_english = not title and any(
        "untranslated" in n["classes"] for n in own.findall(nodes.inline)
    )
    return Entry(title or own.astext(), name, number, is_english)


def contents(env: BuildEnvironment, name: str, above: tuple[str, ...] = ()) -> list[Group]:
    groups = (
        Group(tree.get("caption") or "", list(_entries(env, tree, (*above, name))))
        for tree in env.tocs[name].findall(addnodes.toctree)
    )
    return [group for group in groups if group.entries]


def _entries(env: BuildEnvironment, tree: nodes.Element, above: tuple[str, ...]) -> Iterator[Entry]:
    generated = env.domaindata["std"]["labels"]
    for title, target in tree["entries"]:
        if url_re.match(target):
            yield Entry(title or target, target)
        elif target == "self":
            yield page_entry(env, tree["parent"], title)
        elif target in env.tocs and target not in above:
            entry = page_entry(env, target, title)
            entry.groups = contents(env, target, above)
            yield entry
        elif target in {"genindex", "modindex", "search"}:
            page, _anchor, own_title = generated[target]
            yield Entry(title or str(own_title), page)
