# cupy: sort of complex64, shape [1, 2], keys [nan+0j, 0x7fe7d99fff800000], axis -1
# Fails (divergence) while the bug is there, and prints "ok" once it is fixed.
# Found in CuPy 14.2.0.
from __future__ import annotations

from collections import Counter
from typing import Any

import cupy as cp
import numpy as np

bits = [0x7fc00000, 0x7fe7d99fff800000]  # nan+0j, 0x7fe7d99fff800000


def run() -> None:
    storage = cp.asarray(np.array(bits, "uint64").view("complex64"))
    x = cp.ndarray((1, 2), storage.dtype, storage[0:].data, (16, 8))
    before = flat_bits(storage)
    values = cp.sort(x, axis=-1)

    require(values.dtype == x.dtype, f"dtype: the values are {values.dtype}")
    require(list(values.shape) == [1, 2], f"shape: the values are {values.shape}")
    all_values = flat_bits(values)
    require(flat_bits(storage) == before, "input: it was written, or the memory next to it")
    for n in range(1):
        line = [before[i] for i in range(2)]
        got = [all_values[i] for i in range(2)]
        fault = broken_rule(line, got, [])
        require(not fault, f"{fault}, in row {n}")


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise AssertionError(otherwise)


def flat_bits(tensor: Any) -> list[int]:
    return tensor.get().ravel().view("uint64").tolist()


def is_nan(key: int) -> bool:
    return max(key & 0x7fffffff, key >> 32 & 0x7fffffff) > 0x7f800000


def part_rank(part: int) -> int:
    size = part & 0x7fffffff
    if size > 0x7f800000:
        return 0x80000000
    return -size if part & 0x80000000 else size


def rank(key: int) -> int:
    """A key's place in the order that is promised."""
    real, imaginary = part_rank(key), part_rank(key >> 32)
    key = (real << 33) + imaginary
    if nans := (real == 0x80000000) * 2 + (imaginary == 0x80000000):  # x+nanj, nan+xj, nan+nanj
        return (nans << 66) + min(real, imaginary)
    return key


def shown(keys: list[int]) -> str:
    return f"bits {' '.join(map(hex, keys))}"


def difference(got: list[int], expected: list[int], by: Any, show: Any = shown) -> str:
    for at, (key, other) in enumerate(zip(got, expected)):
        if by(key) != by(other):
            return f"from position {at}, {show(got[at:][:8])} is not {show(expected[at:][:8])}"
    return ""


def broken_rule(line: list[int], got: list[int], picked: list[int]) -> str:
    if extra := Counter(map(int, got)) - Counter(map(int, line)):
        return f"permutation: the result has too many of {shown(list(extra)[:8])}"
    expected = sorted(line, key=rank)
    if fault := difference(got, expected, rank):
        return f"order: {fault}"
    if fault := difference(got, expected, int):
        return f"stability: {fault}"
    return ""


run()
print("ok")
