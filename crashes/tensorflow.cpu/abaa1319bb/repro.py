# tensorflow.cpu: descending topk of float32, shape [2], keys [-nan, nan], k 1, compiled
# Fails (divergence) while the bug is there, and prints "ok" once it is fixed.
# Found in TensorFlow 2.22.1.
from __future__ import annotations

import struct
from typing import Any

import numpy as np
import tensorflow as tf
tf.config.set_visible_devices([], "GPU")

bits = [0xffc00000, 0x7fc00000]  # NaN, NaN


def run() -> None:
    storage = np.array(bits, "uint32").view("float32")
    x = tf.constant(storage)
    before = flat_bits(storage)
    def call(x):
        with tf.device("CPU:0"):
            values, indices = tf.math.top_k(x, 1, sorted=True)
        return values, indices

    values, indices = tf.function(call, jit_compile=True, autograph=False)(x)

    require(values.dtype == x.dtype, f"dtype: the values are {values.dtype}")
    require(list(values.shape) == [1], f"shape: the values are {values.shape}")
    require("int" in str(indices.dtype), f"the indices are {indices.dtype}")
    require(list(indices.shape) == [1], f"shape: the indices are {indices.shape}")
    all_values = flat_bits(values)
    all_indices = flat(indices)
    for n in range(1):
        line = [before[i] for i in range(2)]
        got = [all_values[i] for i in range(1)]
        picked = [all_indices[i] for i in range(1)]
        fault = broken_at_both_ends(line, got, picked)
        require(not fault, f"{fault}, in row {n}")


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
    if is_nan(key):
        return 0x80000000 if "other end" in loose else -0x80000000
    key = -size if key & 0x80000000 else size
    return -key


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
    if len(set(picked) & set(range(len(line)))) < len(picked):
        return f"indices: some are repeated or out of range, of {picked[:32]}"
    chosen = [line[i] for i in picked]
    if fault := difference(got, chosen, identity):
        return f"pairing: {fault}"
    expected = sorted(line, key=rank)
    got = chosen
    if fault := difference(got, expected, rank):
        return f"order: {fault}"
    if any(a > b and rank(line[a]) == rank(line[b]) for a, b in zip(picked, picked[1:])):
        return f"stability: ties are out of order in {picked[:32]}"
    last = rank(got[-1])
    if [*map(rank, line[: picked[-1]])].count(last) != [*map(rank, got[:-1])].count(last):
        return f"stability: a tie before index {picked[-1]} was left behind"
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
