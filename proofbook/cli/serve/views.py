"""What the editor shows of a message, as JSON. Only fields named for it hold HTML."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from proofbook.base.faults import shown_path
from proofbook.cli.serve.entries import Draft, Editable
from proofbook.cli.serve.news import Json, fault_view
from proofbook.formats.html.review.preview import changed_words, preview
from proofbook.measuring.quoting import QuoteError, quote
from proofbook.translations.inline.spans import GAP, Span
from proofbook.translations.lookup import Found, Translations
from proofbook.translations.message import GLOSSARY_TERM, Message
from proofbook.translations.reviewed import is_reviewed, with_review
from proofbook.translations.rules.style import prose
from proofbook.translations.rules.terms import Term, _holds

_COPIED = {"role", "code", "formula", "footnote", "substitution", "field"}


def entry_view(editable: Editable, former_source: str = "") -> Json:
    message, entry, found = editable.message, editable.entry, editable.found
    previous = former_source or (entry.previous if entry.fuzzy else "")
    line = f":{found.entry.line}" if found.entry else ""
    is_offered = not found.entry and entry.msgstr and not found.is_shipped
    notes = [*message.comment.splitlines(), *with_review(entry, False).comments]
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
    return {
        "faults": [fault_view(each) for each in faults],
        "previewHtml": preview(found.verdict.spans, editable.message.kind, value),
    }


def row_view(name: str, message: Message, found: Found) -> Json:
    """Enough to list a message, and to know it by its words where no element names it."""
    return {
        "catalog": name,
        "passage": message.passage,
        "state": found.state,
        "warns": found.state == "translated" and bool(found.faults),
        "source": _printed(found.verdict.source),
        "text": _printed(found.verdict.spans),
        "group": f"{message.path}:{message.line}",  # a drawing's labels share it with its alt text
    }


def _printed(spans: list[Span]) -> str:
    return "".join(span.typed if span.kind == "field" else span.text for span in spans)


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
        if term.source[0].casefold() not in said and any(_holds(words, f) for f in likely):
            said.update(form.casefold() for form in term.source)
            yield {"source": term.source[0], "write": term.write, "never": term.never}


def _headwords(editable: Editable) -> Iterator[Term]:
    for name, messages in editable.extraction.catalogs.items():
        for message in messages:
            if message.comment.startswith(GLOSSARY_TERM) and message.key != editable.message.key:
                found = editable.translations.find(name, message)
                ours, theirs = (
                    _printed(spans).partition(" : ")[0].replace(GAP, "").strip()
                    for spans in (found.verdict.source, found.verdict.spans)
                )
                if found.text and ours:
                    yield Term((ours,), (theirs,), ())
