# paddle.cpu: topk of float32 [2, 1], axis -1, k 1, out strides [2, 1]
# Fails (mismatch) while the bug is there, and prints "ok" once it is fixed.
# Found in Paddle 3.3.1.
from __future__ import annotations

import struct
from typing import Any

import numpy as np
import paddle
paddle.set_device("cpu")

keys = [1.0, 2.0]


def run() -> None:
    storage = paddle.to_tensor(np.array(keys, "float32"), place=paddle.CPUPlace())
    x = paddle.as_strided(storage, (2, 1), (1, 1), 0)
    values_storage = paddle.to_tensor(np.array([99] * 3, "float32"), place=paddle.CPUPlace())
    values = paddle.as_strided(values_storage, (2, 1), (2, 1), 0)
    indices_storage = paddle.to_tensor(np.array([99] * 3, "int64"), place=paddle.CPUPlace())
    indices = paddle.as_strided(indices_storage, (2, 1), (2, 1), 0)
    before = flat_bits(storage)
    values_before = flat_bits(values_storage)
    indices_before = flat(indices_storage)
    values, indices = paddle.topk(x, 1, axis=-1, largest=False, out=(values, indices))

    require(values.dtype == x.dtype, f"dtype: the values are {values.dtype}")
    require(list(values.shape) == [2, 1], f"shape: the values are {values.shape}")
    require("int" in str(indices.dtype), f"the indices are {indices.dtype}")
    require(list(indices.shape) == [2, 1], f"shape: the indices are {indices.shape}")
    all_values = flat_bits(values_storage)
    all_indices = flat(indices_storage)
    require(flat_bits(storage) == before, "input: it was written, or the memory beside it")
    written = {n * 2 + i for n in range(2) for i in range(1)}
    require_unchanged(values_before, all_values, written)
    written = {n * 2 + i for n in range(2) for i in range(1)}
    require_unchanged(indices_before, all_indices, written)
    for n in range(2):
        line = [before[n + i] for i in range(1)]
        got = [all_values[n * 2 + i] for i in range(1)]
        picked = [all_indices[n * 2 + i] for i in range(1)]
        fault = broken_rule(line, got, picked)
        require(not fault, f"{fault}, in line {n}")


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise AssertionError(otherwise)


def require_unchanged(before: list[int], after: list[int], written: set[int]) -> None:
    for at, old in enumerate(before):
        require(at in written or after[at] == old, f"bounds: element {at} was written")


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
    if fault := difference(got, chosen, int):
        return f"pairing: {fault}"
    expected = sorted(line, key=rank)
    got = chosen
    if fault := difference(got, expected, rank):
        return f"order: {fault}"
    return ""


run()
print("ok")
