# torch.cpu: kthvalue of int32 [0, 1], axis -1, k 1
# Fails (exception) while the bug is there, and prints "ok" once it is fixed.
# Found in PyTorch 1.7.1.
from __future__ import annotations

from typing import Any

import torch
torch.set_num_threads(1)

keys = []


def run() -> None:
    storage = torch.tensor([], dtype=torch.int32)
    x = storage.as_strided((0, 1), (1, 1), 0)
    before = flat(storage)
    values, indices = torch.kthvalue(x, 1, dim=-1, keepdim=True)

    require(values.dtype == x.dtype, f"dtype: the values are {values.dtype}")
    require(list(values.shape) == [0, 1], f"shape: the values are {values.shape}")
    require("int" in str(indices.dtype), f"the indices are {indices.dtype}")
    require(list(indices.shape) == [0, 1], f"shape: the indices are {indices.shape}")
    all_values = flat(values)
    all_indices = flat(indices)
    require(flat(storage) == before, "input: it was written, or the memory beside it")


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise AssertionError(otherwise)


def flat(tensor: Any) -> list[int]:
    return tensor.detach().cpu().flatten().tolist()


run()
print("ok")
