"""A translated {term} role leads to the same glossary entry as the one in its source."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from proofbook.translations.inline.spans import Span, split_target
from proofbook.translations.rules.pieces import term_key

#: By the `term_key` of a headword or of its translation: the source's headwords that it may mean.
Glossary = Mapping[str, list[str]]


def make_glossary(pairs: Iterable[tuple[list[Span], list[Span]]]) -> Glossary:
    """From each headword and its translation."""
    glossary: dict[str, list[str]] = {}
    for ours, theirs in sorted((printed(a), printed(b)) for a, b in pairs):
        glossary.setdefault(term_key(ours), []).append(ours)
        glossary.setdefault(term_key(theirs), []).insert(0, ours)
    return glossary


def printed(headword: list[Span]) -> str:
    """Without its markup, and without its key for the index."""
    shown = (span.text for span in headword if span.kind in {"text", "escaped", "code", "role"})
    return " ".join("".join(shown).split()).partition(" : ")[0]


def term_targets(spans: list[Span]) -> list[str]:
    """The terms that the roles lead to, as they are typed."""
    roles = (span for span in spans if span.kind == "role" and span.name in {"term", "std:term"})
    return list(dict.fromkeys(split_target(role.text)[1] or role.text for role in roles))


def misnamed_terms(spans: list[Span], source: list[Span], glossary: Glossary) -> Iterator[str]:
    """A role that leads to one entry of the glossary, and shows the word for another."""
    ours = {term_key(split_target(span.text)[0]) for span in source if span.kind == "role"}
    for role in (span for span in spans if span.kind == "role" and span.name == "term"):
        shown, target = split_target(role.text)
        meant, led_to = (set(glossary.get(term_key(each or ""), ())) for each in (shown, target))
        if meant and led_to and not meant & led_to and not ours & set(map(term_key, meant)):
            other = f"for {min(meant)!r} in the glossary"
            yield f"{shown!r} stands for {min(led_to)!r} here, and {other}"


def resolve_terms(
    source: list[str], translated: list[str], glossary: Glossary
) -> tuple[dict[str, str], list[str]]:
    """The headword for the `term_key` of each target that the translation typed, and the faults."""
    wanted = {term_key(term): term for term in source}
    found = {}
    for key in map(term_key, translated):
        # Where two entries have one translation, the one that the source leads to wins.
        choices = sorted(glossary.get(key, ()), key=lambda each: term_key(each) not in wanted)
        if choices or key in wanted:
            found[key] = wanted.get(key) or choices[0]
    reached = set(map(term_key, found.values()))
    missed = [term for key, term in wanted.items() if key not in reached]
    unknown = [typed for typed in translated if term_key(typed) not in found]
    # An inflected form is not in the glossary. Guess only when there is no choice.
    if len(missed) == len(unknown) == 1:
        return found | {term_key(unknown[0]): missed[0]}, []
    choice = " or ".join(missed) or "source term"
    problems = [
        f"{typed!r} is not in the glossary; name its entry, as in {{term}}`{typed} <{choice}>`"
        for typed in unknown
    ]
    return found, problems or [f"no {{term}} role leads to {term!r}" for term in missed]
