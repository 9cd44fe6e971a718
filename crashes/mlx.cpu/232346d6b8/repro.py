# mlx.cpu: sort of int32 [0]
# Fails (arithmetic-fault) with MLX 0.31.1, and prints "ok" once it is fixed.
import mlx.core as mx
import numpy as np
mx.set_default_device(mx.cpu)

keys = []
storage = mx.array(np.array(keys, "int32"))
x = storage
values = mx.sort(x, axis=-1)
mx.eval(values)
values.reshape(-1).tolist()  # waits for the work
print("ok")
