# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Follow the GPT's memory through its second training step, and predict the peak."""

import torch
from _gpt import CONTEXT, GPT, get_batch
from _gpt_memory import checkpoint_blocks, kept_bytes, peak_bytes, train_step
from torch.distributed._tools.mem_tracker import MemTracker

torch.set_num_threads(1)
torch.manual_seed(0)


class Timeline(MemTracker):
    def __init__(self):
        super().__init__()
        self.ledgers = []

    def __torch_dispatch__(self, op, types, args=(), kwargs=None):
        result = super().__torch_dispatch__(op, types, args, kwargs)
        self.ledgers.append(self.get_tracker_snapshot()[torch.device("cpu")])
        return result


def follow(way, batch, blocks):
    model, data = GPT(blocks=blocks), get_batch(batch)
    optimizer = torch.optim.AdamW(model.parameters())
    if way == "checkpointed":
        checkpoint_blocks(model)
    train_step(model, optimizer, data)
    tracker = Timeline()
    tracker.track_external(model, optimizer)
    with tracker:
        train_step(model, optimizer, data)
    weights = sum(p.numel() for p in model.parameters())
    return tracker.ledgers, {
        "sum": 16 * weights + kept_bytes(way, batch, CONTEXT, blocks=blocks),
        "formula": peak_bytes(way, model, batch, CONTEXT),
        "tracker": max(ledger["Total"] for ledger in tracker.ledgers),
    }


KINDS = ("Parameter", "Optstate", "Gradient", "Activation", "Temp")
rows, timelines, worst = {}, {}, {}
for name, case in {
    "usual": ("fused", 16, 2),
    "single": ("fused", 1, 2),
    "checkpointed": ("checkpointed", 16, 2),
    "deep": ("fused", 8, 6),
    "deep_checkpointed": ("checkpointed", 8, 6),
}.items():
    ledgers, rows[name] = follow(*case)
    worst[name] = max(ledgers, key=lambda ledger: ledger["Total"])
    if name in ("usual", "checkpointed"):
        timelines[name] = {k: [each[k] // 1000 for each in ledgers] for k in KINDS}

peak = {kind: worst["usual"][kind] for kind in KINDS}
print("Bytes at the peak of the usual step:")
for kind, size in peak.items():
    print(f"{kind:<11}{size:12,}")

measured = {"rows": rows, "peak": peak, "timelines": timelines}
ratio = {name: row["tracker"] / row["formula"] for name, row in rows.items()}
assert peak["Gradient"] == 0, "The usual step peaks before any weight has a gradient."
assert worst["single"]["Optstate"] > worst["usual"]["Optstate"], (
    "With a batch of one, the peak comes inside the optimizer."
)
assert all(abs(ratio[name] - 1) < 0.01 for name in ("usual", "single", "deep")), (
    "Without checkpointing, the formula gives the peak to within 1%."
)
assert all(0.85 < ratio[name] <= 1 for name in ratio if "checkpointed" in name), (
    "With checkpointing, the peak is under the formula, by less than 15%."
)
