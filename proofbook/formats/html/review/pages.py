"""The review pages of a translated site: English and translation side by side."""

from __future__ import annotations

import contextlib
import json
import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any
from unicodedata import normalize
from urllib.parse import quote as quote_url

from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from proofbook.base.cache import tool_digest
from proofbook.base.faults import Fault, errors
from proofbook.base.files import digest, file_digest, write_atomically
from proofbook.base.languages import Language
from proofbook.book import Book
from proofbook.formats.html.review.preview import changed_words, preview
from proofbook.measuring.quoting import QuoteError, quote
from proofbook.translations.folders import book_path
from proofbook.translations.inline.tidying import tidy
from proofbook.translations.message import Message
from proofbook.translations.po.read import read_catalog
from proofbook.translations.report import Judge, PageReport, percent_translated
from proofbook.translations.words import Words, shipped

if TYPE_CHECKING:
    from proofbook.translations.message import Extraction


@dataclass(frozen=True)
class _Row:
    state: str
    english: Markup
    translation: Markup
    changes: Markup  # from the English that a fuzzy translation was written for
    notes: list[str]
    faults: list[Fault]
    place: str
    address: str


def review_pages(book: Book, language: Language, extraction: Extraction) -> dict[str, str]:
    """Self-contained HTML, by its path in the language's site."""
    report = Judge(book, extraction).report(language)
    _ = Words(book, language)
    shared = {
        "language": language,
        "project": _(book.project),
        "words": _page_words(_),
        "percent": percent_translated,
    }
    reviewer = _Reviewer(book, language, extraction.repository, shared)
    # Pages have a folder of their own, since a book may well have a page named "index".
    pages = {"_review/index.html": reviewer.render("index.html", report=report)}
    for name, page in report.pages.items():
        pages[f"_review/pages/{name}.html"] = reviewer.page(name, extraction.catalogs[name], page)
    return pages


def _templates(cache: Path) -> Environment:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    with contextlib.suppress(OSError):
        cache.mkdir(parents=True, exist_ok=True)
    if os.access(cache, os.W_OK):
        templates.bytecode_cache = FileSystemBytecodeCache(str(cache))
    return templates


def _page_words(_: Callable[[str], str]) -> dict[str, str]:
    return {
        "review": _("Translation review"),
        "about": _("English and its translation, side by side, with measured values in place."),
        "page": _("Page"),
        "all": _("All pages"),
        "read": _("Read this page"),
        "english": _("English"),
        "translation": _("Translation"),
        "progress": _("Words translated"),
        "translated": _("Translated"),
        "outdated": _("Outdated"),
        "missing": _("Missing"),
        "faulty": _("Faulty"),
        "only": _("Show only what needs work"),
        "changed": _("What changed in the English"),
        "error": _("Error"),
        "warning": _("Warning"),
    }


class _Reviewer:
    def __init__(
        self, book: Book, language: Language, repository: str, shared: dict[str, Any]
    ) -> None:
        self.book = book
        self.language = language
        self.repository = repository
        self.shared = shared
        self.files: dict[Path, str] = {}
        self.values: dict[str, str | None] = {}  # those that the page being made has shown
        self.cache = book.workshop / "review"
        self.templates = _templates(self.cache / "templates")

    def render(self, template: str, **facts: object) -> str:
        return self.templates.get_template(template).render(self.shared, **facts)

    def page(self, name: str, messages: list[Message], page: PageReport) -> str:
        """Made again only when something that it shows has changed."""
        facts = {
            "name": name,
            "page": page,
            "file": self.place(page.path, 0)[0],
            "up": "../" * (name.count("/") + 1),
            "is_page": any(
                (self.book.source / f"{name}{end}").is_file() for end in (".md", ".rst")
            ),
        }
        key = digest(
            tool_digest(),
            file_digest(page.path),
            repr([facts, self.repository, self.shared["project"], self.shared["words"]]),
            "\0".join(f"{each.kind}\0{each.comment}\0{each.text}" for each in messages),
        )
        kept = self.cache / self.language.folder / f"{name}.json"
        with contextlib.suppress(OSError, ValueError, KeyError):
            values, html = json.loads(kept.read_bytes())[key]
            if all(self.value(target) == value for target, value in values.items()):
                return str(html)
        self.values = {}
        rows = list(self.rows(messages, page))
        shown = {fault for row in rows for fault in row.faults}
        loose_faults = [fault for fault in page.faults if fault not in shown]
        html = self.render("page.html", rows=rows, loose_faults=loose_faults, **facts)
        with contextlib.suppress(OSError):
            write_atomically(kept, json.dumps({key: [self.values, html]}, ensure_ascii=False))
        return html

    def rows(self, messages: list[Message], page: PageReport) -> Iterator[_Row]:
        catalog = read_catalog(page.path)
        faults_at = defaultdict(list)
        for fault in page.faults:
            faults_at[fault.line].append(fault)
        for text, message in {normalize("NFC", each.text): each for each in messages}.items():
            entry = catalog.get(text)
            translation = tidy(entry.msgstr, message.kind) if entry else ""
            faults = faults_at[entry.line] if entry else []
            if entry and entry.translated:
                state = "faulty" if errors(faults) else "translated"
            elif message.is_interface and text in shipped(self.language):
                state, translation = "translated", shipped(self.language)[text]
            else:
                state = "outdated" if translation.strip() else "missing"
            previous = entry.previous if entry and state == "outdated" else None
            yield _Row(
                state,
                preview(text, message.kind, self.value),
                preview(translation, message.kind, self.value),
                changed_words(previous, text) if previous else Markup(),
                [*message.comment.splitlines(), *(entry.comments if entry else ())],
                faults,
                *(self.place(page.path, entry.line) if entry else ("", "")),
            )

    def place(self, path: Path, line: int) -> tuple[str, str]:
        """`file:line`, and its address in the repository if the book names one."""
        if path not in self.files:
            self.files[path] = book_path(self.book, path)
        file = self.files[path]
        address = self.repository.replace("{path}", quote_url(file)).replace("{line}", str(line))
        shown = file or path.name  # a published page never shows a path of the machine
        return f"{shown}:{line}" if line else shown, address if file else ""

    def value(self, target: str) -> str | None:
        if target not in self.values:
            try:
                self.values[target] = quote(self.book.proofs, target)
            except QuoteError:
                self.values[target] = None
        return self.values[target]
