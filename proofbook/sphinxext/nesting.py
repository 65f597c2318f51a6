"""Holds a page's nesting, includes and substitutions to their limits, while it is parsed.

What lies past a limit is left unread, and its fault stops the build before anything is written.
"""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.transforms import SphinxTransform

from proofbook.base.faults import Fault
from proofbook.base.limits import EXPANSIONS, INCLUDE_DEPTH, NESTING, SUBSTITUTION_CHARACTERS
from proofbook.sphinxext.compat import around_nested_parsing
from proofbook.sphinxext.pages import current_page, use_at
from proofbook.sphinxext.state import reading_env

TOO_DEEP = f"this is nested too deeply: the limit is {NESTING} levels"
_FRAMES = 30 * NESTING  # a directive in a directive takes some twenty of Python's frames
_READING = "proofbook_reading"
_Method = Callable[..., Any]
_Place = tuple[Any, int | None]


@dataclass
class _Expansion:
    """What the outermost include, or substitution, has led to so far."""

    kind: str
    place: _Place = "", 0
    count: int = 0
    characters: int = 0
    refused: bool = False

    def problem(self, depth: int) -> str | None:
        if depth > INCLUDE_DEPTH:
            return f"this {self.kind} is nested too deeply: the limit is {INCLUDE_DEPTH} levels"
        if self.count > EXPANSIONS:
            return f"this {self.kind} leads to too many others: the limit is {EXPANSIONS:,}"
        if self.characters > SUBSTITUTION_CHARACTERS:
            return (
                f"this {self.kind} is too long: the limit is {SUBSTITUTION_CHARACTERS:,} characters"
            )
        return None


@dataclass
class _Reading:
    faults: list[Fault]
    includes: list[object]  # those that are open, from the page itself on
    includers: dict[str, str] = field(default_factory=dict)  # by the file that each included
    depth: int = 0
    first_line: int = 1
    substitutions: int = 0  # that are open
    include: _Expansion = field(default_factory=lambda: _Expansion("include"))
    substitution: _Expansion = field(default_factory=lambda: _Expansion("substitution"))

    def refuse(self, place: _Place, problem: str) -> None:
        self.faults.append(Fault(Path(place[0]), place[1] or 0, problem))

    def allows(self, expansion: _Expansion, depth: int) -> bool:
        if not expansion.refused and (problem := expansion.problem(depth)):
            expansion.refused = True
            self.refuse(expansion.place, problem)
        return not expansion.refused


def limit_nesting(app: Sphinx) -> None:
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _FRAMES))
    around_nested_parsing(
        children=_children,
        text=_text,
        block=_block,
        lines=_lines,
        substitution=_substitution,
        include=_include,
    )
    app.add_transform(LimitSubstitutions)
    app.connect("source-read", _limit_front_matter)


def _limit_front_matter(app: Sphinx, docname: str, text: list[str]) -> None:
    """PyYAML takes the square of the depth of brackets, before it fails."""
    matter = text[0].partition("\n---")[0] if text[0].startswith("---") else ""
    depths = accumulate(1 if mark in "[{" else -1 for mark in re.findall(r"[][{}]", matter))
    if max(depths, default=0) > NESTING:
        current_page(app.env).faults.append(Fault(Path(app.env.doc2path(docname)), 1, TOO_DEEP))
        text[0] = ""


def first_line(env: BuildEnvironment) -> int:
    """In its file, of the Markdown that is being split into tokens."""
    reading = env.current_document.get(_READING)
    return reading.first_line if reading else 1


def included_through(env: BuildEnvironment, path: Path) -> Iterator[str]:
    """This file, then the one that included it, and so on up to the page."""
    reading = env.current_document.get(_READING)
    file, includers = os.path.abspath(path), dict(reading.includers) if reading else {}
    while file:
        yield file
        file = includers.pop(file, "")


def _reading(document: nodes.document) -> _Reading | None:
    """None for a document that is no page of a book."""
    if (env := reading_env(document)) is None:
        return None
    notes = env.current_document
    if _READING not in notes:
        notes[_READING] = _Reading(current_page(env).faults, [(env.doc2path(env.docname), {})])
    reading: _Reading = notes[_READING]
    return reading


def _deeper(reading: _Reading | None, parse: _Method, place: Callable[[], _Place]) -> Any:
    if reading is None:
        return parse()
    if reading.depth >= NESTING:
        return reading.refuse(place(), TOO_DEEP)
    reading.depth += 1
    try:
        return parse()
    finally:
        reading.depth -= 1


