"""From a catalog to its bytes. An entry that has not changed stays exactly as it was typed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from proofbook.translations.po import Catalog, Entry, Saved

_ESCAPES = str.maketrans(
    {raw: f"\\{letter}" for raw, letter in zip('\n\t\r\a\b\f\v\\"', 'ntrabfv\\"', strict=True)}
)


def catalog_bytes(catalog: Catalog) -> bytes:
    entries = [catalog.header, *catalog.entries] if catalog.header else catalog.entries
    try:
        return catalog.saved.encode(_joined(entries, catalog.trailer))
    except UnicodeEncodeError:  # the source has a character that the old charset lacks
        entries = [replace(entry, source="") for entry in entries]
        entries[0].msgstr = re.sub(r"(?i)(charset=)[\w.:-]+", r"\1UTF-8", entries[0].msgstr)
        return Saved(newline=catalog.saved.newline).encode(_joined(entries, catalog.trailer))


def _joined(entries: list[Entry], trailer: str) -> str:
    blocks = [entry.source or "\n".join(_lines(entry)) for entry in entries]
    return "\n\n".join(filter(None, [*blocks, trailer])) + "\n"


def _lines(entry: Entry) -> Iterator[str]:
    yield from (f"# {comment}" if comment else "#" for comment in entry.comments)
    yield from (f"#. {comment}" for comment in entry.extracted)
    if entry.references:
        yield f"#: {' '.join(entry.references)}"
    if entry.flags:
        yield f"#, {', '.join(entry.flags)}"
    if entry.previous is not None:
        yield from _field("#~| " if entry.obsolete else "#| ", "msgid", entry.previous)
    fields = {"msgctxt": entry.context, "msgid": entry.msgid, "msgid_plural": entry.plural}
    if entry.plural is None:
        fields["msgstr"] = entry.msgstr
    else:
        forms = (entry.msgstr, *entry.plural_msgstrs)
        fields |= {f"msgstr[{index}]": form for index, form in enumerate(forms)}
    for keyword, text in fields.items():
        if text is not None:
            yield from _field("#~ " if entry.obsolete else "", keyword, text)


def _field(prefix: str, keyword: str, text: str) -> Iterator[str]:
    """Lines are never wrapped, so that a search finds any phrase and a diff shows one entry."""
    lines = re.findall(r"[^\n]*\n|[^\n]+", text)
    first = lines.pop() if len(lines) == 1 else ""
    yield f'{prefix}{keyword} "{first.translate(_ESCAPES)}"'
    yield from (f'{prefix}"{line.translate(_ESCAPES)}"' for line in lines)
