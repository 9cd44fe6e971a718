# jax.gpu: topk of float32 [2, 2], axis -2, k 2
# Fails (divergence) while the bug is there, and prints "ok" once it is fixed.
# Found in JAX 0.11.2.
from __future__ import annotations

import struct
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
jax.config.update("jax_enable_x64", True)

bits = [0x38, 0x7f800000, 0xff800000, 0x80000000]  # 7.8e-44, inf, -inf, -0.0


def run() -> None:
    storage = np.array(bits, "uint32").view("float32")
    x = jax.device_put(storage.reshape((2, 2)), jax.devices("gpu")[0])
    before = flat_bits(storage)
    values, indices = jnp.top_k(x, 2, axis=-2, mode="smallest")

    require(values.dtype == x.dtype, f"dtype: the values are {values.dtype}")
    require(list(values.shape) == [2, 2], f"shape: the values are {values.shape}")
    require("int" in str(indices.dtype), f"the indices are {indices.dtype}")
    require(list(indices.shape) == [2, 2], f"shape: the indices are {indices.shape}")
    all_values = flat_bits(values)
    all_indices = flat(indices)
    for n in range(2):
        line = [before[n + i * 2] for i in range(2)]
        got = [all_values[n + i * 2] for i in range(2)]
        picked = [all_indices[n + i * 2] for i in range(2)]
        fault = broken_rule(line, got, picked)
        require(not fault, f"{fault}, in line {n}")


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise AssertionError(otherwise)


def flat(tensor: Any) -> list[int]:
    return np.asarray(tensor).ravel().tolist()


def flat_bits(tensor: Any) -> list[int]:
    return np.asarray(tensor).ravel().view("uint32").tolist()


def rank(key: int) -> int:
    """A key's place in the order that is promised."""
    size = key & 0x7fffffff
    key = -size if key & 0x80000000 else size
    return key


def shown(keys: list[int]) -> str:
    packed = [struct.pack("I", key << 0) for key in keys]
    numbers = [struct.unpack("f", key)[0] for key in packed]
    return f"{numbers} (bits {' '.join(map(hex, keys))})"


def difference(got: list[int], expected: list[int], by: Any, show: Any = shown) -> str:
    for at, (key, other) in enumerate(zip(got, expected)):
        if by(key) != by(other):
            return f"from position {at}, {show(got[at:][:8])} is not {show(expected[at:][:8])}"
    return ""


def broken_rule(line: list[int], got: list[int], picked: list[int]) -> str:
    if len(set(picked) & set(range(len(line)))) < len(picked):
        return f"indices: some are repeated or out of range, of {picked[:32]}"
    chosen = [line[i] for i in picked]
    if fault := difference(got, chosen, int):
        return f"pairing: {fault}"
    expected = sorted(line, key=rank)
    got = chosen
    if fault := difference(got, expected, rank):
        return f"order: {fault}"
    return ""


run()
print("ok")
