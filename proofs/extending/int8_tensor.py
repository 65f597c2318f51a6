# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""A tensor that says it is float32 and keeps its values as int8."""

import torch
from torch.utils._pytree import tree_map_only

seen = []


class Int8Tensor(torch.Tensor):
    @staticmethod
    def __new__(cls, codes, scale):
        return cls._make_wrapper_subclass(cls, codes.shape, dtype=scale.dtype)

    def __init__(self, codes, scale):
        self.codes, self.scale = codes, scale

    def unpack(self):
        return self.codes * self.scale

    @classmethod
    def __torch_dispatch__(cls, func, types, args=(), kwargs=None):
        seen.append(func.overloadpacket.__name__)
        if func._schema.is_mutable:
            raise NotImplementedError(f"{func} would write to a temporary")
        if func is torch.ops.aten.t.default:
            return cls(args[0].codes.t(), args[0].scale)
        args, kwargs = tree_map_only(cls, cls.unpack, (args, kwargs or {}))
        return func(*args, **kwargs)


torch.manual_seed(0)
weight = torch.nn.Linear(128, 256).weight.detach()
scale = weight.abs().max() / 127
small = Int8Tensor((weight / scale).round().to(torch.int8), scale)

x = torch.randn(64, 128, requires_grad=True)
y, exact = torch.nn.functional.linear(x, small), x @ weight.t()
y.sum().backward()
measured = {
    "float_bytes": weight.nbytes,
    "code_bytes": small.codes.nbytes,
    "error": ((y - exact).norm() / exact.norm()).item(),
}
print("says:", small.dtype, tuple(small.shape), f"{small.nbytes:,} bytes")
print("holds:", small.codes.dtype, f"{small.codes.nbytes:,} bytes")
print("operators handled:", *seen)
print(f"error in the output: {measured['error']:.2%}")

assert small.nbytes == weight.nbytes and small.data_ptr() == 0, (
    "The wrapper reports the bytes of a float32 weight, and has no data of its own."
)
assert seen == ["t", "mm", "t", "mm"], (
    "The handler gets a transpose and a product in each of the two passes."
)
assert measured["error"] < 0.05, "The layer's output is off by less than 5%."
assert torch.allclose(x.grad[0], small.unpack().sum(0), atol=1e-4), (
    "The input gets the right gradient, though the class defines no derivative."
)
