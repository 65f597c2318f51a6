"""Bringing one catalog's entries up to date with the source, losing no one's work."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import replace
from itertools import pairwise

from proofbook.translations.po import Entry, entry_key, single_spaced
from proofbook.translations.po.matching import closest
from proofbook.translations.po.neighbours import in_same_place

#: Starts the author's note, which is the last of an entry's `#.` lines.
NOTE = "TRANSLATORS:"
BRACES = "python-brace-format"
_UUID = re.compile("[0-9a-f]{32}")
_MOSTLY = 0.8
_SORTED_BY_CHANCE = 4  # entries, of which more are hardly in order unless someone sorted them


def merge(
    old: Sequence[Entry],
    template: Sequence[Entry],
    moved: Mapping[str, Entry],
    arrived: Set[str] = frozenset(),
    owns_notes: bool = True,
) -> list[Entry]:
    """An entry for each of the template's, and the obsolete ones, in the catalog's order.

    `moved` holds, by key, the translations whose source has left another page, and `arrived` the
    keys that some page has gained. Without `owns_notes`, `#.` and `#:` lines are another tool's.
    """
    blanks = {blank.key: blank for blank in template}
    current = [entry.key for entry in old if not entry.obsolete]
    if len(current) == len(blanks) and blanks.keys() == set(current):
        return [e if e.obsolete else _noted(e, blanks[e.key], owns_notes) for e in old]
    existing = _without_duplicates(old)
    donors = _donors(existing, blanks, moved, arrived)
    made, heirs = {}, dict[str, str]()
    for key, blank in blanks.items():
        if (entry := existing.get(key)) and not entry.obsolete:
            made[key] = _noted(entry, blank, owns_notes)
        elif donor := donors.get(key):
            made[key] = _placed(_inherited(donor, blank), blank)
            if donor.key not in blanks:
                heirs.setdefault(donor.key, key)
        else:
            made[key] = _placed(entry or _copied(moved.get(key, blank)), blank)
    if owns_notes and _follows(current, blanks):  # as it was written, but for what has moved since
        existing = {key: e for key, e in existing.items() if not (key in made or key in heirs)}
        return [*made.values(), *_in_order(existing, {}, {})]
    return _in_order(existing, made, heirs)


def same_entries(these: Sequence[Entry], those: Sequence[Entry]) -> bool:
    """Editors are free to put the obsolete entries anywhere."""

    def ordered(entries: Sequence[Entry]) -> list[Entry]:
        return sorted(entries, key=lambda entry: entry.obsolete)

    return ordered(these) == ordered(those)


def _donors(
    existing: dict[str, Entry],
    blanks: dict[str, Entry],
    moved: Mapping[str, Entry],
    arrived: Set[str],
) -> dict[str, Entry]:
    """For each new message that has one: the entry of its text, a like text, or its place."""
    usable = [entry for entry in existing.values() if entry.msgstr and entry.plural is None]
    usable.sort(key=lambda entry: entry.obsolete)
    new = [blank for key, blank in blanks.items() if key not in existing]
    donors = dict(_namesakes([blank for blank in new if blank.key not in moved], usable, blanks))
    fresh = [blank for blank in new if blank.key not in moved and blank.key not in donors]
    spare = [entry for entry in usable if entry.key not in blanks]
    matches = closest([blank.msgid for blank in fresh], [entry.msgid for entry in spare])
    donors |= {b.key: spare[n] for b, n in zip(fresh, matches, strict=True) if n is not None}
    if unmatched := {blank.key for blank in fresh} - donors.keys():
        successors = {donor.key: key for key, donor in reversed(donors.items())}
        successors |= {key: key for key in blanks if key in existing}
        before = [
            entry
            for key, entry in existing.items()
            if not entry.obsolete and (key in successors or key not in arrived)
        ]
        if _is_sorted(before, blanks):  # then only the line numbers tell where each one stood
            before = sorted(filter(_line, before), key=_line)
        for blank, entry in in_same_place(before, list(blanks.values()), successors, unmatched):
            if entry.msgstr and entry.plural is None:
                donors[blank.key] = entry
    return donors


def _namesakes(
    new: Sequence[Entry], usable: Sequence[Entry], blanks: Mapping[str, Entry]
) -> Iterable[tuple[str, Entry]]:
    """The same text under another context: at best one that is given up, or else none at all."""
    if all(entry.context is None for entry in (*new, *usable)):
        return
    by_text: dict[str, list[Entry]] = {}
    for entry in usable:
        by_text.setdefault(entry_key(entry.msgid), []).append(entry)
    for blank in new:
        if alike := by_text.get(entry_key(blank.msgid)):
            best = min(alike, key=lambda e: (e.obsolete, e.key in blanks, e.context is not None))
            rivals = (e for e in alike if (e.obsolete, e.key in blanks) == (best.obsolete, False))
            is_given_up = best.key not in blanks and all(e.msgstr == best.msgstr for e in rivals)
            is_sure = is_given_up or best.context is None
            yield blank.key, best if is_sure else _doubted(best)


def _inherited(donor: Entry, blank: Entry) -> Entry:
    heir = donor.changed(msgid=blank.msgid, context=blank.context, gap=1)
    if single_spaced(entry_key(donor.msgid)) == single_spaced(entry_key(blank.msgid)):
        return heir
    # After two changes, the translator needs the source that the translation was written for.
    previous = donor.previous if donor.fuzzy and donor.previous else donor.msgid
    return _doubted(heir).changed(previous=previous)


def _doubted(entry: Entry) -> Entry:
    return entry if entry.fuzzy else entry.changed(flags=("fuzzy", *entry.flags))


def _in_order(
    existing: dict[str, Entry], made: dict[str, Entry], heirs: dict[str, str]
) -> list[Entry]:
    """A reworded entry takes the old one's place, and a new one follows the message before it."""
    seats = {heirs.get(key, key) for key, entry in existing.items() if not entry.obsolete}
    followers, last = dict[str, list[Entry]](), ""
    for key, entry in made.items():
        if key in seats:
            last = key
        else:
            followers.setdefault(last, []).append(entry)
    entries, retired = followers.get("", []), []
    for key, entry in existing.items():
        if (heir := heirs.get(key, key)) in made:
            entries += [] if entry.obsolete else [made[heir], *followers.get(heir, ())]
        elif entry.obsolete:
            entries.append(entry)
        elif entry.msgstr or entry.comments or any(entry.plural_msgstrs):
            retired.append(entry.changed(obsolete=True, extracted=(), references=(), gap=1))
    if _is_sorted([entry for entry in existing.values() if not entry.obsolete], made):
        entries.sort(key=lambda entry: (entry.obsolete, "" if entry.obsolete else entry.msgid))
    return entries + retired


