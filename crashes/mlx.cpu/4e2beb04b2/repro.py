# mlx.cpu: argsort of int32 [2, 2], strides [1, 2], axis -1
# Fails (mismatch) with MLX 0.13.1, and prints "ok" once it is fixed.
import mlx.core as mx
import numpy as np
mx.set_default_device(mx.cpu)

keys = [2, 1, 2, 3]
storage = mx.array(np.array(keys, "int32"))
x = mx.as_strided(storage, (2, 2), (1, 2), 0)
line = x.reshape(-1).tolist()[0:2:1]
indices = mx.argsort(x, axis=-1)
mx.eval(indices)

picked = indices.reshape(-1).tolist()[0:2:1]
assert len(set(picked) & set(range(len(line)))) == len(picked), picked[:32]
print("ok")
