"""The one judge of a translation: does it keep what its source holds, besides the words?"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple
from unicodedata import normalize

from proofbook.base.languages import ENGLISH, Language
from proofbook.base.limits import MESSAGE_CHARACTERS
from proofbook.translations.inline import as_meant, parse
from proofbook.translations.inline.spans import BLOCKS, Span
from proofbook.translations.message import COMMENT, IMAGE, PRINTED, SPHINX_WORDS, WORDS, Message
from proofbook.translations.po import Entry
from proofbook.translations.rules import (
    allowed,
    coverage,
    markup,
    numerals,
    quotations,
    style,
    wording,
)
from proofbook.translations.rules.pieces import MEASURED, Markup, Piece
from proofbook.translations.rules.said import said
from proofbook.translations.rules.terms import Term, forbidden_renderings

_MEASURED_NAME = re.compile(r"[{｛]\s*measured\s*[}｝]|:measured:", re.IGNORECASE)
_DIGIT_BESIDE = re.compile(rf"\d{style.VALUE}|{style.VALUE}\.?\d")
_DEBRIS = re.compile(r"[\x00-\x09\x0b-\x1f\x80-\x9f\ufffd]|<{7}|>{7}|#-#-#-#-#")
_MOST = 10  # errors of one entry, and as many warnings
_FILLED = re.compile(r"[\w.]*(?:![rsa])?(?::[^{}\s]*)?")
_PRINTF = re.compile(r"%%|(%\(\w+\)[sdr]|(?<!\d)%[sd]\b)", re.ASCII)


class Remark(str):
    """The words of a warning, which know its kind."""

    kind: str  # one of `base.kinds.KINDS`


def remarks(kind: str, texts: Iterable[str]) -> list[Remark]:
    made = list(map(Remark, dict.fromkeys(texts)))
    for remark in made:
        remark.kind = kind
    return made


class Verdict(NamedTuple):
    source: list[Span]
    text: str  # the translation as it is meant
    spans: list[Span]
    errors: list[str]
    warnings: list[Remark]
    #: Whether the errors are of what could act or crash a build, and not only of what was lost.
    is_unsafe: bool = False
    lacks_advice: bool = False  # `with_advice` has yet to add its warnings

    def __reduce__(self) -> tuple[Any, ...]:
        """Spans are kept as plain tuples, which pickle takes without a call for each."""
        source, text, spans, *rest = self
        return _restored, ([*map(tuple, source)], text, [*map(tuple, spans)], *rest)


def _restored(source: list[Any], text: str, spans: list[Any], *rest: Any) -> Verdict:
    span = partial(tuple.__new__, Span)
    return Verdict([*map(span, source)], text, [*map(span, spans)], *rest)


def judge(
    message: Message,
    entry: Entry,
    language: Language,
    terms: Sequence[Term],
    catalog: str = "",
    written_in: Language = ENGLISH,
) -> Verdict:
    verdict = find_errors(message, entry, language, catalog)
    return with_advice(verdict, message, language, terms, written_in)


def find_errors(message: Message, entry: Entry, language: Language, catalog: str) -> Verdict:
    """An entry that is fuzzy or empty is not published, and has no faults."""
    source, kind = parse(message), message.kind
    if len(entry.msgstr) > (limit := max(MESSAGE_CHARACTERS, 4 * len(message.text))):
        too_long = f"the translation has {len(entry.msgstr):,} characters; the limit is {limit:,}"
        return Verdict(source, "…", [], [too_long] * entry.translated, [], is_unsafe=True)
    text = as_meant(message, source, entry.msgstr)
    verdict = Verdict(source, text, parse(message, text) if text else [], [], [])
    if not entry.translated:
        return verdict
    ours, theirs = style.prose(source, kind), style.prose(verdict.spans, kind)
    if text != normalize("NFC", message.text) and kind in {COMMENT, PRINTED}:
        from proofbook.translations.rules import code

        verdict.errors.extend(_debris(message.text, text, kind))
        verdict.errors.extend(code.faults(message, source, text, verdict.spans))
    elif text != normalize("NFC", message.text):
        unsafe = list(dict.fromkeys(_unsafe(message, verdict, catalog)))
        verdict = verdict._replace(is_unsafe=bool(unsafe))
        _compare(message, verdict, entry.deliberate)
        if verdict.errors and kind in {"markdown", "rst", "alt"}:
            both = Markup(message, message.text, source), Markup(message, text, verdict.spans)
            if slip := markup.unpaired_backtick(*both, message.text, text):
                return verdict._replace(errors=slip[:_MOST], warnings=[])
        # One slip can break many rules, and the nearest to it is the one that helps.
        verdict.errors.extend([] if verdict.errors and kind != "plain" else unsafe)
    verdict.errors.extend(wording.faults(source, verdict.spans, language))
    if style.VALUE in theirs and _DIGIT_BESIDE.search(theirs) and not _DIGIT_BESIDE.search(ours):
        touches = "a digit touches a {measured} role, and would be read as part of its value"
        verdict.errors.append(touches)
    errors, warnings = verdict.errors[:_MOST], verdict.warnings[:_MOST]
    return verdict._replace(errors=errors, warnings=warnings, lacks_advice=not entry.deliberate)


def with_advice(
    verdict: Verdict,
    message: Message,
    language: Language,
    terms: Sequence[Term],
    written_in: Language,
) -> Verdict:
    """Adds the warnings on meaning and style, which no page waits for."""
    if not verdict.lacks_advice:
        return verdict
    verdict = verdict._replace(warnings=[*verdict.warnings], lacks_advice=False)
    source, kind = verdict.source, message.kind
    ours, theirs = style.prose(source, kind), style.prose(verdict.spans, kind)
    warn = verdict.warnings.extend
    # After an error the text may not be read as it was meant.
    if not (verdict.errors or kind in {*BLOCKS, "fixed"} or message.text.startswith(IMAGE)):
        warn(list(_meaning(verdict, written_in, language)))
    warn(remarks("typed-number", style.typed_numbers(theirs, kind, ours)))
    warn(remarks("unit", style.changed_units(source, verdict.spans, kind)))
    warn(remarks("term", forbidden_renderings(terms, ours, theirs)))
    warn(remarks("punctuation", style.half_width(theirs, language)))
    warn(remarks("spacing", style.spacing(theirs, language)))
    if written_in.cjk and not language.cjk:
        warn(remarks("punctuation", style.left_from_cjk(theirs)))
    return verdict._replace(warnings=verdict.warnings[:_MOST])


def _meaning(verdict: Verdict, written_in: Language, language: Language) -> Iterator[Remark]:
    ours, theirs = said(verdict.source, written_in), said(verdict.spans, language)
    yield from remarks("brackets", quotations.unpaired(ours, theirs))
    # Either would explain why a number or a quotation is not there.
    yield from (left := remarks("untranslated", coverage.left_as_it_was(ours, theirs)))
    yield from (dropped := remarks("omission", coverage.omissions(ours, theirs)))
    if not (dropped or ours.text == theirs.text):
        yield from remarks("quotation", quotations.altered(ours, theirs))
        if not (left or any(each.kind == "numeral" for each in verdict.warnings)):
            yield from remarks("numeral", numerals.faults(ours, theirs))


def _unsafe(message: Message, verdict: Verdict, catalog: str) -> Iterator[str]:
    source, text, spans, original = verdict.source, verdict.text, verdict.spans, message.text
    yield from allowed.refusals(message, source, text, spans)
    if message.kind == "plain":
        yield from _added_fields(source, spans)
        yield from _added_printf_fields(original, text)
        if catalog in {WORDS, SPHINX_WORDS}:
            yield from allowed.template_refusals(original, text, catalog == SPHINX_WORDS)


def _compare(message: Message, verdict: Verdict, deliberate: bool) -> None:
    source, text, spans, errors, warnings, *_ = verdict
    original, kind = normalize("NFC", message.text), message.kind
    if not text:
        errors.append("the translation holds nothing but #noqa")
        return
    if kind == "unknown":
        errors.append(
            f"no parser is known for {message.path.name}, so its translation cannot be read;"
            " a project's parser must use MyST's renderer or extend docutils' reST parser"
        )
        return
    ours, theirs = Markup(message, original, source), Markup(message, text, spans)
    errors += [*_debris(original, text, kind), *_values(ours, theirs, original, text)]
    if kind == "plain":
        wanted, given = (_fields(*each) for each in ((source, original), (spans, text)))
        errors += [f"the field {field} is missing" for field in wanted - given]
    if not deliberate:
        errors += markup.differences(ours, theirs, text)
        if not errors and kind in {"markdown", "rst"}:
            errors += list(markup.leftovers(ours.prose, theirs.prose)) or _unclosed(source, spans)
        warnings += remarks("numeral", _constants(ours, theirs))
        warnings += remarks("link", markup.renamed_references(ours, theirs))


def _debris(original: str, translation: str, kind: str) -> Iterator[str]:
    for found in dict.fromkeys(_DEBRIS.findall(translation)):
        if found in original or (found == "\t" and kind in {"literal", "html", "raw"}):
            continue
        if len(found) > 1:
            yield f"the translation holds {found}, left by a merge"
        elif found >= "\x80":
            yield f"the translation holds U+{ord(found):04X}, left by saving in the wrong encoding"
        elif found != "\t" or "\\t" in original or kind == PRINTED:
            letter = dict(zip("\t\r\a\b\f\v", "trabfv", strict=True)).get(found)
            advice = f"; for a backslash and {letter}, write \\\\{letter}" if letter else ""
            yield f"the translation holds the control character U+{ord(found):04X}{advice}"


def _values(ours: Markup, theirs: Markup, original: str, translation: str) -> Iterator[str]:
    if not _MEASURED_NAME.search(translation) and ours.pieces == theirs.pieces:
        return
    wanted, given = (
        Counter(piece for piece in each.pieces if piece.kind == MEASURED) for each in (ours, theirs)
    )
    lost, added = wanted - given, given - wanted
    for piece in lost:
        if piece in given:
            yield markup.miscounted(piece, wanted[piece], given[piece])
        elif piece.key in translation and not added:
            yield f"{piece.shown} is damaged or inside code marks; copy it exactly"
        else:
            yield f"{piece.shown} is missing; copy the role, and never type its value"
    for piece in added:
        if piece in wanted:
            yield markup.miscounted(piece, wanted[piece], given[piece])
        else:
            yield f"{piece.shown} is not in the source"
    names = [len(_MEASURED_NAME.findall(text)) for text in (original, translation)]
    if not lost and not added and names[1] > max(names[0], given.total()):
        yield "the translation holds a damaged {measured} role that is not in the source"


def _fields(spans: list[Span], text: str) -> Counter[str]:
    """A named field may stand any number of times; the others are filled in turn."""
    fields = [s.typed for s in spans if s.kind == "field" and _FILLED.fullmatch(s.text)]
    counts = Counter([*fields, *filter(None, _PRINTF.findall(text))])
    return Counter({f: n if f in {"%s", "%d"} or f[1] in ":}" else 1 for f, n in counts.items()})


def _added_fields(source: list[Span], spans: list[Span]) -> Iterator[str]:
    """A message with a field is given to str.format, which fails on one that it does not know."""
    ours, theirs = ([s for s in each if s.kind == "field"] for each in (source, spans))
    if not any(_FILLED.fullmatch(field.text) for field in ours):
        return
    if _unclosed(source, spans):
        yield "a brace has no partner; a brace that is only text is written twice"
    for field, count in Counter(theirs).items():
        if field not in ours or (not field.name and count > ours.count(field)):
            yield f"the field {field.typed} is not in the source"


def _added_printf_fields(original: str, translation: str) -> Iterator[str]:
    if not (wanted := _fields([], original)):
        return
    added = _fields([], translation) - wanted
    yield from (f"the field {field} is not in the source" for field in added)
    ours, theirs = (
        re.findall(r"%[!-~]*", _PRINTF.sub("", each)) for each in (original, translation)
    )
    if not set(theirs) <= set(ours):
        yield "a % starts no field; a % that is only text is written twice"
    ours, theirs = ([f for f in _PRINTF.findall(t) if len(f) == 2] for t in (original, translation))
    if ours != theirs and sorted(ours) == sorted(theirs):
        yield "%s and %d are filled in turn, and must keep their order"


def _unclosed(source: list[Span], spans: list[Span]) -> list[str]:
    ours, theirs = ([s.text for s in each if s.kind == "unclosed"] for each in (source, spans))
    return [f"the mark {mark} has no partner" for mark in theirs if mark not in ours]


def _constants(ours: Markup, theirs: Markup) -> Iterator[str]:
    def digits(piece: Piece) -> str:
        # Separators differ by language, and zeros by its words for large numbers.
        return re.sub(r"[^1-9]", "", piece.text)

    wanted, given = (
        [piece for piece in each.pieces if piece.kind == "{constant} role"]
        for each in (ours, theirs)
    )
    known = {"", *map(digits, given)}
    for piece in wanted:
        if len(given) >= len(wanted) and digits(piece) not in known:
            yield f"no {{constant}} role has the digits of {piece.shown}"
