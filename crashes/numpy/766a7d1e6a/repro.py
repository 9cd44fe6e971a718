# numpy: sort of float16 [3545]
# Fails (mismatch) while the bug is there, and prints "ok" once it is fixed.
# Found in NumPy 2.5.5.
from __future__ import annotations

import struct
from collections import Counter
from typing import Any

import numpy as np

keys = ([-3.0, -2.0, -65504.0, 0.0, 1.0, 2.0, 3.0] * 507)[:3545]


def run() -> None:
    storage = np.array(keys, "float16")
    x = storage
    before = flat_bits(storage)
    values = np.sort(x, axis=-1)

    require(values.dtype == x.dtype, f"dtype: the values are {values.dtype}")
    require(list(values.shape) == [3545], f"shape: the values are {values.shape}")
    all_values = flat_bits(values)
    require(flat_bits(storage) == before, "input: it was written, or the memory beside it")
    for n in range(1):
        line = [before[i] for i in range(3545)]
        got = [all_values[i] for i in range(3545)]
        fault = broken_promise(line, got, [])
        require(not fault, f"{fault}, in line {n}")


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise AssertionError(otherwise)


def flat_bits(tensor: Any) -> list[int]:
    return np.asarray(tensor).ravel().view("uint16").tolist()


loose: set[str] = set()  # what the library leaves open, and this try at a line allows


def rank(key: int) -> int:
    """A key's place in the order that is promised."""
    size = key & 0x7fff
    key = -size if key & 0x8000 else size
    return key


def identity(key: int) -> int:
    """One key for all those that may come out as each other."""
    key = 0 if "zeros" in loose and not key & 0x7fff else key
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
    if extra := Counter(map(identity, got)) - Counter(map(identity, line)):
        return f"permutation: the result has too many of {shown(list(extra)[:8])}"
    expected = sorted(line, key=rank)
    if fault := difference(got, expected, rank):
        return f"order: {fault}"
    return ""


def broken_promise(line: list[int], got: list[int], picked: list[int]) -> str:
    """A rule is not broken by what the library's docs leave open."""
    first = fault = broken_rule(line, got, picked)
    if fault.startswith(("permutation", "pairing")):
        loose.update(("zeros", "NaNs"))
        fault = broken_rule(line, got, picked)
    loose.clear()
    return fault and first


run()
print("ok")
