# /// script
# [tool.proofbook]
# needs = ["no-such-program"]
# ///
