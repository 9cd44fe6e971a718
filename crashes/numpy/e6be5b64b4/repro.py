# numpy: sort of float32 [17]
# Fails (divergence) with NumPy 2.5.5, and prints "ok" once it is fixed.
import numpy as np

keys = [0.0, *[1.0] * 15, -0.0]
storage = np.array(keys, "float32")
x = storage
line = x.reshape(-1).tolist()
values = np.sort(x, axis=-1)

got = values.reshape(-1).tolist()
exact = repr  # tells -0.0 from 0.0
got, expected = sorted(got, key=exact), sorted(line, key=exact)
assert list(map(exact, got)) == list(map(exact, expected)), f"other keys: {got} is not {expected}"
print("ok")
