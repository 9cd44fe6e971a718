# jax.cpu: sort of float32 [2]
# Fails (divergence) with JAX 0.12.1, and prints "ok" once it is fixed.
import jax
import jax.numpy as jnp
import numpy as np
jax.config.update("jax_enable_x64", True)

bits = [0x20, 0x0]  # 4.5e-44, 0
storage = np.array(bits, "uint32").view("float32")
x = jax.device_put(storage, jax.devices("cpu")[0])
line = x.reshape(-1).tolist()
values = jnp.sort(x, axis=-1, stable=False)

got = values.reshape(-1).tolist()
rank = lambda key: (0, key) if key == key else (1, 0)  # NaN goes last
expected = sorted(line, key=rank)
assert list(map(rank, got)) == list(map(rank, expected)), f"{got} is not {expected}"
print("ok")
