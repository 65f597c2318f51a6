"""The characters and commands that a formula may hold on the web, as LaTeX can set them."""

from __future__ import annotations

import re
import unicodedata
from collections import deque
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files
from itertools import groupby

from proofbook.formats.pdf import text
from proofbook.formats.shared.tex import NUMBER_SETS, argument, joined, option, tokens_of

_WORDS = {rf"\text{face}" for face in ("", "bf", "it", "md", "normal", "rm", "sf", "tt", "up")}
_WORDS |= {r"\emph", r"\mbox", r"\hbox", r"\fbox", r"\tag", r"\intertext"}
_NAMES = {r"\label", r"\ref", r"\eqref"}
_CAPITALS = {*tokens_of(r"\Gamma\Delta\Theta\Lambda\Xi\Pi\Sigma\Upsilon\Phi\Psi\Omega")}
#: TeX's fonts have only capitals of these, and other signs in the place of the rest.
_ALPHABETS = dict.fromkeys([r"\mathbb", r"\Bbb", r"\mathbbm", r"\mathds"], "DOUBLE-STRUCK")
_ALPHABETS |= dict.fromkeys([r"\mathcal", r"\mathscr"], "SCRIPT")
_SCRIPTS = {"<super>": "^", "<sub>": "_"}
_CLASSES = {"mathbin", "mathrel", "mathop", "mathopen", "mathclose", "mathpunct"}
_SPELLED = {"−": "-", "·": r"\cdot", "…": r"\ldots", "°": r"{}^{\circ}", "′": "'", "″": "''"}
_SPELLED |= {"µ": r"\mu", "∆": r"\Delta", "\N{OHM SIGN}": r"\Omega", "√": r"\surd", "’": "'"}
_PACKAGES = {
    "cancel": r"\cancel \bcancel \xcancel \cancelto",
    "mathrsfs": r"\mathscr \scr",
    "braket": r"\bra \ket \braket \Bra \Ket \Braket \Set \set",
    "centernot": r"\centernot",
    "mathtools": r"""\coloneqq \eqqcolon \mathclap \mathllap \mathrlap \overbracket \underbracket
        \xleftrightarrow \xLeftarrow \xRightarrow \xLeftrightarrow \xmapsto \xhookleftarrow
        \xhookrightarrow \xrightleftharpoons \xleftrightharpoons \xrightharpoonup \xleftharpoonup
        \xrightharpoondown \xleftharpoondown \prescript \begin{dcases} \begin{rcases}
        \begin{multlined} \begin{pmatrix*} \begin{bmatrix*} \begin{matrix*} \begin{vmatrix*}""",
}
_OPERATORS = ["arcctg", "arctg", "ch", "cosec", "cotg", "cth", "ctg", "sh", "tg", "sgn"]
_LIKE_LATIN = tokens_of(r"\Alpha\Beta\Epsilon\Zeta\Eta\Iota\Kappa\Mu\Nu\Omicron\Rho\Tau\Chi")
_COMMANDS = {
    **NUMBER_SETS,
    **{rf"\{name}": rf"\operatorname{{{name}}}" for name in _OPERATORS},
    **{name: rf"\mathrm{{{x}}}" for name, x in zip(_LIKE_LATIN, "ABEZHIKMNOPTX", strict=True)},
    r"\lt": "<",
    r"\gt": ">",
    r"\infin": r"\infty",
    r"\argmax": r"\operatorname*{arg\,max}",
    r"\argmin": r"\operatorname*{arg\,min}",
    r"\plim": r"\operatorname*{plim}",
    r"\bm": r"\boldsymbol",
    r"\scr": r"\mathscr",
    r"\mathbbm": r"\mathbb",
    r"\mathds": r"\mathbb",
    r"\degree": r"{}^{\circ}",
    r"\omicron": "o",
    r"\hdashline": r"\hline",
}
_XCOLOR = {"red", "green", "blue", "cyan", "magenta", "yellow", "black", "gray", "white", "brown"}
_XCOLOR |= {"darkgray", "lightgray", "lime", "olive", "orange", "pink", "purple", "teal", "violet"}
_OLD_FORMS = {rf"\{name}": name for name in ("matrix", "pmatrix", "cases")}
_OLD_FORMS |= {r"\eqalign": "aligned", r"\displaylines": "gathered"}
#: Only the web has a use for these, and for their first argument.
_UNPRINTED = {r"\require", r"\class", r"\style", r"\cssId"}


@cache
def _table() -> dict[str, tuple[str, str]]:
    """For each character, its class, and its command if LaTeX or amssymb has one."""
    lines = (files("latex2mathml") / "unimathsymbols.txt").read_text("utf-8").splitlines()
    table: dict[str, tuple[str, str]] = {}
    for code, _, command, _, _, kind, needs, *_ in (x.split("^") for x in lines if x[0] != "#"):
        packages = {each for each in needs.split() if not each.startswith("-")}
        is_at_hand = not packages or packages & {"amssymb", "amsmath", "amsfonts"}
        table.setdefault(chr(int(code, 16)), (kind, command if is_at_hand else ""))
    return table


