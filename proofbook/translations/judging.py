"""Everything that can be said of one catalog by itself. It runs only when a verdict is stale."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from unicodedata import normalize

from markdown_it import MarkdownIt

from proofbook.base.faults import Fault, errors
from proofbook.base.languages import Language
from proofbook.translations.inline.markdown import make_parser, tidy
from proofbook.translations.message import GLOSSARY_TERM, Message
from proofbook.translations.po.read import Catalog, Entry
from proofbook.translations.report import Verdict
from proofbook.translations.rules.compare import compare
from proofbook.translations.rules.glossary import term_targets
from proofbook.translations.rules.style import changed_units, prose, typed_numbers, typography
from proofbook.translations.rules.terms import Term, forbidden_renderings


@cache
def _parser(extensions: tuple[str, ...]) -> MarkdownIt:
    return make_parser(extensions)


def judge_catalog(
    catalogs: Sequence[Catalog],
    messages: Sequence[Message],
    language: Language,
    terms: Sequence[Term],
    shipped: Mapping[str, str],
    extensions: Sequence[str],
) -> Verdict:
    """`catalogs` are those of one name, one for each of the book's `locale_dirs`."""
    verdict, md = Verdict(), _parser(tuple(extensions))
    faults = [fault for catalog in catalogs for fault in catalog.faults]
    paths, first = [catalog.path for catalog in catalogs], catalogs[0]
    states: dict[str, str] = {}
    absent = set()
    for message in messages:
        text = normalize("NFC", message.text)
        entries = [catalog.get(text) for catalog in catalogs]
        place = next((n for n, each in enumerate(entries) if each and each.translated), 0)
        catalog, entry = catalogs[place], entries[place]
        if entry and entry.translated:
            found = compare(message, entry, catalog.path, md)
            if errors(found) or states.get(text) == "faulty":
                states[text] = "faulty"
            else:
                states[text] = "translated"
                _note_terms(verdict, message, entry, place)
            faults += [*found, *_warnings(message, entry, catalog.path, language, terms)]
        elif message.is_interface and text in shipped:
            states[text] = "translated"
        else:
            states[text] = "outdated" if entry and entry.msgstr.strip() else "missing"
            if entry is None:
                absent.add(text)
    if absent and first.entries and not errors(first.faults):
        behind = f"it lacks {len(absent)} of the English messages; run `proofbook update`"
        faults.append(Fault(first.path, 1, behind, warning=True))
    verdict.term_uses = list(dict.fromkeys(verdict.term_uses))
    for text, state in states.items():
        verdict.messages[state] += 1
        verdict.words[state] += len(text.split())
    verdict.faults = [
        (paths.index(each.path), each.line, each.message, each.warning)
        for each in dict.fromkeys(faults)
    ]
    return verdict


def _warnings(
    message: Message, entry: Entry, path: Path, language: Language, terms: Sequence[Term]
) -> Iterator[Fault]:
    if entry.deliberate:
        return
    english = prose(message.text, message.kind)
    words = prose(tidy(entry.msgstr, message.kind), message.kind)
    for warning in (
        *typed_numbers(words, message.kind, english),
        *changed_units(message.text, entry.msgstr),
        *forbidden_renderings(terms, english, words),
        *typography(words, language),
    ):
        yield Fault(path, entry.line, warning, warning=True)


def _note_terms(verdict: Verdict, message: Message, entry: Entry, place: int) -> None:
    """Keep what is needed to check {term} roles against a glossary in another catalog."""
    translation = tidy(entry.msgstr, message.kind)
    if message.comment == GLOSSARY_TERM:
        verdict.headwords[message.text] = translation
    checked = message.kind in {"markdown", "rst"} and not entry.deliberate
    if checked and set(term_targets(message.text)) != set(term_targets(translation)):
        verdict.term_uses.append((place, entry.line, message.text, translation))
