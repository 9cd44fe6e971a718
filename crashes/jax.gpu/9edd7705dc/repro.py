# jax.gpu: descending topk of float32 [1024], k 1
# Fails (divergence) while the bug is there, and prints "ok" once it is fixed.
# Found in JAX 0.11.2.
from __future__ import annotations

import struct
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
jax.config.update("jax_enable_x64", True)

keys = [*[1.0] * 500, float("nan"), *[1.0] * 523]


def run() -> None:
    storage = np.array(keys, "float32")
    x = jax.device_put(storage, jax.devices("gpu")[0])
    before = flat_bits(storage)
    values, indices = jax.lax.top_k(x, 1, axis=-1)

    require(values.dtype == x.dtype, f"dtype: the values are {values.dtype}")
    require(list(values.shape) == [1], f"shape: the values are {values.shape}")
    require("int" in str(indices.dtype), f"the indices are {indices.dtype}")
    require(list(indices.shape) == [1], f"shape: the indices are {indices.shape}")
    all_values = flat_bits(values)
    all_indices = flat(indices)
    storage = np.array(keys, "float32")
    x = jax.device_put(storage, jax.devices("cpu")[0])
    values, indices = jax.lax.top_k(x, 1, axis=-1)
    cpu_values = flat_bits(values)
    cpu_indices = flat(indices)
    for n in range(1):
        line = [before[i] for i in range(1024)]
        got = [all_values[i] for i in range(1)]
        picked = [all_indices[i] for i in range(1)]
        fault = broken_promise(line, got, picked)
        require(not fault, f"{fault}, in line {n}")
        on_cpu = [cpu_values[i] for i in range(1)]
        picked_on_cpu = [cpu_indices[i] for i in range(1)]
        for result, sources in (got, picked), (on_cpu, picked_on_cpu):
            for at, i in enumerate(sources):
                if identity(result[at]) == identity(line[i]):
                    result[at] = line[i]  # as it was before any rewriting
        fault = difference(got, on_cpu, rank)
        require(not fault, f"device: {fault}, which the CPU gives in line {n}")


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise AssertionError(otherwise)


def flat(tensor: Any) -> list[int]:
    return np.asarray(tensor).ravel().tolist()


def flat_bits(tensor: Any) -> list[int]:
    return np.asarray(tensor).ravel().view("uint32").tolist()


loose: set[str] = set()  # what the library leaves open, and this try at a line allows


def is_nan(key: int) -> bool:
    return key & 0x7fffffff > 0x7f800000


def rank(key: int) -> int:
    """A key's place in the order that is promised."""
    size = key & 0x7fffffff
    size = min(size, 0x7f800000 + 1)  # of a NaN, only the sign counts
    key = -size if key & 0x80000000 else size
    return -key


def identity(key: int) -> int:
    """One key for all those that may come out as each other."""
    key = 0x7fffffff if is_nan(key) else key
    key = 0 if "zeros" in loose and not key & 0x7fffffff else key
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
    if fault := difference(got, chosen, identity):
        return f"pairing: {fault}"
    expected = sorted(line, key=rank)
    got = chosen
    if fault := difference(got, expected, rank):
        return f"order: {fault}"
    if any(a > b and int(line[a]) == int(line[b]) for a, b in zip(picked, picked[1:])):
        return f"stability: ties are out of order in {picked[:32]}"
    last = int(got[-1])
    if [*map(int, line[: picked[-1]])].count(last) != [*map(int, got[:-1])].count(last):
        return f"stability: a tie before index {picked[-1]} was left behind"
    return ""


def broken_promise(line: list[int], got: list[int], picked: list[int]) -> str:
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
