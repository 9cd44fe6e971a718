# mlx.cpu: sort of float16 [2]
# Fails (divergence) while the bug is there, and prints "ok" once it is fixed.
# Found in MLX 0.31.1.
from __future__ import annotations

import struct
from collections import Counter
from typing import Any

import mlx.core as mx
import numpy as np
mx.set_default_device(mx.cpu)

keys = [float("nan"), 1.0]


def run() -> None:
    storage = mx.array(np.array(keys, "float16"))
    x = storage
    before = flat_bits(storage)
    values = mx.sort(x, axis=-1)
    mx.eval(values)

    require(values.dtype == x.dtype, f"dtype: the values are {values.dtype}")
    require(list(values.shape) == [2], f"shape: the values are {values.shape}")
    all_values = flat_bits(values)
    require(flat_bits(storage) == before, "input: it was written, or the memory beside it")
    for n in range(1):
        line = [before[i] for i in range(2)]
        got = [all_values[i] for i in range(2)]
        fault = broken_rule(line, got, [])
        require(not fault, f"{fault}, in line {n}")


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise AssertionError(otherwise)


def flat_bits(tensor: Any) -> list[int]:
    return np.asarray(tensor).ravel().view("uint16").tolist()


def is_nan(key: int) -> bool:
    return key & 0x7fff > 0x7c00


def rank(key: int) -> int:
    """A key's place in the order that is promised."""
    size = key & 0x7fff
    if is_nan(key):
        return 0x8000
    key = -size if key & 0x8000 else size
    return key


def shown(keys: list[int]) -> str:
    packed = [struct.pack("H", key << 0) for key in keys]
    numbers = [struct.unpack("e", key)[0] for key in packed]
    return f"{numbers} (bits {' '.join(map(hex, keys))})"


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
    return ""


run()
print("ok")
