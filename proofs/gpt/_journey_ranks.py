"""The mended loop on two ranks, each of which takes half of every batch."""

import torch.distributed as dist
from _journey import Mended
from torch.distributed.device_mesh import init_device_mesh
from torch.distributed.fsdp import fully_shard
from torch.nn.parallel import DistributedDataParallel


class Half(Mended):
    def batch(self):
        return [each.chunk(2)[dist.get_rank()] for each in super().batch()]


class Copied(Half):
    def build(self):
        return DistributedDataParallel(super().build())


class Sharded(Half):
    def build(self):
        model, mesh = super().build(), init_device_mesh("cpu", (2,))
        for block in model.blocks:
            fully_shard(block, mesh=mesh)
        # The embedding and the head hold one matrix, so they stay in one group.
        return fully_shard(model, mesh=mesh)
