"""Drawings of Part 8, Kernels & Hardware."""

from _style import ACCENT, COOL, COOL_FILL, FILL, LINE, MUTED, SMALL, box, canvas, chart, label
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from proofbook import Records, Translate

Cell = tuple[int, int]


def batch_roofline(records: Records, _: Translate) -> Figure:
    batches = records["three_limits"]["batches"]
    roofs = records["chip_roofs"]
    peak, bandwidth = roofs["gflops"]["vector"], roofs["gb_per_s"]["memory"]
    left, ridge, right = 0.25, peak / bandwidth, 256
    lowest = min(bandwidth * left, *(batch["gflops"] for batch in batches))

    figure, axes = chart(2.9)
    axes.set(xscale="log", yscale="log", xlim=(left, right), ylim=(lowest * 0.7, peak * 1.9))
    axes.plot([left, ridge, right], [bandwidth * left, peak, peak], color=COOL, lw=1.4)
    for batch in batches:
        point = batch["intensity"], batch["gflops"]
        axes.plot(*point, "o", color=ACCENT)
        name = _("batch {n}").format(n=batch["rows"])
        below = {"xytext": (0, -7), "textcoords": "offset points", "va": "top"}
        side = "left" if batch is batches[0] else "center"
        axes.annotate(name, point, ha=side, color=ACCENT, size=SMALL, **below)
    roof = {"color": COOL, "size": SMALL}
    label(axes, left * 1.1, peak * 1.25, _("limited by bandwidth"), ha="left", **roof)
    label(axes, right, peak * 1.25, _("limited by arithmetic"), ha="right", **roof)

    across = [0.25, 1, 4, 16, 64, 256]
    up = [n for n in (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000) if lowest * 0.7 < n < peak * 1.9]
    axes.set_xticks(across, [f"{n:g}" for n in across])
    axes.set_yticks(up, [f"{n:g}" for n in up])
    axes.minorticks_off()
    axes.set_xlabel(_("Arithmetic intensity (FLOPs for each byte)"))
    axes.set_ylabel(_("Speed (GFLOP/s)"))
    return figure


def cache_line_use(records: Records, _: Translate) -> Figure:
    figure, axes = canvas(1.75)
    left, cell, gap, per_line = 0.95, 0.087, 0.1, 16
    line_width = per_line * cell
    for line in range(3):
        x = left + line * (line_width + gap)
        label(axes, x + line_width / 2, 0.16, _("one cache line"), color=MUTED, size=SMALL)
        for row, stride in enumerate((1, 4, 16)):
            for index in range(per_line):
                fill = FILL if index % stride else ACCENT
                corner = x + index * cell, 0.36 + row * 0.46
                axes.add_patch(Rectangle(corner, cell, 0.3, fc=fill, ec=LINE, lw=0.5))
    for row, stride in enumerate((1, 4, 16)):
        label(axes, left - 0.1, 0.51 + row * 0.46, _("stride {n}").format(n=stride), ha="right")
    return figure


def product_tile(records: Records, _: Translate) -> Figure:
    figure, axes = canvas(2.95)
    cell, rows, inner, columns = 0.15, 8, 7, 10
    tile_rows, tile_columns, k = range(4, 8), range(4, 6), 2
    left, top = 2.35, 1.35  # the corner of C

    def grid(x: float, y: float, height: int, width: int, fills: dict[Cell, str]) -> None:
        for i in range(height):
            for j in range(width):
                corner, fill = (x + j * cell, y + i * cell), fills.get((i, j), FILL)
                axes.add_patch(Rectangle(corner, cell, cell, fc=fill, ec=LINE, lw=0.5))

    a_left, b_top = left - (inner + 1) * cell, top - (inner + 1) * cell
    strip = [COOL if n == k else COOL_FILL for n in range(inner)]
    grid(a_left, top, rows, inner, {(i, n): strip[n] for i in tile_rows for n in range(inner)})
    grid(
        left, b_top, inner, columns, {(n, j): strip[n] for j in tile_columns for n in range(inner)}
    )
    grid(left, top, rows, columns, {(i, j): ACCENT for i in tile_rows for j in tile_columns})

    right = left + columns * cell + 0.1
    label(axes, a_left - 0.12, top + cell / 2, "A", code=True)
    label(axes, left - 0.12, b_top + cell / 2, "B", code=True)
    label(axes, right, top + cell / 2, "C", code=True, ha="left")
    note = {"size": SMALL, "color": COOL}
    label(axes, a_left - 0.1, top + 6 * cell, _("four loads"), ha="right", **note)
    label(axes, right, b_top + (k + 0.5) * cell, _("two loads"), ha="left", **note)
    below = top + rows * cell + 0.2
    label(axes, left + 5 * cell, below, _("eight sums, in registers"), size=SMALL, color=ACCENT)
    return figure


