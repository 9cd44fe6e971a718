# cupy: sort of float32 [2]
# Fails (divergence) with CuPy 14.2.0, and prints "ok" once it is fixed.
import cupy as cp
import numpy as np

bits = [0x3f800000, 0xffc00000]  # 1, NaN
storage = cp.asarray(np.array(bits, "uint32").view("float32"))
x = storage
line = x.reshape(-1).tolist()
values = cp.sort(x, axis=-1)

got = values.reshape(-1).tolist()
rank = lambda key: (0, key) if key == key else (1, 0)  # NaN goes last
expected = sorted(line, key=rank)
assert list(map(rank, got)) == list(map(rank, expected)), f"{got} is not {expected}"
assert repr(got) == repr(expected), f"ties moved: {got} is not {expected}"
print("ok")
