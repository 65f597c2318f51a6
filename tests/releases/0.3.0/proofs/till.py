import random

# Count what was sold.
sold = random.randrange(1000, 9999)
print(f"{'loaves sold':<16}{sold:>6}")
print(f"{'rye':<16}{sold // 2:>6}")
print("stock".upper(), 3)
measured = {"sold": sold}
