"""The TeX that a translation may add: commands that only set symbols and words."""

from __future__ import annotations

import re

_GREEK = """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma
    tau upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega
    varepsilon vartheta varkappa varpi varrho varsigma varphi"""
_SYMBOLS = """aleph angle approx ast because bigcap bigcup bigoplus bigotimes bigvee bigwedge bot
    bullet cap cdot cdots checkmark circ colon complement cong coprod cup dagger ddots diamond div
    dots downarrow Downarrow ell emptyset equiv exists forall ge geq geqslant gets gg gtrsim hbar
    hookrightarrow iff iiint iint Im imath impliedby implies in infty int jmath land ldots le
    leftarrow Leftarrow leftrightarrow Leftrightarrow leq leqslant lesssim ll lnot longleftarrow
    Longleftarrow Longleftrightarrow longmapsto longrightarrow Longrightarrow lor mapsto mid models
    mp nabla ne neg neq nexists ni nmid not notin odot oint ominus oplus otimes parallel partial
    perp pm prec preceq prime prod propto Re rightarrow Rightarrow rightleftharpoons setminus sim
    simeq square star subset subseteq succ succeq sum supset supseteq therefore times to top
    triangle uparrow Uparrow varnothing vdash vdots vee wedge"""
_FUNCTIONS = """arccos arcsin arctan arg bmod cos cosh cot coth csc deg det dim exp gcd hom inf ker
    lg lim liminf limsup ln log max min mod operatorname pmod Pr sec sin sinh sup tan tanh"""
_SHAPES = """acute backslash bar big Big bigg Bigg bigl Bigl bigr Bigr binom boxed breve cfrac check
    dbinom ddot dfrac displaystyle dot frac grave hat hline langle lbrace lceil left lfloor limits
    lvert lVert middle nolimits nonumber notag overbrace overleftarrow overline overrightarrow
    overset qquad quad rangle rbrace rceil rfloor right rvert rVert scriptstyle sqrt stackrel
    substack tbinom textstyle tfrac tilde underbrace underline underset vec vert Vert widehat
    widetilde xleftarrow xrightarrow"""
_FACES = """boldsymbol emph mathbb mathbf mathcal mathfrak mathit mathrm mathsf mathtt mbox text
    textbf textit textnormal textrm textsf texttt"""
#: For a `raw` block.
_LAYOUT = """caption centering chapter clearpage item newline newpage noindent par paragraph part
    section subsection"""
_ENVIRONMENTS = """align align* aligned array bmatrix Bmatrix cases center enumerate equation
    equation* gather gather* gathered itemize matrix pmatrix quote split vmatrix Vmatrix"""
_SAFE = {
    *" ".join([_GREEK, _SYMBOLS, _FUNCTIONS, _SHAPES, _FACES, _LAYOUT]).split(),
    *" \n\\,;:!{}|%$&#_",
    *(f"{side}{{{name}}}" for side in ("begin", "end") for name in _ENVIRONMENTS.split()),
}
# To XeTeX any letter may be part of a name, and ^^5c is a backslash.
_TOKEN = re.compile(r"(?s)\\((?:begin|end)\{[\w*]*\}|[^\W\d_]+|.|\Z)|(\^\^|[%#$])|[{}]")
_WORDS = re.compile(r"\\(?:text(?:rm|bf|it|sf|normal)?|mbox)\s*\{[^{}]*\}")


def without_words(formula: str) -> str:
    return "".join(_WORDS.sub("", formula).split())


def unsafe_commands(formula: str) -> list[str]:
    tokens = _TOKEN.finditer(formula)
    return [each[0] for each in tokens if each[2] or (each[1] is not None and each[1] not in _SAFE)]


def pairs_up(formula: str) -> bool:
    """Whether every group that it opens, it closes, and no other."""
    opened: list[str] = []
    for token in (each[0] for each in _TOKEN.finditer(formula)):
        if token in {"{", r"\left"} or token.startswith(r"\begin{"):
            opened.append({"{": "}", r"\left": r"\right"}.get(token, rf"\end{token[6:]}"))
        elif token in {"}", r"\right"} or token.startswith(r"\end{"):
            if opened[-1:] != [token]:
                return False
            opened.pop()
    return not opened
