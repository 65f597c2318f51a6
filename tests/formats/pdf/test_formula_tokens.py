"""What is done to a formula before TeX or the MathML converter sees it."""

from types import SimpleNamespace

import pytest

from proofbook.formats.pdf import displays, symbols
from proofbook.formats.shared.mathml import to_mathml, to_text
from proofbook.formats.shared.tex import Macros, MathError, tokens_of
from proofbook.translations.rules.tex import unsafe_commands


@pytest.mark.parametrize("tex", [r"x^\notag^5cinput", r"\in\nonumber put", r"\in\notag{}put x^²"])
def test_a_safe_formula_cannot_be_rewritten_into_an_unsafe_one(tex):
    assert not unsafe_commands(tex)
    assert not unsafe_commands(displays.inline(symbols.portable(tokens_of(tex))))


def test_macros_last_from_one_formula_to_the_next():
    macros = Macros(SimpleNamespace(mathjax3_config={"tex": {"macros": {"v": ["#1+#2", 2, "u"]}}}))
    to_mathml(r"\def\sq#1{#1^2}", False, macros)
    assert macros.expand(r"\sq{\v x} \v[a]b") == "u+x^2 a+b"


@pytest.mark.parametrize("tex", [r"\def\a{\a}\a", r"\def\a#1{\a{#1#1}}\a x"])
def test_an_endless_macro_is_refused(tex):
    with pytest.raises(MathError, match="has no end"):
        Macros(None).expand(tex)


def test_plain_text():
    assert to_text(r"\sqrt{x_1^2} \le \frac{a+b}{2} e^{-kt}") == "√(x₁²)≤(a+b)/2e^(−kt)"
