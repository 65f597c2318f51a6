"""The review pages of a translated site, and each page's source text for its readers.

They need no Sphinx, so `serve` can also make them for a build that has failed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from pathlib import Path
from urllib.parse import quote

from markupsafe import Markup

from proofbook.base.faults import Fault, errors
from proofbook.base.files import digest, file_digest
from proofbook.formats.html.review import sources_file
from proofbook.formats.html.review.pictures import pictures_of
from proofbook.formats.html.review.preview import changed_words
from proofbook.formats.html.review.rows import Row, RowWriter
from proofbook.formats.html.review.wording import Wording
from proofbook.formats.html.review.words import page_words
from proofbook.formats.html.site import data_script
from proofbook.formats.shared.templating import render
from proofbook.translations.folders import book_path
from proofbook.translations.lookup import Translations
from proofbook.translations.message import WORDS, Extraction
from proofbook.translations.report import Progress, report
from proofbook.translations.reviewed import is_mark, is_reviewed, seal

INDEX = "index.html"


def review_page(
    translations: Translations, extraction: Extraction, site: Path, path: str
) -> str | None:
    """The page at this path in their folder, if there is one. `site` has the drawings."""
    progress = report(translations, extraction)
    reviewer = Reviewer(translations, extraction, progress, site, lambda p: f"{quote(p)}.html")
    if path == INDEX:
        return render(INDEX, **reviewer.index({e: reviewer.title(e) for e in extraction.catalogs}))
    name = path.removeprefix("pages/").removesuffix(".html")
    is_known = name in extraction.catalogs
    return reviewer.files(name, reviewer.title(name)).get(path) if is_known else None


class Reviewer:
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
        self.writer = RowWriter(self.words, book.source_language)
        # By file, since a fault may come of holding one catalog against another.
        self.faults: dict[str, list[Fault]] = {name: [] for name in ("", *extraction.catalogs)}
        names = progress.pages if progress.faults else ()
        owners = {path: name for name in names for path in translations.paths(name)}
        for fault in progress.faults:
            self.faults[owners.get(fault.path, "")].append(fault)

    def index(self, titles: Mapping[str, str]) -> dict[str, object]:
        """What its template is given."""
        counts = {name: self.counts(name) for name in titles}
        lines = [(n, titles[n], self.progress.pages[n].percent, counts[n]) for n in titles]
        whole = _counts(self.progress, self.progress.faults)
        whole["faulty"] = sum(each["faulty"] for each in counts.values())
        totals = {"percent": self.progress.percent, "counts": whole}
        return {"lines": lines, "loose_faults": self.placed(self.faults[""])} | totals | self.shared

    def counts(self, name: str) -> dict[str, int]:
        return _counts(self.progress.pages[name], self.faults[name])

    def first_page(self, name: str) -> str:
        """A catalog may hold a folder of pages."""
        pages = self.wording.pages_of.get(name, ())
        return next((each for each in (name, f"{name}/index") if each in pages), "")

    def title(self, name: str) -> str:
        title = self.words["tool"] if name == WORDS else self.wording.title(self.first_page(name))
        return title or name

    def key_of(self, name: str) -> str:
        outlines = {page: self.outline.pages[page] for page in self.wording.pages_of.get(name, ())}
        source = self.translations.book.source
        images = [file_digest(source / path) for each in outlines.values() for path in each.images]
        faults = [(str(f.path), f.line, f.message, f.warning) for f in self.faults[name]]
        facts = outlines, [*map(self.address, outlines)], images, faults
        return digest(self.progress.pages[name].key, repr(facts))

    def files(self, name: str, title: str) -> dict[str, str]:
        rows = {row.passage: row for row in self.rows(name)}
        files = dict(self.pictures(name, rows))
        for page in self.wording.pages_of.get(name, ()):
            files[sources_file(page)] = self.sources(name, page, rows)
        shown = {fault for row in rows.values() for fault in row.faults}
        up, first = "../" * (name.count("/") + 1), self.first_page(name)
        # Pages have a folder of their own, since a book may well have a page named "index".
        files[f"pages/{name}.html"] = render(
            "page.html",
            name=name,
            title=title,
            read=self.address(first) if first else None,
            percent=self.progress.pages[name].percent,
            counts=self.counts(name),
            rows=self.writer.rows(rows.values(), up),
            loose_faults=self.placed([each for each in self.faults[name] if each not in shown]),
            up=up,
            **self.shared,
        )
        return files

    def rows(self, name: str) -> Iterator[Row]:
        pages, html = self.wording.pages_of.get(name, [""]), self.wording.html
        shown_on: dict[str, tuple[str, str, str]] = {}  # the page, its path, and the fragment
        for page in reversed(self.wording.pages_of.get(name, [])):
            path, _, own = self.address(page).partition("#")  # singlehtml has ids of its own
            sections = self.outline.pages[page].sections
            ends = {e: f"#{own or quote(e)}".removesuffix("#") for e in set(sections.values())}
            shown_on |= {passage: (page, path, ends[each]) for passage, each in sections.items()}
        faults: dict[tuple[Path, int], list[Fault]] = {}
        for fault in self.faults[name]:
            faults.setdefault((fault.path, fault.line), []).append(fault)
        for message in {each.key: each for each in self.extraction.catalogs[name]}.values():
            found = self.translations.find(name, message)
            entry, verdict, passage = found.entry, found.verdict, message.passage
            page, path, fragment = shown_on.get(passage, (pages[0], "", ""))
            row = Row(
                passage,
                message,
                found,
                page,
                html(verdict.source, message.kind, page, True),
                html(verdict.spans, message.kind, page, False, is_sound=found.text is not None),
                *self.place(found.path, entry.line if entry else 0),
                notes=[*message.note.splitlines(), *message.comment.splitlines()],
            )
            if passage in shown_on:
                row.link = f"{path}?at={passage}{fragment}"
            if entry:
                row.notes += [each for each in entry.comments if not is_mark(each)]
                row.faults = faults.get((found.path, entry.line), [])
                row.is_reviewed = found.text is not None and is_reviewed(entry)
                if found.text is not None and entry.translated and not row.is_reviewed:
                    row.seal = seal(entry)
                if entry.previous and found.state == "outdated":
                    row.changes = changed_words(entry.previous, message.text)
            yield row

    def pictures(self, name: str, rows: dict[str, Row]) -> Iterator[tuple[str, str]]:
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

    def sources(self, name: str, page: str, rows: dict[str, Row]) -> str:
        """For reading/bilingual.js."""
        passages = {}
        for row in filter(None, map(rows.get, self.outline.pages[page].sections)):
            found, html = row.found, row.original
            if found.text in {None, row.message.text}:
                html = Markup()  # the page shows just that
            elif row.page != page:  # each page numbers its own citations
                html = self.wording.html(found.verdict.source, row.message.kind, page, True)
            passages[row.passage] = html, row.place, row.address
        source = self.translations.book.source_language
        data = {
            "lang": source.tag,
            "dir": source.direction,
            "review": f"{'../' * (page.count('/') + 1)}pages/{quote(name)}.html",
            "passages": passages,
        }
        return data_script("sources", data)

    def placed(self, faults: list[Fault]) -> list[Markup]:
        return [self.writer.fault(e, f"{self.place(e.path, e.line)[0]}: ") for e in faults]

    def place(self, path: Path, line: int) -> tuple[str, str]:
        """`file:line`, and its address in the repository if the book names one."""
        file = self.file(path)
        address = self.outline.repository if file else ""
        address = address and address.replace("{path}", quote(file))
        shown = file or path.name  # a published page never shows a path of the machine
        return f"{shown}:{line}" if line else shown, address.replace("{line}", str(line or 1))


def _counts(page: Progress, faults: list[Fault]) -> dict[str, int]:
    # An entry that cannot even be read is faulty too, though its message finds none.
    faulty = max(page.messages["faulty"], len({(each.path, each.line) for each in errors(faults)}))
    warnings = sum(fault.warning for fault in faults)
    return dict(page.messages, faulty=faulty, warnings=warnings, reviewed=page.reviewed)
