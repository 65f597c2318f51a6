from matplotlib.figure import Figure

from proofbook import Records, Translate


def bars(records: Records, _: Translate) -> Figure:
    parts = records["total"]["parts"]
    figure = Figure(figsize=(5.4, 1.5), layout="constrained")
    axes = figure.add_subplot()
    axes.barh(range(len(parts)), parts)
    axes.set_title(_("{n} parts").format(n=len(parts)))
    return figure


def cover(records: Records, _: Translate) -> Figure:
    figure = Figure(figsize=(3, 2))
    figure.text(0.5, 0.5, str(records["total"]["sum"]))
    return figure
