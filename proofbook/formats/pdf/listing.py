"""Values, outputs and code. Ours are not set verbatim, so nothing in one can end it early.

Values, outputs and scripts are marked content in the PDF, under their names, for the audit to find.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import chain, count
from typing import Any, ClassVar

from docutils import nodes
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.style import Style
from pygments.token import (
    STANDARD_TYPES,
    Comment,
    Error,
    Generic,
    Keyword,
    Name,
    Number,
    Operator,
    String,
)
from sphinx.writers.latex import LaTeXTranslator

from proofbook.base.writing_systems import columns, is_cjk
from proofbook.formats.pdf.text import activated, breakable, exact, rows
from proofbook.sphinxext.state import edition_of

OUTPUT_COLUMNS = 76
SCRIPT_COLUMNS = 88
_CODE_COLUMNS = 74
_UNBROKEN_VALUE = 24
#: It touches a value, and stays on its right in text that runs from the right.
_UNIT = re.compile("[%‰°×µA-Za-z]+")
_ROWS_KEPT_WHOLE = 10
_ROWS_LEFT_ALONE = 3  # the fewest at the foot or the head of a page


class PrintStyle(Style):  # type: ignore[misc]
    """Few colours, all dark enough for a grey printer."""

    styles: ClassVar = {
        Comment: "italic #66707c",
        Keyword: "#7c3a9a",
        Operator.Word: "#7c3a9a",
        String: "#2b6e3f",
        Number: "#1f6f8b",
        Name.Function: "bold",
        Name.Class: "bold",
        Name.Decorator: "#1f6f8b",
        Generic.Prompt: "#66707c",
        Generic.Inserted: "#2b6e3f",
        Generic.Deleted: "#a3261c",
    }


class CodeTranslator(LaTeXTranslator):
    _follows_value = False

    def visit_Text(self, node: nodes.Text) -> None:
        """A value stays on the line of a short word after it, which is often its unit."""
        if self._follows_value and not self.table and re.match(r"\s(?![!-~]{7})", node):
            self.body.append(r"\proofbooktie{}")
        is_backward = self._follows_value and edition_of(self.config).language.right_to_left
        self._follows_value = False
        if is_backward and (unit := _UNIT.match(node.astext())):
            self.body[-1] = rf"\proofbookltr{{{self.body[-1]}{self.encode(unit[0])}}}"
            node = nodes.Text(node.astext()[unit.end() :])
        super().visit_Text(node)

    def visit_measured(self, node: nodes.Element) -> None:
        self.body.append(_value(node["expression"], node.astext()))
        self._follows_value = True
        raise nodes.SkipNode

    def visit_literal(self, node: nodes.Element) -> None:
        is_plain = all(isinstance(child, nodes.Text) for child in node.children)
        if not is_plain or (node.get("language") and "code" in node["classes"]):
            super().visit_literal(node)
            return
        command = "sphinxkeyboard" if "kbd" in node["classes"] else "sphinxcode"
        self.body.append(rf"\{command}{{\proofbooklatin{{{breakable(node.astext())}}}}}")
        raise nodes.SkipNode

    def visit_literal_block(self, node: nodes.Element) -> None:
        if "proof-output" in node["classes"]:
            tag = "Translated" if "proof-translated" in node["classes"] else "Output"
            self.body.append(output(node.parent["name"], node.astext(), tag))
            raise nodes.SkipNode
        if node.rawsource != node.astext():  # a parsed literal, whose text goes through `encode`
            super().visit_literal_block(node)
        elif self._needs_sphinx(node):
            self._verbatim(node)
        else:
            language = node.get("language", "default")
            options = self.config.highlight_options.get(language, {})
            lexer = self.highlighter.get_lexer(node.rawsource, language, options, True, node)
            self.body.append(_code(node.rawsource, lexer))
            raise nodes.SkipNode

    def _needs_sphinx(self, node: nodes.Element) -> bool:
        """Sphinx's blocks have more options. Ours keep their indentation when they are copied."""
        is_styled = self.config.latex_elements.keys() & {"sphinxsetup", "fvset"}
        highlighting: dict[str, Any] = node.get("highlight_args") or {}
        is_marked = node.get("linenos") or highlighting.get("hl_lines")
        has_caption = any(isinstance(each, nodes.caption) for each in node.parent.children)
        is_confined = self.table or self.in_footnote
        return bool(is_styled or is_marked or has_caption or node["ids"] or is_confined)

    def _verbatim(self, node: nodes.Element) -> None:
        any_font = not edition_of(self.config).language.cjk
        self.body.append("\n\\begingroup\\proofbookverbatim")
        if node.get("linenos"):
            self.body.append(r"\proofbooklinenumbers")
        start = len(self.body)
        try:
            super().visit_literal_block(node)
        finally:  # Sphinx ends by raising SkipNode
            *before, block = self.body[start:] or [""]
            self.body[start:] = *before, activated(block, any_font=any_font), "\\endgroup\n"


