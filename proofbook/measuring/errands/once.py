"""However many languages are being built, one of them runs an errand."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from proofbook.base.cache import Cache
from proofbook.base.faults import BookError, fault_of
from proofbook.base.occasion import occasion
from proofbook.measuring.errands.receipts import Receipts
from proofbook.measuring.locks import Locks, Progress

if TYPE_CHECKING:
    from proofbook.measuring.errands.runner import Runner

#: What went wrong, each with the place in what was asked: a block and a line in it.
Problems = list[tuple[int, int, str]]


def run_once(
    receipts: Receipts,
    asked: Mapping[str, str],
    cache: Cache,
    progress: Progress,
    work: Callable[[Runner, list[str]], dict[str, Problems]],
) -> dict[str, Problems]:
    """`work` gets the names with no fresh receipt, and keeps one for each that passes."""
    due = [name for name in asked if not receipts.fresh(name, asked[name])]
    if not due:
        return {}
    from proofbook.measuring.errands.runner import runner

    slot, token = f"failed {receipts.kind}", occasion().token
    try:
        with Locks(receipts.folder).running(progress):
            # A failure leaves no receipt, and is remembered only until this build ends.
            failed: dict[tuple[str, str], Problems] = (token and cache.get(slot, token)) or {}
            left = [name for name in due if (name, asked[name]) not in failed]
            if left := [name for name in left if not receipts.fresh(name, asked[name])]:
                with runner(receipts.proofs, progress) as started:
                    problems = work(started, left)
                failed |= {(name, asked[name]): each for name, each in problems.items() if each}
                if token and failed:
                    cache.put(slot, token, failed)
    except OSError as error:
        raise BookError(fault_of(error, receipts.folder)) from None
    return {name: failed[name, asked[name]] for name in due if (name, asked[name]) in failed}
