"""Drawings of Part 9, Distributed."""

from collections import Counter

from _style import ACCENT, COOL, INK, LINE, MUTED, SMALL, arrow, box, canvas, chart, label
from matplotlib.figure import Figure

from proofbook import Records, Translate


def all_reduce_halves(records: Records, _: Translate) -> Figure:
    figure, axes = canvas(2.75)
    cell, lefts, tops = 0.36, (1.75, 3.6), (0.35, 1.3, 2.25)
    for rank, values in enumerate(records["collectives"]["ranks"]):
        left, other = lefts[rank], lefts[1 - rank]
        label(axes, left + 2 * cell, 0.15, _("rank {n}").format(n=rank))
        for top, step in zip(tops, ("start", "reduce_scatter", "all_gather"), strict=True):
            first = 2 * rank if step == "reduce_scatter" else 0
            held = dict(enumerate(values[step], first))
            for index in range(4):
                tone = "accent" if index // 2 == rank else "cool"
                tone = "empty" if index not in held else "plain" if step == "start" else tone
                text = str(held.get(index, ""))
                box(axes, left + index * cell, top, cell, cell, text, tone=tone, code=True)
        share = (1 + 2 * rank) * cell  # the middle of the half that this rank adds up
        for source in (left, other):
            arrow(axes, (source + share, tops[0] + cell), (left + share, tops[1]))
            arrow(axes, (left + share, tops[1] + cell), (source + share, tops[2]))
    label(axes, 1.55, 1.0, _("reduce-scatter"), ha="right")
    label(axes, 1.55, 1.95, _("all-gather"), ha="right")
    return figure


def ring_laps(records: Records, _: Translate) -> Figure:
    trace = records["ring_bytes"]["trace"]
    size, steps = len(trace), len(trace[0])
    figure, axes = canvas(3.1)
    cell, high, pitch = 0.4, 0.28, 0.6
    total = trace[0][-1][0]

    def corner(rank: int, step: int, index: int) -> tuple[float, float]:
        return 1.4 + rank * 1.37 + index * cell, 0.35 + step * pitch

    for rank, states in enumerate(trace):
        label(axes, corner(rank, 0, 1)[0] + cell / 2, 0.15, _("rank {n}").format(n=rank))
        for step, values in enumerate(states):
            for index, value in enumerate(values):
                x, y = corner(rank, step, index)
                changed = step > 0 and value != states[step - 1][index]
                tone = "accent" if changed else "cool" if value == total else "plain"
                box(axes, x, y, cell, high, f"{value:0{size}}", tone=tone, code=True)
                if changed:
                    x0, y0 = corner((rank - 1) % size, step - 1, index)
                    arrow(axes, (x0 + cell / 2, y0 + high), (x + cell / 2, y), lw=0.7)
    laps = ((1, size - 1, _("reduce-scatter")), (size, steps - 1, _("all-gather")))
    label(axes, 1.22, 0.35 + high / 2, _("start"), ha="right", size=SMALL)
    for first, last, word in laps:
        top, bottom = corner(0, first, 0)[1], corner(0, last, 0)[1] + high
        axes.plot([1.3, 1.3], [top, bottom], color=MUTED, lw=0.8)
        label(axes, 1.22, (top + bottom) / 2, word, ha="right", size=SMALL)
    return figure


def message_fit(records: Records, _: Translate) -> Figure:
    run = records["message_cost"]
    figure, axes = chart(3.1)
    series = (
        ("default", _("default scheduling"), ACCENT, 0.87),
        ("polite", _("polite threads"), COOL, 1.15),
    )
    for name, word, color, shift in series:
        calls = [(int(size) * shift, ms) for size, row in run[name]["ms"].items() for ms in row]
        axes.scatter(*zip(*calls, strict=True), s=9, color=color, alpha=0.55, lw=0, label=word)
    sizes = [10 ** (power / 10) for power in range(14, 73)]
    model = [run["latency_ms"] + size / run["gb_per_s"] / 1e6 for size in sizes]
    axes.plot(sizes, model, color=INK, lw=1, label=_("the fit"))
    axes.axvline(run["even_kb"] * 1e3, color=LINE, lw=0.8, ls="--", zorder=0)
    axes.set(xscale="log", yscale="log", xlabel=_("size of the tensor"))
    axes.set_xticks([1e2, 1e3, 1e4, 1e5, 1e6, 1e7])
    axes.set_xticklabels(["100 B", "1 kB", "10 kB", "100 kB", "1 MB", "10 MB"])
    axes.yaxis.set_major_formatter("{x:g}")
    axes.set_yticks([0.1, 1, 10])
    axes.minorticks_off()
    axes.set_title(_("milliseconds for one all-reduce"), loc="left", size=SMALL, color=MUTED)
    figure.legend(loc="outside lower center", ncols=3, frameon=False, fontsize=SMALL, markerscale=2)
    return figure


