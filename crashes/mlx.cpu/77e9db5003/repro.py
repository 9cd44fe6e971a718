# mlx.cpu: sort of float16 [2]
# Fails (divergence) with MLX 0.31.1, and prints "ok" once it is fixed.
import mlx.core as mx
import numpy as np
mx.set_default_device(mx.cpu)

keys = [float("nan"), 1.0]
storage = mx.array(np.array(keys, "float16"))
x = storage
line = x.reshape(-1).tolist()
values = mx.sort(x, axis=-1)
mx.eval(values)

got = values.reshape(-1).tolist()
rank = lambda key: (0, key) if key == key else (1, 0)  # NaN goes last
expected = sorted(line, key=rank)
assert list(map(rank, got)) == list(map(rank, expected)), f"{got} is not {expected}"
print("ok")