def portable(tokens: deque[str], *, bold: bool = False) -> Iterator[str]:
    """The same formula in tokens that LaTeX takes."""
    while tokens:
        token = tokens.popleft()
        if token in _WORDS:
            star = tokens.popleft() if tokens and tokens[0] == "*" else ""
            yield from (token, star, "{", *_words(deque(argument(tokens))), "}")
        elif token in _NAMES:
            yield from (token, "{", *argument(tokens), "}")
        elif token in _ALPHABETS:
            yield from ("{", *_lettered(token, argument(tokens)), "}")
        elif token == r"\mathbf":
            yield from (token, "{", *portable(deque(argument(tokens)), bold=True), "}")
        elif token in {r"\color", r"\textcolor", r"\colorbox"}:
            yield from (token, _colour(tokens))
        elif token in {r"\TeX", r"\LaTeX"}:
            yield rf"\text{{{token}}}"
        elif token in _OLD_FORMS:
            rows = (
                "\\\\" if each == r"\cr" else each for each in portable(deque(argument(tokens)))
            )
            yield from (rf"\begin{{{_OLD_FORMS[token]}}}", *rows, rf"\end{{{_OLD_FORMS[token]}}}")
        elif token in _UNPRINTED:
            argument(tokens)
        elif token == "%":  # a comment, which would take the end of the formula with it
            is_sign = not tokens
            while tokens and "\n" not in tokens[0]:
                tokens.popleft()
            yield r"\%" * is_sign
        elif not token.isascii() and not token.isspace():
            yield from _characters(token.removeprefix("\\"), bold)
        else:
            yield _emboldened(token, bold) if token.isascii() else " "


def _emboldened(token: str, bold: bool) -> str:
    return rf"\boldsymbol{{{token}}}" if bold and token in _CAPITALS else token


def _words(tokens: deque[str]) -> Iterator[str]:
    while tokens:
        token = tokens.popleft()
        if (closing := {"$": "$", r"\(": r"\)"}.get(token)) and closing in tokens:
            inner = deque(tokens.popleft() for _ in range(tokens.index(closing)))
            yield from (token, *portable(inner), tokens.popleft())
        elif token in _NAMES or token == r"\ensuremath":
            yield from (token, "{", *argument(tokens), "}")
        elif token in set("_^#&%$") or not token.isascii():
            yield text.escape(token, any_font=True)
        else:
            yield " " if token.isspace() else token


def _lettered(command: str, tokens: list[str]) -> Iterator[str]:
    style = _ALPHABETS[command]
    yield from (command, "{")
    for token in portable(deque(tokens)):
        yield _as_words(_styled(token, style)) if re.fullmatch("[a-z0-9]", token) else token
    yield "}"


def _styled(character: str, style: str) -> str:
    name = unicodedata.name(character).replace("LATIN ", "").replace("LETTER ", "")
    for full in (f"MATHEMATICAL {style} {name}", f"{style} {name}"):
        try:
            return unicodedata.lookup(full)
        except KeyError:
            continue
    return character


def _colour(tokens: deque[str]) -> str:
    """The web knows CSS's colours. One of the same name that LaTeX has, it keeps."""
    from PIL.ImageColor import getrgb

    model, name = option(tokens), joined(argument(tokens)).strip()
    if model:
        return f"[{joined(model)}]{{{name}}}"
    try:
        red, green, blue, *_ = getrgb(name)
    except ValueError:
        return f"{{{name}}}"
    return f"{{{name}}}" if name in _XCOLOR else f"[RGB]{{{red},{green},{blue}}}"


def _characters(run: str, bold: bool) -> Iterator[str]:
    for kind, group in groupby(run, _kind):
        characters = "".join(group)
        if kind in _SCRIPTS:
            plain = unicodedata.normalize("NFKC", characters).replace("−", "-")
            yield f"{_SCRIPTS[kind]}{{{joined(portable(deque(plain)))}}}"
        elif kind == "words":  # in one piece, as some scripts join their letters
            yield _as_words(characters)
        else:
            yield from (_emboldened(_symbol(each), bold) for each in characters)


def _kind(character: str) -> str:
    if (form := unicodedata.decomposition(character).partition(" ")[0]) in _SCRIPTS:
        return form
    is_mark = unicodedata.category(character).startswith("M")
    return "symbol" if character in _SPELLED or (character in _table() and not is_mark) else "words"


def _symbol(character: str) -> str:
    kind, command = _table().get(character, ("", ""))
    command = _SPELLED.get(character) or (command if kind != "mathradical" else "")
    if command and not re.match(r"\\math(bb|cal)\{[^A-Z]|\\math\w+\{\\", command):
        return f"{{{command}}}" if command.startswith(r"\math") else command
    return _borrowed(character)


def _borrowed(character: str) -> str:
    kind = _table().get(character, ("", ""))[0]
    return rf"\{kind}{_as_words(character)}" if kind in _CLASSES else _as_words(character)


def _as_words(characters: str) -> str:
    return rf"{{\textnormal{{{text.escape(characters, any_font=True)}}}}}"


def definitions(commands: Iterable[str]) -> Iterator[str]:
    """For the preamble. Each takes effect only if the command means nothing by then."""
    from latex2mathml.symbols_parser import convert_symbol

    wanted = sorted(set(commands))
    for package, names in _PACKAGES.items():
        for command in (each for each in names.split() if each in wanted):
            name = command.removeprefix(r"\begin{").strip("\\}")
            yield rf"\proofbookpackage{{{name}}}{{{package}}}"
    for command in (each for each in wanted if re.fullmatch(r"\\[A-Za-z]+", each)):
        meaning = _COMMANDS.get(command)
        if meaning is None and (code := convert_symbol(command)):
            character = chr(int(code, 16))
            meaning = _symbol(character) if _kind(character) == "symbol" else None
            meaning = _borrowed(character) if meaning == command else meaning
        if meaning:
            yield rf"\proofbookcommand{command}{{{meaning}}}"
