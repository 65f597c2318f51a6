from xml.etree import ElementTree

import pytest

from proofbook.formats.shared.mathml import MathError, to_mathml


@pytest.mark.parametrize(
    ("tex", "text", "rows"),
    [
        (r"a < b \& \alpha", "a<b&α", 0),
        (r"\text{<i>a\_b}", "<i>a_b", 0),
        (r"\{x\}", "{x}", 0),
        (r"a &= b \\ &= c", "a=b=c", 2),
        ("a = b\n\nc = d", "a=bc=d", 2),
        (r"\begin{aligned} a &= b \\ c &= d \end{aligned}", "a=bc=d", 2),
        (r"\begin{equation} a \label{x} \end{equation}", "a", 0),
    ],
)
def test_converts(tex, text, rows):
    math = ElementTree.fromstring(to_mathml(tex, True))
    assert "".join(math.itertext()) == text
    assert len(math.findall(".//{*}mtr")) == rows


@pytest.mark.parametrize("tex", [r"\nosuch", r"\frac{a", r"\frac{a}", "x^", r"\left( x"])
def test_refuses(tex):
    with pytest.raises(MathError, match="cannot be set as MathML"):
        to_mathml(tex, False)
