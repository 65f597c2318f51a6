"""Drawings for Part 6, Extending PyTorch."""

from _style import ACCENT, MUTED, SMALL, arrow, box, canvas, label
from matplotlib.figure import Figure

from proofbook import Records, Translate


def ways_in(records: Records, _: Translate) -> Figure:
    stages = [
        (_("The call leaves Python"), "__torch_function__", _("change any call")),
        (_("Autograd records it"), "autograd.Function", _("supply a derivative")),
        (_("The dispatcher passes it on"), "__torch_dispatch__", _("change any operator")),
        (_("A kernel computes it"), "custom_op, C++", _("supply a kernel")),
        (_("A device holds the result"), "PrivateUse1", _("supply memory and kernels")),
    ]
    figure, axes = canvas(3.45)
    for row, (stage, name, purpose) in enumerate(stages):
        y = 0.06 + row * 0.7
        box(axes, 0.05, y, 2.5, 0.52, stage)
        box(axes, 3.05, y, 2.3, 0.52, tone="accent")
        label(axes, 4.2, y + 0.17, name, code=True)
        label(axes, 4.2, y + 0.37, purpose, size=SMALL, color=MUTED)
        arrow(axes, (3.05, y + 0.26), (2.55, y + 0.26), color=ACCENT)
        if row:
            arrow(axes, (1.3, y - 0.18), (1.3, y))
    return figure


def write_edges(records: Records, _: Translate) -> Figure:
    results = records["undeclared_write"]
    figure, axes = canvas(2.75)
    rows = (
        ("honest", _("The write is declared"), 0.35),
        ("liar", _("The write is not declared"), 1.55),
    )
    for name, title, y in rows:
        label(axes, 0.05, y - 0.18, title, ha="left", color=MUTED)
        box(axes, 0.05, y, 0.8, 0.4, "x + 1", code=True)
        result = f"return {results[name]['compiled']:g}"
        box(axes, 4.45, y, 0.9, 0.4, result, tone="cool", code=True)
    box(axes, 1.45, 0.35, 2.4, 0.4, tone="accent")
    label(axes, 2.65, 0.55, _("copy, then cube the copy"), size=SMALL)
    label(axes, 2.65, 0.9, results["honest"]["graph"][1], code=True, color=MUTED)
    arrow(axes, (0.85, 0.55), (1.45, 0.55))
    arrow(axes, (3.85, 0.55), (4.45, 0.55), color=ACCENT)
    label(axes, 1.15, 0.42, "y", code=True)
    label(axes, 4.15, 0.42, "y′", code=True, color=ACCENT)
    arrow(axes, (0.85, 1.75), (4.45, 1.75))
    label(axes, 2.65, 1.62, "y", code=True)
    arrow(axes, (0.85, 1.85), (1.45, 2.3))
    box(axes, 1.45, 2.1, 1.0, 0.4, "liar(y)", tone="empty", code=True, color=MUTED)
    label(axes, 2.6, 2.3, _("no arrow leaves it: deleted"), ha="left", size=SMALL, color=ACCENT)
    return figure


def vmap_slices(records: Records, _: Translate) -> Figure:
    calls = records["gpt_vmap_rule"]
    examples = calls["loop"]["cube"] // calls["rule"]["cube"]
    figure, axes = canvas(2.5)
    for left, title, pieces in ((0.05, _("The fallback"), examples), (2.85, _("A rule"), 1)):
        label(axes, left + 1.25, 0.14, title)
        box(axes, left, 0.32, 2.5, 0.34, _("the whole batch"), size=SMALL)
        step = 2.53 / pieces
        for piece in range(pieces):
            x = left + piece * step
            middle = x + (step - 0.03) / 2
            arrow(axes, (middle, 0.66), (middle, 0.96), mutation_scale=6)
            box(axes, x, 0.96, step - 0.03, 0.4, tone="accent")
            arrow(axes, (middle, 1.36), (middle, 1.66), mutation_scale=6)
    box(axes, 0.05, 1.66, 2.5, 0.34, _("results, copied together"), tone="cool", size=SMALL)
    box(axes, 2.85, 1.66, 2.5, 0.34, _("the result"), size=SMALL)
    box(axes, 0.05, 2.2, 0.13, 0.2, tone="accent")
    label(axes, 0.28, 2.3, _("one call of your kernel"), ha="left", size=SMALL, color=MUTED)
    return figure


def two_listeners(records: Records, _: Translate) -> Figure:
    heard = records["two_heights"]["heard"]
    figure, axes = canvas(2.75)
    label(axes, 0.05, 0.14, "__torch_function__", code=True, ha="left", color=MUTED)
    label(axes, 0.05, 2.62, "__torch_dispatch__", code=True, ha="left", color=MUTED)
    box(axes, 0.05, 0.92, 5.3, 0.36, _("Autograd, and operators defined by other operators"))
    for name, left, columns in (("linear", 0.05, 1), ("sum", 1.0, 1), ("backward", 1.95, 4)):
        width, tone = (3.4, "accent") if name == "backward" else (0.8, "cool")
        box(axes, left, 0.3, width, 0.36, name, tone=tone, code=True)
        arrow(axes, (left + width / 2, 0.66), (left + width / 2, 0.92))
        arrow(axes, (left + width / 2, 1.28), (left + width / 2, 1.52))
        step = (width + 0.04) / columns
        for index, operator in enumerate(heard[name]):
            row, column = divmod(index, columns)
            x, y = left + column * step, 1.52 + row * 0.32
            box(axes, x, y, step - 0.04, 0.28, operator, tone=tone, code=True)
    return figure


def wrapper_anatomy(records: Records, _: Translate) -> Figure:
    sizes = records["int8_tensor"]
    figure, axes = canvas(2.5)
    box(axes, 0.05, 0.05, 5.3, 1.4, tone="cool")
    label(axes, 0.2, 0.27, "Int8Tensor", code=True, ha="left", weight="bold")
    label(axes, 5.2, 0.27, _("says float32, owns no data"), ha="right")
    box(axes, 0.2, 0.52, 3.3, 0.78, tone="accent")
    label(axes, 1.85, 0.78, "codes", code=True)
    label(axes, 1.85, 1.04, _("one int8 for each weight"))
    box(axes, 3.65, 0.52, 1.55, 0.78)
    label(axes, 4.425, 0.78, "scale", code=True)
    label(axes, 4.425, 1.04, _("one float32"))
    bars = [(_("Reported"), "float_bytes", "cool"), (_("Held"), "code_bytes", "accent")]
    for row, (title, key, tone) in enumerate(bars):
        y, width = 1.68 + row * 0.4, 3.1 * sizes[key] / sizes["float_bytes"]
        label(axes, 0.95, y + 0.15, title, ha="right")
        box(axes, 1.05, y, width, 0.3, tone=tone)
        text = _("{n} bytes").format(n=f"{sizes[key]:,}")
        label(axes, 1.13 + width, y + 0.15, text, ha="left", size=SMALL)
    return figure
