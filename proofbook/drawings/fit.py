"""Whether a translated label fits where the source's did. It needs no matplotlib."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from proofbook.base.writing_systems import columns


class Placed(NamedTuple):
    """One text of a figure. Only those that show a label are looked into."""

    text: str
    labels: tuple[str, ...] = ()  # the source's, which it may show
    size: float = 0  # its width and height, added
    is_past_edge: bool = False
    boxes_left: int = 0  # how many shapes it starts in, and sticks out of
    meets: tuple[int, ...] = ()  # the places of other texts in the layout

    @property
    def is_troubled(self) -> bool:
        return bool(self.is_past_edge or self.boxes_left or self.meets)


Layout = list[Placed]


def new_troubles(source: Layout, layout: Layout, labels: Mapping[str, str]) -> dict[str, str]:
    """By label. `labels` holds the translations."""
    twins, found = _twins(source, layout), {}
    shown = {n: {*layout[n].labels} & {*source[twins[n]].labels} & labels.keys() for n in twins}
    growth = {n: (layout[n].size - source[twins[n]].size, n) for n in twins if shown[n]}
    for place in growth:
        now, before = layout[place], source[twins[place]]
        label = max(sorted(shown[place]), key=lambda each: columns(labels[each]) - columns(each))
        met = {source[each].text for each in before.meets}
        for other in now.meets:
            was = source[twins[other]] if other in twins else layout[other]
            # Of two that meet, the one that has grown more is to blame.
            if was.text not in met and growth[place] >= growth.get(other, growth[place]):
                found[label] = f"runs into {' '.join(layout[other].text.split())!r}"
        if now.boxes_left > before.boxes_left:
            found[label] = "runs out of its box"
        if now.is_past_edge and not before.is_past_edge:
            found[label] = "runs past the edge"
    return found


def _twins(source: Layout, layout: Layout) -> dict[int, int]:
    """The same code draws both, so labels come in the same order, though ticks may differ."""
    twins, free = {}, [place for place, each in enumerate(source) if each.labels]
    for place, placed in ((n, each) for n, each in enumerate(layout) if each.labels):
        twin = next((n for n in free if {*placed.labels} & {*source[n].labels}), None)
        if twin is not None:
            free.remove(twin)
            twins[place] = twin
    return twins