def _value(quote: str, text: str) -> str:
    """A short value is one box. A long one is a box for each word, or part of a long word."""
    words = [text] if columns(text) <= _UNBROKEN_VALUE else re.findall(r"\S+\s*|\s+", text)
    cut = (rows(word, 4) if columns(word) > _UNBROKEN_VALUE else [word] for word in words)
    boxes = [
        rf"\proofbookvalue{{{_hex(quote)}}}{{{index}}}{{{exact(piece)}}}"
        for index, piece in enumerate(chain.from_iterable(cut))
    ]
    latex = r"\proofbookgap{}".join(boxes)
    return rf"\proofbookltr{{{latex}}}" if len(boxes) > 1 else latex


def output(name: str, text: str, tag: str = "Output") -> str:
    lines = (list(rows(line, OUTPUT_COLUMNS)) for line in text.expandtabs().split("\n"))
    printed = [(exact(row), index > 0) for line in lines for index, row in enumerate(line)]
    is_tall = tag == "Translated" and any(map(is_cjk, text))
    return _listing("tall" * is_tall + "output", OUTPUT_COLUMNS, _marked(tag, name, printed))


def script(name: str, source: str, language: str) -> str:
    printed = _highlighted(source.expandtabs(), get_lexer_by_name(language))
    return _listing("script", SCRIPT_COLUMNS, _marked("Script", name, printed))


def _marked(tag: str, name: str, printed: Iterable[tuple[str, bool]]) -> Iterator[tuple[str, bool]]:
    pieces = count()
    for row, continues in printed:
        if row or tag != "Script":  # a page had best end at a script's empty row, so it stays bare
            row = rf"\proofbookmarked{{{tag}}}{{{_hex(name)}}}{{{next(pieces)}}}{{{row}}}"
        yield row, continues


def _code(source: str, lexer: Lexer) -> str:
    """Its type is a little smaller if that lets its longest line fit."""
    source = source.expandtabs().strip("\n")
    width = min(max(_CODE_COLUMNS, *map(columns, source.split("\n"))), SCRIPT_COLUMNS)
    return _listing("code", width, _highlighted(source, lexer))


def _highlighted(source: str, lexer: Lexer) -> Iterator[tuple[str, bool]]:
    kinds: list[str] = []
    for _start, token, text in lexer.get_tokens_unprocessed(source + "\n"):
        # A style may put a red box round what the lexer does not know, such as a prompt's $.
        names = (STANDARD_TYPES.get(each, "") for each in token.split() if each is not Error)
        kinds += ["+".join(filter(None, names))] * len(text)
    kinds += [""] * (len(source) - len(kinds))  # a lexer may leave text out, but this may not
    position = 0
    for line in source.split("\n"):
        for index, row in enumerate(rows(line, SCRIPT_COLUMNS)):
            yield _coloured(row, kinds[position : position + len(row)]), index > 0
            position += len(row)
        position += 1


def _coloured(row: str, kinds: list[str]) -> str:
    starts = [index for index, kind in enumerate(kinds) if not index or kind != kinds[index - 1]]
    runs = ((kinds[a], row[a:b]) for a, b in zip(starts, [*starts[1:], None], strict=False))
    return "".join(
        rf"\PYG{{{kind}}}{{{exact(text)}}}" if kind and text.strip() else exact(text)
        for kind, text in runs
    )


def _listing(kind: str, width: int, printed: Iterable[tuple[str, bool]]) -> str:
    lines = [rf"\proofbook{'more' if more else 'row'}{{{row}}}" for row, more in printed]
    if len(lines) > _ROWS_KEPT_WHOLE:
        for index in range(_ROWS_LEFT_ALONE - 1, len(lines) - _ROWS_LEFT_ALONE):
            is_blank = lines[index] == r"\proofbookrow{}"
            lines[index] += rf"\proofbookbreak{{{0 if is_blank else 150}}}"
    return "\n".join(
        ["", rf"\begin{{proofbook{kind}}}{{{width}}}", *lines, rf"\end{{proofbook{kind}}}", ""]
    )


def _hex(text: str) -> str:
    return text.encode("utf-8").hex().upper()
