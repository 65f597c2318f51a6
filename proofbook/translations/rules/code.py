"""What the translation of a comment, or of a phrase that a proof prints, may not hold."""

from __future__ import annotations

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

from proofbook.translations.code.prose import PRAGMA
from proofbook.translations.inline.spans import Span
from proofbook.translations.message import COMMENT, Message

#: Each ends a line for some compiler, or shows characters in another order than they are read in.
_UNSEEN = re.compile("[\u2028\u2029\u202a-\u202e\u2066-\u2069\ufeff\ufffe\uffff]")
#: These act inside any comment: in PHP, a template, a web page, Java, Python and a doctest.
_ACTING = re.compile(r"(?i)[?%]>|</(?:script|style)|\\u+[\da-f]{4}|coding[:=]|>>>|```")
_CONTINUED = re.compile(r"(?m)(?:\\|\?\?/| _)[^\S\n]*$")
_BY_MARK = {"<!--": ["--"], '"': ['"'], "::": ["%", "^"]}
_BY_LANGUAGE = {"elixir": ["#{"], "batch": ["%", "^"], "vim": ["|"]}
_FIELD = "\0"
#: What would be read as a part of the number in a field.
_TOUCHING = re.compile(r"[\d\0][.,]?\0|[-+−–±.<>]\0|\0(?:[.,eE]?\d|[%‰kKMG]| ?[万萬亿億])")


def faults(message: Message, source: list[Span], text: str, spans: list[Span]) -> Iterator[str]:
    """No flag waives these."""
    if not text:
        yield "the translation holds nothing but #noqa"
    for each in dict.fromkeys(_UNSEEN.findall(text)):
        yield f"U+{ord(each):04X} could break a line of code or turn it round; take it out"
    if message.kind == COMMENT:
        yield from _comment(message, text)
    else:
        yield from _phrase(source, text, spans)


def _comment(message: Message, text: str) -> Iterator[str]:
    original, (language, mark, closer) = message.text, json.loads(message.dialect.settings)
    is_docstring = closer[:1] in {'"', "'"}
    marks = [closer, mark] * bool(closer) + _BY_MARK.get(mark, []) + _BY_LANGUAGE.get(language, [])
    # The source can hold its own closer only behind a backslash.
    bare = re.sub(r"\\.", "", text) if is_docstring else text
    acting = [each for each in marks if each in bare and (each == closer or each not in original)]
    acting += [each for each in _ACTING.findall(text) if each not in original]
    if is_docstring:
        escapes = (re.findall(r"\\(?:[xuU]\w*|N\{[^}]*\}|.)", each) for each in (text, original))
        acting += sorted(set(next(escapes)) - set(next(escapes)))
    for each in dict.fromkeys(acting):
        yield f"{each} would end this comment, or act in the code; write it in another way"
    if is_docstring and not acting and bare.endswith(closer[0]):
        yield f"a {closer[0]} at the end would join the docstring's own; add a full stop"
    if (found := _CONTINUED.search(text)) and (found[0].strip() != "_" or mark == "'"):
        yield f"{found[0].strip()} at the end of a line would take in the next line of code"
    if mark == "(*" and text.count('"') % 2 > original.count('"') % 2:
        yield 'a " with no partner would hide the end of this comment'
    if language == "tcl" and _open_braces(text) != _open_braces(original):
        yield "Tcl counts the braces in a comment, so they must pair up"
    for start in () if is_docstring else re.finditer(r"(?m)(?:^|#|//)[^\S\n]*", text):
        if (found := PRAGMA.match(text, start.end())) and found[0] not in original:
            yield f"a tool would take {found[0].strip()!r} for an instruction"


def _open_braces(text: str) -> int:
    return text.count("{") - text.count("}")


def _phrase(source: list[Span], text: str, spans: list[Span]) -> Iterator[str]:
    if "\n" in text:
        yield "a printed phrase stays on its line, so it can have no line break"
    if any(span.kind == "unclosed" for span in spans):
        yield "a brace has no partner; a brace that is only text is written twice"
        return
    wanted, given = (
        Counter(s.typed for s in each if s.kind == "field") for each in (source, spans)
    )
    yield from (f"the field {field} is missing" for field in wanted - given)
    for field in given - wanted:
        yield f"the field {field} " + (
            "may stand once" if field in wanted else "is not in the source"
        )
    ours, theirs = (
        "".join(_FIELD if span.kind == "field" else span.text for span in each)
        for each in (source, spans)
    )
    wanted, given = Counter(numbers(ours)), Counter(numbers(theirs))
    yield from (f"the number {each} is printed, and must stay as it is" for each in wanted - given)
    yield from (f"the number {each} is not printed; write it in words" for each in given - wanted)
    if Counter(_TOUCHING.findall(theirs)) - Counter(_TOUCHING.findall(ours)):
        yield "a digit, a sign or another field touches a field, and would be read as a part of it"


def numbers(text: str) -> list[str]:
    """In any script's digits, raised ones too, and with their signs."""
    odd = "".join({each for each in text if unicodedata.category(each) in {"No", "Nl"}} - {"〇"})
    digits = rf"[\d{odd}]+"
    sign = r"(?:(?<![A-Za-z\d])[-−+.])?"
    return re.findall(rf"{sign}{digits}(?:[.,]{digits})*(?:[eE][-+]?\d+)?%?", text)
