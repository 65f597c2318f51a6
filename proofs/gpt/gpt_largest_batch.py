# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Find the largest batch of a large GPT that fits in 16 GiB, using no memory."""

import itertools

import torch
from _gpt import GPT, loss_of
from _gpt_memory import checkpoint_blocks, peak_bytes
from torch import nn
from torch._subclasses import FakeTensorMode
from torch.distributed._tools.mem_tracker import MemTracker

WIDTH, BLOCKS, LENGTH, VOCAB, GIB = 768, 12, 1024, 50_000, 2**30


def tracked_peak(batch):
    tokens = torch.zeros(batch, LENGTH, dtype=torch.long)
    optimizer.zero_grad()
    tracker = MemTracker()
    tracker.track_external(model, optimizer)
    with tracker:
        loss_of(model, tokens, tokens).backward()
    return tracker.get_tracker_snapshot("peak")[torch.device("cpu")]["Total"]


measured = {}
with FakeTensorMode():
    model = GPT(WIDTH, BLOCKS, LENGTH)
    model.tokens = nn.Embedding(VOCAB, WIDTH)
    model.head.weight = model.tokens.weight
    optimizer = torch.optim.AdamW(model.parameters())
    for p in model.parameters():
        p.grad = torch.zeros_like(p)
    optimizer.step()  # creates the optimizer's state
    for way in ("fused", "checkpointed"):
        if way == "checkpointed":
            checkpoint_blocks(model)
        for batch in itertools.count(1):
            if peak_bytes(way, model, batch + 1, LENGTH) > 16 * GIB:
                break
        formula = peak_bytes(way, model, batch, LENGTH) / GIB
        tracker = tracked_peak(batch) / GIB
        measured[way] = {"batch": batch, "formula": formula, "tracker": tracker}
        print(f"{way}, batch {batch}: formula {formula:.2f}, tracker {tracker:.2f} GiB")
        assert abs(tracker / formula - 1) < 0.002 and tracker < 16, (
            "The predicted batch fits, and the formula gives its peak to within 0.2%."
        )

assert measured["checkpointed"]["batch"] < 2 * measured["fused"]["batch"]
