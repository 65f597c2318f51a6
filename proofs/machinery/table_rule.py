# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Compute every operator's table from its registrations, and compare with PyTorch."""

import re
from collections import Counter
from functools import cache

import torch

C = torch._C
LOW = C._dispatch_num_backends()
USED = C._dispatch_keyset_full().raw_repr().bit_length()
pairs = [1 << high | 1 << low for high in range(LOW, USED) for low in range(LOW)]
keys = [C.DispatchKeySet.from_raw_repr(bits).highestPriorityTypeId() for bits in pairs]
ROWS = {C._dispatch_key_name(key): key for key in keys}

EXPLICIT, IMPLICIT = "CompositeExplicitAutograd", "CompositeImplicitAutograd"
ALIASES = [  # the strongest first
    EXPLICIT + "NonFunctional",
    EXPLICIT,
    IMPLICIT + "NestedTensor",
    IMPLICIT,
    "Autograd",
    "FuncTorchBatchedDecomposition",
]


def winner(row, registered, give_way=True):
    if row in registered:
        return row
    for alias in ALIASES:
        if alias in registered and row in COVERS[alias]:
            hides = registered & UNDER[row] or EXPLICIT in registered
            if not (alias == IMPLICIT and hides and give_way):
                return alias
    return "fallback"


# Which rows each alias stands for, and which lie under each autograd row.
COVERS, UNDER = {}, {}
for alias in ALIASES:
    key = getattr(C.DispatchKey, alias)
    COVERS[alias] = {r for r in ROWS if C._dispatch_is_included_in_alias(ROWS[r], key)}
for row, key in ROWS.items():
    backends = C._dispatch_get_backend_keyset_from_autograd(key)
    UNDER[row] = {other for other in ROWS if backends.has(ROWS[other])}


def places(dump):
    """For each key in a dump, the file and line that registered its kernel."""
    line = r"^(\w+)(?:\[alias\])?: (?:fallthrough )?(registered at \S+)"
    return dict(re.findall(line, dump, re.M))


@cache
def table(registered, give_way=True):
    return {row: winner(row, registered, give_way) for row in ROWS}


# The table of an operator with no kernels holds just the fallbacks.
library = torch.library.Library("toy", "DEF")
library.define("bare(Tensor x) -> Tensor")
fallbacks = places(C._dispatch_dump_table("toy::bare"))

operators = [name for name in C._dispatch_get_all_op_names() if name[:6] == "aten::"]
wrong, sources, registrations = {True: 0, False: 0}, Counter(), 0
for name in operators:
    kernels, real = places(C._dispatch_dump(name)), places(C._dispatch_dump_table(name))
    registered = frozenset(kernels) - {"debug"}
    registrations += len(registered)
    for give_way in wrong:
        for row, source in table(registered, give_way).items():
            ours = fallbacks.get(row) if source == "fallback" else kernels[source]
            wrong[give_way] += ours != real.get(row)
    sources.update(table(registered).items())

filled = {source: Counter() for source in ["own", *ALIASES, "fallback", "empty"]}
for (row, source), count in sources.items():
    group = "device" if row in COVERS[IMPLICIT] else "other"
    group = "autograd" if row.startswith("Autograd") else group
    if source == "fallback" and row not in fallbacks:
        source = "empty"
    filled["own" if source == row else source][group] += count

cells = len(operators) * len(ROWS)
print(f"{len(operators):,} operators, {registrations:,} registrations, {cells:,} cells")
print(f"Cells that differ from PyTorch's: {wrong[True]}")
print(f"The same, if an implicit composite never gives way: {wrong[False]}")
measured = {"operators": len(operators), "registrations": registrations, "cells": cells}
measured |= {"wrong": wrong[True], "wrong_without": wrong[False], "filled": filled}

assert wrong[True] == 0, "The rule predicts every cell of every ATen operator's table."
assert wrong[False] > 0, "It fails if an implicit composite never gives way."
