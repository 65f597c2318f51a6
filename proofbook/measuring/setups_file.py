"""One proof's run on another set-up, and its file. That comes from a stranger: trust none of it."""

from __future__ import annotations

import dataclasses
import datetime
import json
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from proofbook.base.files import digest
from proofbook.measuring.record import DamagedRecord, Machine

FORMAT = 1
FILE_BYTES = 4 * 2**20
LABEL_CHARACTERS = 120  # of a processor's name, a version and the like
RESULTS = ("passed", "failed", "crashed", "unavailable")
_DEPTH, _DIGITS = 32, 1000  # as for a proof's own values
_PACKAGES, _TOOLS = 200, 20
_UNPRINTABLE = re.compile("[\0-\b\v-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Run:
    name: str  # the proof's
    result: str
    held: list[str]
    failed: list[str]
    values: dict[str, Any]
    date: str
    machine: Machine
    fingerprint: str  # of the script and its inputs, and of no package
    helpers: dict[str, str]  # a digest of each


def dump_run(run: Run) -> str:
    fields = {"format": FORMAT, **dataclasses.asdict(run)}
    fields["machine"] = {key: fields["machine"][key] for key in _MACHINE}
    return json.dumps({**fields, "checksum": _seal(fields)}, indent=2, ensure_ascii=False) + "\n"


def load_run(name: str, data: bytes) -> Run:
    """Raises DamagedRecord, whose words quote nothing from the file."""
    if len(data) > FILE_BYTES:
        raise DamagedRecord(f"is larger than {FILE_BYTES >> 20} MiB")
    try:
        fields = json.loads(data.decode("utf-8-sig"), object_pairs_hook=_once_each)
    except (ValueError, RecursionError):
        raise DamagedRecord("is cut short or is not JSON") from None
    version = fields.get("format") if isinstance(fields, dict) else None
    if type(version) is int and version > FORMAT:
        raise DamagedRecord(f"is of a newer format than {FORMAT}, which this proofbook reads")
    _check(fields, _FIELDS, "")
    _check(fields["machine"], _MACHINE, "machine.")
    if fields.pop("checksum") != _seal(fields):
        raise DamagedRecord("was edited by hand: its checksum does not match")
    del fields["format"]
    run = Run(**fields | {"machine": Machine(**fields["machine"])})
    if run.name != name:
        raise DamagedRecord("was made for another proof")
    is_idle = run.result != "unavailable" or not (run.held or run.values)
    if bool(run.failed) != (run.result == "failed") or {*run.held} & {*run.failed} or not is_idle:
        raise DamagedRecord("has a result that its claims or values contradict")
    return run


def _seal(fields: dict[str, Any]) -> str:
    return digest(json.dumps(fields, separators=(",", ":")))


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Whoever reviews the file might read the first of two, and Python takes the last."""
    if len(fields := dict(pairs)) < len(pairs):
        raise DamagedRecord("has the same key twice")
    return fields


def _check(fields: object, rules: dict[str, _Rule], prefix: str) -> None:
    if not isinstance(fields, dict) or fields.keys() != rules.keys():
        raise DamagedRecord(f"must have just the fields {', '.join(prefix + k for k in rules)}")
    for key, (is_right, wanted) in rules.items():
        if not is_right(fields[key]):
            raise DamagedRecord(f"has a wrong `{prefix}{key}`, which must be {wanted}")


def _is_text(value: object) -> bool:
    return isinstance(value, str) and not _UNPRINTABLE.search(value)


def _is_label(value: object) -> bool:
    return isinstance(value, str) and len(value) <= LABEL_CHARACTERS and value.isprintable()


def _is_digest(value: object) -> bool:
    return isinstance(value, str) and bool(re.fullmatch("[0-9a-f]{32}", value))


def _is_date(value: Any) -> bool:
    try:
        return bool(datetime.date.fromisoformat(value).isoformat() == value)
    except (TypeError, ValueError):
        return False


def _is_value(value: object, depth: int = 0) -> bool:
    if depth > _DEPTH:
        return False
    if isinstance(value, dict):
        return all(_is_text(key) and _is_value(item, depth + 1) for key, item in value.items())
    if isinstance(value, list):
        return all(_is_value(item, depth + 1) for item in value)
    if isinstance(value, float):
        return math.isfinite(value)
    return value.bit_length() < _DIGITS * 3.33 if isinstance(value, int) else _is_text(value)


def _are_sentences(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(each, str) for each in value)


def _are_versions(value: object) -> bool:
    if not isinstance(value, dict) or len(value) > _PACKAGES:
        return False
    return all(map(_is_label, (*value, *value.values())))


_Rule = tuple[Callable[[Any], bool], str]
_LABEL: _Rule = _is_label, f"one line of at most {LABEL_CHARACTERS} characters"
_SENTENCES: _Rule = _are_sentences, "a list of sentences"
_DIGEST: _Rule = _is_digest, "a digest"
_MACHINE: dict[str, _Rule] = {
    "cpu": _LABEL,
    "cores": (lambda value: type(value) is int and 0 < value < 10**6, "a count"),
    "system": _LABEL,
    "python": _LABEL,
    "gpu": (lambda value: value is None or _is_label(value), f"null or {_LABEL[1]}"),
    "packages": (_are_versions, f"the versions of at most {_PACKAGES} packages"),
    "toolchain": (
        lambda value: (
            isinstance(value, list) and len(value) <= _TOOLS and all(map(_is_label, value))
        ),
        f"a list of at most {_TOOLS} programs with their versions",
    ),
}
_FIELDS: dict[str, _Rule] = {
    "format": (lambda value: type(value) is int and value == FORMAT, str(FORMAT)),
    "name": (_is_text, "a proof's name"),
    "result": (lambda value: value in RESULTS, f"one of {', '.join(RESULTS)}"),
    "held": _SENTENCES,
    "failed": _SENTENCES,
    "values": (
        lambda value: isinstance(value, dict) and _is_value(value),
        f"finite numbers, printable strings, booleans, lists and dicts, at most {_DEPTH} deep",
    ),
    "date": (_is_date, "YYYY-MM-DD"),
    "machine": (lambda value: isinstance(value, dict), "a dict"),
    "fingerprint": _DIGEST,
    "helpers": (
        lambda value: isinstance(value, dict) and all(map(_is_digest, value.values())),
        "a digest for each helper",
    ),
    "checksum": _DIGEST,
}
