# torch.cuda: stable sort of float32 [2]
# Fails (divergence) while the bug is there, and prints "ok" once it is fixed.
# Found in PyTorch 2.11.0+cu130.
from __future__ import annotations

import struct
from collections import Counter
from typing import Any

import torch
torch.set_num_threads(1)

bits = [0x3f800000, 0xffc00000]  # 1, NaN


def run() -> None:
    storage = torch.tensor([b - (b >> 31 << 32) for b in bits], dtype=torch.int32, device="cuda").view(torch.float32)
    x = storage
    before = flat_bits(storage)
    values, indices = torch.sort(x, dim=-1, stable=True)

    require(values.dtype == x.dtype, f"dtype: the values are {values.dtype}")
    require(list(values.shape) == [2], f"shape: the values are {values.shape}")
    all_values = flat_bits(values)
    require(flat_bits(storage) == before, "input: it was written, or the memory beside it")
    storage = torch.tensor([b - (b >> 31 << 32) for b in bits], dtype=torch.int32).view(torch.float32)
    x = storage
    values, indices = torch.sort(x, dim=-1, stable=True)
    cpu_values = flat_bits(values)
    for n in range(1):
        line = [before[i] for i in range(2)]
        got = [all_values[i] for i in range(2)]
        fault = broken_promise(line, got, [])
        require(not fault, f"{fault}, in line {n}")
        on_cpu = [cpu_values[i] for i in range(2)]
        fault = difference(got, on_cpu, rank)
        require(not fault, f"device: {fault}, which the CPU gives in line {n}")


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise AssertionError(otherwise)


def flat_bits(tensor: Any) -> list[int]:
    return [key % 2**32 for key in tensor.detach().cpu().flatten().view(torch.int32).tolist()]


def is_nan(key: int) -> bool:
    return key & 0x7fffffff > 0x7f800000


def rank(key: int) -> int:
    """A key's place in the order that is promised."""
    size = key & 0x7fffffff
    if is_nan(key):
        return 0x80000000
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
    if fault := difference(got, expected, identity):
        return f"stability: {fault}"
    return ""


def broken_promise(line: list[int], got: list[int], picked: list[int]) -> str:
    """A rule is not broken by what the library's docs leave open."""
    first = fault = broken_rule(line, got, picked)
    if fault.startswith(("order", "stability")) and any(map(is_nan, line)):
        return ""
    return fault and first


run()
print("ok")
