"""What a message's values and references print, in the source's language or in the edition's."""

from __future__ import annotations

import posixpath
from functools import partial
from html import escape
from types import SimpleNamespace

from markupsafe import Markup

from proofbook.base.files import digest
from proofbook.formats.html.review.preview import preview
from proofbook.formats.shared.mathml import to_mathml
from proofbook.formats.shared.tex import Macros, MathError
from proofbook.measuring.quoting import QuoteError, quote
from proofbook.measuring.wording import ROLES, word_for
from proofbook.translations.inline.spans import BLOCKS, Span, split_target
from proofbook.translations.lookup import Translations
from proofbook.translations.message import SUBSTITUTION, Extraction
from proofbook.translations.report import Progress

#: The page that asks, whether for the source's text, the kind of markup, and its content.
Question = tuple[str, bool, str, str]
#: By passage, or by a substitution's note: the spans of the source, and those that are published.
_Names = dict[str, tuple[list[Span], list[Span]]]


class Wording:
    def __init__(self, translations: Translations, found: Extraction, progress: Progress) -> None:
        self._translations, self._found, self._progress = translations, found, progress
        self._outline, self._book = found.outline, translations.book
        self._macros = Macros(SimpleNamespace(**found.outline.math))
        self._names: dict[str, _Names] = {}
        self._answers: dict[Question, str | None] = {}
        #: All that was needed from beyond a catalog. While the answers hold, so do its pages.
        self.asked: dict[Question, str | None] = {}
        self.pages_of: dict[str, list[str]] = {}  # by catalog
        for page, outline in found.outline.pages.items():
            self.pages_of.setdefault(outline.catalog, []).append(page)

    def html(
        self, spans: list[Span], kind: str, page: str, is_source: bool, is_sound: bool = True
    ) -> Markup:
        if len(spans) == 1 and spans[0].kind == "text" and kind not in BLOCKS:
            return Markup(escape(spans[0].text))
        value = partial(self.ask, "", is_source, "measured")
        formula = self._formula if is_sound else None
        return preview(spans, kind, value, partial(self.ask, page, is_source), formula)

    def ask(self, page: str, is_source: bool, kind: str, content: str) -> str | None:
        question = page, is_source, kind, content
        if question not in self._answers:
            try:
                self._answers[question] = self._answer(*question)
            except QuoteError:
                self._answers[question] = None
        self.asked[question] = self._answers[question]
        return self.asked[question]

    def title(self, page: str, anchor: str = "", is_source: bool = False) -> str | None:
        outline = self._outline.pages.get(page)
        if outline is None or anchor not in outline.titles:
            return None
        return self._words(outline.catalog, outline.titles[anchor], is_source)

    def _answer(self, page: str, is_source: bool, kind: str, content: str) -> str | None:
        book, outline = self._book, self._outline
        language = book.source_language if is_source else self._translations.language
        if kind == "measured":
            return quote(book.proofs, content, book.marks_language(language))
        title, target = split_target(content)
        if kind in ROLES:
            return word_for(book.proofs, kind, title, target or "", language)
        if (own := outline.pages.get(page)) is None:
            return None
        if kind == "cite":
            keys = map(str.strip, content.split(","))
            return f"[{', '.join(own.marks.get((kind, key), key) for key in keys)}]"
        if kind == "footnote":
            return own.marks.get((kind, content)) or own.marks.get((kind, content[1:].lower()))
        if kind == "substitution":
            words = self._words(own.catalog, f"{SUBSTITUTION}{content}.", is_source)
            return words or own.marks.get((kind, content))
        if kind == "eq":
            return (found := outline.numbers.get(f"eq {content}")) and f"({found[1]})"
        if kind == "numref":
            if not (found := outline.numbers.get(label := (target or content).lower())):
                return None
            formats = (
                outline.formats.get((e.folder, found[0])) for e in (language, *book.languages)
            )
            form = title if target else next(filter(None, formats), "%s")
            name = self.title(*outline.labels[label], is_source) if "{name}" in form else ""
            form = form.replace("%s", found[1]).replace("{number}", found[1])
            return form.replace("{name}", name or "")
        return title if target else self._linked(page, kind, content, is_source)

    def _linked(self, page: str, kind: str, address: str, is_source: bool) -> str | None:
        """The title of the page, label or heading that a link with no words leads to."""
        address = address.removeprefix("project:")
        if kind != "doc" and (place := self._outline.labels.get(address.lstrip("#").lower())):
            return self.title(*place, is_source)
        path, _, anchor = address.partition("#")
        name = posixpath.normpath(posixpath.join("/", page, "..", path))[1:] if path else page
        name = name if name in self._outline.pages else posixpath.splitext(name)[0]
        return self.title(name, anchor, is_source)

    def _words(self, catalog: str, name: str, is_source: bool) -> str | None:
        if (both := self._names_in(catalog).get(name)) is None:
            return None
        value = partial(self.ask, "", is_source, "measured")
        return preview(both[not is_source], "", value).striptags()

    def _names_in(self, catalog: str) -> _Names:
        """Kept apart, so that a link to a page does not cost a reading of its catalog."""
        if catalog in self._names or catalog not in self._progress.pages:
            return self._names.get(catalog, {})
        pages = (self._outline.pages[page] for page in self.pages_of[catalog])
        titles = {passage for page in pages for passage in page.titles.values()}

        def make() -> _Names:
            names: _Names = {}
            for message in self._found.catalogs[catalog]:
                is_value = message.comment.startswith(SUBSTITUTION)
                if is_value or message.passage in titles:
                    found = self._translations.find(catalog, message)
                    source = found.verdict.source
                    name = message.comment.partition("\n")[0] if is_value else message.passage
                    names[name] = source, found.verdict.spans if found.text else source
            return names

        slot = f"titles {self._translations.language.folder} {catalog}"
        key = digest(self._progress.pages[catalog].key, *sorted(titles))
        self._names[catalog] = self._translations.cache.remember(slot, key, make)
        return self._names[catalog]

    def _formula(self, tex: str) -> str | None:
        try:
            return to_mathml(tex, False, self._macros)
        except MathError:
            return None
