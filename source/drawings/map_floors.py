"""Part 0: one call falls through the eight floors."""

from _map_shapes import block, note
from _style import ACCENT, COOL, INK, MUTED, SMALL, WIDTH, arrow, box, canvas, chart, label
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Rectangle

from proofbook import Records, Translate


def map_eight_floors(records: Records, _: Translate) -> Figure:
    floors = [
        (_("Your program"), _("asks for a result"), "model(x)"),
        (_("Python"), _("runs hooks and layers"), "Linear.forward"),
        (_("The boundary"), _("unpacks the arguments"), "THPVariable_linear"),
        (_("The dispatcher"), _("picks the code to run"), "addmm::call"),
        (_("The record"), _("notes the way back"), "VariableType::addmm"),
        (_("Memory"), _("makes room for the result"), "float32[64, 256]"),
        (_("The kernel"), _("loops over the numbers"), "gemm"),
        (_("The chip"), _("fetches, multiplies, adds"), "a * b + c"),
    ]
    pitch, top = 0.56, 0.06
    figure, axes = canvas(top + 8 * pitch)
    for index, (name, job, code) in enumerate(floors):
        y = top + index * pitch
        box(axes, 0.35, y, 4.35, 0.5, tone="accent" if index == 6 else "plain")
        label(axes, 0.55, y + 0.25, str(index + 1), size=14, color=MUTED)
        label(axes, 0.8, y + 0.16, name, ha="left", weight="bold")
        note(axes, 0.8, y + 0.36, job, "left")
        label(axes, 4.6, y + 0.25, code, code=True, ha="right")
    arrow(axes, (0.15, top), (0.15, top + 8 * pitch - 0.06), color=ACCENT, lw=1.6)
    for first, last, made_of in [(0, 2, "Python"), (2, 7, "C++"), (7, 8, _("chip"))]:
        start, end = top + first * pitch, top + last * pitch - 0.06
        axes.plot([4.79, 4.79], [start + 0.02, end - 0.02], color=COOL, lw=1.6)
        note(axes, 4.86, (start + end) / 2, made_of, "left", COOL)
    return figure


def map_operators(records: Records, _: Translate) -> Figure:
    log = records["op_log"]
    figure, axes = canvas(2.6)
    titles = {
        "forward": _("forward: {n} operators").format(n=log["forward"]),
        "backward": _("backward: {n} operators").format(n=log["backward"]),
    }
    y = 0.15
    for direction, title in titles.items():
        label(axes, 0.1, y, title, ha="left")
        x, y = 0.1, y + 0.17
        for name in log[f"{direction}_names"]:
            width = 0.22 + 0.076 * len(name)
            if x + width > WIDTH - 0.1:
                x, y = 0.1, y + 0.38
            tone = "accent" if name in ("addmm", "mm") else "plain"
            box(axes, x, y, width, 0.31, name, tone=tone, code=True)
            x += width + 0.06
        y += 0.62
    box(axes, 0.1, y - 0.12, 0.2, 0.16, tone="accent")
    note(axes, 0.38, y - 0.04, _("a matrix product"), "left")
    return figure


def map_call_cost(records: Records, _: Translate) -> Figure:
    cost = records["call_cost"]
    small = cost["small_us"]
    figure, axes = chart(2.9)
    axes.loglog(cost["sizes"], cost["us"], "o-", color=COOL, ms=4, lw=1.4)
    axes.axhline(small, color=ACCENT, lw=1, ls="--")
    axes.minorticks_off()
    sizes = [1, 100, 10_000, 1_000_000]
    times = [10**power for power in range(-1, 6) if small / 4 < 10**power < 2 * cost["large_us"]]
    axes.set_xticks(sizes, [f"{n:,}" for n in sizes])
    axes.set_yticks(times, [f"{t:,}" for t in times])
    axes.set(ylim=(small / 4, cost["large_us"] * 2))
    axes.set(xlabel=_("Elements in each tensor"))
    axes.set_title(_("Time for one call (µs)"), loc="left", size=SMALL, color=MUTED)
    fixed = _("the fixed cost: {n} µs").format(n=f"{small:.2f}")
    note(axes, cost["sizes"][-1], small / 1.7, fixed, "right", ACCENT)
    note(axes, 1, small * 2.2, _("paying for the call"), "left", INK)
    note(axes, cost["sizes"][-2] / 2, cost["us"][-2], _("paying for the elements"), "right", INK)
    return figure


def map_dispatch(records: Records, _: Translate) -> Figure:
    entered = records["key_order"]
    rows = {
        "AutocastCPU": _("converts"),
        "AutogradCPU": _("records"),
        "CPU": _("computes"),
    }
    figure, axes = canvas(2.4)
    middle = {key: 0.85 + 0.6 * index for index, key in enumerate(rows)}
    for key, job in rows.items():
        box(axes, 0.05, middle[key] - 0.25, 5.3, 0.5)
        label(axes, 0.18, middle[key] - 0.09, key, code=True, ha="left")
        note(axes, 0.18, middle[key] + 0.11, job, "left")
    calls = {"plain": 1.75, "autocast": 2.7, "no_grad": 3.6, "inference_mode": 4.7}
    for call, x in calls.items():
        color = ACCENT if call == "no_grad" else COOL
        if call == "plain":
            note(axes, x, 0.18, _("a plain call"), color=color)
        else:
            label(axes, x, 0.18, call, code=True, color=color)
        y = 0.32
        for key in entered[call]:
            arrow(axes, (x, y), (x, middle[key] - 0.08), color=color, lw=1.3)
            axes.add_patch(Circle((x, middle[key]), 0.075, color=color))
            y = middle[key]
    return figure


