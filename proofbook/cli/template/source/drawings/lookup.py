from matplotlib.figure import Figure

from proofbook import Records, Translate


def lookup_bars(records: Records, _: Translate) -> Figure:
    cost = records["lookup_cost"]
    figure = Figure(figsize=(5.4, 1.6), layout="constrained")
    axes = figure.add_subplot()
    bars = axes.barh([_("set"), _("list")], [cost["set_us"], cost["list_us"]], color="#1f6f8b")
    axes.bar_label(bars, fmt="%.2f", padding=3)
    axes.margins(x=0.15)
    axes.set_xlabel(_("Time for one lookup (µs)"))
    axes.spines[["top", "right"]].set_visible(False)
    return figure
