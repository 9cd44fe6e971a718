# mlx.cpu: sort of int32 [0]
# Fails (arithmetic-fault) while the bug is there, and prints "ok" once it is fixed.
# Found in MLX 0.31.1.
from __future__ import annotations

from typing import Any

import mlx.core as mx
import numpy as np
mx.set_default_device(mx.cpu)

keys = []


def run() -> None:
    storage = mx.array(np.frombuffer(bytearray(), "int32"))
    x = storage
    before = flat(storage)
    values = mx.sort(x, axis=-1)
    mx.eval(values)

    require(values.dtype == x.dtype, f"dtype: the values are {values.dtype}")
    require(list(values.shape) == [0], f"shape: the values are {values.shape}")
    all_values = flat(values)
    require(flat(storage) == before, "input: it was written, or the memory beside it")


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise AssertionError(otherwise)


def flat(tensor: Any) -> list[int]:
    return np.asarray(tensor).ravel().tolist()


run()
print("ok")
