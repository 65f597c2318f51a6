from matplotlib.figure import Figure


def square(records, _):
    figure = Figure(figsize=(3, 1))
    figure.text(0.1, 0.4, f"{_('sides')}: {records['dice']['sides']}")
    return figure
