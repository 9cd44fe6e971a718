# torch.cuda: stable argsort of float64 [2]
# Fails (divergence) while the bug is there, and prints "ok" once it is fixed.
# Found in PyTorch 2.11.0+cu130.
from __future__ import annotations

import struct
from typing import Any

import torch
torch.set_num_threads(1)

bits = [0x7ff8000000000005, 0x7ff8000000000000]  # NaN, NaN


def run() -> None:
    storage = torch.tensor([b - (b >> 63 << 64) for b in bits], dtype=torch.int64, device="cuda").view(torch.float64)
    x = storage
    before = flat_bits(storage)
    indices = torch.argsort(x, dim=-1, stable=True)

    require("int" in str(indices.dtype), f"the indices are {indices.dtype}")
    require(list(indices.shape) == [2], f"shape: the indices are {indices.shape}")
    all_indices = flat(indices)
    require(flat_bits(storage) == before, "input: it was written, or the memory beside it")
    for n in range(1):
        line = [before[i] for i in range(2)]
        picked = [all_indices[i] for i in range(2)]
        fault = broken_rule(line, [], picked)
        require(not fault, f"{fault}, in line {n}")


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise AssertionError(otherwise)


def flat(tensor: Any) -> list[int]:
    return tensor.detach().cpu().flatten().tolist()


def flat_bits(tensor: Any) -> list[int]:
    return [key % 2**64 for key in tensor.detach().cpu().flatten().view(torch.int64).tolist()]


def is_nan(key: int) -> bool:
    return key & 0x7fffffffffffffff > 0x7ff0000000000000


def rank(key: int) -> int:
    """A key's place in the order that is promised."""
    size = key & 0x7fffffffffffffff
    if is_nan(key):
        return 0x8000000000000000
    key = -size if key & 0x8000000000000000 else size
    return key


def identity(key: int) -> int:
    """One key for all those that may come out as each other."""
    key = 0x7fffffffffffffff if is_nan(key) else key
    return key


def shown(keys: list[int]) -> str:
    packed = [struct.pack("Q", key << 0) for key in keys]
    numbers = [struct.unpack("d", key)[0] for key in packed]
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
