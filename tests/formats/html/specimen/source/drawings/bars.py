from matplotlib.figure import Figure


def bars(records, _):
    figure = Figure(figsize=(5.4, 1.6), layout="constrained")
    figure.add_subplot().barh([_("one add")], [records["cost"]["us"]], color="#c2410c")
    return figure
