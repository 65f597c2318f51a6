# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Add a device called toy, whose memory is NumPy arrays, with two kernels."""

import numpy as np
import torch
from torch.utils.backend_registration import _setup_privateuseone_for_python_backend

_setup_privateuseone_for_python_backend("toy")
kernels = torch.library.Library("aten", "IMPL", "PrivateUse1")
ran = []


def on_toy(array):
    tensor = torch._C._acc.create_empty_tensor(array.shape, torch.float32)
    tensor.array = array
    return tensor


def register(name, function):
    def kernel(*tensors):
        ran.append(name)
        return on_toy(function(*(tensor.array for tensor in tensors)))

    kernels.impl(name, kernel)


def attempt(name, call):
    ran.clear()
    try:
        y = call()
        print(f"{name:7} {y.array.tolist()} on {y.device}, by", *ran)
        return list(ran)
    except NotImplementedError as error:
        print(f"{name:7} NotImplementedError:", str(error).split(" with ")[0])
        return None


register("add.Tensor", np.add)
register("mm", np.matmul)
a = on_toy(np.array([[1, 2], [3, 4]], dtype=np.float32))
added = attempt("a + a", lambda: a + a)
product = attempt("a @ a", lambda: a @ a)
missing = attempt("sin(a)", lambda: a.sin())

names = [n for n in torch._C._dispatch_get_all_op_names() if n.startswith("aten::")]
has = torch._C._dispatch_has_kernel_for_dispatch_key
rest = [name for name in names if not has(name, "CPU")]
keys = ["ImplicitAutograd", "ExplicitAutograd", "ExplicitAutogradNonFunctional"]
shared = sum(any(has(name, "Composite" + key) for key in keys) for name in rest)
own = len(names) - len(rest)
print(f"{len(names):,} operators: {own:,} with a CPU kernel, {shared:,} more shared")

measured = {"operators": len(names), "cpu_kernels": own, "shared": shared}
assert added == ["add.Tensor"], "The plus sign reaches the toy device's kernel."
assert product == ["mm"], "matmul needs no kernel of its own: it arrives as mm."
assert missing is None, "An operator with no kernel for the device raises."
assert shared > own, "Even on the CPU, shared definitions outnumber its own kernels."
