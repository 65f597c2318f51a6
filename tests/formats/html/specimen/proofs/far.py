# /// script
# [tool.proofbook]
# needs = ["no-such-program"]
# ///
assert True, "It would hold."