def _is_sorted(entries: Sequence[Entry], source: Iterable[str]) -> bool:
    """By msgid, as `msgcat --sort-output` does it, where the source is not."""
    if len(entries) <= _SORTED_BY_CHANCE or any(a.msgid > b.msgid for a, b in pairwise(entries)):
        return False
    return not all(_steps((entry.key for entry in entries), source))


def _follows(keys: Iterable[str], source: Iterable[str]) -> bool:
    steps = _steps(keys, source)
    return sum(steps) >= _MOSTLY * len(steps)


def _steps(keys: Iterable[str], source: Iterable[str]) -> list[bool]:
    """For each two neighbours, whether the source has them in the same order."""
    ranks = {key: rank for rank, key in enumerate(source)}
    return [a < b for a, b in pairwise(ranks[key] for key in keys if key in ranks)]


def _line(entry: Entry) -> tuple[str, int] | tuple[()]:
    path, _, line = "".join(entry.references[:1]).rpartition(":")
    return (path, int(line)) if line.isdecimal() and len(line) < 10 else ()


def _without_duplicates(entries: Sequence[Entry]) -> dict[str, Entry]:
    """gettext refuses a msgid that comes twice, so what the second one adds becomes comments."""
    current = {entry.key for entry in entries if not entry.obsolete}
    alike = {e.key: list[Entry]() for e in entries if not (e.obsolete and e.key in current)}
    for entry in sorted(entries, key=lambda entry: entry.obsolete):
        alike[entry.key].append(entry)
    return {name: _folded(*each) for name, each in alike.items()}


def _folded(first: Entry, *others: Entry) -> Entry:
    if not others:
        return first
    comments, flags = list(first.comments), list(first.flags)
    known_comments, known_flags = set(comments), {"fuzzy", *flags}
    for entry in others:
        added = [comment for comment in entry.comments if comment not in known_comments]
        if entry.msgstr not in {"", first.msgstr}:
            added += f"Earlier translation: {entry.msgstr}".splitlines()
        comments += added
        flags += [flag for flag in entry.flags if flag not in known_flags]
        known_comments.update(added)
        known_flags.update(entry.flags)
    return first.changed(comments=tuple(comments), flags=tuple(flags))


def _copied(entry: Entry) -> Entry:
    return replace(entry, source="", gap=1)  # its file may have had another charset


def _noted(entry: Entry, blank: Entry, owns_notes: bool) -> Entry:
    """An entry that stays, with the notes of today."""
    extracted, references = blank.extracted, blank.references
    if not owns_notes:
        extracted = entry.extracted[: _note_at(entry)] + extracted[_note_at(blank) :]
        references = entry.references
    # Editors wrap these lines as they like.
    if "".join("".join(extracted).split()) != "".join("".join(entry.extracted).split()):
        entry = entry.changed(extracted=extracted)
    typed = "".join(entry.references)
    if len(typed) != len("".join(references)) or not all(each in typed for each in references):
        entry = entry.changed(references=references)
    return entry


def _note_at(entry: Entry) -> int:
    starts = (n for n, line in enumerate(entry.extracted) if line.startswith(NOTE))
    return next(starts, len(entry.extracted))


def _placed(entry: Entry, blank: Entry) -> Entry:
    """An entry that is new here, or whose text is."""
    flags = dict.fromkeys([*(flag for flag in entry.flags if flag != BRACES), *blank.flags])
    references = (*blank.references, *filter(_UUID.fullmatch, entry.references))
    return entry.changed(
        extracted=blank.extracted, references=references, flags=tuple(flags), obsolete=False
    )
