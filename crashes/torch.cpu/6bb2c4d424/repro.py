# torch.cpu: kthvalue of int32 [1], k 2
# Fails (mismatch) while the bug is there, and prints "ok" once it is fixed.
# Found in PyTorch 1.10.0.
from __future__ import annotations

from typing import Any

import torch
torch.set_num_threads(1)

keys = [1]


def run() -> None:
    storage = torch.tensor(keys, dtype=torch.int32)
    x = storage
    try:
        values, indices = torch.kthvalue(x, 2, dim=-1, keepdim=True)
        flat(values)  # a lazy framework does no work until it is read
    except Exception:
        return

    raise AssertionError("the k was not refused")


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise AssertionError(otherwise)


def flat(tensor: Any) -> list[int]:
    return tensor.detach().cpu().flatten().tolist()


run()
print("ok")
