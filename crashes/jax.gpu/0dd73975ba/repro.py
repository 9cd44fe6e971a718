# jax.gpu: stable descending sort of float32 [2]
# Fails (mismatch) with JAX 0.11.2, and prints "ok" once it is fixed.
import jax
import jax.numpy as jnp
import numpy as np
jax.config.update("jax_enable_x64", True)

keys = [-0.0, 0.0]
storage = np.array(keys, "float32")
x = jax.device_put(storage, jax.devices("gpu")[0])
line = x.reshape(-1).tolist()
values = jnp.sort(x, axis=-1, stable=True, descending=True)

got = values.reshape(-1).tolist()
rank = lambda key: (0, -key) if key == key else (-1, 0)  # NaN goes first
expected = sorted(line, key=rank)
assert list(map(rank, got)) == list(map(rank, expected)), f"{got} is not {expected}"
assert repr(got) == repr(expected), f"ties moved: {got} is not {expected}"
print("ok")
