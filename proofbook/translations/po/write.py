"""From a catalog to its bytes. What has not changed stays exactly as it was typed."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from proofbook.translations.po import Catalog, Entry, Saved
from proofbook.translations.po.wrapping import UNWRAPPED, Wrapping, typed_parts, wrapping_of


class Layout(NamedTuple):
    wrapping: Wrapping = UNWRAPPED
    one_place_a_line: bool = False


def field_lines(catalog: Catalog, keyword: str, text: str) -> list[str]:
    """One field, such as a msgstr, as the tool that saved this catalog would write it.

    The lines have no ends: `catalog.saved` gives them theirs, and their encoding.
    """
    return wrapping_of([catalog]).field(keyword, text)


def catalog_bytes(catalog: Catalog, layout: Layout | None = None) -> bytes:
    """New and changed entries are laid out as the others are, unless a layout is given."""
    entries = [catalog.header, *catalog.entries] if catalog.header else catalog.entries
    layout = layout or Layout(wrapping_of([catalog]))
    try:
        return catalog.saved.encode(_joined(entries, catalog, layout))
    except UnicodeEncodeError:  # the source has a character that the old charset lacks
        entries = [replace(entry, source="", was=None) for entry in entries]
        entries[0].msgstr = re.sub(r"(?i)(charset=)[\w.:-]+", r"\1UTF-8", entries[0].msgstr)
        return Saved(newline=catalog.saved.newline).encode(_joined(entries, catalog, layout))


def _joined(entries: list[Entry], catalog: Catalog, layout: Layout) -> str:
    blocks = [
        "\n" * each.gap + (each.source or "\n".join(_lines(each, layout))) for each in entries
    ]
    blocks += [f"\n{catalog.trailer}"] if catalog.trailer else []
    return "\n".join(blocks).lstrip("\n").join(catalog.margins)


def _lines(entry: Entry, layout: Layout) -> Iterator[str]:
    was = entry.was or Entry("")
    before, typed = _parts(was), typed_parts(was)
    for name, value in _parts(entry).items():
        is_field = name.startswith("msg") or name == "previous"
        if name not in typed or before.get(name) != value:
            yield from _part(name, value, entry.obsolete, layout)
        elif is_field and entry.obsolete != was.obsolete:
            yield from (_turned(line.strip(), entry.obsolete) for line in typed[name])
        else:
            yield from typed[name]


def _parts(entry: Entry) -> dict[str, Any]:
    notes = ("comments", "extracted", "references", "flags", "previous")
    parts = {name: getattr(entry, name) for name in notes}
    parts |= {"msgctxt": entry.context, "msgid": entry.msgid, "msgid_plural": entry.plural}
    if entry.plural is None:
        parts["msgstr"] = entry.msgstr
    else:
        forms = (entry.msgstr, *entry.plural_msgstrs)
        parts |= {f"msgstr[{index}]": form for index, form in enumerate(forms)}
    return {name: value for name, value in parts.items() if value not in (None, ())}


def _part(name: str, value: Any, obsolete: bool, layout: Layout) -> list[str]:
    wrapping = layout.wrapping
    if name == "comments":
        return [f"# {comment}" if comment else "#" for comment in value]
    if name == "extracted":
        width = wrapping.width if wrapping.tool == "babel" else 0
        return [f"#. {line}" for note in value for line in _filled(note, width)]
    if name == "references":
        width = wrapping.width - 3 * (wrapping.tool == "gettext")
        lines = value if layout.one_place_a_line else _filled(" ".join(value), width)
        return [f"#: {line}" for line in lines]
    if name == "flags":
        return [f"#, {', '.join(value)}"]
    if name == "previous":
        return wrapping.field("msgid", value, "#~| " if obsolete else "#| ")
    return wrapping.field(name, value, "#~ " if obsolete else "")


def _filled(text: str, width: int) -> list[str]:
    if width <= 0:
        return [text]
    return textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)


def _turned(line: str, obsolete: bool) -> str:
    """A line of a current entry as that of an obsolete one, or the other way."""
    if line.startswith(("#|", "#~|")):
        return ("#~|" if obsolete else "#|") + line.partition("|")[2]
    return f"#~ {line}" if obsolete else line.removeprefix("#~").lstrip()
