"""Drawings for Part 5, The Machinery."""

from _style import ACCENT, COOL, FILL, LINE, MONO, MUTED, SMALL, arrow, box, canvas, label
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from proofbook import Records, Translate


def library_chain(records: Records, _: Translate) -> Figure:
    libraries = records["load_chain"]
    roles = {
        "_C": _("the module that Python imports"),
        "libtorch_python": _("bindings"),
        "libtorch_cpu": _("operators, dispatcher, autograd"),
        "libc10": _("basic types"),
    }
    largest = max(library["bytes"] for library in libraries.values())
    figure, axes = canvas(2.9)
    for row, (name, role) in enumerate(roles.items()):
        y, size = 0.1 + row * 0.75, libraries[name]["bytes"]
        marked = name == "libtorch_python"
        text = "torch._C" if name == "_C" else name
        box(axes, 0.1, y, 1.5, 0.44, text, code=True, tone="accent" if marked else "plain")
        if row:
            arrow(axes, (0.85, y - 0.31), (0.85, y))
        label(axes, 1.8, y + 0.09, role, ha="left")
        width = 2.7 * size / largest
        axes.barh(y + 0.33, width, 0.16, 1.8, color=ACCENT if marked else MUTED)
        mib = size / 2**20
        text = _("{size} MiB").format(size=f"{mib:,.1f}" if mib > 1 else "< 1")
        label(axes, 1.86 + width, y + 0.34, text, ha="left", size=SMALL, color=MUTED)
    axes.plot([0.1, 5.3], [1.43, 1.43], "--", color=COOL, linewidth=1)
    label(axes, 5.3, 1.32, _("Python ends here"), ha="right", color=COOL, size=SMALL)
    return figure


def key_arithmetic(records: Records, _: Translate) -> Figure:
    sets, table = records["key_sets"]["plain"], records["dispatch_table"]
    keys, kinds = table["keys"], table["kinds"]["mul.Tensor"]
    skipped = [key for key, kind in zip(keys, kinds, strict=True) if kind == "fallthrough"]
    left = [key for key in sets["result"] if key not in skipped]
    columns = [
        (_("on the\ntensors"), sets["tensor"], "+"),
        (_("thread\nincludes"), sets["included"], "+"),
        (_("thread\nexcludes"), sets["excluded"], "−"),
        (_("table\nskips"), skipped, "−"),
        (_("remains"), left, "="),
    ]
    figure, axes = canvas(2.55)
    for row, key in enumerate(keys):
        label(axes, 1.5, 0.75 + row * 0.38, key, code=True, ha="right")
    for column, (title, members, sign) in enumerate(columns):
        x = 1.6 + column * 0.75
        label(axes, x + 0.34, 0.3, title, size=SMALL)
        for row, key in enumerate(keys):
            tone = "empty" if key not in members else "cool" if sign == "+" else "plain"
            if sign == "=" and key in members:
                tone = "accent" if key == left[0] else "cool"
            text = "" if key not in members else _("runs") if tone == "accent" else sign
            box(axes, x, 0.6 + row * 0.38, 0.68, 0.3, text.replace("=", _("next")), tone=tone)
    arrow(axes, (0.25, 2.42), (0.25, 0.6))
    label(axes, 0.05, 0.45, _("priority"), ha="left", color=MUTED, size=SMALL)
    return figure


def two_scans(records: Records, _: Translate) -> Figure:
    run = records["key_bits"]
    low = len(run["backends"])
    names = run["backends"] + [name.format("") or "Dense" for name in run["functionalities"]]
    step = 4.3 / len(names)

    def middle(bit: float) -> float:
        return 5.25 - (bit + 0.5) * step - (0.06 if bit >= low else 0)

    union = run["ones"]["cpu | meta"]
    tops = [max(union), max(bit for bit in union if bit < low)]
    figure, axes = canvas(2.75)
    for text, first, last in [
        (_("functionality bits"), len(names) - 1, low),
        (_("backend bits"), low - 1, 0),
    ]:
        axes.plot([middle(first), middle(last)], [0.3, 0.3], color=MUTED, linewidth=0.8)
        label(axes, (middle(first) + middle(last)) / 2, 0.16, text, size=SMALL, color=MUTED)
    for row, name in enumerate(["cpu", "meta", "cpu | meta"]):
        y = 0.8 + row * 0.34
        label(axes, 0.83, y + 0.11, name, code=True, ha="right")
        for bit in range(len(names)):
            colour = COOL if bit in run["ones"][name] else FILL
            colour = ACCENT if row == 2 and bit in tops else colour
            axes.add_patch(Rectangle((middle(bit) - step / 2, y), step, 0.22, fc=colour, ec="w"))
    for bit in union:
        # Neighbours lean apart: the higher to the left, the lower to the right.
        side = "left" if bit + 1 in union or bit + 2 in union else "right"
        y = 0.45 if bit == low else 0.6
        shift = -0.03 if side == "left" else 0.03
        label(axes, middle(bit) + shift, y, names[bit], code=True, ha=side)
        axes.plot([middle(bit)] * 2, [y + 0.09, 0.8], color=LINE, linewidth=0.8)
    centre = (middle(tops[0]) + middle(tops[1])) / 2
    for bit, side in zip(tops, [-1, 1], strict=True):
        arrow(axes, (middle(bit), 1.72), (centre + side * 0.35, 2.3), color=ACCENT)
    label(axes, middle(tops[0]), 2.1, _("highest\nfunctionality"), ha="right", size=SMALL)
    label(axes, middle(tops[1]), 2.1, _("highest\nbackend"), ha="left", size=SMALL)
    key = "".join(names[bit] for bit in tops)
    box(axes, centre - 0.7, 2.3, 1.4, 0.34, key, code=True, tone="accent")
    return figure


