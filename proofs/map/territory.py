"""Count the lines of Python in each part of the installed package."""
# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0"]
# [tool.proofbook]
# timed = false
# ///

from collections import Counter
from importlib.util import find_spec
from pathlib import Path

root = Path(find_spec("torch").origin).parent
lines = Counter()
for path in root.rglob("*.py"):
    first, *rest = path.relative_to(root).parts
    lines[first if rest else "*.py"] += path.read_bytes().count(b"\n")

total = sum(lines.values())
for name, count in lines.most_common(10):
    print(f"torch/{name:12} {count:10,} {count / total:5.0%}")
print(f"{'all of torch':18} {total:10,}")

compiler = lines["_inductor"] + lines["_dynamo"]
familiar = lines["nn"] + lines["optim"] + lines["autograd"]
measured = {
    "total": total,
    "lines": dict(lines.most_common()),
    "compiler": compiler,
    "familiar": familiar,
    "familiar_share": familiar / total,
    "compiler_over_nn": compiler / lines["nn"],
}

assert total > 500_000, "The package holds over half a million lines of Python."
assert compiler > 3 * lines["nn"], "The compiler is over three times the size of nn."
assert familiar < total / 10, (
    "Together, nn, optim and autograd are less than a tenth of the Python."
)
