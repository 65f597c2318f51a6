"""Chapters numbered from `proofbook_first_chapter`, where Sphinx always starts at 1."""

from __future__ import annotations

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment


def restore_numbers(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Sphinx compares its new numbers with the old ones, to learn which pages to write again."""
    _shift_tables(env, 1 - app.config.proofbook_first_chapter)
    return []


def shift_numbers(app: Sphinx, env: BuildEnvironment) -> list[str]:
    if offset := app.config.proofbook_first_chapter - 1:
        _shift_tables(env, offset)
        for docname in env.toc_secnumbers:
            for node in (env.titles[docname], *env.tocs[docname].findall(nodes.reference)):
                if number := node.get("secnumber"):
                    node["secnumber"] = [number[0] + offset, *number[1:]]
    return []


def _shift_tables(env: BuildEnvironment, offset: int) -> None:
    for sections in env.toc_secnumbers.values():
        for anchor, number in sections.items():
            sections[anchor] = number and (number[0] + offset, *number[1:])
    for kinds in env.toc_fignumbers.values():
        for figures in kinds.values():
            for anchor, number in figures.items():
                if len(number) > 1:  # a single number counts figures, not chapters
                    figures[anchor] = (number[0] + offset, *number[1:])
