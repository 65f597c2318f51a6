"""The one judge of a translation: does it keep what its English holds, besides the words?"""

from __future__ import annotations

import re
import string
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING
from unicodedata import normalize

from proofbook.base.faults import Fault
from proofbook.measuring.quoting import MEASURED_ROLE
from proofbook.translations.inline.meaning import as_meant
from proofbook.translations.inline.myst import html_tags, link_definitions, myst_markup
from proofbook.translations.inline.rst import rst_markup
from proofbook.translations.message import Message
from proofbook.translations.po.read import Entry
from proofbook.translations.rules import pieces as markup
from proofbook.translations.rules.glossary import term_problems, with_english_targets
from proofbook.translations.rules.markup import (
    differences,
    leftovers,
    miscounted,
    renamed_references,
)
from proofbook.translations.rules.pieces import GAP, MEASURED, Markup, Piece
from proofbook.translations.rules.shortcut import plainly_faithful

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

__all__ = ["compare", "term_problems", "with_english_targets"]

_MEASURED_NAME = re.compile(r"[{｛]\s*measured\s*[}｝]|:measured:", re.IGNORECASE)
_DEBRIS = re.compile(r"[\x00-\x09\x0b-\x1f\x80-\x9f\ufffd]|<{7}|>{7}|#-#-#-#-#")
_FIELD = re.compile(r"\{\{|\}\}|(\{[\w.]*(?:![rsa])?(?::[^{}\s]*)?\}|%\(\w+\)[sd]|(?<!\d)%[sd]\b)")
_CODE_PROSE = re.compile(r"""(?:^|\s)(?:#|//).*|/\*[\s\S]*?\*/|"{3}[\s\S]*?"{3}|".*?"|'.*?'""")
_CODE_WORD = re.compile(r"\w+(?:[._]\w+)+|\w+(?=\(|\[|\s*=)|(?<!\S)--?\w[\w-]*|\b\d+\b", re.ASCII)
_HTML_BLOCK = re.compile(r"\s*<[A-Za-z].*>\s*", re.DOTALL)
_DIGIT_BESIDE = re.compile(r"\d[{:]measured[}:]|[{:]measured[}:]`[^`]+`\.?\d")


def compare(message: Message, entry: Entry, catalog_path: Path, md: MarkdownIt) -> list[Fault]:
    """The faults of one entry. One that is fuzzy or empty is not published, and has none."""
    if not entry.translated:
        return []
    english, translation = normalize("NFC", message.text), as_meant(message, entry.msgstr, md)
    if english == translation:
        return []
    if not translation:
        return [Fault(catalog_path, entry.line, "the translation holds nothing but #noqa")]
    errors = list(_debris(english, translation, message.kind))
    if _DIGIT_BESIDE.search(translation) and not _DIGIT_BESIDE.search(english):
        errors.append("a digit touches a {measured} role, and would be read as part of its value")
    if not errors and message.kind == "markdown" and plainly_faithful(english, translation):
        return []
    ours, theirs = (_markup(text, message, md) for text in (english, translation))
    errors += _measured(ours, theirs, english, translation)
    if message.kind == "plain":
        errors += _fields(english, translation)
    elif message.kind == "math" or (message.kind == "literal" and english.startswith("\\")):
        errors += _braces(english, translation)
    warnings: list[str] = []
    if not entry.deliberate:
        errors += differences(ours, theirs, translation)
        if not errors and message.kind in {"markdown", "rst"}:
            errors += leftovers(ours.prose, theirs.prose)
        warnings += [*_constants(ours, theirs), *renamed_references(ours, theirs)]
    return [
        *(Fault(catalog_path, entry.line, error) for error in errors),
        *(Fault(catalog_path, entry.line, warning, warning=True) for warning in warnings),
    ]