def _children(render: _Method, renderer: Any, token: Any) -> None:
    def place() -> _Place:
        return renderer.document["source"], token.map[0] if token.map else 0

    _deeper(_reading(renderer.document), partial(render, renderer, token), place)


def _text(render: _Method, renderer: Any, text: str, lineno: int, *rest: Any, **more: Any) -> None:
    if (reading := _reading(renderer.document)) and reading.substitutions:
        reading.substitution.characters += len(text)
        if not reading.allows(reading.substitution, reading.substitutions):
            return
    parse = partial(render, renderer, text, lineno, *rest, **more)
    if reading:
        reading.first_line = lineno + 1
    _deeper(reading, parse, lambda: (renderer.document["source"], lineno + 1))


def _block(
    parse: _Method, state: Any, block: Any, input_offset: int, *rest: Any, **more: Any
) -> Any:
    def place() -> _Place:
        return (block.source(0), block.offset(0) + 1) if block else (state.document["source"], 0)

    run = partial(parse, state, block, input_offset, *rest, **more)
    end = _deeper(_reading(state.document), run, place)
    return input_offset + len(block) if end is None else end


def _lines(nest: _Method, state: Any, block: Any) -> None:
    run = partial(nest, state, block)
    _deeper(_reading(state.document), run, lambda: use_at(block.children[0], "")[1:])


def _substitution(render: _Method, renderer: Any, token: Any, inline: bool) -> None:
    if (reading := _reading(renderer.document)) is None:
        render(renderer, token, inline)
        return
    if not reading.substitutions:
        place = renderer.document["source"], token.map[0] if token.map else 0
        reading.substitution = _Expansion("substitution", place)
    else:
        reading.substitution.count += 1
    reading.substitutions += 1
    try:
        if reading.allows(reading.substitution, reading.substitutions):
            render(renderer, token, inline)
    finally:
        reading.substitutions -= 1


def _include(run: _Method, directive: Any) -> Any:
    is_rst = hasattr(directive, "state")
    document = directive.state.document if is_rst else directive.document
    if (reading := _reading(document)) is None:
        return run(directive)
    if is_rst:
        place = directive.state_machine.get_source_and_line(directive.lineno)
        path = Path(directive.arguments[0])  # which Sphinx has resolved
    else:
        place = document["source"], directive.lineno
        path = Path(document.settings.env.relfn2path(directive.arguments[0])[1])
    # A page may well include another part of itself, or show itself as code.
    included = path, dict(directive.options)
    # docutils reads an include after the directive has ended, and itself warns of a loop.
    if included in reading.includes and (not is_rst or "parser" in directive.options):
        reading.refuse(place, f"{path.name} includes itself")
        reading.include.refused = True
        return []
    depth = len(reading.includes) + len(document.include_log[1:])
    if depth == 1:
        reading.include = _Expansion("include", place)
    else:
        reading.include.count += 1
    reading.includes.append(included)
    reading.includers.setdefault(os.path.abspath(path), os.path.abspath(place[0]))
    try:
        return run(directive) if reading.allows(reading.include, depth) else []
    finally:
        reading.includes.pop()


class LimitSubstitutions(SphinxTransform):
    """Those of reStructuredText, which are expanded after parsing."""

    default_priority = 219  # just before that

    def apply(self, **kwargs: Any) -> None:
        definitions = self.document.substitution_defs
        self.parts = {
            name.lower(): (len(each.astext()), [*_references(each)])
            for name, each in definitions.items()
        }
        problems = {name: self._problem(name.lower()) for name in definitions}
        for name, problem in problems.items():
            if problem:
                _, path, line = use_at(definitions[name], name)
                current_page(self.env).faults.append(Fault(path, line, problem))
                definitions[name].clear()

    def _problem(self, name: str) -> str | None:
        expansion, waiting, loops = _Expansion("substitution"), [[name]], 0
        while waiting:
            chain = waiting.pop()
            characters, inner = self.parts.get(chain[-1], (0, []))
            expansion.characters += characters
            expansion.count += len(inner)
            if problem := expansion.problem(len(chain)):
                return problem
            waiting += [[*chain, each] for each in inner if each not in chain]
            loops += sum(each in chain for each in inner)
        # docutils warns of a plain loop, and fails on one that forks.
        return "this substitution holds itself, and has no end" if loops > 1 else None


def _references(definition: nodes.Element) -> Iterator[str]:
    return (use["refname"].lower() for use in definition.findall(nodes.substitution_reference))
