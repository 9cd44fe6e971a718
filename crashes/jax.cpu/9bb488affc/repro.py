# jax.cpu: partition of float8_e5m2, shape [2], keys [1, nan], k 1
# Fails (mismatch) while the bug is there, and prints "ok" once it is fixed.
# Found in JAX 0.10.2.
from __future__ import annotations

import struct
from collections import Counter
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
jax.config.update("jax_enable_x64", True)
jax.config.update("jax_platforms", "cpu")

bits = [0x3c, 0x7e]  # 1, NaN


def run() -> None:
    storage = np.array(bits, "uint8").view("uint8")
    x = jax.device_put(storage.view(jnp.float8_e5m2), jax.devices("cpu")[0])
    before = flat_bits(storage)
    values = jnp.partition(x, 1, axis=-1)

    require(values.dtype == x.dtype, f"dtype: the values are {values.dtype}")
    require(list(values.shape) == [2], f"shape: the values are {values.shape}")
    all_values = flat_bits(values)
    for n in range(1):
        line = [before[i] for i in range(2)]
        got = [all_values[i] for i in range(2)]
        fault = broken_promise(line, got, [])
        require(not fault, f"{fault}, in row {n}")


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise AssertionError(otherwise)


def flat_bits(tensor: Any) -> list[int]:
    return np.asarray(tensor).ravel().view("uint8").tolist()


loose: set[str] = set()  # what the library leaves open, and this try at a line allows


def is_nan(key: int) -> bool:
    return key & 0x7f > 0x7c


def rank(key: int) -> int:
    """A key's place in the order that is promised."""
    size = key & 0x7f
    size = min(size, 0x7c + 1)  # of a NaN, only the sign counts
    key = -size if key & 0x80 else size
    return key


def identity(key: int) -> int:
    """One key for all those that may come out as each other."""
    key = 0x7f if is_nan(key) else key
    key = 0 if "zeros" in loose and not key & 0x7f else key
    return key


def shown(keys: list[int]) -> str:
    packed = [struct.pack("H", key << 8) for key in keys]
    numbers = [struct.unpack("e", key)[0] for key in packed]
    return f"{numbers} (bits {' '.join(map(hex, keys))})"


def difference(got: list[int], expected: list[int], by: Any, show: Any = shown) -> str:
    for at, (key, other) in enumerate(zip(got, expected)):
        if by(key) != by(other):
            return f"from position {at}, {show(got[at:][:8])} is not {show(expected[at:][:8])}"
    return ""


def broken_rule(line: list[int], got: list[int], picked: list[int]) -> str:
    if extra := Counter(map(identity, got)) - Counter(map(identity, line)):
        return f"permutation: the result has too many of {shown(list(extra)[:8])}"
    expected = sorted(line, key=rank)
    originals: dict[int, list[int]] = {}  # a rewritten key stands for the next of its kind
    for key in reversed(expected):
        originals.setdefault(identity(key), []).append(key)
    got = [originals[identity(key)].pop() for key in got]
    got = [*sorted(got[:1], key=rank), got[1], *sorted(got[1 + 1 :], key=rank)]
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
