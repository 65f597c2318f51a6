# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Count the named Notes in the installed package, and follow one of them."""

import re
from collections import defaultdict
from pathlib import Path

import torch
from torch.utils.cpp_extension import include_paths

# Not every package keeps its headers beside its Python files, so ask where they are.
headers = next(Path(path) for path in include_paths() if Path(path, "c10").is_dir())
searches = [(Path(torch.__file__).parents[1], "torch/**/*.py")]
searches += [(headers, f"{folder}/**/*.h") for folder in ("ATen", "c10", "torch")]
NOTE = re.compile(rb"N(?:ote|OTE):? \[ ?([^\]\n]+?) ?\]")
mentions = defaultdict(set)
for root, pattern in searches:
    for path in root.glob(pattern):
        for title in NOTE.findall(path.read_bytes()):
            mentions[title.decode().lower()].add(path.relative_to(root).as_posix())

shared = [title for title, files in mentions.items() if len(files) > 1]
print(f"{len(mentions)} titles, {len(shared)} of them in more than one file")
title = "alias dispatch keys"
print(f"Note [{title}] is in:", *sorted(mentions[title]), sep="\n  ")

measured = {"titles": len(mentions), "shared": len(shared)}
assert len(mentions) > 200, "The package mentions over two hundred Notes by title."
assert len(shared) > 50, "Over fifty of the titles appear in more than one file."
