"""A record stays fresh when its script's header comes to state what the record already holds."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from proofbook.measuring.fingerprint import fingerprint, normalised
from proofbook.measuring.header import Header, HeaderError, read_header
from proofbook.measuring.pins import canonical_pin, package_name
from proofbook.measuring.record import Record

_KEYS = {"dependencies", "requires-python"}


def predates_dependencies(
    record: Record, script: bytes, files: Mapping[str, bytes], pins: Mapping[str, str]
) -> bool:
    """Whether it is of this very script, less `dependencies` and `requires-python` that it met."""
    packages = record.depends.packages
    earlier = earlier_scripts(record, script, pins)
    return any(fingerprint(each, files, packages, pins) == record.fingerprint for each in earlier)


def earlier_scripts(record: Record, script: bytes, pins: Mapping[str, str]) -> Iterator[bytes]:
    """What the script may have been before those keys were put at the top of its header."""
    text = normalised("script.py", script).decode("utf-8", "surrogateescape")
    try:
        header = read_header(text)
    except HeaderError:
        return
    if not _was_met(header, record, pins) or _prints_its_lines(record):
        return
    lines, size = text.split("\n"), len(header.lines)
    end = next((n for n, line in enumerate(header.lines) if line.startswith("[")), size)
    if header.table.keys() - _KEYS - {"tool"} or _has_tool(header.lines[:end]):
        return
    above, below = lines[: header.start], lines[header.start + end :]
    earlier = [above + below]
    if end == size:  # the whole header is new, perhaps with an empty line after it
        earlier += [above[:-1] + below[1:], above[:-1] + below[1 + (below[1:2] == [""]) :]]
    yield from ("\n".join(each).encode("utf-8", "surrogateescape") for each in earlier)


def _has_tool(lines: list[str]) -> bool:
    """Options can be written as dotted keys, above any table. None may be passed over."""
    import tomllib

    try:
        return "tool" in tomllib.loads("\n".join(lines))
    except tomllib.TOMLDecodeError:
        return True


def _was_met(header: Header, record: Record, pins: Mapping[str, str]) -> bool:
    """Each dependency is a pin that the fingerprint holds, and Python was not too old."""
    listed = header.table.get("dependencies", [])
    floor = re.fullmatch(
        r">= *(\d{1,3})\.(\d{1,3})", str(header.table.get("requires-python", ">=3.0"))
    )
    ran = re.match(r"(\d{1,3})\.(\d{1,3})", record.machine.python)
    if _KEYS.isdisjoint(header.table) or not isinstance(listed, list) or not floor or not ran:
        return False
    held = {package_name(each) for each in record.depends.packages} & pins.keys()
    lines = {line for package in held for line in pins[package].split("\n")}
    is_new_enough = [*map(int, ran.groups())] >= [*map(int, floor.groups())]
    return is_new_enough and all(canonical_pin(str(each)) in lines for each in listed)


def _prints_its_lines(record: Record) -> bool:
    """As a stack or a profile does. A longer header would make those numbers wrong."""
    place = rf'\b{re.escape(record.name)}\.py(:|\(|", line )\d'
    return bool(re.search(place, f"{record.output}{record.values}"))
