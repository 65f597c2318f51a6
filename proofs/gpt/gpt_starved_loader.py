"""Predict the time of a step from the time to load and the time to train."""

# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = true
# ///
from statistics import median
from time import perf_counter, sleep

import torch
from _gpt import GPT, get_batch, loss_of
from torch.utils.data import DataLoader, Dataset

LOAD, STEPS = 0.05, 8


class SlowDisk(Dataset):
    def __len__(self):
        return STEPS + 1

    def __getitem__(self, index):
        sleep(LOAD)
        return get_batch(4)


def predict(train, workers):
    return LOAD + train if workers == 0 else max(train, LOAD / workers)


def one_pass(batches):
    """When each batch arrived, and when the step on it ended."""
    times = []
    for tokens, targets in batches:
        arrived = perf_counter()
        optimizer.zero_grad()
        loss_of(model, tokens, targets).backward()
        optimizer.step()
        times.append((arrived, perf_counter()))
    times = [(a - times[0][0], b - times[0][0]) for a, b in times]
    train = sum(b - a for a, b in times[:STEPS]) / STEPS
    return {"step": times[STEPS][0] / STEPS, "train": train, "times": times}


measured = {}
if __name__ == "__main__":
    torch.set_num_threads(1)
    torch.manual_seed(0)
    model = GPT()
    optimizer = torch.optim.AdamW(model.parameters())
    loaders = {"w0": DataLoader(SlowDisk(), None)}
    for name, n, ahead in [("w1", 1, 2), ("deep", 1, 8), ("w2", 2, 2), ("w4", 4, 2)]:
        options = {"prefetch_factor": ahead, "persistent_workers": True}
        loaders[name] = DataLoader(SlowDisk(), None, num_workers=n, **options)
    sources = {"ready": [get_batch(4)] * (STEPS + 1)} | loaders
    rounds = [{k: one_pass(v) for k, v in sources.items()} for _ in range(3)]

    alone, rows, errors = median(r["ready"]["step"] for r in rounds), {}, []
    for name, loader in loaders.items():
        passes = sorted((r[name] for r in rounds), key=lambda run: run["step"])
        low, middle, high = passes
        rows[name] = middle | {"spread": high["step"] - low["step"]}
        rows[name]["workers"] = workers = loader.num_workers
        rows[name]["predicted"] = predict(alone, workers)
        # The claim uses each pass's own training time, which noise also stretches.
        ratios = [run["step"] / predict(run["train"], workers) for run in passes]
        errors.append(min(abs(ratio - 1) for ratio in ratios))
    print(f"loading a batch: {LOAD * 1000:.0f} ms")
    print(f"training on a batch that is ready: {alone * 1000:.1f} ms")
    measured.update(load=LOAD, alone=alone, rows=rows, errors=errors)

    assert errors[0] < 0.25, (
        "With no workers, the two times add up, to 25% in the closest of three passes."
    )
    assert max(errors[1:]) < 0.25, (
        "With workers, the slower side sets the pace, to 25%, however long the queue."
    )
