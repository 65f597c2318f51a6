# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Be one rank of a cluster that does not exist. Only the shapes are real."""

import torch
import torch.distributed as dist
from torch.distributed.device_mesh import init_device_mesh
from torch.distributed.tensor import Replicate, Shard, distribute_tensor
from torch.testing._internal.distributed.fake_pg import FakeStore

dist.init_process_group("fake", store=FakeStore(), rank=0, world_size=64)
mesh = init_device_mesh("cpu", (8, 8), mesh_dim_names=("machines", "devices"))
weight = torch.empty(1024, 512, device="meta")

shapes = []
print("across machines   across devices   on one rank")
for across, within in (
    (Replicate(), Replicate()),
    (Replicate(), Shard(0)),
    (Shard(0), Shard(0)),
    (Shard(0), Shard(1)),
):
    local = distribute_tensor(weight, mesh, [across, within]).to_local()
    shapes.append(list(local.shape))
    print(f"{across!r:18}{within!r:17}{shapes[-1]}")
dist.destroy_process_group()

measured = {"ranks": mesh.size(), "shapes": shapes}

assert shapes == [[1024, 512], [128, 512], [16, 512], [128, 64]], (
    "Each Shard divides one dimension of the tensor by one dimension of the mesh."
)