def table_rows(records: Records, _: Translate) -> Figure:
    table = records["dispatch_table"]
    composites = {"math kernel", "default backend kernel"}
    figure, axes = canvas(2.35)
    for row, key in enumerate(table["keys"]):
        label(axes, 1.2, 0.55 + row * 0.38, key, code=True, ha="right")
    for column, (operator, kinds) in enumerate(table["kinds"].items()):
        x = 1.27 + column * 0.82
        label(axes, x + 0.39, 0.2, operator.split(".")[0], family=MONO)
        for row, kind in enumerate(kinds):
            text, tone = _("kernel"), "accent" if column == 0 else "plain"
            if kind == "fallthrough":
                text, tone = "", "empty"
            elif kind in composites:
                text, tone = _("composite"), "cool"
            box(axes, x, 0.4 + row * 0.38, 0.78, 0.3, text, tone=tone, size=SMALL)
    return figure


def who_fills(records: Records, _: Translate) -> Figure:
    filled = records["table_rule"]["filled"]
    implicit, explicit = "CompositeImplicitAutograd", "CompositeExplicitAutograd"
    sources = [
        (_("the row's own kernel"), ["own"]),
        (_("an explicit composite"), [explicit + "NonFunctional", explicit]),
        (_("an implicit composite"), [implicit + "NestedTensor", implicit]),
        (_("an autograd kernel"), ["Autograd"]),
        (_("a decomposition for vmap"), ["FuncTorchBatchedDecomposition"]),
        (_("the row's fallback"), ["fallback"]),
        (_("nothing: an error"), ["empty"]),
    ]
    groups = {"device": _("device\nrows"), "autograd": _("autograd\nrows")}
    groups["other"] = _("other\nrows")
    figure, axes = canvas(2.95)
    label(axes, 0.05, 0.2, _("tried first"), ha="left", color=MUTED, size=SMALL)
    arrow(axes, (0.12, 0.4), (0.12, 2.85))
    for column, (group, title) in enumerate(groups.items()):
        x = 2.25 + column * 1.05
        label(axes, x, 0.18, title, ha="left", size=SMALL, color=MUTED)
        total = sum(counts.get(group, 0) for counts in filled.values())
        for row, (_name, keys) in enumerate(sources):
            y, count = 0.4 + row * 0.36, sum(filled[key].get(group, 0) for key in keys)
            if count:
                label(axes, x, y + 0.08, f"{count:,}", ha="left", size=SMALL)
                axes.barh(y + 0.22, 0.98, 0.09, x, color=FILL)
                axes.barh(y + 0.22, 0.98 * count / total, 0.09, x, color=COOL if row else ACCENT)
    for row, (name, _keys) in enumerate(sources):
        label(axes, 0.25, 0.55 + row * 0.36, name, ha="left", size=SMALL)
    return figure


def stops_of_linear(records: Records, _: Translate) -> Figure:
    calls: list[tuple[str, int, list[str]]] = []
    levels = {0: -1}  # for each depth of the stack of stops, the depth of its call
    for name, row, depth, handed_on in records["small_dispatcher"]["linear"]:
        levels[depth] = levels[depth - 1] + (not handed_on)
        if not handed_on:
            calls.append((name, levels[depth], []))
        calls[-1][2].append(row)
    columns = {"AutogradCPU": 2.5, "ADInplaceOrView": 3.75, "CPU": 4.85}
    figure, axes = canvas(0.45 + 0.24 * len(calls))
    for key, x in columns.items():
        label(axes, x, 0.17, key, code=True)
    for line, (name, level, rows) in enumerate(calls):
        y, places = 0.48 + line * 0.24, [columns[row] for row in rows]
        colour = [ACCENT, COOL, MUTED][min(level, 2)]
        label(axes, 0.1 + level * 0.2, y, name, code=True, ha="left", color=colour)
        axes.plot([1.75, 5.2], [y, y], color=FILL, linewidth=1)
        axes.plot(places, [y] * len(places), "o-", color=colour, markersize=6, linewidth=1.4)
    return figure


def structured_forms(records: Records, _: Translate) -> Figure:
    figure, axes = canvas(2.75)
    for y, name, job in [
        (0.1, "meta", _("check the inputs, state the result's shape")),
        (2.08, "impl", _("fill in the result")),
    ]:
        box(axes, 0.8, y, 3.8, 0.57, tone="accent")
        label(axes, 2.7, y + 0.17, name, code=True)
        label(axes, 2.7, y + 0.39, job)
    forms = [
        ("mul(a, b)", _("allocate a tensor")),
        ("a.mul_(b)", _("check that a fits")),
        ("mul(a, b, out=c)", _("resize c if needed")),
    ]
    for column, (call, job) in enumerate(forms):
        x, near = 0.05 + column * 1.8, 1.7 + column
        box(axes, x, 1.08, 1.7, 0.6)
        label(axes, x + 0.85, 1.26, call, code=True)
        label(axes, x + 0.85, 1.5, job, size=SMALL)
        arrow(axes, (near, 0.67), (x + 0.85, 1.08))
        arrow(axes, (x + 0.85, 1.68), (near, 2.08))
    return figure
