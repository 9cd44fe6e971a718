# triton: sort of float32, shape [2], keys [1, nan]
# Fails (mismatch) while the bug is there, and prints "ok" once it is fixed.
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

keys = [1.0, float("nan")]


def run() -> None:
    storage = torch.tensor(keys, dtype=torch.float32, device="cuda")
    x = storage
    before = flat_bits(storage)
    n, kept = x.shape[-1], x.shape[-1]
    values, rows = x.new_empty((*x.shape[:-1], kept)), x.numel() // n
    kernel[(triton.cdiv(rows, 1),)](x, values, rows, 1, n, kept, "ascending")

    require(values.dtype == x.dtype, f"dtype: the values are {values.dtype}")
    require(list(values.shape) == [2], f"shape: the values are {values.shape}")
    all_values = flat_bits(values)
    require(flat_bits(storage) == before, "input: it was written, or the memory next to it")
    for n in range(1):
        line = [before[i] for i in range(2)]
        got = [all_values[i] for i in range(2)]
        fault = broken_promise(line, got, [])
        require(not fault, f"{fault}, in row {n}")


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise AssertionError(otherwise)


def flat_bits(tensor: Any) -> list[int]:
    return [key % 2**32 for key in tensor.detach().cpu().flatten().view(torch.int32).tolist()]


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
    key = 0 if "zeros" in loose and not key & 0x7fffffff else key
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


def broken_promise(line: list[int], got: list[int], picked: list[int]) -> str:
    """A rule is not broken by what the library's docs leave open."""
    first = fault = broken_at_both_ends(line, got, picked)
    if fault.startswith(("permutation", "pairing")):
        loose.update(("zeros", "NaNs"))
        fault = broken_at_both_ends(line, got, picked)
    loose.clear()
    if fault.startswith(("order", "stability")) and any(map(is_nan, line)):
        return ""
    return fault and first


run()
print("ok")
