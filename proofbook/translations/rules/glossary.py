"""A translated {term} role leads to the same glossary entry as the English one.

A `glossary` holds the message of each English headword, and its translation or else itself.
"""

from __future__ import annotations

import re
from collections.abc import Mapping

from proofbook.translations.rules.pieces import split_target, term_key

# Code comes first, so that a role which is only shown as an example is passed over.
_TERM = re.compile(
    r"(?:\{(?:std:)?term\}|:(?:std:)?term:)`(?P<content>[^`]+)`|(`+)(?!`).*?(?<!`)\2(?!`)",
    re.DOTALL,
)


def term_targets(text: str) -> list[str]:
    """The terms that the roles in this text lead to, as they are typed."""
    return [split_target(content)[1] or content for content in _contents(text)]


def with_english_targets(english: str, translation: str, glossary: Mapping[str, str]) -> str:
    """Rewrite {term}`步长` as {term}`步长 <stride>`."""
    if "term" not in translation:
        return translation
    targets = _resolve(english, translation, glossary)

    def rewritten(found: re.Match[str]) -> str:
        if not found["content"]:
            return found[0]
        title, typed = split_target(found["content"])
        target = targets.get(typed or title)
        if target is None or target == (typed or title):
            return found[0]
        return f"{found[0].partition('`')[0]}`{title} <{target}>`"

    return _TERM.sub(rewritten, translation)


def term_problems(english: str, translation: str, glossary: Mapping[str, str]) -> list[str]:
    """What only the glossary can show: a role that leads nowhere, or to another entry."""
    if "term" not in translation:
        return []
    targets = _resolve(english, translation, glossary)
    reached = {term_key(target) for target in targets.values() if target}
    missed = [term for term in term_targets(english) if term_key(term) not in reached]
    unknown = [typed for typed, target in targets.items() if target is None]
    choice = " or ".join(dict.fromkeys(missed)) or "English term"
    problems = [
        f"{typed!r} is not in the glossary; name its entry, as in {{term}}`{typed} <{choice}>`"
        for typed in unknown
    ]
    return problems or [f"no {{term}} role leads to {term!r}" for term in dict.fromkeys(missed)]


def _headword(message: str) -> str:
    """As it is printed: without its key for the index, and without markup."""
    return re.sub(r"\{[\w:]+\}(?=`)|`|\*", "", re.split(" +: +", message)[0])


def _contents(text: str) -> list[str]:
    return [found["content"] for found in _TERM.finditer(text) if found["content"]]


def _resolve(english: str, translation: str, glossary: Mapping[str, str]) -> dict[str, str | None]:
    """The English term for each target that the translation typed, or None."""
    wanted = {term_key(term): term for term in term_targets(english)}
    pairs = [(_headword(ours), _headword(theirs)) for ours, theirs in sorted(glossary.items())]
    # Where two entries have one translation, the one that the English leads to comes last and wins.
    pairs.sort(key=lambda pair: term_key(pair[0]) in wanted)
    known = {term_key(ours): ours for ours, _ in pairs}
    known |= {term_key(theirs): ours for ours, theirs in pairs} | wanted
    targets = {typed: known.get(term_key(typed)) for typed in term_targets(translation)}
    reached = {term_key(target) for target in targets.values() if target}
    missed = [term for key, term in wanted.items() if key not in reached]
    unknown = [typed for typed, target in targets.items() if target is None]
    # An inflected form is not in the glossary. Guess only when there is no choice.
    if len(missed) == len(unknown) == 1:
        targets[unknown[0]] = missed[0]
    return targets
