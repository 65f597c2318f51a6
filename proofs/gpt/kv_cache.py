# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Write text with and without a cache, and count the arithmetic and the bytes."""

import torch
from _decoder import Decoder, generate
from _gpt import BLOCKS, CONTEXT, GPT, VOCAB, WIDTH, get_batch
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.profiler import profile
from torch.utils.flop_counter import FlopCounterMode

torch.set_num_threads(1)
torch.set_grad_enabled(False)
torch.manual_seed(0)
gpt = GPT()
decoder, text = Decoder(gpt), get_batch(batch=1)[0]


def without_cache(text, count):
    for _ in range(count):
        text = torch.cat([text, gpt(text)[:, -1:].argmax(-1)], dim=1)
    return text[:, -count:]


def with_cache(text, count):
    return generate(decoder, text, count, decoder.new_cache(len(text)))


weights = BLOCKS * 12 * WIDTH**2 + VOCAB * WIDTH  # in the matrix products
lengths = range(1, CONTEXT + 1)
# For each call: how many tokens go in, and how many slots each of them attends to.
calls = {without_cache: [(n, n) for n in lengths], with_cache: [(1, CONTEXT)] * CONTEXT}
flops, written = {}, []
for write, shapes in calls.items():
    # The counter cannot see inside the CPU's fused attention, so use the plain one.
    with sdpa_kernel(SDPBackend.MATH), FlopCounterMode(display=False) as counter:
        written.append(write(text[:, :1], CONTEXT))
    flops[write.__name__] = {
        "products": sum(2 * weights * n for n, _ in shapes),
        "attention": sum(BLOCKS * 4 * WIDTH * n * slots for n, slots in shapes),
        "counted": counter.get_total_flops(),
    }

with profile(profile_memory=True) as memory:
    cache = decoder.new_cache(1)
    decoder(text[:, :9], torch.arange(9), cache)
    generate(decoder, text[:, :1], 3, cache)
kept = sum(event.self_cpu_memory_usage for event in memory.key_averages())
predicted = 2 * BLOCKS * CONTEXT * WIDTH * 4
steps = [decoder(text[:, [n]], torch.tensor([n]), cache) for n in range(CONTEXT)]
difference = (torch.stack(steps, dim=1) - gpt(text)).abs().max().item()
print(f"bytes kept for one sequence: predicted {predicted:,}, measured {kept:,}")
print(f"largest difference in the scores at any place: {difference:.0e}")

measured = {"flops": flops, "bytes": kept, "weights": weights}
measured["weight_bytes"] = sum(p.nbytes for p in gpt.parameters())
assert difference < 1e-4, "Token by token, the decoder gives the GPT's scores."
assert written[0].equal(written[1]), "It writes the same tokens as the plain loop."
assert kept == predicted, "Decoding keeps the predicted bytes, and nothing else."
assert all(f["counted"] == f["products"] + f["attention"] for f in flops.values()), (
    "The formula gives exactly the FLOPs that PyTorch counts, with and without a cache."
)
