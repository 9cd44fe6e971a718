# jax.gpu: argpartition of float32 [2], k 0
# Fails (mismatch) while the bug is there, and prints "ok" once it is fixed.
# Found in JAX 0.11.2.
from __future__ import annotations

import struct
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
jax.config.update("jax_enable_x64", True)

keys = [1.0, float("nan")]


def run() -> None:
    storage = np.array(keys, "float32")
    x = jax.device_put(storage, jax.devices("gpu")[0])
    before = flat_bits(storage)
    indices = jnp.argpartition(x, 0, axis=-1)

    require("int" in str(indices.dtype), f"the indices are {indices.dtype}")
    require(list(indices.shape) == [2], f"shape: the indices are {indices.shape}")
    all_indices = flat(indices)
    for n in range(1):
        line = [before[i] for i in range(2)]
        picked = [all_indices[i] for i in range(2)]
        fault = broken_promise(line, [], picked)
        require(not fault, f"{fault}, in line {n}")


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
    return key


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
    expected = sorted(line, key=rank)
    got = chosen
    got = [*sorted(got[:0], key=rank), got[0], *sorted(got[0 + 1 :], key=rank)]
    if fault := difference(got, expected, rank):
        return f"order: {fault}"
    return ""


def broken_promise(line: list[int], got: list[int], picked: list[int]) -> str:
    """A rule is not broken by what the library's docs leave open."""
    first = fault = broken_rule(line, got, picked)
    if fault.startswith(("permutation", "pairing")):
        loose.update(("zeros", "NaNs"))
        fault = broken_rule(line, got, picked)
    loose.clear()
    return fault and first


run()
print("ok")
