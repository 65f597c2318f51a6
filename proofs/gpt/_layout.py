"""Formulas for the bytes that one rank of a GPT's first stage holds and sends."""


def ring(ranks):
    """What one lap of a ring sends, as a share of the tensor."""
    return (ranks - 1) / ranks


def plan(model, data=1, shard=False, tensor=1, stages=1, micro=1):
    """`data`, `tensor` and `stages` count ranks. `micro` counts microbatches."""
    width, vocab, size = model["width"], model["vocab"], model["element_bytes"]
    blocks, tokens = model["blocks"] // stages, model["tokens"] / data
    inner = blocks * ((12 * width**2 + 7 * width) / tensor + 6 * width)
    outer = (vocab + model["context"]) * width
    per_token = blocks * (4 + 12 / tensor) * width
    if stages == 1:  # this rank also has the last norm, the scores and the loss
        outer += 2 * width
        per_token += 2 * width + vocab
    laps = micro * (3 * inner + 2 * outer) if shard else 2 * (inner + outer)
    sent = {
        "data": size * ring(data) * laps,
        "tensor": size * ring(tensor) * 2 * 4 * blocks * tokens * width,
        "stages": size * (tokens + vocab) * width if stages > 1 else 0,
    }
    return {
        "weights": inner + outer,
        "state": 16 * (inner + outer) / (data if shard else 1),
        "saved": size * per_token * tokens / micro * min(stages, micro),
        "sent": sent,
    }