def overlap_timeline(records: Records, _: Translate) -> Figure:
    run = records["ddp_overlap"]
    figure, axes = canvas(2.75)
    left, high = 0.85, 0.28
    scale = 4.45 / max(run[name]["ms"] for name in ("one", "many"))
    for panel, (name, title) in enumerate((("one", _("One bucket")), ("many", _("Small buckets")))):
        top, step = 0.05 + panel * 1.2, run[name]
        label(axes, left, top + 0.1, title, ha="left")
        for y, word in ((top + 0.27, _("core")), (top + 0.67, _("wire"))):
            label(axes, left - 0.1, y + high / 2, word, ha="right", color=MUTED, size=SMALL)
        last_ready, _start, last_sent = step["log"][-1]
        for start, end, word, tone in (
            (0, step["forward_ms"], _("forward"), "plain"),
            (step["forward_ms"], last_ready, _("backward"), "cool"),
            (last_ready, last_sent, "", "empty"),
        ):
            x, width = left + start * scale, (end - start) * scale
            box(axes, x, top + 0.27, width, high, word, tone=tone, size=SMALL)
        for ready, start, end in step["log"]:
            x = left + start * scale
            box(axes, x, top + 0.67, (end - start) * scale, high, tone="accent")
            axes.plot([left + ready * scale, x], [top + 0.55, top + 0.67], color=ACCENT, lw=0.8)
    axes.plot([left, left + 4.45], [2.42, 2.42], color=LINE, lw=0.8)
    for ms in range(0, int(4.2 / scale) + 1, 10):
        axes.plot([left + ms * scale] * 2, [2.42, 2.47], color=LINE, lw=0.8)
        label(axes, left + ms * scale, 2.6, _("{n} ms").format(n=ms), size=SMALL)
    return figure


def ddp_buckets(records: Records, _: Translate) -> Figure:
    steps = records["ddp"]["steps"]
    figure, axes = canvas(2.55)
    left, cell = 1.05, 0.43
    for panel, (name, title) in enumerate(
        (("first", _("First step")), ("second", _("Second step")))
    ):
        top = 0.05 + panel * 1.3
        label(axes, left, top + 0.1, title, ha="left")
        rows = {"ha": "right", "color": MUTED, "size": SMALL}
        label(axes, left - 0.1, top + 0.42, _("backward"), **rows)
        label(axes, left - 0.1, top + 0.95, _("all-reduce"), **rows)
        x, waiting = left, []
        for event in steps[name]:
            if event == "send":
                arrow(axes, (x - 0.12, top + 0.57), (x + 0.1, top + 0.8), color=ACCENT)
                layers = f"{waiting[0]}–{waiting[-1]}"
                box(axes, x, top + 0.8, 1.8 * cell, 0.3, layers, tone="accent", size=SMALL)
                waiting = []
            else:
                box(axes, x, top + 0.27, cell, 0.3, event, tone="cool", size=SMALL)
                waiting.append(event)
                x += cell
    return figure


def fsdp_sequence(records: Records, _: Translate) -> Figure:
    events = records["fsdp2"]["events"]
    lanes = {
        "gather": (_("all-gather"), "accent"),
        "compute": (_("compute"), "cool"),
        "scatter": (_("reduce-scatter"), "plain"),
    }
    layers = events["forward"].count("compute")
    figure, axes = canvas(1.65)
    x, gap = 1.2, 0.2
    cell = (5.35 - x - gap) / sum(map(len, events.values()))
    tops = {name: 0.42 + row * 0.41 for row, name in enumerate(lanes)}
    for name, (word, _tone) in lanes.items():
        label(axes, x - 0.1, tops[name] + 0.16, word, ha="right", color=MUTED, size=SMALL)
    for name, title in (("forward", _("Forward pass")), ("backward", _("Backward pass"))):
        width = cell * len(events[name])
        label(axes, x + width / 2, 0.13, title)
        axes.plot([x, x + width], [0.29, 0.29], color=MUTED, lw=0.6)
        seen: Counter[str] = Counter()
        for event in events[name]:
            layer = seen[event] if name == "forward" else layers - 1 - seen[event]
            box(axes, x, tops[event], cell, 0.32, str(layer), tone=lanes[event][1], size=SMALL)
            seen[event] += 1
            x += cell
        x += gap
    return figure


def pipeline_schedules(records: Records, _: Translate) -> Figure:
    runs = records["pipeline"]
    figure, axes = canvas(2.35)
    left = 0.8
    scale = 4.5 / max(runs[name]["passes"][0][-1][2] for name in ("gpipe", "1f1b"))
    for panel, (name, title) in enumerate((("gpipe", "GPipe"), ("1f1b", "1F1B"))):
        top = 0.05 + panel * 1.18
        label(axes, left, top + 0.1, title, ha="left")
        whole = runs[name]["passes"][0][-1][2] * scale
        for rank, passes in enumerate(runs[name]["passes"]):
            y = top + 0.27 + rank * 0.37
            word = _("rank {n}").format(n=rank)
            label(axes, left - 0.1, y + 0.16, word, ha="right", color=MUTED, size=SMALL)
            box(axes, left, y, whole, 0.32, tone="empty")
            seen: Counter[str] = Counter()
            for kind, start, end in passes:
                seen[kind] += 1
                x, width = left + start * scale, (end - start) * scale
                tone = "cool" if kind == "F" else "accent"
                box(axes, x, y, width, 0.32, f"{kind}{seen[kind]}", tone=tone, code=True)
    return figure
