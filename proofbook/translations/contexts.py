"""Translations that are passed over for their msgctxt alone."""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set

from proofbook.base.faults import Fault
from proofbook.base.kinds import warning
from proofbook.translations.message import Message
from proofbook.translations.po import Catalog, entry_key


def stray_contexts(
    catalogs: Sequence[Catalog], messages: Sequence[Message], absent: Set[str]
) -> Iterator[Fault]:
    """Some tools give each entry a msgctxt of their own. `absent` are the keys with no entry."""
    if not absent:
        return
    keys = {message.key for message in messages}
    lacking = {entry_key(message.text) for message in messages if message.key in absent}
    for catalog in catalogs:
        stray = [
            entry
            for entry in catalog.entries
            if entry.translated and not entry.obsolete and entry.key not in keys
            if entry_key(entry.msgid) in lacking
        ]
        if stray:
            more = f", nor are {len(stray) - 1} more" if stray[1:] else ""
            problem = (
                f"this translation is not used{more}, as the source has another msgctxt or none"
            )
            advice = "`proofbook update` carries translations over"
            yield warning(catalog.path, stray[0].line, f"{problem}; {advice}", "catalog")
