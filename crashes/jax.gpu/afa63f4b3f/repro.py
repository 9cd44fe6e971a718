# jax.gpu: argpartition of float32 [2], k 0
# Fails (mismatch) with JAX 0.11.2, and prints "ok" once it is fixed.
import jax
import jax.numpy as jnp
import numpy as np
jax.config.update("jax_enable_x64", True)

keys = [1.0, float("nan")]
storage = np.array(keys, "float32")
x = jax.device_put(storage, jax.devices("gpu")[0])
line = x.reshape(-1).tolist()
indices = jnp.argpartition(x, 0, axis=-1)

picked = indices.reshape(-1).tolist()
got = [line[i] for i in picked]
from math import copysign
rank = lambda key: (0, key) if key == key else (copysign(1, key), 0)
expected = sorted(line, key=rank)
k = 0
got = sorted(got[:k], key=rank) + [got[k]] + sorted(got[k + 1:], key=rank)
assert list(map(rank, got)) == list(map(rank, expected)), f"{got} is not {expected}"
print("ok")
