# tensorflow.cpu: stable argsort of float32, shape [2], keys [0, -0.0], compiled
# Fails (mismatch) while the bug is there, and prints "ok" once it is fixed.
# Found in TensorFlow 2.22.1.
from __future__ import annotations

import struct
from typing import Any

import numpy as np
import tensorflow as tf
tf.config.set_visible_devices([], "GPU")

keys = [0.0, -0.0]


def run() -> None:
    storage = np.array(keys, "float32")
    x = tf.constant(storage)
    before = flat_bits(storage)
    def call(x):
        with tf.device("CPU:0"):
            indices = tf.argsort(x, axis=-1, stable=True)
        return indices

    indices = tf.function(call, jit_compile=True, autograph=False)(x)

    require("int" in str(indices.dtype), f"the indices are {indices.dtype}")
    require(list(indices.shape) == [2], f"shape: the indices are {indices.shape}")
    all_indices = flat(indices)
    for n in range(1):
        line = [before[i] for i in range(2)]
        picked = [all_indices[i] for i in range(2)]
        fault = broken_rule(line, [], picked)
        require(not fault, f"{fault}, in row {n}")


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise AssertionError(otherwise)


def flat(tensor: Any) -> list[int]:
    return np.asarray(tensor).ravel().tolist()


def flat_bits(tensor: Any) -> list[int]:
    return np.asarray(tensor).ravel().view("uint32").tolist()


def rank(key: int) -> int:
    """A key's place in the order that is promised."""
    size = key & 0x7fffffff
    key = -size if key & 0x80000000 else size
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
    if fault := difference(got, expected, rank):
        return f"order: {fault}"
    order = sorted(range(len(line)), key=lambda i: rank(line[i]))
    if fault := difference(picked, order, int, str):
        return f"stability: {fault}"
    return ""


run()
print("ok")
