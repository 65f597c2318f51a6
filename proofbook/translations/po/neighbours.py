"""Finding the old source of a message that is reworded past recognition, by where it stands."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from functools import cache

from proofbook.translations.po import Entry
from proofbook.translations.po.matching import overlap

_Gaps = dict[tuple[str, str], list[Entry]]  # by the keys of the messages before and after
_MOST_PAIRS = 100  # that are weighed for one gap
_GROWTH, _SLACK = 3, 20  # a text is not one of thrice its length, and these bytes more


def in_same_place(
    old: Sequence[Entry], new: Sequence[Entry], successors: Mapping[str, str], unmatched: Set[str]
) -> Iterator[tuple[Entry, Entry]]:
    """Pairs of an unmatched new entry and an old one, which stand between the same neighbours.

    `successors` gives the new key of each old entry that is accounted for.
    """
    anchors = {successors[entry.key] for entry in old if entry.key in successors}
    theirs = _gaps((successors.get(entry.key), entry) for entry in old)
    ours = _gaps(
        (entry.key if entry.key in anchors else None, entry)
        for entry in new
        if entry.key in anchors or entry.key in unmatched
    )
    for ends in [ends for ends in ours if ends in theirs]:
        yield from _paired(ours.pop(ends), theirs.pop(ends))
    for side in (0, 1):  # the other neighbour has moved
        by_side = {ends[side]: ends for ends in theirs}
        for ends in list(ours):
            if (other := by_side.get(ends[side])) and len(ours[ends]) == len(theirs[other]):
                yield from _paired(ours.pop(ends), theirs.pop(other))
                del by_side[ends[side]]


def _gaps(entries: Iterable[tuple[str | None, Entry]]) -> _Gaps:
    gaps, before, run = _Gaps(), "", list[Entry]()
    for anchor, entry in [*entries, ("", Entry(""))]:
        if anchor is None:
            run.append(entry)
            continue
        if run:
            gaps[before, anchor] = run
        before, run = anchor, []
    return gaps


def _paired(new: list[Entry], old: list[Entry]) -> Iterable[tuple[Entry, Entry]]:
    """In order, and as alike as they can be."""
    if len(new) * len(old) > _MOST_PAIRS:
        pairs = zip(new, old, strict=True) if len(new) == len(old) else ()
        return [pair for pair in pairs if _fitness(*pair)]

    @cache
    def best(ours: int, theirs: int) -> tuple[float, tuple[tuple[Entry, Entry], ...]]:
        if ours == len(new) or theirs == len(old):
            return 0, ()
        ways = [best(ours + 1, theirs), best(ours, theirs + 1)]
        if fitness := _fitness(new[ours], old[theirs]):
            score, rest = best(ours + 1, theirs + 1)
            ways.insert(0, (score + fitness, ((new[ours], old[theirs]), *rest)))
        return max(ways, key=lambda way: way[0])

    return best(0, 0)[1]


def _fitness(new: Entry, old: Entry) -> float:
    """Nothing for a heading and a paragraph. Shared words count for more than a like length."""
    short, long = sorted(len(each.msgid.encode()) for each in (new, old))
    if long > _GROWTH * short + _SLACK:
        return 0
    return 1 + short / long + 4 * overlap(new.msgid, old.msgid)
