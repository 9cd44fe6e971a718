# jax.gpu: topk of float32 [2, 2], axis -2, k 2
# Fails (divergence) with JAX 0.11.2, and prints "ok" once it is fixed.
import jax
import jax.numpy as jnp
import numpy as np
jax.config.update("jax_enable_x64", True)

bits = [0x38, 0x7f800000, 0xff800000, 0x80000000]  # 7.8e-44, inf, -inf, -0.0
storage = np.array(bits, "uint32").view("float32")
x = jax.device_put(storage.reshape((2, 2)), jax.devices("gpu")[0])
line = x.reshape(-1).tolist()[1:5:2]
values, indices = jnp.top_k(x, 2, axis=-2, mode="smallest")

picked = indices.reshape(-1).tolist()[1:5:2]
got = values.reshape(-1).tolist()[1:5:2]
exact = repr  # tells -0.0 from 0.0
expected = [line[i] for i in picked]
assert list(map(exact, got)) == list(map(exact, expected)), f"other keys: {got} is not {expected}"
print("ok")
