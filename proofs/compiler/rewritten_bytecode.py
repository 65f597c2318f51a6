# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Look at the bytecode that Dynamo runs in place of a function, and run it by hand."""

import dis
import re
import types

import torch


def branch(x, scale):
    y = (x * scale).sin()
    if y.sum() > 0:
        return y.exp()
    return y.neg()


def outline(code):
    """The names that are looked up, the jumps and the returns, in order."""
    words = []
    for step in dis.get_instructions(code):
        if step.opcode in dis.hasname and not re.search("import|record", step.argval):
            words.append(re.sub(r"_\d.*", "", step.argval))
        elif "JUMP" in step.opname or "RETURN" in step.opname:
            words.append("JUMP" if "JUMP" in step.opname else "RETURN")
    return words


x = torch.ones(4)
torch.compile(branch, backend="eager")(x, 2)
(entry,) = torch._dynamo.eval_frame._debug_get_cache_entry_list(branch)
before, after = outline(branch.__code__), outline(entry.code)
print("before:", *before)
print("after: ", *after)

unguarded = types.FunctionType(entry.code, globals())
for scale in (2, 3):
    right, got = branch(x, scale)[0], unguarded(x, scale)[0]
    print(f"scale {scale}: the original gives {right:.3f}, the new code {got:.3f}")

measured = {"before": before, "after": after}
assert "sin" in before and "sin" not in after and "__compiled_fn" in after, (
    "The new code calls a compiled graph in place of the operators."
)
assert "JUMP" in after and after.count("__resume_at") == 2, (
    "It keeps the jump, and has a new function to call on each side."
)
assert unguarded(x, 3).equal(branch(x, 2)), (
    "Without its guards, the new code ignores a changed argument."
)
