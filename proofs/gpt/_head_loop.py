"""The GPT with its attention written as a loop over sequences and heads."""

import torch
from _gpt import GPT, Attention, loss_of


def one_head(q, k, v, future):
    scores = q @ k.T / q.shape[1] ** 0.5
    return scores.masked_fill(future, -torch.inf).softmax(-1) @ v


class Indexed(Attention):
    def each_head(self, q, k, v):
        for b in range(len(q)):
            for h in range(self.heads):
                yield q[b, h], k[b, h], v[b, h]

    def forward(self, x):
        batch, length, width = x.shape
        qkv = self.qkv(x).view(batch, length, 3, self.heads, -1)
        q, k, v = qkv.permute(2, 0, 3, 1, 4).unbind()
        future = torch.ones(length, length, dtype=torch.bool).triu(1)
        heads = [one_head(*head, future) for head in self.each_head(q, k, v)]
        mixed = torch.stack(heads).view(q.shape)
        return self.out(mixed.transpose(1, 2).reshape(batch, length, width))


class Unbound(Indexed):
    def each_head(self, q, k, v):
        for qs, ks, vs in zip(q.unbind(), k.unbind(), v.unbind(), strict=True):
            yield from zip(qs.unbind(), ks.unbind(), vs.unbind(), strict=True)


def gpt_with(attention, **sizes):
    """The same weights every time, with the given class of attention."""
    torch.manual_seed(0)
    model = GPT(**sizes)
    for block in model.blocks:
        block.attention.__class__ = attention
    return model


def step(model, batch):
    model.zero_grad()
    loss = loss_of(model, *batch)
    loss.backward()
    return loss
