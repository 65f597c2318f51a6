# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# ///
"""Write 32 tokens with the model as trained, with a cache, and exported."""

from unittest.mock import patch

import torch
from _decoder import Decoder, generate
from _gpt import GPT
from _journey import summary, time_in_turns
from _journey_export import export_step
from torch.profiler import profile

torch.set_num_threads(1)
torch.set_grad_enabled(False)
torch.manual_seed(0)
gpt, prompt = GPT(), torch.tensor([list(b"4711 4712 4713 4714 4715 4716 ")])
decoder = Decoder(gpt)
program = export_step(decoder)


def whole_text():
    text = prompt
    for _ in range(32):
        text = torch.cat([text, gpt(text)[:, -1:].argmax(-1)], dim=1)
    return text[:, -32:]


def cached(step, owner=decoder):
    return lambda: generate(step, prompt, 32, owner.new_cache(1))


def count(work):
    """Operator calls, and lookups of a module's children and weights."""
    find = torch.nn.Module.__getattr__
    spy = patch.object(torch.nn.Module, "__getattr__", autospec=True, side_effect=find)
    with profile() as profiled, spy as lookups:
        work()
    calls = sum(event.cpu_parent is None for event in profiled.events())
    return {"calls": calls, "lookups": lookups.call_count}


narrow = Decoder(GPT(width=4))
unchecked = program.module(check_guards=False)
unchecked.validate_inputs = False
ways = {
    "whole": whole_text,
    "cached": cached(decoder),
    "narrow": cached(narrow, narrow),
}
ways |= {"exported": cached(program.module()), "unchecked": cached(unchecked)}

x, linear = torch.ones(1, 1), torch.ops.aten.linear.default
doors = {
    "usual": lambda: [torch.nn.functional.linear(x, x, x) for _ in range(1000)],
    "ops": lambda: [linear(x, x, x) for _ in range(1000)],
    "lookup": lambda: [gpt.norm for _ in range(1000)],
}
times = time_in_turns(ways | doors, 15)
rows = {name: summary(times[name]) | count(ways[name]) for name in ways}
door_us = {name: min(times[name]) for name in doors}
print(f"a tiny linear through its binding: {door_us['usual']:.1f} µs")
print(f"the same through torch.ops: {door_us['ops']:.1f} µs")
print(f"finding a module's child: {door_us['lookup']:.1f} µs")

measured = {"rows": rows, "door_us": door_us}
assert all(ways[name]().equal(whole_text()) for name in ("cached", "exported")), (
    "All three write the same tokens."
)
assert rows["exported"]["calls"] >= rows["cached"]["calls"] > 1000, (
    "The exported step calls no fewer operators than the Python one."
)
assert rows["exported"]["ms"] > 0.9 * rows["cached"]["ms"], (
    "Export alone saves less than a tenth of the time."
)
