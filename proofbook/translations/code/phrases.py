"""The phrases of a proof's output. They come from the page and the script, never from a run."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import count, groupby
from pathlib import Path

from proofbook.base.faults import near_miss
from proofbook.measuring.script import Proof
from proofbook.translations.code.printing import Field, printed_by
from proofbook.translations.message import PRINTED, Message, Phrase

#: A word that nothing joins to code.
_WORD = re.compile(
    r"(?<![\w.:=\[{<>#$@'’-])(?<!\w\()[^\W\d_]+(?:['’-][^\W\d_]+)*+(?![\w(\[=]|[.:]+\w)"
)
_NO_WORDS = {"ms", "us", "µs", "μs", "ns", "kg", "km", "cm", "mm", "Hz", "nan", "inf"}
_NO_WORDS |= {"True", "False", "None", "FLOP", "FLOPS", "GFLOP", "TFLOP"}
_CUT = re.compile(r"\s*[\n\t\r]\s*|\s{2,}|\s*[|│]\s*")
_LOOSE = " ,;=>-"  # at a phrase's end, these belong to what lies beside it
FIELD = re.compile(r"\{\{|\}\}|\{(\w+)\}")


class BadPhrase(ValueError):
    """What is wrong with a phrase that a page lists."""


def words_in(text: str) -> list[str]:
    """Not names, units or abbreviations."""

    def is_word(word: str) -> bool:
        if not word.isascii() and word not in _NO_WORDS:
            return len(word) > 1 or word >= "\u0900"
        is_shouted = word.isupper() and len(word) > 3
        return word not in _NO_WORDS and (word[1:].islower() or is_shouted)

    return list(filter(is_word, _WORD.findall(text)))


def message_of(phrase: Phrase, proof: str, path: Path = Path(), line: int = 0) -> Message:
    fields = " Keep each {field} and number." * bool(re.search(r"[{\d]", phrase.text))
    note = f"Printed by the proof {proof}.{fields}"
    return Message(phrase.text, path, line, PRINTED, note, context=phrase.context)


def phrases_of(script: Proof, is_automatic: bool, listed: str, kept: str | None) -> list[Phrase]:
    """`listed` and `kept` are the options of {proof}. Raises BadPhrase."""
    source, language = script.source, script.kind.language
    found = {each.text: each for each in _found(source, language)} if is_automatic else {}
    for text in _split(kept or "") if is_automatic else ():
        if not found.pop(text, None):
            raise BadPhrase(f":keep: {text!r} is no phrase of this script{near_miss(text, found)}")
    if kept == "":
        found = {}
    typed = set(re.findall(r"\d+", source))
    for text in _split(listed):
        names = [name for name in FIELD.findall(text) if name]
        words = FIELD.sub(" ", text)
        if re.search("[{}]", words) or len(names) > len(set(names)) or re.search(r"\{\d", text):
            raise BadPhrase(f":translate: in {text!r}, give each field its own name, as in {{n}}")
        if not any(map(str.isalpha, words)):
            raise BadPhrase(f":translate: {text!r} has no words")
        if not set(re.findall(r"\d+", words)) <= typed:
            raise BadPhrase(f":translate: {text!r} holds a number of the run; write {{n}} for it")
        found[text] = Phrase(text, is_listed=True)
    return list(found.values())


def _split(option: str) -> list[str]:
    return list(dict.fromkeys(" ".join(e.split()) for e in re.split("[|\n]", option) if e.strip()))


@lru_cache(maxsize=16)
def _found(source: str, language: str) -> list[Phrase]:
    printed, names = printed_by(source, language)
    phrases: dict[str, None] = {}
    for parts, among in printed:
        for cell in _cells(parts):
            text = _text(cell)
            if language != "python" and text.startswith(("@measured", "@claim")):
                continue  # for the runner, and never shown
            is_lone = " " not in text
            is_name = is_lone and (len(cell) > 1 or (among and _is_name(text, among, names)))
            if words_in(FIELD.sub(" ", text)) and (not is_name or not text.isascii()):
                phrases[text] = None
    return list(map(Phrase, phrases))


def _is_name(word: str, among: Sequence[str], names: set[str]) -> bool:
    """By its company: `mean` is a word beside `best` and `worst`, and a name beside `relu_`."""
    code = [each for each in among if not words_in(each)]
    called = [each for each in among if each in names and each not in code]
    if word in names:
        return 2 * len(code + called) >= len(among)
    return word.isupper() or 2 * len(code) > len(among)


def _cells(parts: Sequence[str | Field]) -> Iterator[list[str | Field]]:
    """What is printed, cut where a column or a line ends."""
    cell = list[str | Field]()
    for is_words, group in groupby(parts, lambda each: isinstance(each, str)):
        run = list(group)
        if is_words:
            first, *others = _CUT.split("".join(map(str, run)))
            cell.append(first)
            for each in others:
                yield _trimmed(cell)
                cell = [each]
        elif len(run) > 1 or any(isinstance(each, Field) and each.is_text for each in run):
            yield _trimmed(cell)
            cell = []
        else:
            cell += run
    yield _trimmed(cell)


def _trimmed(cell: list[str | Field]) -> list[str | Field]:
    """Without the fields at its ends that are no part of its sentence, and loose marks."""
    while True:
        match cell:
            case [str(text), *rest] if not text.strip(_LOOSE + ":"):
                cell = rest
            case [*rest, str(text)] if not text.strip(_LOOSE):
                cell = rest
            case [Field(is_padded=True, is_number=False), *rest]:  # a row's name
                cell = rest
            case [Field(), str(text), *rest] if not any(map(str.isalpha, text)):
                cell = [text, *rest]
            case [Field(), str(text), *rest] if text[0] == ":":
                cell = [text, *rest]
            case [*rest, str(text), Field()] if text.rstrip().endswith(":") or not text.strip():
                cell = [*rest, text]
            case [*rest, str(label), Field(), str(unit)] if label[-2:] == ": " and not words_in(
                unit
            ):
                cell = [*rest, label]
            case _:
                break
    if cell and isinstance(cell[0], str):
        cell = [re.sub(r"^(?:[ ,;:]|[-=>]+ )+", "", cell[0]), *cell[1:]]
    if cell and isinstance(cell[-1], str):
        cell = [*cell[:-1], re.sub(r"(?:[ ,;]| [-=>]+)+$", "", cell[-1])]
    return cell


def _text(cell: list[str | Field]) -> str:
    """A value is found by its field's name, so no two have the same."""
    used, text = set[str](), ""
    for part in cell:
        if isinstance(part, str):
            text += part.replace("{", "{{").replace("}", "}}")
        else:
            name = part.name.strip("_") or "n"
            name = name if name[0].isalpha() else "n"
            names = (f"{name}_{n}" if n > 1 else name for n in count(1))
            used.add(free := next(each for each in names if each not in used))
            text += f"{{{free}}}"
    return text
