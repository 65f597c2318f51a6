"""What does the dough weigh?"""

flour, water = 1000, 725  # grams ✅
measured = {"grams": flour + water, "share": water / flour}
print(f"total {measured['grams']} g (✅)")

assert measured["grams"] > flour, "Water adds weight."
