# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0"]
# [tool.proofbook]
# timed = false
# needs = ["linux", "readelf"]
# ///
"""Ask each of PyTorch's libraries what it loads, and what it takes from Python."""

import re
import subprocess
from importlib.util import find_spec
from pathlib import Path

root = Path(find_spec("torch").origin).parent
files = {"_C": next(root.glob("_C.*.so"))}
for name in ["libtorch_python", "libtorch_cpu", "libc10"]:
    files[name] = root / "lib" / f"{name}.so"

measured = {}
print(f"{'':16}{'bytes':>12}{'Python API':>12}  loads")
for name, path in files.items():
    command = ["readelf", "--wide", "--dynamic", "--dyn-syms", path]
    table = subprocess.check_output(command, text=True)
    loads = [lib for lib in re.findall(r"NEEDED.*\[(\w+)", table) if lib in files]
    python = len(re.findall(r" UND _?Py", table))  # used here, defined elsewhere
    size = path.stat().st_size
    measured[name] = {"bytes": size, "python": python, "loads": loads}
    print(f"{name:16}{size:12,}{python:12}  {', '.join(loads)}".rstrip())

assert measured["_C"]["loads"] == ["libtorch_python"], (
    "Of these libraries, the module that Python imports loads only the bindings."
)
assert "libtorch_cpu" in measured["libtorch_python"]["loads"], (
    "The bindings load the library of operators."
)
assert measured["libtorch_python"]["python"] > 100, (
    "The bindings use over a hundred names from Python's C interface."
)
assert measured["libtorch_cpu"]["python"] == measured["libc10"]["python"] == 0, (
    "The two libraries below the bindings use none."
)
