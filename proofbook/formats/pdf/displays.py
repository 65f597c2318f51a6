"""A displayed formula in the environment that suits its rows, with no number but the web's."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import pairwise

from proofbook.formats.shared.tex import argument, joined, take, with_depths

#: The environments that open a display, and what does the same inside one.
_INNER = {
    **dict.fromkeys(["align", "flalign", "eqnarray"], "aligned"),
    **dict.fromkeys(["gather", "multline", "equation", "displaymath"], "gathered"),
    "alignat": "alignedat",
}
_EDGE = re.compile(r"\\(begin|end)\{(\w+)\*?\}")
_PART = re.compile(r"\\begin\{(\w*matrix|\w*cases|array|aligned\w*|gathered|split)\*?\}")
_ROWS_KEPT_WHOLE = 12
_ROW = "\\\\"


def is_formula(tokens: list[str]) -> bool:
    """Of what is not to be wrapped: the rest is the author's own LaTeX, and is left as it is."""
    tokens = _trimmed(tokens)
    return bool(tokens and (_PART.fullmatch(tokens[0]) or _unwrapped(tokens)[0]))


def as_written(tokens: list[str]) -> str:
    return joined(map(_one_line, tokens))


def inline(tokens: Iterable[str]) -> str:
    return joined(_inside(_tags_as_words(_trimmed(tokens))))


def display(tokens: list[str], number: str, label: str) -> str:
    """The number and its label are as LaTeX has to read them, or empty."""
    tokens = _trimmed(tokens)
    name, body = _unwrapped(tokens)
    if name and r"\label" in body and not number and "*" not in tokens[0]:
        return as_written(tokens)  # the author refers to LaTeX's own number
    before, body = _without_labels(body) if number else ("", body)
    if name == "eqnarray":
        name, body = "align", list(_two_columns(body))
    elif name in {"", "equation", "displaymath"}:
        name, body = "", list(_parted(body))
    if number or any(token == r"\tag" and depth for token, depth in with_depths(body)):
        body = _tags_as_words(body, keep_last=not number)
    body = list(_inside(body))
    outermost = [token for token, depth in with_depths(body) if not depth]
    rows, has_columns = outermost.count(_ROW) + 1, "&" in outermost
    if not name and (rows > _ROWS_KEPT_WHOLE or r"\tag" in outermost or r"\intertext" in outermost):
        name = "align" if has_columns else "gather"
    latex, boxed = joined(body), _boxed(name, body, has_columns)
    if not name:
        name, inner = "equation", "split" if has_columns or rows == 1 else "gathered"
        if r"\begin{split}" in body:
            inner = "aligned" if has_columns else "gathered"
        latex = rf"\begin{{{inner}}}{'{}' * latex.startswith('[')}{latex}\end{{{inner}}}"
    tag = rf"\tag{{{number}}}\label{{{label}}}" if number else ""
    latex = f"\\begin{{{name}*}}\n{latex}{tag}\n\\end{{{name}*}}"
    if boxed:
        latex = f"\\proofbookfitted{{{boxed}}}{{{number}}}{{{tag}}}{{%\n{latex}}}"
    latex = before + latex
    return rf"{{\allowdisplaybreaks{latex}}}" if rows > _ROWS_KEPT_WHOLE else latex


def _boxed(name: str, body: list[str], has_columns: bool) -> str:
    """The same rows in a form that can be measured and scaled, if they have one."""
    if {r"\intertext", r"\shortintertext", r"\displaybreak", r"\label"}.intersection(body):
        return ""
    inner = _INNER.get(name) or ("aligned" if has_columns else "gathered")
    as_inner = {r"\begin{split}": r"\begin{aligned}", r"\end{split}": r"\end{aligned}"}
    as_inner |= {r"\shoveleft": "", r"\shoveright": ""}
    latex = joined(filter(None, (as_inner.get(each, each) for each in _tags_as_words(body))))
    return rf"\begin{{{inner}}}{'{}' * latex.startswith('[')}{latex}\end{{{inner}}}"


def _trimmed(tokens: Iterable[str]) -> list[str]:
    kept = deque(filter(None, tokens))
    while kept and kept[0].isspace():
        kept.popleft()
    while kept and (kept[-1].isspace() or kept[-1] == _ROW):
        kept.pop()
    return list(kept)


def _unwrapped(tokens: list[str]) -> tuple[str, list[str]]:
    """The name and content of the display environment that is the whole formula, if one is."""
    edge = _EDGE.fullmatch(tokens[0]) if tokens else None
    if edge and edge[2] in _INNER and sum(not depth for _, depth in with_depths(tokens)) == 2:
        return edge[2], _trimmed(tokens[1:-1])
    return "", tokens


def _one_line(token: str) -> str:
    """An empty line would end the paragraph."""
    return ("\n" if "\n" in token else " ") if token.isspace() else token


def _parted(tokens: list[str]) -> Iterator[str]:
    """An empty line parts two equations, and so does the end of a display environment."""
    for (before, _), (token, depth) in pairwise([("", 0), *with_depths(tokens)]):
        edge = _EDGE.fullmatch(before)
        is_after_display = edge and edge[1] == "end" and edge[2] in _INNER
        is_gap = token.isspace() and token.count("\n") > (0 if is_after_display else 1)
        yield from (_ROW, "\n") if is_gap and not depth and before != _ROW else [token]


def _inside(tokens: list[str]) -> Iterator[str]:
    for token in tokens:
        if (edge := _EDGE.fullmatch(token)) and edge[2] in _INNER:
            yield rf"\{edge[1]}{{{_INNER[edge[2]]}}}"
        elif token not in {r"\nonumber", r"\notag"}:
            yield r"\#" if token == "#" and r"\def" not in tokens else _one_line(token)


def _two_columns(tokens: list[str]) -> Iterator[str]:
    """Of eqnarray's three, as that environment can have no tag."""
    seen = 0
    for token, depth in with_depths(tokens):
        if not depth:
            seen = 0 if token == _ROW else seen + (token == "&")
        if depth or token != "&" or seen != 2:
            yield token


def _without_labels(tokens: list[str]) -> tuple[str, list[str]]:
    """A row may have only one label, so the author's go before the display."""
    rest, labels, kept = deque(tokens), "", list[str]()
    while rest:
        if (token := rest.popleft()) == r"\label":
            labels += rf"\label{{{joined(argument(rest))}}}"
        else:
            kept.append(token)
    return labels, kept


def _tags_as_words(tokens: list[str], *, keep_last: bool = False) -> list[str]:
    """For where LaTeX allows no tag. A formula's only tag can move to its end instead."""
    rest, kept, moved = deque(tokens), list[str](), list[str]()
    while rest:
        if (token := rest.popleft()) != r"\tag":
            kept.append(token)
            continue
        is_bare, words = take(rest, "*"), argument(rest)
        words = ["{", *(words if is_bare else ["(", *words, ")"]), "}"]
        if keep_last and tokens.count(r"\tag") == 1:
            moved = [r"\tag", "*", *words]
        else:
            kept += [r"\qquad", r"\text", *words]
    return kept + moved
