"""The review pages of a translated site, and each page's source text for its readers.

They need no Sphinx, so `serve` can also make them for a build that has failed.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from urllib.parse import quote

from markupsafe import Markup

from proofbook.base.faults import Fault, errors
from proofbook.base.files import digest, file_digest
from proofbook.formats.html.review import sources_file
from proofbook.formats.html.review.pictures import pictures_of
from proofbook.formats.html.review.preview import changed_words
from proofbook.formats.html.review.wording import Wording
from proofbook.formats.html.review.words import page_words
from proofbook.formats.shared.templating import render
from proofbook.translations.folders import book_path
from proofbook.translations.lookup import Found, Translations
from proofbook.translations.message import WORDS, Extraction, Message
from proofbook.translations.report import Progress, report
from proofbook.translations.reviewed import is_mark, is_reviewed, seal


@dataclass
class _Row:
    message: Message
    found: Found
    page: str  # the first that shows it
    original: Markup
    translation: Markup
    place: str
    address: str
    changes: Markup = field(default_factory=Markup)  # from the source of a fuzzy translation
    notes: list[str] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    link: str = ""  # to the passage, from the site's folder
    picture: str = ""
    is_reviewed: bool = False
    seal: str = ""  # of an entry that waits for a review


def review_pages(
    translations: Translations,
    extraction: Extraction,
    site: Path,
    progress: Progress | None = None,
    address: Callable[[str], str] = lambda page: f"{quote(page)}.html",
) -> dict[str, str]:
    """Each file by its path in the folder of the review pages. `site` has the drawings."""
    progress = progress or report(translations, extraction)
    reviewer = _Reviewer(translations, extraction, progress, site, address)
    files = {"index.html": reviewer.index()}
    for name in extraction.catalogs:
        files |= reviewer.files(name)
    return files


class _Reviewer:
    def __init__(
        self,
        translations: Translations,
        extraction: Extraction,
        progress: Progress,
        site: Path,
        address: Callable[[str], str],
    ) -> None:
        self.translations, self.extraction, self.progress = translations, extraction, progress
        self.site, self.address, self.outline = site, address, extraction.outline
        self.wording, book = Wording(translations, extraction, progress), translations.book
        self.words = page_words(translations.words)
        self.shared = {
            "language": translations.language,
            "source": book.source_language,
            "project": translations.words(book.project),
            "words": self.words,
            "home": address(next(iter(self.outline.pages), "index")),
        }
        self.key = digest(repr([self.shared, self.outline.repository, self.outline.math]))
        self.file = cache(partial(book_path, book))
        # By file, since a fault may come of holding one catalog against another.
        self.faults: dict[str, list[Fault]] = {name: [] for name in ("", *extraction.catalogs)}
        names = progress.pages if progress.faults else ()
        owners = {path: name for name in names for path in translations.paths(name)}
        for fault in progress.faults:
            self.faults[owners.get(fault.path, "")].append(fault)

    def index(self) -> str:
        lines = [self.summary(name) for name in self.extraction.catalogs]
        whole = {"page": self.progress, "warnings": sum(f.warning for f in self.progress.faults)}
        whole["faulty"] = sum(_faulty(p, self.faults[n]) for n, p in self.progress.pages.items())
        loose = self.placed(self.faults[""])
        return render("index.html", lines=lines, whole=whole, loose_faults=loose, **self.shared)

    def summary(self, name: str) -> dict[str, object]:
        pages, page = self.wording.pages_of.get(name, []), self.progress.pages[name]
        # A catalog may hold a folder of pages.
        first = next((each for each in (name, f"{name}/index") if each in pages), "")
        title = self.words["tool"] if name == WORDS else self.wording.title(first)
        return {
            "name": name,
            "title": title or name,
            "read": self.address(first) if first else None,
            "page": page,
            "faulty": _faulty(page, self.faults[name]),
            "warnings": sum(fault.warning for fault in self.faults[name]),
        }

    def files(self, name: str) -> dict[str, str]:
        """Made again only when something that they show has changed."""
        cache, wording, summary = self.translations.cache, self.wording, self.summary(name)
        outlines = {page: self.outline.pages[page] for page in wording.pages_of.get(name, ())}
        source = self.translations.book.source
        images = [file_digest(source / path) for each in outlines.values() for path in each.images]
        facts = outlines, [*map(self.address, outlines)], images, self.faults[name], summary
        slot, key = f"review {self.site} {name}", digest(self.key, repr(facts))
        asked, files = cache.get(slot, key) or ({}, {})
        if files and all(wording.ask(*each) == answer for each, answer in asked.items()):
            return dict(files)
        wording.asked = {}
        rows = {row.message.passage: row for row in self.rows(name)}
        files = dict(self.pictures(name, rows))
        files |= {sources_file(page): self.sources(name, page, rows) for page in outlines}
        shown = {fault for row in rows.values() for fault in row.faults}
        # Pages have a folder of their own, since a book may well have a page named "index".
        files[f"pages/{name}.html"] = render(
            "page.html",
            rows=rows,
            loose_faults=self.placed([each for each in self.faults[name] if each not in shown]),
            up="../" * (name.count("/") + 1),
            **summary,
            **self.shared,
        )
        cache.put(slot, key, (wording.asked, files))
        return files

    def rows(self, name: str) -> Iterator[_Row]:
        pages, html = self.wording.pages_of.get(name, [""]), self.wording.html
        shown_on = {
            passage: (page, section)
            for page in reversed(self.wording.pages_of.get(name, []))
            for passage, section in self.outline.pages[page].sections.items()
        }
        faults: dict[tuple[Path, int], list[Fault]] = {}
        for fault in self.faults[name]:
            faults.setdefault((fault.path, fault.line), []).append(fault)
        for message in {each.key: each for each in self.extraction.catalogs[name]}.values():
            found = self.translations.find(name, message)
            entry, verdict, passage = found.entry, found.verdict, message.passage
            page, section = shown_on.get(passage, (pages[0], None))
            row = _Row(
                message,
                found,
                page,
                html(verdict.source, message.kind, page, True),
                html(verdict.spans, message.kind, page, False, is_sound=found.text is not None),
                *self.place(found.path, entry.line if entry else 0),
                notes=[*message.note.splitlines(), *message.comment.splitlines()],
            )
            if section is not None:
                path, _, own = self.address(page).partition("#")  # singlehtml has ids of its own
                row.link = f"{path}?at={passage}#{own or quote(section)}".removesuffix("#")
            if entry:
                row.notes += [each for each in entry.comments if not is_mark(each)]
                row.faults = faults.get((found.path, entry.line), [])
                row.is_reviewed = found.text is not None and is_reviewed(entry)
                if found.text is not None and entry.translated and not row.is_reviewed:
                    row.seal = seal(entry)
                if entry.previous and found.state == "outdated":
                    row.changes = changed_words(entry.previous, message.text)
            yield row

    def pictures(self, name: str, rows: dict[str, _Row]) -> Iterator[tuple[str, str]]:
        """Gives each label its picture, and yields those that the site does not have."""
        texts = ((passage, row.message.text, row.found.text) for passage, row in rows.items())
        words = {passage: (old, new) for passage, old, new in texts if new and new != old}
        for page in self.wording.pages_of.get(name, ()):
            outline = self.outline.pages[page]
            for file, content, labels in pictures_of(outline, words, self.translations, self.site):
                for row in filter(None, map(rows.get, labels)):
                    row.picture = row.picture or file
                if content:
                    yield file, content

    def sources(self, name: str, page: str, rows: dict[str, _Row]) -> str:
        """A script, because a page on file:// may not fetch. reading/bilingual.js reads it."""
        passages = {}
        for row in filter(None, map(rows.get, self.outline.pages[page].sections)):
            found, html = row.found, row.original
            if found.text in {None, row.message.text}:
                html = Markup()  # the page shows just that
            elif row.page != page:  # each page numbers its own citations
                html = self.wording.html(found.verdict.source, row.message.kind, page, True)
            passages[row.message.passage] = html, row.place, row.address
        source = self.translations.book.source_language
        data = {
            "lang": source.tag,
            "dir": source.direction,
            "review": f"{'../' * (page.count('/') + 1)}pages/{quote(name)}.html",
            "passages": passages,
        }
        return f"document.currentScript.sources = {json.dumps(data, ensure_ascii=False)};\n"

    def placed(self, faults: list[Fault]) -> list[tuple[Fault, str]]:
        return [(fault, self.place(fault.path, fault.line)[0]) for fault in faults]

    def place(self, path: Path, line: int) -> tuple[str, str]:
        """`file:line`, and its address in the repository if the book names one."""
        file = self.file(path)
        address = self.outline.repository.replace("{path}", quote(file))
        address = address.replace("{line}", str(line or 1))
        shown = file or path.name  # a published page never shows a path of the machine
        return f"{shown}:{line}" if line else shown, address if file else ""


def _faulty(page: Progress, faults: list[Fault]) -> int:
    """An entry that cannot even be read is faulty too, though its message finds none."""
    return max(page.messages["faulty"], len({(each.path, each.line) for each in errors(faults)}))