def product_ladder(records: Records, _: Translate) -> Figure:
    steps, roofs = records["matmul_ladder"]["steps"], records["chip_roofs"]["gflops"]
    names = {
        "naive": _("naive"),
        "reordered": _("reordered"),
        "tiled": _("tiled"),
        "vectorized": _("vectorized"),
        "packed": _("packed"),
    }
    speeds = [steps[name]["gflops"] for name in names]
    theirs = records["gpt_products"]["products"]["up"]["gflops"]

    figure, axes = chart(2.5)
    low, high = min(speeds) / 1.5, roofs["vector"] * 1.5
    axes.set(xscale="log", xlim=(low, high), ylim=(len(names) + 0.6, -1.4))
    axes.plot(speeds, range(len(names)), "o-", color=ACCENT, lw=1)
    axes.plot(theirs, len(names), "D", color=MUTED)
    for key, words in (("scalar", _("roof without vectors")), ("vector", _("roof with vectors"))):
        axes.axvline(roofs[key], color=COOL, lw=1.4)
        label(axes, roofs[key] / 1.06, -0.95, words, ha="right", color=COOL, size=SMALL)
    axes.set_yticks(range(len(names) + 1), [*names.values(), "PyTorch"])
    across = [n for n in (0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500) if low < n < high]
    axes.set_xticks(across, [f"{n:g}" for n in across])
    axes.minorticks_off()
    axes.grid(axis="y", color=FILL)
    axes.set_xlabel(_("Speed (GFLOP/s)"))
    return figure


def attention_saved(records: Records, _: Translate) -> Figure:
    saved = records["attention_memory"]
    lengths = saved["lengths"]
    figure, axes = chart(2.4)
    for name, color in (("math", COOL), ("flash", ACCENT)):
        sizes = saved[f"{name}_mb"]
        axes.plot(lengths, sizes, "o-", color=color, lw=1.4, clip_on=False)
        label(axes, lengths[-1] * 1.025, sizes[-1], name, code=True, ha="left", color=color)
    axes.set(xlim=(0, lengths[-1] * 1.15), ylim=(0, None))
    axes.set_xticks(lengths, [f"{n:,}" for n in lengths])
    axes.locator_params(axis="y", integer=True, nbins=5)
    axes.set_xlabel(_("Sequence length"))
    axes.set_ylabel(_("Saved for backward (MB)"))
    return figure


def queue_timelines(records: Records, _: Translate) -> Figure:
    runs = records["toy_queue"]
    titles = {
        "short": _("Short kernels: the device waits for the host"),
        "long": _("Long kernels: the host runs ahead"),
        "waiting": _("Long kernels, and a wait after each: they take turns"),
    }
    figure, axes = canvas(3.5)
    left = 0.7
    label(
        axes, left, 3.36, _("A simulation, not a measurement"), ha="left", color=MUTED, size=SMALL
    )
    tick = 4.6 / max(run["end"] for run in runs.values())
    for panel, (name, title) in enumerate(titles.items()):
        top = 0.05 + panel * 1.08
        label(axes, left, top + 0.1, title, ha="left")
        rows = (("host", _("host"), "cool"), ("device", _("device"), "accent"))
        for row, (key, word, tone) in enumerate(rows):
            y = top + 0.27 + row * 0.32
            label(axes, left - 0.1, y + 0.13, word, ha="right", color=MUTED, size=SMALL)
            for number, (start, end) in enumerate(runs[name][key], 1):
                x, width = left + start * tick, (end - start) * tick
                box(axes, x, y, width, 0.26, str(number), tone=tone, size=SMALL)
    return figure
