"""One dropped backtick is one error, wherever it was."""

import pytest
from messages import message

from proofbook.base.languages import find_language
from proofbook.translations.po import Entry
from proofbook.translations.rules import judge

TEXTS = {
    "markdown": (
        "Call `f` on {term}`ops <op>` in {measured}`a.b:.2f` µs, see [it](x.md), $y$ and `g(2)`.",
        "对{term}`算子 <op>`调用 `f` 要 {measured}`a.b:.2f` µs，见[此](x.md)、$y$ 和 `g(2)`。",
    ),
    "rst": (
        "Call ``f`` in :measured:`a.b` µs, see :ref:`here <x>` and ``g``.",
        "调用 ``f`` 要 :measured:`a.b` µs，见 :ref:`此处 <x>` 和 ``g``。",
    ),
    "alt": ("From {measured}`a.b` to {measured}`a.c`", "从 {measured}`a.b` 到 {measured}`a.c`"),
}


def faults(kind, translation):
    source = TEXTS[kind][0]
    verdict = judge(message(source, kind), Entry(source, translation), find_language("zh_CN"), [])
    return [*verdict.errors, *verdict.warnings]


@pytest.mark.parametrize("kind", TEXTS)
def test_each_backtick_in_turn(kind):
    text = TEXTS[kind][1]
    assert faults(kind, text) == []
    for at in (at for at, mark in enumerate(text) if mark == "`"):
        [fault] = faults(kind, text[:at] + text[at + 1 :])
        assert "backtick has no partner" in fault


def test_it_names_the_piece_and_hides_no_other_loss():
    text = TEXTS["markdown"][1].replace("`f`", "`f").replace("[此](x.md)", "此")
    slip, link = faults("markdown", text)
    assert "the code `f` is" in slip
    assert "the link" in link
