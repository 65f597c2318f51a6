# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0"]
# [tool.proofbook]
# timed = false
# ///
"""Count the named Notes in the installed package, and follow one of them."""

import re
from collections import defaultdict
from importlib.util import find_spec
from pathlib import Path

root = Path(find_spec("torch").origin).parent
mentions = defaultdict(set)
for path in [*root.rglob("*.py"), *root.rglob("*.h")]:
    for title in re.findall(rb"N(?:ote|OTE):? \[ ?([^\]\n]+?) ?\]", path.read_bytes()):
        mentions[title.decode().lower()].add(path.relative_to(root).as_posix())

shared = [title for title, files in mentions.items() if len(files) > 1]
print(f"{len(mentions)} titles, {len(shared)} of them in more than one file")
title = "alias dispatch keys"
print(f"Note [{title}] is in:", *sorted(mentions[title]), sep="\n  ")

measured = {"titles": len(mentions), "shared": len(shared)}
assert len(mentions) > 200, "The package mentions over two hundred Notes by title."
assert len(shared) > 50, "Over fifty of the titles appear in more than one file."
