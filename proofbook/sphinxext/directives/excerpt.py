"""The lines of a script that `{proof}`'s options choose. They are named as `literalinclude`'s."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from docutils.parsers.rst import directives
from sphinx.pycode.parser import DefinitionFinder

from proofbook.base.faults import near_miss

if TYPE_CHECKING:
    from proofbook.measuring import Proof

OPTIONS: dict[str, Callable[[str], Any]] = dict.fromkeys(
    ("pyobject", "start-at", "start-after", "end-at", "end-before", "lines"),
    directives.unchanged,
)


class NoMatch(ValueError):
    """Why the options choose nothing."""


def chosen_lines(script: Proof, options: Mapping[str, str]) -> tuple[int, ...]:
    """Each option narrows what the one before it left, in the order of `OPTIONS`."""
    lines = script.source.rstrip("\n").split("\n")
    chosen = list(range(len(lines)))
    for option in (each for each in options if not options[each]):
        raise NoMatch(f":{option}: has no value; in Markdown, quote one that holds a #")
    if "pyobject" in options:
        chosen = _objects(script, options["pyobject"])
    for pair in ("start-at", "start-after"), ("end-at", "end-before"):
        if options.keys() >= set(pair):
            raise NoMatch("give :{}: or :{}:, not both".format(*pair))
    for option in (each for each in OPTIONS if each in options and "-" in each):
        # As in literalinclude, the line that starts the excerpt cannot end it unseen.
        first = int(option == "end-before" and "start-at" in options)
        holding = (at for at in range(first, len(chosen)) if options[option] in lines[chosen[at]])
        if (at := next(holding, None)) is None:
            raise NoMatch(f":{option}: {options[option]!r} is on no line that is left to choose")
        at += option in {"start-after", "end-at"}
        chosen = chosen[at:] if option.startswith("start") else chosen[:at]
    if "lines" in options:
        chosen = [chosen[at] for at in _numbered(options["lines"], len(chosen))]
    if not any(lines[at].strip() for at in chosen):
        raise NoMatch("the options choose no code")
    return tuple(chosen)


def _objects(script: Proof, names: str) -> list[int]:
    if script.path.suffix != ".py":
        raise NoMatch(":pyobject: reads only Python; use :start-at: and :end-at:, or :lines:")
    # Sphinx would also end a line at a form feed, which Python does not.
    finder = DefinitionFinder([f"{line}\n" for line in script.source.split("\n")])
    finder.parse()
    chosen = list[int]()
    for name in map(str.strip, names.split(",")):
        if name not in finder.definitions:
            hint = near_miss(name, finder.definitions)
            raise NoMatch(f":pyobject: there is no function or class named {name!r}{hint}")
        _kind, first, last = finder.definitions[name]
        chosen += range(first - 1, last)
    return chosen


def _numbered(spec: str, count: int) -> list[int]:
    """Sphinx's own reader would make a list of any length before it could be checked."""
    chosen = list[int]()
    for part in map(str.strip, spec.split(",")):
        start, dash, end = part.partition("-")
        try:
            first = int(start or (1 if end else ""))
            last = int(end or max(first, count)) if dash else first
        except ValueError:
            raise NoMatch(f":lines: {part!r} is no number or range; write as 3, 7-9, 20-") from None
        if not 1 <= first <= last <= count:
            raise NoMatch(f":lines: {part} is not within 1-{count}")
        chosen += range(first - 1, last)
    return chosen
