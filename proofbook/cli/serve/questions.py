"""What a served page may ask about one language. It names messages, and never a file to write."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from proofbook.base.faults import Fault
from proofbook.base.languages import Language
from proofbook.book import Book
from proofbook.cli.serve.entries import Draft, Editable
from proofbook.cli.serve.news import Json, fault_view
from proofbook.cli.serve.views import draft_view, entry_view, row_view
from proofbook.formats import HTML
from proofbook.formats.html.review.pages import review_page
from proofbook.formats.html.review.preview import changed_words
from proofbook.translations.lookup import Translations
from proofbook.translations.message import WORDS, Extraction, Message
from proofbook.translations.po.matching import closest
from proofbook.translations.refusals import refusals
from proofbook.translations.report import report

T = TypeVar("T")
_TRIES = 3  # of a save, while other entries of its file keep changing


class BadQuestion(Exception):
    """No served page would ask it."""


class Questions:
    """Made for one question, so that each answer is of the files as they are now."""

    def __init__(self, book: Book, extraction: Extraction, language: Language, asked: Json) -> None:
        self._book, self._extraction, self._language = book, extraction, language
        self._asked = asked

    def answer(self) -> Json:
        answers = {
            "page": self._page,
            "entry": self._entry,
            "check": self._check,
            "save": self._save,
            "next": self._next,
            "locate": self._locate,
            "review": self._review,
        }
        if (ask := self._given("ask", "")) not in answers:
            raise BadQuestion(f"there is no question {ask!r}")
        return answers[ask]()

    def _given(self, name: str, default: T) -> T:
        value: Any = self._asked.get(name, default)
        if type(value) is not type(default):
            raise BadQuestion(f"{name} must be of type {type(default).__name__}")
        return value

    @cached_property
    def _translations(self) -> Translations:
        translations = Translations(self._book, self._language, self._book.cache)
        translations.learn_glossary(self._extraction.catalogs)
        return translations

    @cached_property
    def _catalog(self) -> str:
        """The one that is named, or that of the page whose address this is."""
        pages, address = self._extraction.passages, self._given("page", "")
        names = (address.rpartition(".")[0], f"{address}index")
        own = next((pages[name][0] for name in names if name in pages), "")
        return self._given("catalog", "") or own

    def _messages(self, name: str) -> list[Message]:
        return [uses[0] for uses in self._uses(name)]

    def _uses(self, name: str) -> list[list[Message]]:
        """Of each distinct message."""
        uses = dict[str, list[Message]]()
        for message in self._extraction.catalogs.get(name, ()):
            uses.setdefault(message.key, []).append(message)
        return list(uses.values())

    def _editable(self) -> Editable | None:
        passage, catalogs = self._given("passage", ""), self._extraction.catalogs
        # A theme or an extension may show one page's text on another.
        for name in [self._catalog, *([] if self._given("catalog", "") else catalogs)]:
            for message in catalogs.get(name, ()):
                if message.passage == passage:
                    return Editable(self._translations, self._extraction, name, message)
        return None

    def _page(self) -> Json:
        """Its catalog's messages, the book's own words, and all that `check` says of them."""
        own, catalogs = self._catalog, self._extraction.catalogs
        listed = [(own, uses) for uses in self._uses(own)]
        # The captions of the contents are on every page, and are of this kind.
        others = (name for name in catalogs if name not in {own, WORDS})
        listed += [(n, uses) for n in others for uses in self._uses(n) if uses[0].kind == "alt"]
        listed += [(WORDS, uses) for uses in self._uses(WORDS) if own != WORDS]
        progress = report(self._translations, self._extraction)
        faults = [*progress.faults, *self._extraction.faults]
        faults += refusals(self._translations, self._extraction, progress.pages)
        return {
            "catalog": own,
            "rows": [row_view(self._translations, name, uses) for name, uses in listed],
            "faults": list(map(fault_view, faults)),
            "pictures": self._pictures(),
        }

    def _pictures(self) -> dict[str, list[str]]:
        """Their labels by their files' stems, which is all that tells one with no alt text."""
        pages = (p for p in self._extraction.outline.pages.values() if p.catalog == self._catalog)
        named = (each for page in pages for each in (page.drawings | page.images).items())
        return {Path(name).stem: labels for name, labels in named}

    def _entry(self) -> Json:
        if editable := self._editable():
            return {"entry": entry_view(editable)}
        # The source has changed under an open editor, whose text then goes to what replaced it.
        former, messages = self._given("source", ""), self._messages(self._catalog)
        match = closest([former], [each.text for each in messages])[0] if former else None
        if match is None:
            return {"gone": True}
        heir = Editable(self._translations, self._extraction, self._catalog, messages[match])
        return {"entry": entry_view(heir, former)}

    @cached_property
    def _draft(self) -> Draft:
        return Draft(
            self._given("text", ""),
            self._given("reviewed", False),
            self._given("reason", ""),
            self._given("unfinished", False),
        )

    def _conflict(self, editable: Editable) -> Json:
        if editable.version == self._given("version", ""):
            return {}
        theirs = entry_view(editable)
        differences = changed_words(self._draft.text, theirs["text"])
        return {"conflict": theirs | {"differencesHtml": differences}}

    def _check(self) -> Json:
        editable = self._editable()
        if editable is None:
            return {"gone": True}
        return draft_view(editable, self._draft) | self._conflict(editable)

    def _save(self) -> Json:
        if not {"text", "version"} <= self._asked.keys():
            raise BadQuestion("a save needs the text, and the version that it replaces")
        for _try in range(_TRIES):
            if (editable := self._editable()) is None:
                return {"gone": True}
            if conflict := self._conflict(editable):
                return conflict
            is_saved = editable.save(self._draft)
            del self._translations
            if is_saved and (saved := self._editable()):
                return {"saved": entry_view(saved)}
        busy = Fault(editable.path if editable else Path(), 0, "this file keeps changing")
        return {"refused": [fault_view(busy)]}

    def _next(self) -> Json:
        """That needs work, in the book's order and round again from its start."""
        for name, message in self._following():
            found = self._translations.find(name, message)
            if found.state != "translated" or found.faults:
                return self._whereabouts(name, message)
        return {}

    def _following(self) -> Iterator[tuple[str, Message]]:
        names, here = list(self._extraction.catalogs), self._messages(self._catalog)
        start = names.index(self._catalog) + 1 if here else 0
        passages, passage = [each.passage for each in here], self._given("passage", "")
        at = passages.index(passage) if passage in passages else 0
        after = at + (passage in passages and not self._given("inclusive", False))
        yield from ((self._catalog, each) for each in here[after:])
        pages = report(self._translations, self._extraction).pages
        for name in [*names[start:], *names[: max(start - 1, 0)]]:
            counts = pages[name].messages
            if pages[name].faults or counts["translated"] < sum(counts.values()):
                yield from ((name, each) for each in self._messages(name))
        yield from ((self._catalog, each) for each in here[:at])

    def _locate(self) -> Json:
        """The message whose entry a fault is in."""
        path, line = Path(self._given("path", "")), self._given("line", 0)
        for name in self._extraction.catalogs:
            for message in self._messages(name) if path in self._translations.paths(name) else ():
                found = self._translations.find(name, message)
                if found.path == path and found.entry and found.entry.line == line:
                    return self._whereabouts(name, message)
        return {}

    def _whereabouts(self, name: str, message: Message) -> Json:
        """Several pages may share a catalog, and not every message is among a page's passages."""

        def nearness(page: str) -> tuple[bool, bool]:
            shown = [each.message for each in self._extraction.passages[page][1]]
            return message in shown, any(each.path == message.path for each in shown)

        pages = [page for page, (its, _) in self._extraction.passages.items() if its == name]
        page = max(pages, key=nearness, default="")
        return {"catalog": name, "passage": message.passage, "page": page}

    def _review(self) -> Json:
        """The review page at this path below its folder, for a site whose last build failed.

        With no "html" in the answer, the page of the last good build is served.
        """
        site = HTML.output(self._book, self._language)
        path = self._given("page", "")
        return {"html": review_page(self._translations, self._extraction, site, path)}
