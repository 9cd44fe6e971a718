# jax.gpu: topk of int32 [2], k 1
# Fails (mismatch) while the bug is there, and prints "ok" once it is fixed.
# Found in JAX 0.11.2.
from __future__ import annotations

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
jax.config.update("jax_enable_x64", True)

keys = [1, -2147483648]


def run() -> None:
    storage = np.array(keys, "int32")
    x = jax.device_put(storage, jax.devices("gpu")[0])
    before = flat(storage)
    values, indices = jnp.top_k(x, 1, axis=-1, mode="smallest")

    require(values.dtype == x.dtype, f"dtype: the values are {values.dtype}")
    require(list(values.shape) == [1], f"shape: the values are {values.shape}")
    require("int" in str(indices.dtype), f"the indices are {indices.dtype}")
    require(list(indices.shape) == [1], f"shape: the indices are {indices.shape}")
    all_values = flat(values)
    all_indices = flat(indices)
    for n in range(1):
        line = [before[i] for i in range(2)]
        got = [all_values[i] for i in range(1)]
        picked = [all_indices[i] for i in range(1)]
        fault = broken_rule(line, got, picked)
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
