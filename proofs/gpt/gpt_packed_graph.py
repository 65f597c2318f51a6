# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Compile a GPT whose matrices are int8 wrapper subclasses, and read its graph."""

import torch
from _gpt import BLOCKS, GPT, WIDTH, get_batch
from torch._dynamo.backends.common import aot_autograd
from torch._functorch.partitioners import min_cut_rematerialization_partition
from torch.utils._pytree import tree_map_only

aten = torch.ops.aten
handled, graphs = [], []


class Packed(torch.Tensor):
    @staticmethod
    def __new__(cls, codes, scale):
        return cls._make_wrapper_subclass(
            cls, codes.shape, codes.stride(), dtype=scale.dtype, device=codes.device
        )

    def __init__(self, codes, scale):
        self.codes, self.scale = codes, scale

    def __repr__(self):
        return f"Packed({self.codes}, {self.scale})"

    def __tensor_flatten__(self):
        return ["codes", "scale"], None

    @staticmethod
    def __tensor_unflatten__(inner, extra, outer_size, outer_stride):
        return Packed(inner["codes"], inner["scale"])

    @classmethod
    def __torch_dispatch__(cls, func, types, args=(), kwargs=None):
        handled.append(func)
        if func._schema.is_mutable:
            raise NotImplementedError(f"{func} would write to a temporary")
        if func in (aten.t.default, aten.detach.default):
            return cls(func(args[0].codes), args[0].scale)
        args, kwargs = tree_map_only(cls, unpack, (args, kwargs or {}))
        return func(*args, **kwargs)


def unpack(packed):
    return packed.codes * packed.scale


def pack(weight):
    scale = weight.abs().max() / 127
    return Packed((weight / scale).round().to(torch.int8), scale)


def record(graph, inputs):
    graphs.append(graph.graph)
    return graph


def observe(model):
    """One forward pass: its result, its handler calls, and the matrices it saves."""
    saved = []
    handled.clear()
    with torch.autograd.graph.saved_tensors_hooks(saved.append, lambda _: None):
        scores = model(tokens)
    calls = len(handled)
    saved = [t.codes if isinstance(t, Packed) else t for t in saved]
    floats = [t for t in saved if t.shape in shapes and t.is_floating_point()]
    return scores, {"handler": calls, "float_bytes": sum(t.nbytes for t in floats)}


def unpackings(graph):
    products = graph.find_nodes(op="call_function", target=aten.mul.Tensor)
    return sum(node.args[0].meta["val"].dtype == torch.int8 for node in products)


def compile_and_observe(model):
    torch.compiler.reset()
    backend = aot_autograd(
        fw_compiler=record, partition_fn=min_cut_rematerialization_partition
    )
    compiled = torch.compile(model, backend=backend, fullgraph=True)
    compiled(tokens).sum().backward()  # records two graphs: forward, then backward
    scores, row = observe(compiled)
    inputs = [node.meta["val"] for node in graphs[-2].find_nodes(op="placeholder")]
    row["inputs"] = len(inputs)
    row["bytes"] = sum(t.nbytes for t in inputs) - tokens.nbytes
    row["forward"], row["backward"] = map(unpackings, graphs[-2:])
    return scores, row


torch.manual_seed(0)
torch.set_num_threads(1)
model, (tokens, _) = GPT(), get_batch(batch=3)
layers = [m for m in model.blocks.modules() if isinstance(m, torch.nn.Linear)]
shapes = {shape for m in layers for shape in (m.weight.shape, m.weight.t().shape)}
exact, plain = compile_and_observe(model)

for layer in layers:
    layer.weight = torch.nn.Parameter(pack(layer.weight.detach()), requires_grad=False)
expected, eager = observe(model)
scores, packed = compile_and_observe(model)

weights = BLOCKS * 12 * WIDTH**2
predicted = plain["bytes"] - 3 * weights + 4 * len(layers)
error = ((scores - exact).norm() / exact.norm()).item()
measured = {"plain": plain, "packed": packed, "eager": eager, "error": error}
measured |= {"weights": weights, "layers": len(layers), "predicted": predicted}
print("from the first int8 input to its product:")
node = next(n for n in graphs[-2].nodes if n.meta["val"].dtype == torch.int8)
while True:
    value = node.meta["val"]
    print(f"  {node.target!s:20} {value.dtype!s:14} {tuple(value.shape)}")
    if node.target is aten.addmm.default:
        break
    node = next(iter(node.users))
print(f"handler calls: {eager['handler']} eager, {packed['handler']} compiled")
print(f"error in the scores: {error:.2%}")

assert packed["inputs"] == plain["inputs"] + len(layers), (
    "Each wrapper enters the graph as its two inner tensors."
)
assert packed["bytes"] == predicted, "The graph's weights take the predicted bytes."
assert eager["handler"] > 0 == packed["handler"], (
    "Once compiled, the forward pass never calls the handler."
)
assert torch.allclose(scores, expected, atol=1e-5), "Compiled and eager scores agree."
assert packed["forward"] == packed["backward"] == len(layers), (
    "The forward graph unpacks each matrix once, and the backward graph does so again."
)
assert eager["float_bytes"] == packed["float_bytes"] == 0 < plain["float_bytes"], (
    "Compiled or not, no unpacked matrix is saved for the backward pass."
)
