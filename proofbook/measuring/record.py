"""What one run gave, and the sealed JSON file that keeps it."""

from __future__ import annotations

import dataclasses
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from proofbook.base.files import digest

FORMAT = 2  # the newest. A record is written in the oldest format that can hold it.


@dataclass(frozen=True)
class Machine:
    cpu: str
    cores: int
    system: str
    python: str
    gpu: str | None
    packages: dict[str, str]  # the versions that really ran
    toolchain: list[str] = field(default_factory=list)  # where there is one, `python` is empty

    @property
    def runners(self) -> list[str]:
        """What ran the proof, with versions."""
        return self.toolchain or [f"Python {self.python}"]


@dataclass(frozen=True)
class Depends:
    """Where to look for the fingerprint's parts, so that checking it parses no script."""

    modules: list[str]
    inputs: list[str]
    packages: list[str]
    uses: list[str] = field(default_factory=list)
    parts: dict[str, str] = field(default_factory=dict)  # a digest of each, to say which changed


@dataclass(frozen=True)
class Record:
    name: str
    output: str
    values: dict[str, Any]
    claims: list[str]
    seconds: float
    date: str
    machine: Machine
    depends: Depends
    fingerprint: str
    pictures: dict[str, str] = field(default_factory=dict)  # in base64, by their files' names


class DamagedRecord(Exception):
    """The file is not as the tool wrote it."""


class NewerRecord(DamagedRecord):
    """A later release wrote the file, so it is not replaced unasked."""


def format_of(record: Record) -> int:
    return 2 if record.machine.toolchain or record.depends.uses or record.pictures else 1


def strings_in(value: Any) -> Iterator[str]:
    """Of a record's values, with their keys."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for member in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from strings_in(member)


def dump_record(record: Record) -> str:
    fields = {"format": format_of(record), **dataclasses.asdict(record)}
    if fields["format"] == 1:
        del fields["machine"]["toolchain"], fields["pictures"]
        del fields["depends"]["uses"], fields["depends"]["parts"]
    fields["output"] = record.output.split("\n")  # a line of output is a line of the diff
    return json.dumps({**fields, "checksum": _seal(fields)}, indent=2, ensure_ascii=False) + "\n"


def load_record(name: str, data: bytes) -> Record:
    try:
        fields = json.loads(data.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        if re.search(rb"(?m)^(<{7}|={7}|>{7})", data):
            raise DamagedRecord("holds merge conflict markers") from None
        raise DamagedRecord("is cut short or is not JSON") from None
    version = fields.get("format") if isinstance(fields, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise NewerRecord(f"is of format {version}, and this proofbook reads up to {FORMAT}")
    if version not in (1, 2) or fields.pop("checksum", None) != _seal(fields):
        raise DamagedRecord("was edited by hand: its checksum does not match")
    try:
        del fields["format"]
        fields["output"] = "\n".join(fields["output"])
        fields["machine"] = Machine(**fields["machine"])
        fields["depends"] = Depends(**fields["depends"])
        record = Record(**fields)
    except (KeyError, TypeError):
        raise DamagedRecord("does not have a record's fields") from None
    if record.name != name:
        raise DamagedRecord(f"was made for the proof {record.name}")
    return record


def _seal(fields: dict[str, Any]) -> str:
    # Keys are not sorted: their order in `values` is the order of a drawing's bars.
    return digest(json.dumps(fields, separators=(",", ":")))
