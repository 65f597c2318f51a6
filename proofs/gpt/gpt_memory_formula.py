# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Check a formula for the GPT's activations against the tracker, in four ways."""

import torch
from _gpt import BLOCKS, GPT, HEADS, get_batch, loss_of
from _gpt_memory import checkpoint_blocks, kept_bytes
from torch.distributed._tools.mem_tracker import MemTracker
from torch.nn.attention import SDPBackend, sdpa_kernel

torch.set_num_threads(1)
torch.manual_seed(0)
SHAPES = [(1, 16), (1, 64), (1, 128), (1, 256), (1, 512), (4, 256), (16, 64)]
# For each token, the statistics that a block's layer norms and attention keep.
STATISTICS = {"fused": 4 + HEADS, "plain": 4, "autocast": 4 + HEADS, "checkpointed": 0}


def tracked_bytes(way, batch, length):
    model, data = GPT(context=length), get_batch(batch, length)
    if way == "checkpointed":
        checkpoint_blocks(model)
    kernel = SDPBackend.MATH if way == "plain" else SDPBackend.FLASH_ATTENTION
    with MemTracker() as tracker, sdpa_kernel(kernel):
        with torch.autocast("cpu", enabled=way == "autocast"):
            loss = loss_of(model, *data)
        return tracker.get_tracker_snapshot()[loss.device]["Activation"]


measured, unexplained = {}, []
for way, statistics in STATISTICS.items():
    rows = measured[way] = {}
    for batch, length in SHAPES:
        formula = kept_bytes(way, batch, length)
        tracker = tracked_bytes(way, batch, length)
        rows[f"b{batch}_t{length}"] = {"formula": formula, "tracker": tracker}
        # Left out: statistics, the targets, the positions, the loss and its divisor.
        small = batch * length * (4 * (BLOCKS * statistics + 2) + 8) + 8 * length + 8
        unexplained.append(tracker - formula - small)
    worst = max(abs(row["formula"] / row["tracker"] - 1) for row in rows.values())
    print(f"{way:<13} the formula is off by at most {worst:.2%}")
    assert worst < 0.01, "The formula is within 1% of the tracker at every size."

fused, autocast = measured["fused"], measured["autocast"]
assert not any(unexplained), "With the small tensors added, it is right to the byte."
assert autocast["b1_t16"]["tracker"] > 3 * fused["b1_t16"]["tracker"], (
    "With 16 tokens, autocast keeps over three times as many bytes as float32."
)
assert autocast["b16_t64"]["tracker"] < 2 / 3 * fused["b16_t64"]["tracker"], (
    "With 1,024 tokens, it keeps less than two thirds as many."
)
