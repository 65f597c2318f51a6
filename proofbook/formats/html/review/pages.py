"""The review pages of a translated site: source and translation side by side."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from urllib.parse import quote as quote_url

from markupsafe import Markup
from sphinx.environment import BuildEnvironment

from proofbook.base.faults import Fault
from proofbook.base.files import digest
from proofbook.formats.html.review.preview import changed_words, preview
from proofbook.formats.shared.templating import render
from proofbook.measuring.quoting import QuoteError, quote
from proofbook.sphinxext.extraction import list_messages
from proofbook.sphinxext.state import edition_of
from proofbook.translations.folders import book_path
from proofbook.translations.lookup import Words
from proofbook.translations.message import Message


@dataclass(frozen=True)
class _Row:
    state: str
    original: Markup
    translation: Markup
    changes: Markup  # from the source that a fuzzy translation was written for
    notes: list[str]
    faults: list[Fault]
    place: str
    address: str


def review_pages(env: BuildEnvironment) -> dict[str, str]:
    """Self-contained HTML, by its path in the folder of the review pages."""
    reviewer = _Reviewer(env)
    # Pages have a folder of their own, since a book may well have a page named "index".
    pages = {"index.html": render("index.html", report=reviewer.edition.report, **reviewer.shared)}
    for name, messages in list_messages(env).catalogs.items():
        pages[f"pages/{name}.html"] = reviewer.page(name, messages, name in env.found_docs)
    return pages


def _page_words(_: Words) -> dict[str, str]:
    return {
        "review": _("Translation review"),
        "about": _(
            "The original and its translation, side by side, with measured values in place."
        ),
        "page": _("Page"),
        "all": _("All pages"),
        "read": _("Read this page"),
        "original": _("Original"),
        "translation": _("Translation"),
        "progress": _("Words translated"),
        "translated": _("Translated"),
        "outdated": _("Outdated"),
        "missing": _("Missing"),
        "faulty": _("Faulty"),
        "only": _("Show only what needs work"),
        "changed": _("What changed in the original"),
        "error": _("Error"),
        "warning": _("Warning"),
    }


class _Reviewer:
    def __init__(self, env: BuildEnvironment) -> None:
        edition = self.edition = edition_of(env.config)
        self.repository: str = env.config.proofbook_repository
        self.shared = {
            "language": edition.language,
            "source": edition.book.source_language,
            "project": edition.words(edition.book.project),
            "words": _page_words(edition.words),
        }
        self.file = cache(partial(book_path, edition.book))
        self.values: dict[str, str | None] = {}  # those that the page being made has shown

    def page(self, name: str, messages: list[Message], is_page: bool) -> str:
        """Made again only when something that it shows has changed."""
        edition, page = self.edition, self.edition.report.pages[name]
        slot = f"review {edition.language.folder} {name}"
        key = digest(page.key, repr([self.shared, self.repository, is_page]))
        values, html = edition.cache.get(slot, key) or ({}, "")
        if html and all(self.value(each) == shown for each, shown in values.items()):
            return str(html)
        self.values = {}
        rows = list(self.rows(name, messages))
        shown = {fault for row in rows for fault in row.faults}
        loose = [(f, self.place(f.path, f.line)[0]) for f in page.faults if f not in shown]
        facts = {
            "name": name,
            "page": page,
            "up": "../" * (name.count("/") + 1),
            "is_page": is_page,
        }
        html = render("page.html", rows=rows, loose_faults=loose, **facts, **self.shared)
        edition.cache.put(slot, key, (self.values, html))
        return html

    def rows(self, name: str, messages: list[Message]) -> Iterator[_Row]:
        for message in {each.key: each for each in messages}.values():
            found = self.edition.translations.find(name, message)
            entry, verdict = found.entry, found.verdict
            previous = entry.previous if entry and found.state == "outdated" else None
            yield _Row(
                found.state,
                preview(verdict.source, message.kind, self.value),
                preview(verdict.spans, message.kind, self.value),
                changed_words(previous, message.text) if previous else Markup(),
                [*message.comment.splitlines(), *(entry.comments if entry else ())],
                found.faults,
                *(self.place(found.path, entry.line) if entry else ("", "")),
            )

    def place(self, path: Path, line: int) -> tuple[str, str]:
        """`file:line`, and its address in the repository if the book names one."""
        file = self.file(path)
        address = self.repository.replace("{path}", quote_url(file)).replace("{line}", str(line))
        shown = file or path.name  # a published page never shows a path of the machine
        return f"{shown}:{line}" if line else shown, address if file else ""

    def value(self, expression: str) -> str | None:
        if expression not in self.values:
            try:
                self.values[expression] = quote(
                    self.edition.book.proofs, expression, self.edition.marks_language
                )
            except QuoteError:
                self.values[expression] = None
        return self.values[expression]
