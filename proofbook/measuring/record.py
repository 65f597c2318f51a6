"""What one run gave, and the sealed JSON file that keeps it."""

from __future__ import annotations

import dataclasses
import json
import re
from dataclasses import dataclass
from typing import Any

from proofbook.base.files import digest

FORMAT = 1


@dataclass(frozen=True)
class Machine:
    cpu: str
    cores: int
    system: str
    python: str
    gpu: str | None
    packages: dict[str, str]  # the versions that really ran


@dataclass(frozen=True)
class Depends:
    """Where to look for the fingerprint's parts, so that checking it parses no script."""

    modules: list[str]
    inputs: list[str]
    packages: list[str]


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


class DamagedRecord(Exception):
    """The file is not as the tool wrote it."""


class NewerRecord(DamagedRecord):
    """A later release wrote the file, so it is not replaced unasked."""


def dump_record(record: Record) -> str:
    fields = {"format": FORMAT, **dataclasses.asdict(record)}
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
    if version != FORMAT or fields.pop("checksum", None) != _seal(fields):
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
