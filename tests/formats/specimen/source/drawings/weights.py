from matplotlib.figure import Figure


def weights(records, _):
    grams, share = records["dough"]["grams"], records["dough"]["share"]
    figure = Figure(figsize=(5.4, 1.5), layout="constrained")
    axes = figure.add_subplot()
    axes.barh([_("water"), _("flour")], [grams * share / (1 + share), grams / (1 + share)])
    axes.set_title(_("Flour and water"))
    return figure
