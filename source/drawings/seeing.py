"""Drawings for Part 4, Seeing PyTorch."""

from _style import (
    ACCENT,
    ACCENT_FILL,
    COOL,
    FILL,
    MUTED,
    SMALL,
    arrow,
    box,
    canvas,
    chart,
    label,
)
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

from proofbook import Records, Translate


def timing_scatter(records: Records, _: Translate) -> Figure:
    timing = records["one_timing_lies"]
    times = timing["first_300_us"]
    figure, axes = chart(2.6)
    axes.plot(range(2, len(times) + 1), times[1:], ".", color=MUTED, markersize=3)
    axes.plot([1], times[:1], "o", color=ACCENT, markersize=6)
    label(axes, 7, times[0], _("the first call"), ha="left", color=ACCENT, size=SMALL)
    axes.axhline(timing["best_us"], color=COOL, linewidth=1)
    best = _("the best of all calls")
    label(axes, len(times), timing["best_us"] * 0.88, best, ha="right", va="top", color=COOL)
    axes.set_yscale("log")
    axes.set_ylim(timing["best_us"] / 1.8, max(times) * 1.5)
    spread = max(times) / timing["best_us"]
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if spread < 50 else (1,)))
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.set_xlabel(_("Calls, in order"))
    axes.set_title(_("Time (µs, log scale)"), loc="left", color=MUTED, size=SMALL)
    return figure


def profile_flames(records: Records, _: Translate) -> Figure:
    rows = records["profile_tree"]["rows"]
    end = max(row["start"] + row["total"] for row in rows)
    figure, axes = chart(2.1)
    for row in rows:
        fill, edge = (ACCENT_FILL, ACCENT) if row["name"] == "addmm" else (FILL, MUTED)
        axes.barh(row["depth"], row["total"], 0.86, row["start"], fc=fill, ec=edge, lw=0.6)
        # A letter is about a sixtieth of the axis wide.
        middle = row["start"] + row["total"] / 2
        if row["total"] / end > len(row["name"]) / 60:
            label(axes, middle, row["depth"], row["name"], code=True)
        elif row["depth"] == 0:
            label(axes, middle, -0.7, row["name"], code=True)
    axes.set(xlim=(-end / 100, end * 1.01), yticks=[])
    axes.set_ylim(max(row["depth"] for row in rows) + 0.6, -1)
    axes.spines["left"].set_visible(False)
    axes.set_xlabel(_("Time since the pass began (µs)"))
    return figure


def listening_posts(records: Records, _: Translate) -> Figure:
    figure, axes = canvas(3.6)
    posts = [
        (_("Module"), _("Hooks"), "Linear"),
        (_("Dispatcher's entrance"), _("Profiler"), "linear, t, addmm, copy_, ..."),
        (_("Autograd"), _("Anomaly detection"), "TBackward0, AddmmBackward0"),
        (_("Detour to Python"), _("Dispatch mode"), "t, addmm"),
        (_("Kernel"), "", ""),
    ]
    for row, (stage, instrument, heard) in enumerate(posts):
        y = 0.12 + row * 0.67
        box(axes, 0.6, y, 1.95, 0.42, stage)
        if instrument:
            arrow(axes, (1.575, y + 0.42), (1.575, y + 0.67))
            arrow(axes, (2.95, y + 0.21), (2.55, y + 0.21), color=ACCENT, arrowstyle="-")
            label(axes, 3.02, y + 0.11, instrument, ha="left", color=ACCENT)
            label(axes, 3.02, y + 0.32, heard, ha="left", code=True)
    axes.plot([0.6, 0.35, 0.35], [3.01, 3.01, 1.0], color=COOL, linewidth=1)
    arrow(axes, (0.35, 1.0), (0.6, 1.0), color=COOL, shrinkA=0)
    axes.plot([0.35, 0.35], [3.01, 3.3], ":", color=COOL, linewidth=1)
    label(axes, 0.25, 3.42, _("calls made by a kernel"), ha="left", color=COOL, size=SMALL)
    return figure


def holding_chain(records: Records, _: Translate) -> Figure:
    figure, axes = canvas(2.5)
    label(axes, 0.5, 0.2, _("your list"), size=SMALL, color=MUTED)
    box(axes, 0.1, 0.4, 0.8, 0.4, "losses", code=True)
    arrow(axes, (0.9, 0.6), (1.2, 0.6))
    box(axes, 1.2, 0.4, 0.6, 0.4, "loss", code=True)
    arrow(axes, (1.8, 0.6), (2.4, 0.6))
    label(axes, 3.05, 0.2, _("the graph's nodes"), size=SMALL, color=MUTED)
    for row, name in enumerate(["SumBackward0", "AddmmBackward0", "ReluBackward0"]):
        y = 0.4 + row * 0.7
        box(axes, 2.4, y, 1.3, 0.4, name, code=True)
        if row:
            arrow(axes, (3.05, y - 0.3), (3.05, y))
            arrow(axes, (3.7, y + 0.2), (4.3, y + 0.2))
    box(axes, 4.3, 1.1, 1.0, 1.1, _("The saved\nactivation"), tone="accent")
    axes.plot([2.08, 2.08], [0.35, 1.05], "--", color=COOL, linewidth=1.2)
    label(axes, 2.2, 1.12, _("cut by"), ha="right", va="top", color=COOL, size=SMALL)
    label(axes, 2.2, 1.3, "detach(), item()", ha="right", va="top", color=COOL, code=True)
    axes.plot([3.97, 3.97], [0.85, 2.3], "--", color=COOL, linewidth=1.2)
    label(axes, 3.9, 0.52, _("cut by"), ha="left", color=COOL, size=SMALL)
    label(axes, 3.9, 0.7, "backward()", ha="left", color=COOL, code=True)
    return figure
