# jax.gpu: descending topk of float32 [1024], k 1
# Fails (mismatch) with JAX 0.11.2, and prints "ok" once it is fixed.
import jax
import jax.numpy as jnp
import numpy as np
jax.config.update("jax_enable_x64", True)

keys = [*[1.0] * 500, float("nan"), *[1.0] * 523]
storage = np.array(keys, "float32")
x = jax.device_put(storage, jax.devices("gpu")[0])
line = x.reshape(-1).tolist()
values, indices = jax.lax.top_k(x, 1, axis=-1)

def difference(got, expected):
    at = next((i for i, key in enumerate(got) if repr(key) != repr(expected[i])), 0)
    return f"from position {at}, {got[at:at + 8]} is not {expected[at:at + 8]}"

picked = indices.reshape(-1).tolist()
got = values.reshape(-1).tolist()
from math import copysign
rank = lambda key: (0, -key) if key == key else (-copysign(1, key), 0)
expected = sorted(line, key=rank)[0:1]
assert list(map(rank, got)) == list(map(rank, expected)), f"{difference(got, expected)}"
order = sorted(range(len(line)), key=lambda i: (rank(line[i]), -copysign(1, line[i])))[:1]
assert picked == order, f"ties moved: {difference(picked, order)}"
print("ok")
