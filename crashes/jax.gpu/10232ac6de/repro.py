# jax.gpu: topk of float32, shape [2], keys [nan, 1], k 1
# Fails (divergence) while the bug is there, and prints "ok" once it is fixed.
# Found in JAX 0.11.2.

import struct

import jax
import jax.numpy as jnp
import numpy as np
jax.config.update("jax_enable_x64", True)

keys = [float("nan"), 1.0]

def run():
    storage = np.array(keys, "float32")
    x = jax.device_put(storage, jax.devices("gpu")[0])
    before = flat_bits(storage)
    values, indices = jnp.top_k(x, 1, axis=-1, mode="smallest")
    all_values = flat_bits(values)
    all_indices = flat(indices)
    storage = np.array(keys, "float32")
    x = jax.device_put(storage, jax.devices("cpu")[0])
    values, indices = jnp.top_k(x, 1, axis=-1, mode="smallest")
    cpu_values = flat_bits(values)
    cpu_indices = flat(indices)
    for n in range(1):
        line = [before[i] for i in range(2)]
        got = [all_values[i] for i in range(1)]
        picked = [all_indices[i] for i in range(1)]
        fault = broken_promise(line, got, picked)
        require(not fault, f"{fault}, in row {n}")
        on_cpu = [cpu_values[i] for i in range(1)]
        picked_on_cpu = [cpu_indices[i] for i in range(1)]
        for result, sources in (got, picked), (on_cpu, picked_on_cpu):
            for at, i in enumerate(sources):
                if identity(result[at]) == identity(line[i]):
                    result[at] = line[i]  # as it was before any rewriting
        fault = difference(got, on_cpu, rank)
        require(not fault, f"device: {fault}, which the CPU gives in row {n}")

def require(holds, otherwise):
    if not holds:
        raise AssertionError(otherwise)

def flat(tensor):
    return np.asarray(tensor).ravel().tolist()

def flat_bits(tensor):
    return np.asarray(tensor).ravel().view("uint32").tolist()

loose = set()  # what the library leaves open, and this try at a line allows

def is_nan(key):
    return key & 0x7fffffff > 0x7f800000

def rank(key):  # its place in the order that is promised
    size = key & 0x7fffffff
    size = min(size, 0x7f800000 + 1)  # of a NaN, only the sign counts
    key = -size if key & 0x80000000 else size
    return key

def identity(key):
    """One key for all those that may come out as each other."""
    key = 0x7fffffff if is_nan(key) else key
    key = 0 if "zeros" in loose and not key & 0x7fffffff else key
    return key

def shown(keys):
    packed = [struct.pack("I", key << 0) for key in keys]
    numbers = [struct.unpack("f", key)[0] for key in packed]
    return f"{numbers} (bits {' '.join(map(hex, keys))})"

def difference(got, expected, by, show = shown):
    same = all(by(key) == by(other) for key, other in zip(got, expected))
    return "" if same else f"{show(got)} is not {show(expected[: len(got)])}"

def broken_rule(line, got, picked):
    if len(set(picked) & set(range(len(line)))) < len(picked):
        return f"indices: some are repeated or out of range, of {picked[:32]}"
    chosen = [line[i] for i in picked]
    if fault := difference(got, chosen, identity):
        return f"pairing: {fault}"
    expected = sorted(line, key=rank)
    got = chosen
    if fault := difference(got, expected, rank):
        return f"order: {fault}"
    return ""

def broken_promise(line, got, picked):
    """A rule is not broken by what the library's docs leave open."""
    first = fault = broken_rule(line, got, picked)
    if fault.startswith(("permutation", "pairing")):
        loose.update(("zeros", "NaNs"))
        fault = broken_rule(line, got, picked)
    loose.clear()
    if fault.startswith(("order", "stability")) and any(map(is_nan, line)):
        return ""
    return fault and first

run()
print("ok")
