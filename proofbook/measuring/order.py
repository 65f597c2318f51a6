"""Proofs that use the values of others, and the order in which they can run."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from proofbook.measuring.script import Proof


def values_file(name: str) -> str:
    """Where a script finds the values of that proof."""
    return f"{name}.values.json"


def values_data(values: dict[str, Any]) -> bytes:
    """These bytes are in fingerprints, so their layout can never change."""
    return json.dumps(values, indent=2).encode("ascii") + b"\n"


def circle_through(name: str, uses: Callable[[str], Iterable[str]]) -> list[str]:
    """The shortest way from a proof back to itself, if there is one."""
    ways, seen = [[name]], set()
    for way in ways:
        for used in uses(way[-1]):
            if used == name:
                return [*way, name]
            if used not in seen:
                seen.add(used)
                ways.append([*way, used])
    return []


def in_rounds(proofs: list[Proof]) -> Iterator[list[Proof]]:
    """Each proof comes in a later round than those that it uses. There must be no circle."""
    waiting = {proof.name: proof for proof in proofs}
    while waiting:
        ready = [each for each in waiting.values() if waiting.keys().isdisjoint(each.uses)]
        assert ready
        yield [waiting.pop(proof.name) for proof in ready]
