measured = {"heat": 230, "power": 6}
print("hot")
