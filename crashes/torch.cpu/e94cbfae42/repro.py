# torch.cpu: sort of float32 [], axis -2
# Fails (mismatch) while the bug is there, and prints "ok" once it is fixed.
# Found in PyTorch 1.7.1.
from __future__ import annotations

from typing import Any

import torch
torch.set_num_threads(1)

keys = [1.0]


def run() -> None:
    storage = torch.tensor(keys, dtype=torch.float32)
    x = storage.as_strided((), (), 0)
    try:
        values, indices = torch.sort(x, dim=-2)
        flat_bits(values)  # a lazy framework does no work until it is read
    except Exception:
        return

    raise AssertionError("the axis was not refused")


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise AssertionError(otherwise)


def flat_bits(tensor: Any) -> list[int]:
    return tensor.detach().cpu().flatten().numpy().view("uint32").tolist()


run()
print("ok")
