# paddle.cpu: kthvalue of int32 [1, 0], axis -2, k 1
# Fails (arithmetic-fault) while the bug is there, and prints "ok" once it is fixed.
# Found in Paddle 2.6.2.
from __future__ import annotations

from typing import Any

import numpy as np
import paddle
paddle.set_device("cpu")

keys = []


def run() -> None:
    storage = paddle.to_tensor(np.frombuffer(bytearray(), "int32"), place=paddle.CPUPlace())
    x = paddle.as_strided(storage, (1, 0), (1, 1), 0)
    before = flat(storage)
    values, indices = paddle.kthvalue(x, 1, axis=-2, keepdim=True)

    require(values.dtype == x.dtype, f"dtype: the values are {values.dtype}")
    require(list(values.shape) == [1, 0], f"shape: the values are {values.shape}")
    require("int" in str(indices.dtype), f"the indices are {indices.dtype}")
    require(list(indices.shape) == [1, 0], f"shape: the indices are {indices.shape}")
    all_values = flat(values)
    all_indices = flat(indices)
    require(flat(storage) == before, "input: it was written, or the memory beside it")


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise AssertionError(otherwise)


def flat(tensor: Any) -> list[int]:
    return np.asarray(tensor).ravel().tolist()


run()
print("ok")
