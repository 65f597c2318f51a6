# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Read key sets as integers, and find the highest key with two bit scans."""

import random

import torch

C = torch._C
LOW = C._dispatch_num_backends()
USED = C._dispatch_keyset_full().raw_repr().bit_length()


def real(bits):
    keys = C.DispatchKeySet.from_raw_repr(bits)
    return C._dispatch_key_name(keys.highestPriorityTypeId())


# Ask for the name of each bit. "{}" marks a name that depends on the backend.
BACKENDS = [real(1 << LOW | 1 << bit) for bit in range(LOW)]
FUNCTIONALITIES = []
for bit in range(LOW, USED):
    first, second = real(1 << bit | 1), real(1 << bit | 2)
    FUNCTIONALITIES.append(first if first == second else first.replace("CPU", "{}"))


def highest(bits):
    upper, lower = divmod(bits, 2**LOW)
    functionality = FUNCTIONALITIES[upper.bit_length() - 1]
    backend = BACKENDS[lower.bit_length() - 1]
    return functionality.format(backend)


cpu, meta = torch.tensor(2.0), torch.ones(3, device="meta", requires_grad=True)
tensors = {"cpu": cpu, "meta": meta, "sparse": torch.ones(3).to_sparse()}
excluded = C._dispatch_tls_local_exclude_set()
sets = {n: (C._dispatch_keys(t) - excluded).raw_repr() for n, t in tensors.items()}
sets["cpu | meta"] = sets["cpu"] | sets["meta"]
ones = {name: [n for n in range(USED) if bits >> n & 1] for name, bits in sets.items()}
for name, bits in sets.items():
    after = bits % (1 << LOW + FUNCTIONALITIES.index("BackendSelect"))
    print(f"{name:12}{bits:#014x}  {highest(bits):12} ... {highest(after)}")

rng = random.Random(0)
trials = [
    rng.randrange(1, 2 ** rng.randint(1, USED - LOW)) << LOW
    | rng.randrange(1, 2 ** rng.randint(1, LOW))
    for _ in range(10_000)
]
paired = sum("{}" in name for name in FUNCTIONALITIES)
keys = {name.format(backend) for name in FUNCTIONALITIES for backend in BACKENDS}
print(f"\n{LOW} backend bits, {USED - LOW} functionality bits, {len(keys)} keys")
print(f"Functionalities that have a key for each backend: {paired}")
measured = {"backends": BACKENDS, "functionalities": FUNCTIONALITIES, "ones": ones}
measured |= {"paired": paired, "keys": len(keys), "trials": len(trials)}

assert all(highest(bits) == real(bits) for bits in trials), (
    "On random sets, the two highest bits name the key that PyTorch picks."
)
assert len(keys) > 64 >= USED, "There are more keys than the integer has bits."
assert real(sets["cpu | meta"]) == "AutogradMeta" and (cpu * meta).is_meta, (
    "When two backends meet in a call, the one with the higher bit gets it."
)
with C._ExcludeDispatchKeyGuard(C.DispatchKeySet(C.DispatchKey.AutogradCPU)):
    product = meta * meta
assert product.grad_fn is None and (meta * meta).grad_fn is not None, (
    "Excluding AutogradCPU switches autograd off for another backend too."
)
