# triton: sort of float32, shape [16], keys [1, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -0.0, 1, 1, 1]
# Fails (divergence) while the bug is there, and prints "ok" once it is fixed.
# Found in Triton 3.6.0.
from __future__ import annotations

import struct
from collections import Counter
from typing import Any

import torch
import triton
import triton.language as tl


@triton.jit
def kernel(keys, out, rows, ROWS: tl.constexpr, N: tl.constexpr, K: tl.constexpr, CALL: tl.constexpr):
    row = tl.program_id(0).to(tl.int64) * ROWS + tl.arange(0, ROWS)[:, None]
    x = tl.load(keys + row * N + tl.arange(0, N)[None, :], row < rows)
    if CALL == "ascending":
        x = tl.sort(x)
    elif CALL == "descending":
        x = tl.sort(x, descending=True)
    elif CALL == "largest":
        x = tl.topk(x, K)
    else:
        x = tl.topk(x, K, descending=False)
    tl.store(out + row * K + tl.arange(0, K)[None, :], x, row < rows)

torch.set_num_threads(1)

keys = [1.0, 0.0, *[1.0] * 10, -0.0, 1.0, 1.0, 1.0]


def run() -> None:
    storage = torch.tensor(keys, dtype=torch.float32, device="cuda")
    x = storage
    before = flat_bits(storage)
    n, kept = x.shape[-1], x.shape[-1]
    values, rows = x.new_empty((*x.shape[:-1], kept)), x.numel() // n
    kernel[(triton.cdiv(rows, 1),)](x, values, rows, 1, n, kept, "ascending")

    require(values.dtype == x.dtype, f"dtype: the values are {values.dtype}")
    require(list(values.shape) == [16], f"shape: the values are {values.shape}")
    all_values = flat_bits(values)
    require(flat_bits(storage) == before, "input: it was written, or the memory next to it")
    for n in range(1):
        line = [before[i] for i in range(16)]
        got = [all_values[i] for i in range(16)]
        fault = broken_rule(line, got, [])
        require(not fault, f"{fault}, in row {n}")


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise AssertionError(otherwise)


def flat_bits(tensor: Any) -> list[int]:
    return [key % 2**32 for key in tensor.detach().cpu().flatten().view(torch.int32).tolist()]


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
    if extra := Counter(map(int, got)) - Counter(map(int, line)):
        return f"permutation: the result has too many of {shown(list(extra)[:8])}"
    expected = sorted(line, key=rank)
    if fault := difference(got, expected, rank):
        return f"order: {fault}"
    return ""


run()
print("ok")
