# /// script
# requires-python = ">=3.11"
# dependencies = []
# [tool.proofbook]
# timed = false
# ///
"""The checked formulas, applied to a model and a cluster that are both imaginary."""

from _layout import plan

MODEL = {"width": 5120, "blocks": 40, "vocab": 32_000, "context": 2048}
MODEL |= {"tokens": 256 * 2048, "element_bytes": 2}
DEVICES, PER_MACHINE, FLOPS = 64, 8, 300e12  # assumed, like all that follows
INSIDE, BETWEEN = 300e9, {"fast": 100e9, "slow": 25e9}  # bytes a second, each way
LAYOUTS = {
    "ddp": {"data": 64},
    "fsdp": {"data": 64, "shard": True},
    "fsdp_micro": {"data": 64, "shard": True, "micro": 4},
    "tensor8": {"data": 8, "tensor": 8, "micro": 4},
    "tensor16": {"data": 4, "tensor": 16, "micro": 8},
    "pipeline": {"data": 8, "stages": 8, "micro": 32},
}
weights = plan(MODEL)["weights"]
arithmetic = 6 * weights * MODEL["tokens"] / DEVICES / FLOPS


def step_time(layout, link):
    """As a multiple of the time that the arithmetic takes."""
    data, tensor, stages, micro = (
        layout.get(name, 1) for name in ("data", "tensor", "stages", "micro")
    )
    # Rings and messages that leave a machine share its one link.
    rings = min(tensor, PER_MACHINE)
    speed = {
        "tensor": INSIDE if tensor <= PER_MACHINE else link,
        "data": INSIDE if tensor * data <= PER_MACHINE else link / rings,
        "stages": link / PER_MACHINE,
    }
    sent = plan(MODEL, **layout)["sent"]
    share = {kind: sent[kind] / speed[kind] / arithmetic for kind in sent}
    bubble = (stages - 1) / micro
    # FSDP sends all through the step, but DDP only in the last backward pass.
    hidden = min(share["data"], 1 if layout.get("shard") else 2 / 3 / micro)
    return 1 + bubble + sum(share.values()) - hidden


rows = {}
for name, layout in LAYOUTS.items():
    rank = plan(MODEL, **layout)
    rows[name] = {kind: rank[kind] / 1e9 for kind in ("state", "saved")}
    rows[name]["sent"] = sum(rank["sent"].values()) / 1e9
    rows[name] |= {kind: step_time(layout, link) for kind, link in BETWEEN.items()}
# FSDP sends three laps of the weights while it does six FLOPs a weight for each token.
enough = {
    kind: 3 * MODEL["element_bytes"] * FLOPS / (6 * link)
    for kind, link in BETWEEN.items()
}
tokens = MODEL["tokens"] // DEVICES
measured = {"rows": rows, "billions": weights / 1e9, "enough": enough, "tokens": tokens}
print(f"modelled, not measured: {weights / 1e9:.1f} billion weights")
print(f"tokens for each device: {tokens:,}")
print("tokens that a microbatch needs to hide FSDP's traffic:")
print(f"  fast link {enough['fast']:,.0f}, slow link {enough['slow']:,.0f}")
