"""A message's row on a review page. By f-strings, since a template is much slower."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from html import escape
from urllib.parse import quote

from markupsafe import Markup

from proofbook.base.faults import Fault
from proofbook.base.languages import Language
from proofbook.translations.lookup import Found
from proofbook.translations.message import Message


@dataclass
class Row:
    passage: str
    message: Message
    found: Found
    page: str  # the first that shows it
    original: Markup
    translation: Markup
    place: str
    address: str
    changes: Markup | None = None  # from the source of a fuzzy translation
    notes: list[str] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    link: str = ""  # to the passage, from the site's folder
    picture: str = ""
    is_reviewed: bool = False
    seal: str = ""  # of an entry that waits for a review


class RowWriter:
    def __init__(self, words: Mapping[str, str], source: Language) -> None:
        self._words = {name: escape(text) for name, text in words.items()}
        self._in_source = f'<div lang="{escape(source.tag)}" dir="{source.direction}">'

    def rows(self, rows: Iterable[Row], up: str) -> Markup:
        """`up` leads from the page to the folder of the review pages."""
        return Markup("\n".join([line for row in rows for line in self._lines(row, up)]))

    def fault(self, fault: Fault, place: str = "") -> Markup:
        kind, word = ("outdated", "warning") if fault.warning else ("faulty", "error")
        language = ' lang="en"' * fault.message.isascii()
        text = f'<span{language} dir="ltr">{escape(place + fault.message)}</span>'
        return Markup(f'<p class="fault {kind}"><b>{self._words[word]}</b> {text}</p>')

    def _lines(self, row: Row, up: str) -> Iterator[str]:
        words, state, message = self._words, row.found.state, row.message
        classes = state + " done" * (state == "translated" and not row.faults)
        classes += " warned" * any(e.warning for e in row.faults) + " unreviewed" * bool(row.seal)
        yield f'<tr id="{row.passage}" data-passage="{row.passage}" class="{classes}">'
        yield f"<td>{self._in_source}{row.original}</div>"
        if row.changes:
            changes = f"{self._in_source}{row.changes}</div>"
            yield f'<div class="changes"><b>{words["changed"]}</b>{changes}</div>'
        if message.context is not None:
            context = f'<code dir="auto">{escape(message.context)}</code>'
            yield f'<p class="note context">{words["context"]} {context}</p>'
        for note in row.notes:
            yield f'<p class="note" dir="auto">{escape(note)}</p>'
        if row.picture:
            file, text = up + quote(row.picture), escape(row.found.text or message.text)
            yield f'<a href="{file}"><img src="{file}" alt="{text}"></a>'
        yield f"</td>\n<td><div>{row.translation}</div>"
        yield from map(self.fault, row.faults)
        yield '<p class="note about">'
        if state != "translated":
            yield f'<span class="badge">{words[state]}</span>'
        elif row.is_reviewed:
            yield f'<span class="badge reviewed">{words["reviewed"]}</span>'
        if row.address:
            yield f'<a class="place" dir="ltr" href="{escape(row.address)}">{escape(row.place)}</a>'
        else:
            yield f'<span class="place" dir="ltr">{escape(row.place)}</span>'
        if row.link:
            yield f'<a class="in-page" href="{up}../{escape(row.link)}">{words["in_page"]}</a>'
        if row.seal:
            seal = f'<span class="place seal" dir="ltr">{row.seal}</span>'
            yield f"<span>{words['unreviewed']} {seal}</span>"
        yield "</p></td>\n</tr>"
