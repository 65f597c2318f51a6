"""From an expression, `name.key:spec`, to the characters that every edition prints."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from proofbook.base.faults import near_miss
from proofbook.base.limits import FORMAT_WIDTH
from proofbook.measuring.folder import ProofFolder

#: The role as it stands in text that no parser reads, such as alt text.
MEASURED_ROLE = re.compile(r"(?:\{measured\}|:measured:)`([^`]+)`")
_INDEX = re.compile("0|[1-9][0-9]{0,17}")
_NAMED = 100  # of a list's items, to choose from in a message


class QuoteError(ValueError):
    """Why a value cannot be quoted."""


def proof_name(expression: str) -> str:
    return re.split("[.:]", expression.strip(), maxsplit=1)[0]


def unknown_proof(proofs: ProofFolder, name: str) -> str:
    return f"there is no proof named {name!r}{near_miss(name, proofs.names())}"


def measured_values(proofs: ProofFolder, name: str) -> Mapping[str, Any]:
    """What a proof left in `measured`."""
    proof = proofs.get(name)
    if proof is None:
        raise QuoteError(unknown_proof(proofs, name))
    record = proofs.record(name)
    if record is None:
        needs = f" (it needs {', '.join(proof.needs)})" if proof.needs else ""
        raise QuoteError(f"{name} was not measured for this edition{needs}, so it cannot be quoted")
    return record.values


def quote(proofs: ProofFolder, expression: str) -> str:
    path, _, spec = expression.strip().partition(":")
    name, *keys = path.split(".")
    value = _follow(measured_values(proofs, name), keys, name)
    if isinstance(value, dict | list):
        inside = ", ".join(list(_members(value))[:6]) or "it has none"
        raise QuoteError(f"{path} is not a single value; add a dot and one of its keys: {inside}")
    # float, since int refuses a very long number. Both read any script's digits, as format does.
    if any(float(number) > FORMAT_WIDTH for number in re.findall(r"\d+", spec)):
        raise QuoteError(f"the format of {path} is too wide: the limit is {FORMAT_WIDTH} digits")
    try:
        return format(value, spec)
    except (ValueError, TypeError, OverflowError, MemoryError) as error:
        raise QuoteError(f"cannot format {path} = {value!r} with {spec!r}: {error}") from None


def _members(value: Any) -> dict[str, Any]:
    if isinstance(value, list):
        return {str(index): item for index, item in enumerate(value[:_NAMED])}
    return value if isinstance(value, dict) else {}


def _follow(value: Any, keys: list[str], path: str) -> Any:
    if not keys:
        return value
    if isinstance(value, list) and _INDEX.fullmatch(keys[0]) and int(keys[0]) < len(value):
        return _follow(value[int(keys[0])], keys[1:], f"{path}.{keys[0]}")
    members = _members(value)
    # A key may hold dots itself, as in "aten.add"; the longest one wins.
    for count in range(len(keys), 0, -1):
        key = ".".join(keys[:count])
        if key in members:
            return _follow(members[key], keys[count:], f"{path}.{key}")
    known = f"; it has {', '.join(list(members)[:12])}" if members else ""
    raise QuoteError(f"{path} has no key {keys[0]!r}{near_miss(keys[0], members) or known}")
