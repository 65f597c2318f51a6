"""What the editor shows of a message, as JSON. Only fields named for it hold HTML."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from proofbook.base.faults import shown_path
from proofbook.cli.serve.entries import Draft, Editable
from proofbook.cli.serve.news import Json, fault_view
from proofbook.formats.html.review.preview import changed_words, preview
from proofbook.measuring.quoting import QuoteError, quote
from proofbook.translations.inline.spans import Span, split_target
from proofbook.translations.lookup import Translations
from proofbook.translations.message import GLOSSARY_TERM, Message
from proofbook.translations.reviewed import is_reviewed, with_review
from proofbook.translations.rules.style import prose
from proofbook.translations.rules.terms import Term, holds_term

_COPIED = {"role", "code", "formula", "footnote", "substitution", "field"}


def entry_view(editable: Editable, former_source: str = "") -> Json:
    message, entry, found = editable.message, editable.entry, editable.found
    previous = former_source or (entry.previous if entry.fuzzy else "")
    line = f":{found.entry.line}" if found.entry else ""
    is_offered = not found.entry and entry.msgstr and not found.is_shipped
    given = f"{message.note}\n{message.comment}".splitlines()
    notes = [*given, *with_review(entry, False).comments]
    return {
        "catalog": editable.name,
        "passage": message.passage,
        "version": editable.version,
        "state": "outdated" if is_offered else found.state,
        "place": shown_path(editable.path) + line,
        "source": message.text,
        "changesHtml": changed_words(previous, message.text) if previous else "",
        "notes": list(filter(None, [message.context, *notes])),
        "terms": list(_terms(editable)),
        "pieces": list(_pieces(editable.translations, found.verdict.source)),
        "text": found.verdict.text if found.is_shipped else entry.msgstr,
        "reviewed": is_reviewed(entry),
        "reason": editable.reason,
    }


def draft_view(editable: Editable, draft: Draft) -> Json:
    found, faults = editable.judged(draft)
    value = partial(_value, editable.translations)
    is_slip = any("has no partner" in each.message for each in faults)  # which nobody means
    excused = editable.judged(draft._replace(reason="any"))[1] if faults and not is_slip else faults
    return {
        "mayBeMeant": len(excused) < len(faults),
        "faults": [fault_view(each) for each in faults],
        "previewHtml": preview(found.verdict.spans, editable.message.kind, value),
    }


def row_view(translations: Translations, name: str, uses: list[Message]) -> Json:
    """Enough to list a message, and to know it by its words where no element names it."""
    found = translations.find(name, uses[0])
    return {
        "catalog": name,
        "passage": uses[0].passage,
        "state": found.state,
        "warns": found.state == "translated" and bool(found.faults),
        "source": _printed(translations, found.verdict.source),
        "text": _printed(translations, found.verdict.spans),
        # A drawing's labels are at the line of its alt text.
        "lines": [f"{each.path}:{each.line}" for each in uses if each.kind in {"alt", "plain"}],
    }


def _printed(translations: Translations, spans: list[Span]) -> str:
    def shown(span: Span) -> str:
        if span.kind != "role":
            return span.typed if span.kind == "field" else span.text
        value = _value(translations, span.text) if span.name == "measured" else None
        return value or split_target(span.text)[0]

    return "".join(map(shown, spans))


def _value(translations: Translations, expression: str) -> str | None:
    book = translations.book
    try:
        return quote(book.proofs, expression, book.marks_language(translations.language))
    except QuoteError:
        return None


def _pieces(translations: Translations, source: list[Span]) -> Iterator[Json]:
    for span in dict.fromkeys(source):
        if span.kind in _COPIED and span.typed:
            is_value = span.kind == "role" and span.name == "measured"
            yield {"typed": span.typed, "value": is_value and _value(translations, span.text)}


def _terms(editable: Editable) -> Iterator[Json]:
    """Those of the term list, and then the glossary's headwords."""
    translations, said = editable.translations, set[str]()
    words = prose(editable.found.verdict.source, editable.message.kind).casefold()
    for term in [*translations.terms[0], *_headwords(editable)]:
        likely = (form for form in term.source if form.casefold().split()[0] in words)
        if term.source[0].casefold() not in said and any(holds_term(words, f) for f in likely):
            said.update(form.casefold() for form in term.source)
            yield {"source": term.source[0], "write": term.write, "never": term.never}


def _headwords(editable: Editable) -> Iterator[Term]:
    for name, messages in editable.extraction.catalogs.items():
        for message in messages:
            if message.comment.startswith(GLOSSARY_TERM) and message.key != editable.message.key:
                found = editable.translations.find(name, message)
                ours, theirs = (
                    _printed(editable.translations, spans).partition(" : ")[0].strip()
                    for spans in (found.verdict.source, found.verdict.spans)
                )
                if found.text and ours:
                    yield Term((ours,), (theirs,), ())
