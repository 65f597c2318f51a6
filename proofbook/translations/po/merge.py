"""Bringing one catalog's entries up to date with the source, losing no one's work."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from proofbook.translations.po import Entry, single_spaced
from proofbook.translations.po.matching import closest


def merge(
    old: Sequence[Entry], template: Sequence[Entry], moved: Mapping[str, Entry]
) -> list[Entry]:
    """An entry for each of the template's, then the obsolete ones.

    `moved` holds, by key, the translations whose source has left another page.
    """
    existing = _without_duplicates(old)
    kept = {blank.key: existing.pop(blank.key, None) for blank in template}
    fresh = [blank for blank in template if not kept[blank.key] and blank.key not in moved]
    donors = [entry for entry in existing.values() if entry.msgstr and entry.plural is None]
    donors.sort(key=lambda entry: entry.obsolete)
    matches = closest([blank.msgid for blank in fresh], [donor.msgid for donor in donors])
    for blank, match in zip(fresh, matches, strict=True):
        if match is not None:
            kept[blank.key] = _outdated(donors[match], blank)
            existing.pop(donors[match].key, None)
    current = [_placed(kept[b.key] or _copied(moved.get(b.key, b)), b) for b in template]
    # In the order of the file, so that a second update finds nothing to move.
    return current + [_retired(entry) for entry in existing.values() if _holds_work(entry)]


def same_entries(these: Sequence[Entry], those: Sequence[Entry]) -> bool:
    """Editors are free to put the obsolete entries anywhere."""

    def ordered(entries: Sequence[Entry]) -> list[Entry]:
        return sorted(entries, key=lambda entry: entry.obsolete)

    return ordered(these) == ordered(those)


def _without_duplicates(entries: Sequence[Entry]) -> dict[str, Entry]:
    """gettext refuses a msgid that comes twice, so what the second one adds becomes comments."""
    alike: dict[str, list[Entry]] = {}
    for entry in sorted(entries, key=lambda entry: entry.obsolete):
        alike.setdefault(entry.key, []).append(entry)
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
    return replace(first, comments=tuple(comments), flags=tuple(flags), source="")


def _outdated(donor: Entry, blank: Entry) -> Entry:
    if single_spaced(donor.key) == single_spaced(blank.key):
        return replace(donor, msgid=blank.msgid, source="")
    # After two changes, the translator needs the source that the translation was written for.
    previous = donor.previous if donor.fuzzy and donor.previous else donor.msgid
    flags = donor.flags if donor.fuzzy else ("fuzzy", *donor.flags)
    return replace(
        donor, msgid=blank.msgid, context=blank.context, previous=previous, flags=flags, source=""
    )


def _copied(entry: Entry) -> Entry:
    return replace(entry, source="")  # its file may have had another charset


def _placed(entry: Entry, blank: Entry) -> Entry:
    def notes(each: Entry) -> tuple[str, str]:
        # Editors wrap these lines as they like.
        return "".join("".join(each.extracted).split()), "".join(each.references)

    if not entry.obsolete and notes(entry) == notes(blank):
        return entry
    return replace(
        entry, extracted=blank.extracted, references=blank.references, obsolete=False, source=""
    )


def _holds_work(entry: Entry) -> bool:
    return bool(entry.obsolete or entry.msgstr or entry.comments or any(entry.plural_msgstrs))


def _retired(entry: Entry) -> Entry:
    if entry.obsolete:
        return entry
    return replace(entry, obsolete=True, extracted=(), references=(), source="")
