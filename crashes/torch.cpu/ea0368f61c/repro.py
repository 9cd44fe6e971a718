# torch.cpu: sort of int32 [32768], out strides [2]
# Fails (mismatch) while the bug is there, and prints "ok" once it is fixed.
# Found in PyTorch 2.16.0+cu132.
from __future__ import annotations

from collections import Counter
from typing import Any

import torch
torch.set_num_threads(1)

keys = [0] * 32768


def run() -> None:
    storage = torch.tensor(keys, dtype=torch.int32)
    x = storage
    values_storage = torch.tensor([99] * 65535, dtype=torch.int32)
    values = values_storage.as_strided((32768,), (2,), 0)
    before = flat(storage)
    values_before = flat(values_storage)
    values, indices = torch.sort(x, dim=-1, out=(values, x.new_empty(0, dtype=torch.long)))

    require(values.dtype == x.dtype, f"dtype: the values are {values.dtype}")
    require(list(values.shape) == [32768], f"shape: the values are {values.shape}")
    all_values = flat(values_storage)
    require(flat(storage) == before, "input: it was written, or the memory beside it")
    written = {i * 2 for n in range(1) for i in range(32768)}
    require_unchanged(values_before, all_values, written)
    for n in range(1):
        line = [before[i] for i in range(32768)]
        got = [all_values[i * 2] for i in range(32768)]
        fault = broken_rule(line, got, [])
        require(not fault, f"{fault}, in line {n}")


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise AssertionError(otherwise)


def require_unchanged(before: list[int], after: list[int], written: set[int]) -> None:
    for at, old in enumerate(before):
        require(at in written or after[at] == old, f"bounds: element {at} was written")


def flat(tensor: Any) -> list[int]:
    return tensor.detach().cpu().flatten().tolist()


def rank(key: int) -> int:
    """A key's place in the order that is promised."""
    return key


def difference(got: list[int], expected: list[int], by: Any, show: Any = str) -> str:
    for at, (key, other) in enumerate(zip(got, expected)):
        if by(key) != by(other):
            return f"from position {at}, {show(got[at:][:8])} is not {show(expected[at:][:8])}"
    return ""


def broken_rule(line: list[int], got: list[int], picked: list[int]) -> str:
    if extra := Counter(map(int, got)) - Counter(map(int, line)):
        return f"permutation: the result has too many of {str(list(extra)[:8])}"
    expected = sorted(line, key=rank)
    if fault := difference(got, expected, rank):
        return f"order: {fault}"
    return ""


run()
print("ok")
