# jax.gpu: topk of float8_e5m2, shape [9, 2, 1], axis 0, k 1
# Fails (mismatch) while the bug is there, and prints "ok" once it is fixed.
# Found in JAX 0.11.2.

import struct

import jax
import jax.numpy as jnp
import numpy as np
jax.config.update("jax_enable_x64", True)

bits = [0x81, 0xbd, 0x81, 0xfc, 0xbc, 0x1, 0x7b, 0x81, 0x7b, 0x81, 0x81, 0x0, 0xfc, 0x7c, 0xfc,
    0x7b, 0xfc, 0x83]

def run():
    storage = np.array(bits, "uint8").view("uint8")
    x = jax.device_put(storage.reshape((9, 2, 1)).view(jnp.float8_e5m2), jax.devices("gpu")[0])
    before = flat_bits(storage)
    values, indices = jnp.top_k(x, 1, axis=0, mode="smallest")
    all_values = flat_bits(values)
    all_indices = flat(indices)
    for n in range(2):
        line = [before[n + i * 2] for i in range(9)]
        got = [all_values[n + i * 2] for i in range(1)]
        picked = [all_indices[n + i * 2] for i in range(1)]
        fault = broken_promise(line, got, picked)
        require(not fault, f"{fault}, in row {n}")

def require(holds, otherwise):
    if not holds:
        raise AssertionError(otherwise)

def flat(tensor):
    return np.asarray(tensor).ravel().tolist()

def flat_bits(tensor):
    return np.asarray(tensor).ravel().view("uint8").tolist()

loose = set()  # what the library leaves open, and this try at a line allows

def rank(key):  # its place in the order that is promised
    size = key & 0x7f
    size = 0 if "subnormals" in loose and size <= 0x3 else size
    key = -size if key & 0x80 else size
    return key

def identity(key):
    """One key for all those that may come out as each other."""
    key = 0 if "zeros" in loose and not key & 0x7f else key
    key = 0 if "subnormals" in loose and key & 0x7f <= 0x3 else key
    return key

def shown(keys):
    packed = [struct.pack("H", key << 8) for key in keys]
    numbers = [struct.unpack("e", key)[0] for key in packed]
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
    if fault and any(0 < key & 0x7f <= 0x3 for key in line):
        loose.add("zeros")
        if not broken_rule(line, got, picked):
            loose.clear()
            return first  # The subnormals play no part.
        loose.add("subnormals")
        fault = broken_rule(line, got, picked)
    loose.clear()
    return fault and first

run()
print("ok")
