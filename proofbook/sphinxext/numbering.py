"""The numbers of chapters, where Sphinx would start each toctree at 1.

They start at `proofbook_first_chapter`, run on through the parts, and are letters for appendices.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from string import ascii_uppercase
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from proofbook.sphinxext.compat import around_numbering, number_by_outlines
from proofbook.sphinxext.freshness import notes
from proofbook.sphinxext.state import EDITIONS


def take_over(app: Sphinx) -> None:
    """Only now, since another extension may have replaced Sphinx's numbering with its own."""
    around_numbering(_renumbered)
    number_by_outlines(app, notes(app))


def letter(number: int) -> str:
    """A for 1, and AA after Z."""
    before, last = divmod(number - 1, len(ascii_uppercase))
    return (letter(before) if before else "") + ascii_uppercase[last]


def _renumbered(
    assign: Callable[..., list[str]], collector: object, env: BuildEnvironment
) -> list[str]:
    """The pages whose numbers have changed."""
    if env.config not in EDITIONS:
        return assign(collector, env)
    before, seen = env.toc_secnumbers, set[str]()
    assign(collector, env)
    for docname in sorted(env.numbered_toctrees):
        first = following = env.config.proofbook_first_chapter
        letters = 0
        for toctree in env.tocs[docname].findall(addnodes.toctree):
            pages = list(_numbered(env, toctree["includefiles"] * bool(toctree["numbered"]), seen))
            old = sorted({n[0] for p in pages for n in env.toc_secnumbers[p].values() if n})
            new: list[Any]
            if toctree.get("appendix"):
                new = [letter(letters + n) for n in range(1, len(old) + 1)]
                letters += len(old)
            elif new := [
                n + (following - old[0] if toctree.get("part") else first - 1) for n in old
            ]:
                following = new[-1] + 1
            if new != old:
                _replace(env, pages, dict(zip(old, new, strict=True)))
    return [name for name, numbers in env.toc_secnumbers.items() if numbers != before.get(name)]


def _numbered(env: BuildEnvironment, pages: list[str], seen: set[str]) -> Iterator[str]:
    for page in pages:
        if page in env.toc_secnumbers and page not in seen:
            seen.add(page)
            yield page
            yield from _numbered(env, env.toctree_includes.get(page, []), seen)


def _replace(env: BuildEnvironment, pages: list[str], chapters: dict[int, Any]) -> None:
    for page in pages:
        sections = env.toc_secnumbers[page]
        for anchor, number in sections.items():
            sections[anchor] = number and (chapters[number[0]], *number[1:])
        for node in (env.titles[page], *env.tocs[page].findall(nodes.reference)):
            if number := node.get("secnumber"):
                node["secnumber"] = [chapters[number[0]], *number[1:]]