def map_graph(records: Records, _: Translate) -> Figure:
    nodes = records["graph_walk"]["graph"]
    centre, spread = 2.7, 1.88
    width, height, pitch = 1.45, 0.4, 0.66
    figure, axes = canvas(3.2)
    places: list[tuple[float, float]] = []
    for node in nodes:
        x, y = centre, 0.28
        if node["parent"] >= 0:
            x, y = places[node["parent"]]
            # Weights branch off to the right and biases to the left; the rest goes down.
            side = 1 if node["kind"] == "TBackward0" else -1 if "bias" in node["leaf"] else 0
            if side:
                arrow(axes, (x + side * width / 2, y), (x + side * (spread - width / 2), y))
                x += side * spread
            else:
                arrow(axes, (x, y + height / 2), (x, y + pitch - height / 2))
                y += pitch
        places.append((x, y))
        text = f"{node['kind']}\n{node['leaf']}".strip()
        tone = "accent" if node["leaf"] else "plain"
        box(axes, x - width / 2, y - height / 2, width, height, text, tone=tone, code=True)
    label(axes, 1.45, 0.28, "loss.grad_fn", code=True, ha="right")
    arrow(axes, (1.52, 0.28), (centre - width / 2, 0.28))
    return figure


def map_bytes(records: Records, _: Translate) -> Figure:
    steps = records["output_bytes"]["steps"]
    figure, axes = canvas(2.2)
    scale = 4.5 / max(step["size"] for step in steps)
    for index, step in enumerate(steps):
        y, width = 0.22 + 0.35 * index, step["size"] * scale
        label(axes, 0.65, y, step["name"], code=True, ha="right")
        if step["asked"]:
            block(axes, 0.78, y - 0.12, width, 0.24, "cool")
            text, color = _("{n} new bytes").format(n=f"{step['asked']:,}"), INK
        else:
            axes.add_patch(Rectangle((0.78, y - 0.12), width, 0.24, fc="none", ec=ACCENT, ls="--"))
            text, color = _("{n} borrowed bytes").format(n=f"{step['size']:,}"), ACCENT
        note(axes, 0.88 + (width if width < 3 else 0), y, text, "left", color)
    return figure


def map_grain(records: Records, _: Translate) -> Figure:
    grain = records["grain"]
    figure, axes = canvas(2.35)
    start, length = 1.0, 3.3
    note(axes, start - 0.1, 0.15, _("elements"), "right")
    note(axes, start, 0.15, _("main thread"), "left", COOL)
    note(axes, start + length, 0.15, _("second thread"), "right", ACCENT)
    for index, (size, share) in enumerate(zip(grain["sizes"], grain["shares"], strict=True)):
        y = 0.48 + 0.36 * index + (0.14 if size > grain["grain"] else 0)
        note(axes, start - 0.1, y, f"{size:,}", "right", INK)
        main = length * (1 - share)
        block(axes, start, y - 0.13, main, 0.26, "cool")
        if share >= 0.01:
            block(axes, start + main, y - 0.13, length - main, 0.26, "accent")
            note(axes, start + length - 0.06, y, f"{share:.0%}", "right", INK)
        if size == grain["grain"]:
            axes.plot([0.2, start + length + 0.08], [y + 0.25] * 2, color=MUTED, lw=0.9, ls="--")
            label(axes, start + length + 0.15, y + 0.25, "GRAIN_SIZE", code=True, ha="left")
    return figure


def map_roofline(records: Records, _: Translate) -> Figure:
    jobs = records["roofline"]
    figure, axes = canvas(2.85)
    panels = [
        (_("Arithmetic to do (millions of FLOPs)"), "flops", 1e6, ",.0f"),
        (_("Bytes to read and write (MiB)"), "bytes", 2**20, ",.0f"),
        (_("Speed reached (GFLOP a second)"), "gflops", 1, ".1f"),
    ]
    rows = [("add", _("addition"), "accent"), ("matmul", _("product"), "cool")]
    for index, (title, key, unit, spec) in enumerate(panels):
        y = 0.15 + 0.95 * index
        label(axes, 1.0, y, title, ha="left")
        scale = 3.8 / max(jobs["add"][key], jobs["matmul"][key])
        for job, name, tone in rows:
            y += 0.27
            width = jobs[job][key] * scale
            note(axes, 0.9, y, name, "right")
            block(axes, 1.0, y - 0.1, width, 0.2, tone)
            note(axes, 1.08 + width, y, format(jobs[job][key] / unit, spec), "left", INK)
    return figure


def map_two_clocks(records: Records, _: Translate) -> Figure:
    clocks = records["two_clocks"]
    figure, axes = canvas(1.85)
    start, length = 1.0, 4.2
    call = length * clocks["call_ms"] / (clocks["call_ms"] + clocks["wait_ms"])
    label(axes, start - 0.12, 0.75, "Python", ha="right")
    label(axes, start - 0.12, 1.25, _("The sum"), ha="right")
    block(axes, start + call, 0.58, length - call, 0.34, "empty")
    axes.add_patch(Rectangle((start, 0.58), call, 0.34, color=ACCENT, lw=1.5))
    asked = _("all_reduce returns after {n} ms").format(n=f"{clocks['call_ms']:.2f}")
    note(axes, start - 0.05, 0.14, asked, "left", ACCENT)
    arrow(axes, (start, 0.26), (start, 0.55), color=ACCENT)
    waited = _("wait stands still for {n} ms").format(n=f"{clocks['wait_ms']:.0f}")
    note(axes, start + length / 2, 0.75, waited, color=INK)
    block(axes, start, 1.08, length, 0.34, "cool")
    note(axes, start + length / 2, 1.25, _("unfinished until the other process comes"), color=INK)
    arrow(axes, (start, 1.56), (start + length, 1.56))
    note(axes, start + length, 1.72, _("time"), "right")
    return figure
