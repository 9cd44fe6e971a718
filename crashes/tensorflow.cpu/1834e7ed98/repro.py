# tensorflow.cpu: sort of float32 [3]
# Fails (divergence) while the bug is there, and prints "ok" once it is fixed.
# Found in TensorFlow 2.22.0.
from __future__ import annotations

import struct
from collections import Counter
from typing import Any

import numpy as np
import tensorflow as tf
tf.config.set_visible_devices([], "GPU")

keys = [1.0, float("nan"), 1.0]


def run() -> None:
    storage = np.array(keys, "float32")
    x = tf.constant(storage)
    before = flat_bits(storage)
    with tf.device("CPU:0"):
        values = tf.sort(x, axis=-1)

    require(values.dtype == x.dtype, f"dtype: the values are {values.dtype}")
    require(list(values.shape) == [3], f"shape: the values are {values.shape}")
    all_values = flat_bits(values)
    for n in range(1):
        line = [before[i] for i in range(3)]
        got = [all_values[i] for i in range(3)]
        fault = broken_at_both_ends(line, got, [])
        require(not fault, f"{fault}, in line {n}")


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise AssertionError(otherwise)


def flat_bits(tensor: Any) -> list[int]:
    return np.asarray(tensor).ravel().view("uint32").tolist()


loose: set[str] = set()  # what the library leaves open, and this try at a line allows


def is_nan(key: int) -> bool:
    return key & 0x7fffffff > 0x7f800000


def rank(key: int) -> int:
    """A key's place in the order that is promised."""
    size = key & 0x7fffffff
    if is_nan(key):
        return -0x80000000 if "other end" in loose else 0x80000000
    key = -size if key & 0x80000000 else size
    return key


def identity(key: int) -> int:
    """One key for all those that may come out as each other."""
    key = 0x7fffffff if is_nan(key) else key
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
    if extra := Counter(map(identity, got)) - Counter(map(identity, line)):
        return f"permutation: the result has too many of {shown(list(extra)[:8])}"
    expected = sorted(line, key=rank)
    if fault := difference(got, expected, rank):
        return f"order: {fault}"
    return ""


def broken_at_both_ends(line: list[int], got: list[int], picked: list[int]) -> str:
    """The library has no usual end for NaNs."""
    fault = broken_rule(line, got, picked)
    loose.add("other end")
    fault = fault and broken_rule(line, got, picked) and fault
    loose.remove("other end")
    return fault


run()
print("ok")
