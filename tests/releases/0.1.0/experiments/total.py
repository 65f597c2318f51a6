# /// script
# [tool.proofbook]
# inputs = ["parts.txt"]
# needs = ["linux"]
# timed = false
# timeout = 30
# ///
import random

from _reading import read

parts = read("parts.txt")
measured = {"sum": sum(parts), "parts": parts, "draw": {"ratio": random.random()}}
print("total", sum(parts))
assert sum(parts) > max(parts), "The whole is more than a part."
