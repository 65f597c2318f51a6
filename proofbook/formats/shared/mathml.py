"""TeX formulas as MathML, which browsers and e-readers set with no script and no font of ours."""

from __future__ import annotations

import html
import re
from functools import lru_cache
from xml.etree import ElementTree

_NAMESPACE = "http://www.w3.org/1998/Math/MathML"
_ENTITY = re.compile(r"&#x[0-9A-Fa-f]+;")
_COMMAND = re.compile(r"\\[A-Za-z]+")
_PARTS = {"mfrac": 2, "mroot": 2}
_ALIGNED = re.compile(r"\\(begin|end)\{(?:aligned|eqnarray\*?|align)\}")
_GATHERED = re.compile(r"\\(begin|end)\{(?:gathered|gather\*?|multline\*?)\}")
_IGNORED = re.compile(r"\\(?:begin|end)\{equation\*?\}|\\label\{[^}]*\}|\\(?:nonumber|notag)\b")


class MathError(ValueError):
    """Says, for the author, why a formula cannot be converted."""


@lru_cache(maxsize=4096)
def to_mathml(tex: str, display: bool) -> str:
    """One `<math>` element, well formed as XML, with the TeX as its `alttext`. Raises MathError."""
    from latex2mathml.converter import convert_to_element

    shown, mode = " ".join(tex.split()), "block" if display else "inline"
    unescaped = re.sub(r"\\.", "", tex)
    if unescaped.count("{") != unescaped.count("}"):  # the converter would close them in silence
        raise MathError(_refusal(shown, "its braces do not match"))
    try:
        math = convert_to_element(_prepared(tex, display), _NAMESPACE, mode)
    except Exception as error:  # its errors share no base class, and some are plain IndexErrors
        reason = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", type(error).__name__.removesuffix("Error"))
        known = type(error).__module__.startswith("latex2mathml")
        raise MathError(_refusal(shown, reason.lower() if known else "it is incomplete")) from None
    for element in math.iter():
        # The converter writes characters as entities inside text, and leaves unknown commands.
        element.text = element.text and _ENTITY.sub(lambda m: html.unescape(m[0]), element.text)
        if element.tag == "mtext":
            element.text = re.sub(r"\\([_%&#${}])", r"\1", element.text or "")
        elif command := _COMMAND.match(element.text or ""):
            raise MathError(_refusal(shown, f"{command[0]} is not a command that MathML knows"))
        if len(element) != _PARTS.get(element.tag, len(element)):
            raise MathError(_refusal(shown, "it is incomplete"))
        for name, value in element.items():
            element.set(name, html.unescape(value))
    math.set("alttext", shown)
    return ElementTree.tostring(math, encoding="unicode", short_empty_elements=False)


def _prepared(tex: str, display: bool) -> str:
    """Sphinx's displayed math may hold several lines, with no environment around them."""
    tex = _GATHERED.sub(r"\\\1{matrix}", _ALIGNED.sub(r"\\\1{align*}", _IGNORED.sub("", tex)))
    tex = r" \\ ".join(re.split(r"\n\s*\n", tex.strip())) if display else tex.strip()
    if display and r"\\" in tex and r"\begin" not in tex:
        environment = "align*" if re.search(r"(?<!\\)&", tex) else "matrix"
        return rf"\begin{{{environment}}}{tex}\end{{{environment}}}"
    return tex


def _refusal(tex: str, reason: str) -> str:
    return f"the formula {tex} cannot be set as MathML, and is shown as TeX: {reason}"
