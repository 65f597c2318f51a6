"""A translated label that does not fit, where the source's did."""

import re

import pytest
from books import TestBook

DRAWING = """
from matplotlib.figure import Figure
from matplotlib.patches import Ellipse, FancyBboxPatch


def sheet(records, _):
    figure = Figure(figsize=(5, 4))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, 5), ylim=(4, 0))
    axes.set_axis_off()
    middle = {"ha": "center", "va": "center"}
    for y, label in [(0.2, _("in a box")), (0.8, _("on two lines")), (1.4, _("fits"))]:
        axes.add_patch(FancyBboxPatch((2, y), 1, 0.4, "round,pad=0"))
        axes.text(2.5, y + 0.2, label, **middle)
    axes.add_patch(Ellipse((4.2, 1), 1, 0.4))
    axes.text(4.2, 1, _("round"), **middle)
    axes.text(3.9, 2.2, _("{n} at the edge").format(n=1))
    axes.text(0.1, 2.6, _("left"))
    axes.text(0.8, 2.6, _("right"))
    axes.text(4.5, 3.0, _("too long in the source"))
    axes.text(4.5, 3.4, _("meant"))
    axes.text(0.1, 3.4, _("long line, and\\nshort"), va="center")
    axes.text(0.8, 3.48, "beside", va="center")
    return figure


def chart(records, _):
    figure = Figure(figsize=(4, 2), layout="constrained")
    axes = figure.add_subplot(xlabel=_("time"))
    axes.barh([_("slow"), _("quick")], [2, 1])
    return figure
"""
LABELS = {
    "in a box": "这个标签太长而放不进框里",
    "on two lines": "甲\n乙\n丙\n丁",
    "fits": "放得下",
    "round": "椭圆里放不下\n这么多的文字",
    "{n} at the edge": "{n} 个超出图边的标签",
    "left": "左边的标签很长",
    "right": "右",
    "too long in the source": "原文本来就已经太长了",
    "meant": "有意写得这么长的标签",
    "long line, and\nshort": "很长很长的一行，和\n短",
    "time": "时间",
    "slow": "版面会为它让出地方",
    "quick": "快",
}
CATALOG = "locale/zh_CN/LC_MESSAGES/index.po"
EXPECTED = {
    "in a box": "runs out of its box",
    "on two lines": "runs out of its box",
    "round": "runs out of its box",
    "{n} at the edge": "runs past the edge",
    "left": "runs into '右'",
}


def overflows(book, said):
    lines = book.read(CATALOG).splitlines()
    pattern = r"index\.po:(\d+): warning: .* this label (.*);.* \[proofbook\.overflow\]"
    return {lines[int(n) - 1][7:-1]: what for n, what in re.findall(pattern, said, re.IGNORECASE)}


@pytest.mark.slow
def test_a_label_that_overflows_is_said_at_its_entry_and_again_from_the_cache(tmp_path):
    page = "".join(f"```{{drawing}} {name}\n:alt: Alt\n```\n\n" for name in ("sheet", "chart"))
    book = TestBook(tmp_path, {"source/index.md": page, "source/drawings/all.py": DRAWING})
    book.translate("index", LABELS)
    book.edit(CATALOG, 'msgid "meant"', '# deliberate\nmsgid "meant"')
    assert overflows(book, book.run("check")) == EXPECTED
    values = book.root / "build/cache/values"
    pictures = {p: p.stat().st_mtime_ns for p in values.iterdir() if b"<svg" in p.read_bytes()}
    assert len(pictures) == 3  # the chart has no trouble, so its source is not drawn
    assert overflows(book, book.run("check")) == EXPECTED
    assert overflows(book, book.html("-l", "zh_CN")) == EXPECTED
    assert pictures == {path: path.stat().st_mtime_ns for path in pictures}
    book.edit(CATALOG, LABELS["left"], "左")
    assert overflows(book, book.run("check")).keys() == EXPECTED.keys() - {"left"}
    assert not overflows(book, book.run("check", "-D", "suppress_warnings=proofbook.overflow"))
