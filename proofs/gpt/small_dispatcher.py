# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Predict the keys at every stop of the GPT's forward pass, and check each."""

import warnings
from collections import Counter
from contextlib import nullcontext

import torch
from _gpt import GPT, get_batch
from torch.utils._pytree import tree_leaves

C = torch._C
torch.manual_seed(0)
torch.set_num_threads(1)
ROWS = ["AutocastCPU", "AutogradCPU", "ADInplaceOrView", "BackendSelect", "CPU"]
BITS = {row: C.DispatchKeySet(getattr(C.DispatchKey, row)).raw_repr() for row in ROWS}
BACKEND_BITS = 2 ** C._dispatch_num_backends() - 1


def without(keys, others):
    return keys & ~(others & ~BACKEND_BITS)  # backend bits are never removed


def call(operator, arguments):
    keys = C._dispatch_tls_local_include_set().raw_repr()
    for argument in tree_leaves(arguments):
        if isinstance(argument, torch.Tensor):
            keys |= C._dispatch_keys(argument).raw_repr()
    keys = without(keys, C._dispatch_tls_local_exclude_set().raw_repr())
    return without(keys, fallthroughs[operator])


def redispatch(keys):
    if pick(keys) == "BackendSelect":
        return BITS["CPU"]  # read from the device argument
    return without(keys, BITS[pick(keys)])


def pick(keys):
    return max(ROWS, key=lambda row: without(BITS[row], ~keys))


def watch(operator, row, real):
    def kernel(keys, *args, **kwargs):
        above, above_row, above_keys = stack[-1]
        handed_on = above == operator and above_row not in ["AutocastCPU", "CPU"]
        ours = redispatch(above_keys) if handed_on else call(operator, (args, kwargs))
        count.update({row: 1, "stops": 1, "calls": not handed_on})
        count["wrong"] += (ours, pick(ours)) != (keys.raw_repr(), row)
        trace.append([operator[6:].split(".")[0], row, len(stack), handed_on])
        stack.append((operator, row, ours))
        result = real.call_boxed(keys, *args, **kwargs)
        stack.pop()
        return result

    library.impl(operator, kernel, row, with_keyset=True)


model, (tokens, _) = GPT(), get_batch(2)
contexts = {"plain": nullcontext, "no_grad": torch.no_grad}
contexts["inference_mode"] = torch.inference_mode
contexts["autocast"] = lambda: torch.autocast("cpu")
heard, scores = {}, {}
for name, context in contexts.items():
    with context(), torch.autograd.profiler.profile() as profile:
        scores[name] = model(tokens)
    heard[name] = [event.name() for event in profile.kineto_results.events()]

# Take out all the real kernels first, since a registration can change other rows.
names = set().union(*heard.values())
kernels, fallthroughs = {}, Counter()
for operator in C._dispatch_get_all_op_names():
    if operator.split(".")[0] in names:
        table = "\n" + C._dispatch_dump_table(operator)
        for row in ROWS:
            if f"\n{row}: fallthrough" in table:
                fallthroughs[operator] |= BITS[row]
            elif f"\n{row}: " in table:
                kernels[operator, row] = torch.library.get_kernel(operator, row)
warnings.simplefilter("ignore")  # PyTorch warns when a kernel is replaced.
library = torch.library.Library("aten", "IMPL")
for (operator, row), real in kernels.items():
    watch(operator, row, real)

stack, trace, runs, watched = [(None, None, 0)], [], {}, {}
for name, context in contexts.items():
    count = runs[name] = Counter(dict.fromkeys(ROWS, 0))
    with context():
        watched[name] = model(tokens)
library._destroy()

stops, wrong = (sum(run[key] for run in runs.values()) for key in ["stops", "wrong"])
print(f"Stops checked: {stops:,}\nStops with other keys than we predicted: {wrong}")
measured = {"runs": runs, "stops": stops, "wrong": wrong}
start = trace.index(["linear", "AutogradCPU", 1, False])
end = next(n for n in range(start + 1, len(trace)) if trace[n][2] == 1)
measured["linear"] = trace[start:end]  # the stops of the first linear layer

assert wrong == 0, "At every stop, our dispatcher predicts the row and all the bits."
assert all(
    runs[name]["calls"] == len(heard[name]) and watched[name].equal(scores[name])
    for name in contexts
), "The wrappers see as many calls as the profiler does, and change no result."
assert runs["no_grad"]["AutogradCPU"] > 0 == runs["inference_mode"]["AutogradCPU"], (
    "The GPT stops at autograd's row under no_grad, and never in inference mode."
)
assert runs["plain"]["AutogradCPU"] < runs["plain"]["calls"] / 2, (
    "Even with gradients on, most calls do not stop there."
)
