# mlx.cpu: argsort of int32 [2, 2], strides [1, 2], axis -1
# Fails (mismatch) while the bug is there, and prints "ok" once it is fixed.
# Found in MLX 0.13.1.
from __future__ import annotations

from typing import Any

import mlx.core as mx
import numpy as np
mx.set_default_device(mx.cpu)

keys = [2, 1, 2, 3]


def run() -> None:
    storage = mx.array(np.array(keys, "int32"))
    x = mx.as_strided(storage, (2, 2), (1, 2), 0)
    before = flat(storage)
    indices = mx.argsort(x, axis=-1)
    mx.eval(indices)

    require("int" in str(indices.dtype), f"the indices are {indices.dtype}")
    require(list(indices.shape) == [2, 2], f"shape: the indices are {indices.shape}")
    all_indices = flat(indices)
    require(flat(storage) == before, "input: it was written, or the memory beside it")
    for n in range(2):
        line = [before[n + i * 2] for i in range(2)]
        picked = [all_indices[n * 2 + i] for i in range(2)]
        fault = broken_rule(line, [], picked)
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
    expected = sorted(line, key=rank)
    got = chosen
    if fault := difference(got, expected, rank):
        return f"order: {fault}"
    return ""


run()
print("ok")
