"""TeX formulas as MathML, which browsers and e-readers set with no script and no font of ours."""

from __future__ import annotations

import html
import re
from functools import lru_cache
from xml.etree import ElementTree

from proofbook.formats.shared.tex import NUMBER_SETS, Macros, MathError, joined, tokens_of

_NAMESPACE = "http://www.w3.org/1998/Math/MathML"
_ENTITY = re.compile(r"&#x[0-9A-Fa-f]+;")
_COMMAND = re.compile(r"\\[A-Za-z]+")
_PARTS = {"mfrac": 2, "mroot": 2}
_ALIGNED = re.compile(r"\\(begin|end)\{(?:aligned|eqnarray\*?|align)\}")
_GATHERED = re.compile(r"\\(begin|end)\{(?:gathered|gather\*?|multline\*?)\}")
_IGNORED = re.compile(r"\\(?:begin|end)\{equation\*?\}|\\label\{[^}]*\}|\\(?:nonumber|notag)\b")
_RAISED = dict(zip("0123456789+−-=()ni′∘", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿⁱ′°", strict=True))
_LOWERED = dict(zip("0123456789+−-=()aeijknx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ₐₑᵢⱼₖₙₓ", strict=True))
_ACCENTS = {
    "^": "\u0302",
    "~": "\u0303",
    "¯": "\u0304",
    "―": "\u0305",
    "˙": "\u0307",
    "→": "\u20d7",
}


def to_mathml(tex: str, display: bool, macros: Macros | None = None) -> str:
    """One `<math>` element, well formed as XML, with the TeX as its `alttext`. Raises MathError."""
    shown = " ".join(tex.split())
    try:
        expanded = macros.expand(tex) if macros else tex
    except MathError as error:
        raise MathError(_refusal(shown, str(error))) from None
    is_definition = shown and not expanded.strip()
    return _converted("{}" if is_definition else expanded, display, shown)


@lru_cache(maxsize=4096)
def _converted(tex: str, display: bool, shown: str) -> str:
    from latex2mathml.converter import convert_to_element

    mode = "block" if display else "inline"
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


def to_text(tex: str) -> str:
    """In plain characters, for a bookmark: α, x², a/b. One that cannot be read stays as TeX."""
    try:
        return " ".join(_text_of(ElementTree.fromstring(to_mathml(tex, False))).split())
    except (MathError, ElementTree.ParseError):
        return " ".join(tex.split())


def _text_of(element: ElementTree.Element) -> str:
    parts = [_text_of(child) for child in element]
    match element.tag.rpartition("}")[2], parts:
        case "mover", [base, accent] if accent in _ACCENTS:
            return base + _ACCENTS[accent]
        case "msup" | "mover", [base, above]:
            return base + _script(above, _RAISED, "^")
        case "msub" | "munder", [base, below]:
            return base + _script(below, _LOWERED, "_")
        case "msubsup" | "munderover", [base, below, above]:
            return base + _script(below, _LOWERED, "_") + _script(above, _RAISED, "^")
        case "mfrac", [above, below]:
            line = " " if element.get("linethickness") == "0" else "/"
            return _grouped(above) + line + _grouped(below)
        case "mroot", [base, degree]:
            return f"{_script(degree, _RAISED, '^')}√{_grouped(base)}"
        case "msqrt", _:
            return "√" + _grouped("".join(parts))
        case "mspace" | "mtd", _:
            return "".join(parts) + " "
        case "mi", _ if len(element.text or "") > 1:  # such as log
            return f" {element.text} "
    return (element.text or "") + "".join(parts)


def _script(words: str, small: dict[str, str], sign: str) -> str:
    has_all = set(words) <= small.keys()
    return "".join(small[each] for each in words) if has_all else sign + _grouped(words)


def _grouped(words: str) -> str:
    return words if len(words) == 1 or words.isdecimal() else f"({words.strip()})"


def _prepared(tex: str, display: bool) -> str:
    """Sphinx's displayed math may hold several lines, with no environment around them."""
    tex = joined(NUMBER_SETS.get(token, token) for token in tokens_of(tex))
    tex = _GATHERED.sub(r"\\\1{matrix}", _ALIGNED.sub(r"\\\1{align*}", _IGNORED.sub("", tex)))
    tex = r" \\ ".join(re.split(r"\n\s*\n", tex.strip())) if display else tex.strip()
    if display and r"\\" in tex and r"\begin" not in tex:
        environment = "align*" if re.search(r"(?<!\\)&", tex) else "matrix"
        return rf"\begin{{{environment}}}{tex}\end{{{environment}}}"
    return tex


def _refusal(tex: str, reason: str) -> str:
    return f"the formula {tex} cannot be set as MathML, and is shown as TeX: {reason}"
