# torch.cpu: sort with indices of int32 [2], strides [2], in place
# Fails (mismatch) while the bug is there, and prints "ok" once it is fixed.
# Found in PyTorch 1.4.0.
from __future__ import annotations

from typing import Any

import torch
torch.set_num_threads(1)

keys = [2, 3, 1]


def run() -> None:
    storage = torch.tensor(keys, dtype=torch.int32)
    x = storage.as_strided((2,), (2,), 0)
    before = flat(storage)
    values, indices = torch.sort(x, dim=-1, out=(x, x.new_empty(0, dtype=torch.long)))
    values = x

    require("int" in str(indices.dtype), f"the indices are {indices.dtype}")
    require(list(indices.shape) == [2], f"shape: the indices are {indices.shape}")
    all_values = flat(storage)
    all_indices = flat(indices)
    written = {i * 2 for n in range(1) for i in range(2)}
    require_unchanged(before, all_values, written)
    for n in range(1):
        line = [before[i * 2] for i in range(2)]
        got = [all_values[i * 2] for i in range(2)]
        picked = [all_indices[i] for i in range(2)]
        fault = broken_rule(line, got, picked)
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
