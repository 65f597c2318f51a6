"""Drawings for Part 4: the time and the memory of the GPT."""

from _style import (
    ACCENT,
    ACCENT_FILL,
    COOL,
    INK,
    LINE,
    MUTED,
    SMALL,
    WIDTH,
    arrow,
    box,
    canvas,
    chart,
    label,
    quiet,
    stacked,
)
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, StrMethodFormatter

from proofbook import Records, Translate


def index_or_unbind(records: Records, _: Translate) -> Figure:
    figure, axes = canvas(2.75)
    cell = 0.42
    for left, code, verb in ((0.5, "q[0], q[1], ...", _("add")), (3.2, "q.unbind()", _("stack"))):
        indexed = left < 1
        middle = left + 2 * cell
        label(axes, middle, 0.17, code, code=True)
        for row in range(4):
            y = 0.4 + row * 0.36
            for column in range(4):
                if column == row:
                    box(axes, left + column * cell, y, cell, 0.28, tone="accent")
                elif indexed:
                    box(axes, left + column * cell, y, cell, 0.28, "0", color=MUTED, code=True)
            box(axes, left + row * cell, 2.2, cell, 0.28, tone="accent")
        arrow(axes, (middle, 1.82), (middle, 2.16))
        label(axes, middle + 0.1, 1.98, verb, ha="left", size=SMALL, color=MUTED)
    label(axes, WIDTH / 2, 2.63, _("the same gradient"), size=SMALL, color=MUTED)
    return figure


def three_costs(records: Records, _: Translate) -> Figure:
    rows = list(records["head_loop_gain"]["rows"].values())
    names = [_("Indexed"), _("Unbound"), _("Fused")]
    figure, axes = chart(2.2)
    kinds = (
        ("arithmetic", _("Arithmetic"), LINE),
        ("overhead", _("Overhead"), COOL),
        ("memory", _("Memory"), ACCENT),
    )
    pieces = [(name, colour, [row[kind] for row in rows]) for kind, name, colour in kinds]
    shown, left = stacked(axes, names, pieces)
    best = [row["best"] for row in rows]
    axes.hlines(names, left, best, color=MUTED, linestyles=":", linewidth=1)
    shown += axes.plot(best, names, "D", color=INK, markersize=5, label=_("Measured"))
    axes.set_xlim(0, max(best + left) * 1.05)
    axes.set_xlabel(_("Forward and backward pass (ms)"))
    figure.legend(handles=shown, loc="outside upper center", ncols=4, frameon=False, fontsize=SMALL)
    return figure


def kept_by_length(records: Records, _: Translate) -> Figure:
    ways = records["gpt_memory_formula"]
    lengths = [16, 64, 128, 256, 512]
    figure, axes = chart(3.0)
    for way, name, colour in (
        ("plain", _("Plain"), COOL),
        ("fused", _("Fused"), INK),
        ("autocast", _("Autocast"), ACCENT),
        ("checkpointed", _("Checkpointed"), MUTED),
    ):
        rows = [ways[way][f"b1_t{length}"] for length in lengths]
        axes.plot(lengths, [row["formula"] / 1e6 for row in rows], color=colour, linewidth=1.2)
        tracked = [row["tracker"] / 1e6 for row in rows]
        axes.plot(lengths, tracked, "o", color=colour, markersize=4)
        label(axes, 560, tracked[-1], name, ha="left", color=colour, size=SMALL)
    axes.set(xscale="log", yscale="log", xlim=(14, 1700))
    axes.set_xticks(lengths)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(StrMethodFormatter("{x:g}"))
        axis.set_minor_locator(NullLocator())
    axes.set_xlabel(_("Tokens in the sequence"))
    axes.set_title(_("Kept by the forward pass (MB)"), loc="left", color=MUTED, size=SMALL)
    return figure


def step_timeline(records: Records, _: Translate) -> Figure:
    timelines = records["gpt_memory_peak"]["timelines"]
    figure = Figure(figsize=(WIDTH, 4.2), layout="constrained")
    panels = figure.subplots(2, sharex=True, sharey=True)
    titles = {"usual": _("The usual step (MB)"), "checkpointed": _("Checkpointed (MB)")}
    names = [
        _("Parameters and state"),
        _("Gradients of weights"),
        _("Activations"),
        _("Gradients in flight"),
    ]
    for axes, (case, title) in zip(panels, titles.items(), strict=True):
        kb = timelines[case]
        lasting = [a + b for a, b in zip(kb["Parameter"], kb["Optstate"], strict=True)]
        layers = [lasting, kb["Gradient"], kb["Activation"], kb["Temp"]]
        areas = quiet(axes).stackplot(
            range(len(lasting)),
            [[size / 1000 for size in layer] for layer in layers],
            colors=[LINE, COOL, ACCENT_FILL, ACCENT],
            linewidth=0,
        )
        totals = [sum(sizes) / 1000 for sizes in zip(*layers, strict=True)]
        axes.plot(totals, color=INK, linewidth=0.5)
        peak = totals.index(max(totals))
        axes.plot([peak], [totals[peak]], "o", color=INK, markersize=4)
        label(axes, peak + 8, totals[peak] + 1.6, _("peak"), ha="left", size=SMALL)
        axes.set_title(title, loc="left", color=MUTED, size=SMALL)
    panels[1].set_xlim(left=0)
    panels[1].set_ylim(0, panels[1].get_ylim()[1] * 1.08)
    panels[1].set_xlabel(_("Operators, in order: forward, backward, optimizer"))
    figure.legend(areas, names, loc="outside upper center", ncols=2, frameon=False, fontsize=SMALL)
    return figure
