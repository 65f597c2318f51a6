"""Finds the drawings that fail, and the labels whose translations do not fit."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from proofbook.base.faults import BookError, Fault
from proofbook.base.kinds import TYPE, warning
from proofbook.drawings.pictures import Pictures
from proofbook.translations.lookup import Translations
from proofbook.translations.message import LABEL, Message


class Label(NamedTuple):
    text: str  # the translation
    path: Path
    line: int
    is_deliberate: bool


#: Those that one catalog translates, by drawing and by the source's text.
Labels = dict[str, dict[str, Label]]


def labels_of(translations: Translations, name: str, messages: Sequence[Message]) -> Labels:
    labels = Labels()
    for message in (each for each in messages if each.comment.startswith(LABEL)):
        found = translations.find(name, message)
        if found.entry and found.text and found.text != message.text:
            drawing = message.comment.removeprefix(LABEL).partition(".")[0]
            label = Label(found.text, found.path, found.entry.line, found.entry.deliberate)
            labels.setdefault(drawing, {})[message.text] = label
    return labels


def failures(pictures: Pictures, names: Iterable[str], pages: Iterable[Labels]) -> Iterator[Fault]:
    """With the labels that `overflows` gives each drawing, so that it is drawn once."""
    labels = {drawing: each for page in pages for drawing, each in page.items()}
    for name in (each for each in names if each in pictures.sources.drawings):
        texts = {source: label.text for source, label in labels.get(name, {}).items()}
        try:
            pictures.draw(name, texts, ".svg")
        except BookError as error:
            yield from error.faults


def overflows(
    translations: Translations, pictures: Pictures, pages: Iterable[Labels], suffix: str = ".svg"
) -> Iterator[Fault]:
    """It draws what a build would, so each finds the other's pictures in the cache."""
    if f"{TYPE}.overflow" in translations.switched_off:
        return
    for drawing, labels in (each for page in pages for each in page.items()):
        texts = {source: label.text for source, label in labels.items()}
        try:
            is_there = drawing in pictures.sources.drawings
            troubles = pictures.overflows(drawing, texts, suffix) if is_there else {}
        except BookError:  # such as a proof that has yet to run; a build says so
            continue
        for source, trouble in troubles.items():
            if not (label := labels[source]).is_deliberate:
                advice = "shorten it, or break its line with \\n"
                problem = f"in the drawing {drawing}, this label {trouble}; {advice}"
                yield warning(label.path, label.line, problem, "overflow")