def _markup(text: str, message: Message, md: MarkdownIt) -> Markup:
    if message.kind == "markdown":
        return myst_markup(text, md, link_definitions(message.text, message.path))
    if message.kind == "rst":
        return rst_markup(text)
    pieces = [Piece(MEASURED, role[1].strip(), role[0]) for role in MEASURED_ROLE.finditer(text)]
    if message.kind == "math":
        pieces.append(markup.formula(text, text))
    elif message.kind == "literal" and _HTML_BLOCK.fullmatch(message.text):
        pieces += html_tags(text)
    elif message.kind == "literal":
        # Comments and strings may be translated, and a block may be a diagram made of words.
        words = _CODE_WORD.findall(_CODE_PROSE.sub(" ", text))
        pieces += [markup.code(word, f"`{word}`") for word in words]
    return Markup(pieces, MEASURED_ROLE.sub(GAP, text))


def _debris(english: str, translation: str, kind: str) -> Iterator[str]:
    for found in dict.fromkeys(_DEBRIS.findall(translation)):
        if found in english or (found == "\t" and kind == "literal"):
            continue
        if len(found) > 1:
            yield f"the translation holds {found}, left by a merge"
        elif found >= "\x80":
            yield f"the translation holds U+{ord(found):04X}, left by saving in the wrong encoding"
        elif found != "\t" or "\\t" in english:
            letter = dict(zip("\t\r\a\b\f\v", "trabfv", strict=True)).get(found)
            advice = f"; for a backslash and {letter}, write \\\\{letter}" if letter else ""
            yield f"the translation holds the control character U+{ord(found):04X}{advice}"


def _measured(ours: Markup, theirs: Markup, english: str, translation: str) -> Iterator[str]:
    wanted, given = (
        Counter(piece for piece in each.pieces if piece.kind == MEASURED) for each in (ours, theirs)
    )
    lost, added = wanted - given, given - wanted
    for piece in lost:
        if piece in given:
            yield miscounted(piece, wanted[piece], given[piece])
        elif piece.key in translation and not added:
            yield f"{piece.shown} is damaged or inside code marks; copy it exactly"
        else:
            yield f"{piece.shown} is missing; copy the role, and never type its value"
    for piece in added:
        if piece in wanted:
            yield miscounted(piece, wanted[piece], given[piece])
        else:
            yield f"{piece.shown} is not in the English"
    names = [len(_MEASURED_NAME.findall(text)) for text in (english, translation)]
    if not lost and not added and names[1] > names[0]:
        yield "the translation holds a damaged {measured} role that is not in the English"


def _fields(english: str, translation: str) -> Iterator[str]:
    wanted, given = (
        set(_FIELD.findall(text)) - {"", "{measured}"} for text in (english, translation)
    )
    yield from (f"the field {field} is missing" for field in sorted(wanted - given))
    if wanted:
        yield from (f"the field {field} is not in the English" for field in sorted(given - wanted))
        if wanted == given and _can_be_filled(english) and not _can_be_filled(translation):
            yield "a brace has no partner; a brace that is only text is written twice"


def _can_be_filled(text: str) -> bool:
    try:
        list(string.Formatter().parse(text))
    except ValueError:
        return False
    return True


def _braces(english: str, translation: str) -> Iterator[str]:
    def unclosed(formula: str) -> int:
        formula = re.sub(r"\\.", "", formula)
        return formula.count("{") - formula.count("}")

    if unclosed(english) != unclosed(translation):
        yield "a brace in the formula has no partner"


def _constants(ours: Markup, theirs: Markup) -> Iterator[str]:
    def digits(piece: Piece) -> str:
        # Separators differ by language, and zeros by its words for large numbers.
        return re.sub(r"[^1-9]", "", piece.text)

    wanted, given = (
        [piece for piece in each.pieces if piece.kind == "{constant} role"]
        for each in (ours, theirs)
    )
    for piece in wanted:
        if len(given) >= len(wanted) and digits(piece) not in {"", *map(digits, given)}:
            yield f"no {{constant}} role has the digits of {piece.shown}"
