"""Drawings for Part 10, Shipping."""

from _style import ACCENT, COOL, FILL, INK, LINE, MUTED, SMALL, arrow, box, canvas, chart, label
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from proofbook import Records, Translate


def checkpoint_anatomy(records: Records, _: Translate) -> Figure:
    saved = records["inside_checkpoint"]
    figure, axes = canvas(2.45)
    label(axes, 0.75, 0.14, _("Descriptions"))
    label(axes, 1.95, 0.14, _("Storages, in bytes"), ha="left")
    box(axes, 0.05, 0.32, 1.4, 2.08, tone="accent")
    label(axes, 0.75, 0.52, "data.pkl", code=True, weight="bold")
    for index, (key, size) in enumerate(zip(saved["keys"], saved["records"], strict=True)):
        y, width = 0.92 + index * 0.41, 2.1 * size / max(saved["records"])
        box(axes, 0.2, y - 0.16, 1.1, 0.32, key, code=True)
        arrow(axes, (1.3, y), (1.88, y))
        label(axes, 1.95, y, f"data/{index}", code=True, ha="left")
        axes.add_patch(Rectangle((2.55, y - 0.13), width, 0.26, color=COOL, lw=0.3))
        label(axes, 2.62 + width, y, f"{size:,}", ha="left", size=SMALL)
    return figure


def resident_steps(records: Records, _: Translate) -> Figure:
    mib = records["lazy_load"]["mib"]
    figure, axes = chart(2.3)
    axes.plot(mib["copied"], "s--", color=COOL, label=_("Copied (the default)"))
    axes.plot(mib["mapped"], "o-", color=ACCENT, label=_("Mapped"))
    axes.set_xticks(range(len(mib["mapped"])))
    axes.set_xlabel(_("Tensors read since opening the file"))
    axes.set_ylabel(_("Resident memory (MiB)"))
    axes.legend(frameon=False, fontsize=SMALL, loc="lower right")
    return figure


def three_captures(records: Records, _: Translate) -> Figure:
    figure, axes = canvas(2.2)
    panels = [
        ("jit.trace", _("keeps one side"), (False, True, False)),
        ("export", _("stops with an error"), (True, False, False)),
        ("torch.cond", _("keeps both sides"), (True, True, True)),
    ]
    for column, (name, outcome, (asks, *kept)) in enumerate(panels):
        x, tone = 0.9 + column * 1.8, "accent" if all(kept) else "cool"
        label(axes, x, 0.14, name, code=True, weight="bold")
        label(axes, x, 2.02, outcome)
        shapes = [(x, 0.38, 1.2, "x.sum() > 0", asks)]
        for side, text, present in zip((-0.41, 0.41), ("x + 1", "x - 1"), kept, strict=True):
            shapes.append((x + side, 1.3, 0.72, text, present))
            if asks and present:
                arrow(axes, (x + side / 2, 0.78), (x + side, 1.3))
        gap = _("lost") if any(kept) else "?"
        for middle, y, width, text, present in shapes:
            if present:
                box(axes, middle - width / 2, y, width, 0.4, text, tone=tone, code=True)
            else:
                box(axes, middle - width / 2, y, width, 0.4, gap, tone="empty", color=MUTED)
        if not any(kept):
            label(axes, x, 1.04, _("no value to test"), size=SMALL, color=MUTED)
    return figure


def cache_triangle(records: Records, _: Translate) -> Figure:
    figure, axes = canvas(2.85)
    cell, calls = 0.22, 8
    for left, title, cached in (1.1, _("Without a cache"), False), (3.4, _("With a cache"), True):
        middle = left + cell * calls / 2
        label(axes, middle, 0.14, title, weight="bold")
        label(axes, middle, 2.27, _("Place in the text"), size=SMALL, color=MUTED)
        for call in range(calls):
            for place in range(calls):
                tone = "cool" if cached and place < call else "accent"
                tone = "empty" if place > call else tone
                box(axes, left + place * cell, 0.35 + call * cell, 0.18, 0.18, tone=tone)
    for call in 0, calls - 1:
        name = _("Call {number}").format(number=call + 1)
        label(axes, 0.98, 0.44 + call * cell, name, ha="right", size=SMALL)
    arrow(axes, (0.8, 0.62), (0.8, 1.8))
    for x, tone, text in (1.1, "accent", _("computed")), (3.4, "cool", _("read from the cache")):
        box(axes, x, 2.56, 0.18, 0.18, tone=tone)
        label(axes, x + 0.26, 2.65, text, ha="left", size=SMALL)
    return figure


def step_shares(records: Records, _: Translate) -> Figure:
    run = records["token_rate"]
    rows = list(run["rows"].values())
    figure, axes = chart(2.9)
    names = [
        _("Width {width}, batch {batch}").format(width=f"{row['width']:,}", batch=row["batch"])
        for row in rows
    ]
    ends = [0.0] * len(rows)
    parts = [
        ("overhead", LINE, _("Overhead")),
        ("products", COOL, _("Products")),
        ("attention", ACCENT, _("Attention")),
    ]
    for key, colour, title in parts:
        shares = [100 * (run | row)[key] / row["step"] for row in rows]
        axes.barh(names, shares, 0.5, left=ends, color=colour, label=title)
        ends = [end + share for end, share in zip(ends, shares, strict=True)]
    rest = [max(0, 100 - end) for end in ends]
    axes.barh(names, rest, 0.5, left=ends, color=FILL, label=_("The rest"))
    predicted = [100 * row["predicted"] / row["step"] for row in rows]
    above = [index - 0.38 for index in range(len(rows))]
    axes.plot(predicted, above, "v", color=INK, markersize=6, label=_("Predicted"))
    axes.axvline(100, color=MUTED, lw=0.8, zorder=0)
    axes.set_xlim(0, max(100, *ends) + 3)
    axes.invert_yaxis()
    axes.set_xlabel(_("Share of the measured step (%)"))
    figure.legend(frameon=False, fontsize=SMALL, loc="outside upper center", ncols=3)
    return figure


def what_travels(records: Records, _: Translate) -> Figure:
    python = _("Python and\nPyTorch")
    rows = [
        (_("State dict"), 1, [_("raw bytes"), _("your source\ncode"), python]),
        (_("Exported\nprogram"), 2, [_("raw bytes"), _("a graph"), python]),
        (
            _("AOTInductor\npackage"),
            2,
            [_("raw bytes"), _("machine code"), _("PyTorch's C++\nlibraries")],
        ),
    ]
    figure, axes = canvas(2.65)
    for column, title in enumerate((_("Weights"), _("Program"), _("Runtime"))):
        label(axes, 1.9 + column * 1.4, 0.15, title, weight="bold")
    for row, (name, packed, cells) in enumerate(rows):
        y = 0.34 + row * 0.63
        label(axes, 0.05, y + 0.28, name, ha="left")
        for column, text in enumerate(cells):
            tone = "accent" if column < packed else "empty"
            box(axes, 1.24 + column * 1.4, y, 1.32, 0.55, text, tone=tone, size=SMALL)
    for x, tone, text in (
        (1.24, "accent", _("in the file")),
        (3.0, "empty", _("must be there already")),
    ):
        box(axes, x, 2.34, 0.24, 0.2, tone=tone)
        label(axes, x + 0.32, 2.44, text, ha="left", size=SMALL)
    return figure
