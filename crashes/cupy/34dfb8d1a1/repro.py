# cupy: argpartition of float32 [160], k 1
# Fails (divergence) while the bug is there, and prints "ok" once it is fixed.
# Found in CuPy 14.2.0.
from __future__ import annotations

import struct
from typing import Any

import cupy as cp
import numpy as np

bits = ([0x7f800000, 0x80000000, 0x80000001] * 54)[:160]  # inf, -0.0, -1e-45


def run() -> None:
    storage = cp.asarray(np.array(bits, "uint32").view("float32"))
    x = storage
    before = flat_bits(storage)
    indices = cp.argpartition(x, 1, axis=-1)

    require("int" in str(indices.dtype), f"the indices are {indices.dtype}")
    require(list(indices.shape) == [160], f"shape: the indices are {indices.shape}")
    all_indices = flat(indices)
    require(flat_bits(storage) == before, "input: it was written, or the memory beside it")
    for n in range(1):
        line = [before[i] for i in range(160)]
        picked = [all_indices[i] for i in range(160)]
        fault = broken_rule(line, [], picked)
        require(not fault, f"{fault}, in line {n}")


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise AssertionError(otherwise)


def flat(tensor: Any) -> list[int]:
    return tensor.get().ravel().tolist()


def flat_bits(tensor: Any) -> list[int]:
    return tensor.get().ravel().view("uint32").tolist()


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
    got = [*sorted(got[:1], key=rank), got[1], *sorted(got[1 + 1 :], key=rank)]
    if fault := difference(got, expected, rank):
        return f"order: {fault}"
    return ""


run()
print("ok")
