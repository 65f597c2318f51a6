"""A training loop for the GPT as a colleague wrote it, and four mends to it."""

import math
import statistics
import time

import torch
from _gpt import BATCH, CONTEXT, GPT, TEXT, WIDTH, get_batch, loss_of
from torch import nn


class Norm(nn.LayerNorm):
    def forward(self, x):
        x = x - x.mean(-1, keepdim=True)
        x = x / (x.pow(2).mean(-1, keepdim=True) + self.eps).sqrt()
        return x * self.weight + self.bias


class Gelu(nn.Module):
    def forward(self, x):
        return 0.5 * x * (1 + torch.erf(x / math.sqrt(2)))


class Found:
    debug, fused = True, False

    def __init__(self):
        torch.manual_seed(0)
        self.model, self.losses = self.build(), []
        self.stream = torch.Generator().manual_seed(1)
        self.weights = list(self.model.parameters())
        self.optimizer = torch.optim.AdamW(self.weights, 3e-3, fused=self.fused)

    def build(self):
        model = GPT()
        for block in model.blocks:
            block.norm1, block.norm2, block.mlp[1] = Norm(WIDTH), Norm(WIDTH), Gelu()
        return model

    def batch(self):
        starts = torch.randint(len(TEXT) - CONTEXT, [BATCH], generator=self.stream)
        rows = torch.tensor([[TEXT[s + i] for i in range(CONTEXT + 1)] for s in starts])
        return rows[:, :-1], rows[:, 1:]

    def step(self):
        with torch.autograd.set_detect_anomaly(self.debug):
            loss = loss_of(self.model, *self.batch())
            loss.backward()
        nn.utils.clip_grad_norm_(self.weights, 1.0)
        self.optimizer.step()
        self.optimizer.zero_grad()
        self.losses.append(loss.item())


class NoDebug(Found):
    debug = False


class WholeBatch(NoDebug):
    def batch(self):
        return get_batch(generator=self.stream)


class Kernels(WholeBatch):
    def build(self):
        return GPT()


class Mended(Kernels):
    fused = True


def time_in_turns(works, rounds):
    """Milliseconds of each piece of work in each round, after one to warm up."""
    times = {name: [] for name in works}
    for _ in range(1 + rounds):
        for name, work in works.items():
            start = time.perf_counter()
            work()
            times[name].append((time.perf_counter() - start) * 1e3)
    return {name: each[1:] for name, each in times.items()}


def summary(times):
    low, median, high = statistics.quantiles(times)
    return {"ms": median, "iqr": high - low}
