# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Save a sharded model from two ranks, and load it into one plain model."""

import tempfile
from functools import partial
from pathlib import Path

import torch
import torch.distributed.checkpoint as dcp
from _two_ranks import on_two_ranks
from torch import nn
from torch.distributed.device_mesh import init_device_mesh
from torch.distributed.fsdp import fully_shard


def build(seed):
    torch.manual_seed(seed)
    return nn.Sequential(nn.Linear(128, 256), nn.ReLU(), nn.Linear(256, 10))


def work(folder, rank):
    model = fully_shard(build(seed=0), mesh=init_device_mesh("cpu", (2,)))
    dcp.save(model.state_dict(), checkpoint_id=folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        on_two_ranks(partial(work, folder))
        files = sorted(path.name for path in Path(folder).iterdir())
        index = dcp.FileSystemReader(folder).read_metadata().state_dict_metadata
        loaded = build(seed=1)
        dcp.load(loaded.state_dict(), checkpoint_id=folder, no_dist=True)
    print("files:", *files)
    chunks = index["0.weight"].chunks
    for chunk in chunks:
        print(f"0.weight: {list(chunk.sizes)} starting at {list(chunk.offsets)}")
    measured = {"files": len(files), "pieces": len(chunks)}

    assert sum(name.endswith(".distcp") for name in files) == len(chunks) == 2, (
        "There is a data file, and a piece of the weight, for each rank."
    )
    assert all(map(torch.equal, loaded.parameters(), build(seed=0).parameters())), (
        "One process loads exactly the weights that two ranks saved."
    )
