# jax.cpu: partition of int32 [2], k 1
# Fails (mismatch) while the bug is there, and prints "ok" once it is fixed.
# Found in JAX 0.10.2.
from __future__ import annotations

from collections import Counter
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
jax.config.update("jax_enable_x64", True)
jax.config.update("jax_platforms", "cpu")

keys = [1, -2147483648]


def run() -> None:
    storage = np.array(keys, "int32")
    x = jax.device_put(storage, jax.devices("cpu")[0])
    before = flat(storage)
    values = jnp.partition(x, 1, axis=-1)

    require(values.dtype == x.dtype, f"dtype: the values are {values.dtype}")
    require(list(values.shape) == [2], f"shape: the values are {values.shape}")
    all_values = flat(values)
    for n in range(1):
        line = [before[i] for i in range(2)]
        got = [all_values[i] for i in range(2)]
        fault = broken_rule(line, got, [])
        require(not fault, f"{fault}, in line {n}")


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise AssertionError(otherwise)


def flat(tensor: Any) -> list[int]:
    return np.asarray(tensor).ravel().tolist()


def rank(key: int) -> int:
    """A key's place in the order that is promised."""
    return key


def difference(got: list[int], expected: list[int], by: Any, show: Any = str) -> str:
    for at, (key, other) in enumerate(zip(got, expected)):
        if by(key) != by(other):
            return f"from position {at}, {show(got[at:][:8])} is not {show(expected[at:][:8])}"
    return ""


def broken_rule(line: list[int], got: list[int], picked: list[int]) -> str:
    if extra := Counter(map(int, got)) - Counter(map(int, line)):
        return f"permutation: the result has too many of {str(list(extra)[:8])}"
    expected = sorted(line, key=rank)
    got = [*sorted(got[:1], key=rank), got[1], *sorted(got[1 + 1 :], key=rank)]
    if fault := difference(got, expected, rank):
        return f"order: {fault}"
    return ""


run()
print("ok")
