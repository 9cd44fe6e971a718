# cupy: argpartition of float32 [160], k 1
# Fails (divergence) with CuPy 14.2.0, and prints "ok" once it is fixed.
import cupy as cp
import numpy as np

bits = ([0x7f800000, 0x80000000, 0x80000001] * 54)[:160]  # inf, -0.0, -1e-45
storage = cp.asarray(np.array(bits, "uint32").view("float32"))
x = storage
line = x.reshape(-1).tolist()
indices = cp.argpartition(x, 1, axis=-1)

picked = indices.reshape(-1).tolist()
got = [line[i] for i in picked]
rank = lambda key: (0, key) if key == key else (1, 0)  # NaN goes last
expected = sorted(line, key=rank)
k = 1
got = sorted(got[:k], key=rank) + [got[k]] + sorted(got[k + 1:], key=rank)
assert list(map(rank, got)) == list(map(rank, expected)), f"{got} is not {expected}"
print("ok")
