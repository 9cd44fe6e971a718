# jax.gpu: topk of int32 [2], k 1
# Fails (mismatch) with JAX 0.11.2, and prints "ok" once it is fixed.
import jax
import jax.numpy as jnp
import numpy as np
jax.config.update("jax_enable_x64", True)

keys = [1, -2147483648]
storage = np.array(keys, "int32")
x = jax.device_put(storage, jax.devices("gpu")[0])
line = x.reshape(-1).tolist()
values, indices = jnp.top_k(x, 1, axis=-1, mode="smallest")

picked = indices.reshape(-1).tolist()
got = values.reshape(-1).tolist()
rank = lambda key: key
expected = sorted(line, key=rank)[0:1]
assert list(map(rank, got)) == list(map(rank, expected)), f"{got} is not {expected}"
print("ok")
