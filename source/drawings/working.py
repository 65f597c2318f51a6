"""Drawings for Part 11, Working on PyTorch."""

from _style import ACCENT, COOL, LINE, MUTED, SMALL, arrow, box, canvas, chart, label
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from proofbook import Records, Translate


def operator_files(records: Records, _: Translate) -> Figure:
    pieces = [
        (_("Declaration"), "aten/src/ATen/native/", "native_functions.yaml"),
        (_("Check and setup"), "aten/src/ATen/native/", "BinaryOps.cpp"),
        (_("CPU loop"), "aten/src/ATen/native/cpu/", "BinaryOpsKernel.cpp"),
        (_("Derivative"), "tools/autograd/", "derivatives.yaml"),
        (_("Test inputs"), "torch/testing/_internal/", "common_methods_invocations.py"),
        (_("Documentation"), "torch/", "_torch_docs.py"),
    ]
    figure, axes = canvas(3.55)
    for row, (piece, folder, file) in enumerate(pieces):
        y = 0.08 + row * 0.55
        box(axes, 0.7, y, 1.8, 0.38, piece, tone="plain" if row else "accent")
        label(axes, 2.65, y + 0.1, folder, code=True, ha="left", color=MUTED)
        label(axes, 2.65, y + 0.28, file, code=True, ha="left")
        if row in (1, 2):
            arrow(axes, (1.6, y - 0.17), (1.6, y), color=ACCENT)
        elif row:
            arrow(axes, (0.4, y + 0.19), (0.7, y + 0.19), shrinkA=0)
    axes.plot([0.7, 0.4, 0.4], [0.27, 0.27, 3.28], color=MUTED, linewidth=1)
    label(axes, 0.3, 3.4, _("search for the same name"), ha="left", color=MUTED, size=SMALL)
    return figure


def padding_spread(records: Records, _: Translate) -> Figure:
    run = records["padding_nan"]
    rows, columns = run["batch"], run["context"]
    width, height = 2.5 / columns, 0.055
    figure, axes = canvas(2.25)
    titles = [_("After the first block"), _("After the second block")]
    for left, title, places in zip((0.1, 2.8), titles, run["places"], strict=True):
        label(axes, left, 0.15, title, ha="left")
        for row in range(rows):
            for column in range(columns):
                colour = ACCENT if [row, column] in places else LINE
                corner = (left + column * width, 0.32 + row * height)
                axes.add_patch(Rectangle(corner, width * 0.85, height * 0.75, fc=colour))
    legend = _("Each row is a sequence. Orange positions are NaN.")
    label(axes, 0.1, 1.36, legend, ha="left", color=MUTED, size=SMALL)
    label(axes, 0.1, 1.72, _("The gradients of all parameters"), ha="left")
    share = run["rows"]["left"]["gradients"] / run["total"]
    axes.add_patch(Rectangle((0.1, 1.89), 5.2, 0.25, fc=LINE))
    axes.add_patch(Rectangle((0.1, 1.89), 5.2 * share, 0.25, fc=ACCENT))
    label(axes, 2.7, 2.02, "NaN", color="white")
    return figure


def debugger_stack(records: Records, _: Translate) -> Figure:
    names = [frame["name"] for frame in reversed(records["native_stack"]["frames"])]
    floors = {
        "THPVariable_mul": (3, _("The boundary")),
        "call": (4, _("The dispatcher")),
        "mul_Tensor": (5, _("The record")),
        "redispatch": (4, _("The dispatcher")),
        "wrapper_CPU_mul_Tensor": (6, _("Memory")),
        "mul_kernel": (7, _("The kernel")),
        "for_each": (7, _("The kernel")),
    }
    shown = [name for name in names if "wrap_kernel" not in name]
    figure, axes = canvas(0.47 * len(shown) + 0.3)
    label(axes, 3.75, 0.13, _("Floor"), ha="left", color=MUTED, size=SMALL)
    for row, name in enumerate(shown):
        y = 0.3 + row * 0.47
        tone = "accent" if name == shown[-1] else "plain"
        box(axes, 0.1, y, 3.5, 0.3, name, code=True, tone=tone)
        if row:
            arrow(axes, (1.85, y - 0.17), (1.85, y))
        number, floor = floors[name.rpartition("::")[2]]
        label(axes, 3.75, y + 0.15, f"{number}  {floor}", ha="left")
    return figure


def nudge_error(records: Records, _: Translate) -> Figure:
    sweep = records["gradient_sweep"]
    figure, axes = chart(2.7)
    for dtype, colour in [("float32", COOL), ("float64", ACCENT)]:
        errors = sweep["errors"][dtype]
        axes.loglog(sweep["steps"], errors, ".-", color=colour, linewidth=1.2)
        label(axes, sweep["steps"][-1] / 1.6, errors[-1], dtype, code=True, ha="left", color=colour)
    axes.axvline(1e-6, color=LINE, linestyle="--", linewidth=1, zorder=0)
    label(axes, 1.3e-6, 2, _("the step of gradcheck"), ha="right", color=MUTED, size=SMALL)
    powers = [-1, -3, -6, -9, -12]
    axes.set_xticks([10.0**power for power in powers], [f"1e{power}" for power in powers])
    axes.set_yticks([1, 1e-4, 1e-8, 1e-12], ["1", "1e-4", "1e-8", "1e-12"])
    axes.minorticks_off()
    axes.set(xlim=(0.3, 1e-14), ylim=(1e-13, 30))
    axes.set(xlabel=_("Step, from large to small"), ylabel=_("Error in the slope"))
    return figure
