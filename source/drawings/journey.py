from _style import (
    ACCENT,
    COOL,
    COOL_FILL,
    INK,
    LINE,
    MUTED,
    SMALL,
    Piece,
    arrow,
    box,
    canvas,
    chart,
    label,
    stacked,
)
from matplotlib.axes import Axes
from matplotlib.container import BarContainer
from matplotlib.figure import Figure

from proofbook import Records, Translate


def _stack(axes: Axes, names: list[str], pieces: list[Piece]) -> list[BarContainer]:
    bars, _ends = stacked(axes, names, pieces, ec="white")
    axes.use_sticky_edges = False
    axes.set_xlim(left=0)
    return bars


def journey_route(records: Records, _: Translate) -> Figure:
    stages = [
        (_("Find"), "4", ""),
        (_("Mend"), "1, 3, 8", _("the loss at each step")),
        (_("Compile"), "7", _("the loss at each step")),
        (_("Shard"), "9", _("the mean of the ranks' losses")),
        (_("Export"), "5, 10", _("the tokens that it writes")),
        (_("Serve"), "10", _("the bytes of the answer")),
    ]
    figure, axes = canvas(3.0)
    label(axes, 2.2, 0.15, _("Parts"), color=MUTED, size=SMALL)
    label(axes, 2.9, 0.15, _("Must stay the same"), color=MUTED, size=SMALL, ha="left")
    for row, (name, parts, kept) in enumerate(stages):
        top = 0.35 + 0.45 * row
        box(axes, 0.2, top, 1.4, 0.3, name, tone="cool" if row > 3 else "accent")
        label(axes, 2.2, top + 0.15, parts)
        label(axes, 2.9, top + 0.15, kept, ha="left")
        if row:
            arrow(axes, (0.9, top - 0.15), (0.9, top))
    return figure


def journey_account(records: Records, _: Translate) -> Figure:
    saved = list(records["journey_mends"]["saved"].values())
    names = [_("Anomaly mode"), _("Batch"), _("Norm and GELU"), _("AdamW")]
    kinds = [
        ("guess", _("Calls and bytes"), LINE),
        ("nan_ms", _("Search for NaN"), ACCENT),
        ("stack_ms", _("Python stacks"), "#f0a983"),
        ("fault_ms", _("Page faults"), COOL),
    ]
    figure, axes = chart(2.6)
    pieces = [(title, colour, [max(row[key], 0) for row in saved]) for key, title, colour in kinds]
    bars = _stack(axes, names, pieces)
    times = [row["ms"] for row in saved]
    marks = axes.plot(times, names, "D", color=INK, markersize=5, label=_("Measured"))
    axes.set_xlim(0, 1.08 * max(*times, *(row["account"] for row in saved)))
    axes.set_xlabel(_("Saved in each step (ms)"))
    axes.legend(handles=[*bars, *marks], loc="lower right", frameon=False, fontsize=SMALL)
    return figure


def journey_second_core(records: Records, _: Translate) -> Figure:
    rows = records["journey_sharded"]["rows"]
    shown = [rows[name] for name in ("half", "ddp", "fsdp")]
    figure, axes = chart(2.0)
    pieces = [
        (_("Busy"), COOL, [row["busy"] for row in shown]),
        (_("Waiting"), ACCENT, [row["ms"] - row["busy"] for row in shown]),
    ]
    bars = _stack(axes, [_("Halves, no talk"), "DDP", "FSDP"], pieces)
    half = axes.axvline(rows["one"]["ms"] / 2, color=INK, ls="--", lw=1)
    half.set_label(_("Half of one core's step"))
    axes.set_xlabel(_("One step (ms)"))
    figure.legend(
        handles=[*bars, half], loc="outside upper center", ncols=3, frameon=False, fontsize=SMALL
    )
    return figure


def journey_request(records: Records, _: Translate) -> Figure:
    ms = {name: row["ms"] for name, row in records["journey_exported"]["rows"].items()}
    pieces = [
        (_("Work on the numbers"), ACCENT, [ms["cached"] - ms["narrow"]]),
        (_("Calling the operators"), COOL, [ms["narrow"]]),
        (_("Generated Python"), COOL_FILL, [ms["unchecked"] - ms["cached"]]),
        (_("Checking the inputs"), LINE, [ms["exported"] - ms["unchecked"]]),
        ("HTTP", INK, [records["journey_served"]["http"]["ms"]]),
    ]
    figure, axes = chart(1.6)
    bars = _stack(axes, [""], pieces)
    axes.set_yticks([])
    axes.spines["left"].set_visible(False)
    axes.set_xlabel(_("One request (ms)"))
    figure.legend(handles=bars, loc="outside upper center", ncols=3, frameon=False, fontsize=SMALL)
    return figure
