"""Have each example report who loaded it, and with which random numbers."""

# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
import os

import numpy as np
import torch
from torch.utils.data import DataLoader, Dataset, get_worker_info


class Witness(Dataset):
    def __init__(self):
        self.loaded = 0
        self.rng = np.random.default_rng(0)

    def __len__(self):
        return 8

    def __getitem__(self, index):
        self.loaded += 1
        return {
            "index": index,
            "worker": get_worker_info().id,
            "process": os.getpid(),
            "own_rng": int(self.rng.integers(10_000)),
            "torch_rng": torch.randint(10_000, ()),
        }


measured = {}
if __name__ == "__main__":
    torch.manual_seed(0)
    dataset = Witness()
    batches = list(DataLoader(dataset, batch_size=2, num_workers=2))
    column = {key: [batch[key].tolist() for batch in batches] for key in batches[0]}
    shown = ["index", "worker", "own_rng", "torch_rng"]
    for row in [shown, *zip(*(column[key] for key in shown), strict=True)]:
        print("".join(f"{cell!s:15}" for cell in row).rstrip())
    print("\ndataset.loaded in the main process:", dataset.loaded)
    measured.update(index=column["index"], worker=column["worker"])

    processes = {pair[0] for pair in column["process"]}
    assert len(processes - {os.getpid()}) == 2, "Two workers are two other processes."
    assert column["index"] == [[0, 1], [2, 3], [4, 5], [6, 7]] and all(
        first == second for first, second in column["process"]
    ), "One worker loads a whole batch, and the batches arrive in order."
    assert all(batch["torch_rng"].is_shared() for batch in batches), (
        "Batches arrive in shared memory."
    )
    assert dataset.loaded == 0, "A worker changes only its own copy of the dataset."
    own, default = column["own_rng"], column["torch_rng"]
    assert own[0] == own[1] and default[0] != default[1], (
        "A generator kept in the dataset repeats across workers; PyTorch's does not."
    )
