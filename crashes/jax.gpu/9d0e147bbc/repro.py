# jax.gpu: sort of float32 [2]
# Fails (divergence) with JAX 0.11.2, and prints "ok" once it is fixed.
import jax
import jax.numpy as jnp
import numpy as np
jax.config.update("jax_enable_x64", True)

bits = [0x400000, 0x0]  # 5.877472e-39, 0
storage = np.array(bits, "uint32").view("float32")
x = jax.device_put(storage, jax.devices("gpu")[0])
line = x.reshape(-1).tolist()
values = jnp.sort(x, axis=-1, stable=False)

got = values.reshape(-1).tolist()
on_gpu = got

storage = np.array(bits, "uint32").view("float32")
x = jax.device_put(storage, jax.devices("cpu")[0])
values = jnp.sort(x, axis=-1, stable=False)
got = values.reshape(-1).tolist()
same = all(a == b or (a != a and b != b) for a, b in zip(on_gpu, got))
assert same, f"{on_gpu} on the GPU, but {got} on the CPU"
print("ok")
