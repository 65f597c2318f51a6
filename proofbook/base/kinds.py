"""The kinds of warning: their names, which a book may switch off, and how many are printed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import cast

from proofbook.base.faults import Fault, near_miss
from proofbook.base.languages import Language, find_language, no_language

SETTING, TYPE = "suppress_warnings", "proofbook"
#: Books name these in their settings, so none may be renamed.
KINDS = (
    *("brackets", "heading", "numeral", "omission", "quotation", "same-word", "untranslated"),
    *("catalog", "link", "overflow", "punctuation", "spacing", "term", "typed-number", "unit"),
    *("alt", "epub", "excused", "math", "orphan", "part", "setting", "stand-in", "untranslatable"),
    *("code", "mark"),
)
#: That of an error which --keep-going has let pass.
EXCUSED = f"{TYPE}.excused"
#: Each says what an edition lacks, and so is always given with its line.
_LOSSES = {f"{TYPE}.{kind}" for kind in ("epub", "math", "stand-in")}
_MANY, _FEW = 10, 5  # more than the first are summed up, after the second


def warning(path: Path, line: int, message: str, kind: str) -> Fault:
    assert kind in KINDS, kind
    return Fault(path, line, message, warning=True, kind=f"{TYPE}.{kind}")


def names_in(setting: object) -> tuple[str, ...]:
    """Sphinx itself warns of a value that is no list."""
    is_list = isinstance(setting, Iterable) and not isinstance(setting, str)
    return tuple(sorted(map(str, cast("Iterable[object]", setting)))) if is_list else ()


def switched_off(names: Sequence[str], language: Language) -> frozenset[str]:
    """By Sphinx's syntax, to which `proofbook.KIND.LANGUAGE` is added."""
    off = set[str]()
    for kind, code in _ours(names):
        if not code or ((named := find_language(code)) and named.code == language.code):
            off.update(KINDS if kind == "*" else [kind])
    return frozenset(f"{TYPE}.{kind}" for kind in off)


def misspelt(names: Sequence[str], languages: Sequence[Language]) -> Iterator[tuple[str, str]]:
    """Each name that switches nothing off, and why."""
    for name in names:
        head, _, rest = name.partition(".")
        is_bare = name in KINDS and name not in {"epub", "math"}  # which are Sphinx's too
        if is_bare or (head != TYPE and rest in KINDS and near_miss(head, [TYPE])):
            yield name, f"write '{TYPE}.{rest or name}'"
        for kind, code in _ours([name]):
            if kind not in {*KINDS, "*"}:
                advice = near_miss(kind, KINDS) or f"; the kinds are {', '.join(sorted(KINDS))}"
                yield name, f"no kind of warning is named {kind!r}{advice}"
            elif code and not (named := find_language(code)):
                yield name, no_language(repr(code))
            elif code and named and all(named.code != each.code for each in languages):
                yield name, f"the book has no edition in {named.english_name}"


def _ours(names: Sequence[str]) -> Iterator[tuple[str, str]]:
    for name in names:
        head, _, rest = name.partition(".")
        if head == TYPE:
            kind, _, code = rest.partition(".")
            yield kind or "*", code


def in_order(faults: Iterable[Fault]) -> list[Fault]:
    """Warnings by kind, and errors last, where the eye lands."""
    return sorted(set(faults), key=lambda f: (not f.warning, _is_error(f), f.kind, f))


def summed_up(faults: Iterable[Fault], to_see_all: str) -> list[Fault]:
    """In order. Of a warning that is repeated, the first few stay, and the last counts the rest."""
    faults = in_order(faults)
    counts, seen, shown = Counter(map(_group, faults)), Counter[object](), []
    for fault in faults:
        seen[group := _group(fault)] += 1
        if counts[group] <= _MANY or seen[group] < _FEW:
            shown.append(fault)
        elif seen[group] == _FEW:
            rest = f"and {counts[group] - _FEW} more like it: {to_see_all} lists them"
            switch = f", and {SETTING} can switch them off" * bool(fault.kind)
            shown.append(replace(fault, message=f"{fault.message} ({rest}{switch})"))
    return shown


def _is_error(fault: Fault) -> bool:
    return not fault.warning or fault.excused or fault.kind == EXCUSED


def _group(fault: Fault) -> object:
    # docutils gives all its complaints, errors too, one kind.
    is_one_kind = fault.kind not in {"", "docutils"}
    if _is_error(fault) or fault.kind in _LOSSES:
        return fault
    return fault.kind if is_one_kind else (fault.message,)
