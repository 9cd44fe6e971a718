# paddle.cpu: unsorted topk of float32 [0], k 1
# Fails (mismatch) while the bug is there, and prints "ok" once it is fixed.
# Found in Paddle 3.3.1.
from __future__ import annotations

from typing import Any

import numpy as np
import paddle
paddle.set_device("cpu")

keys = []


def run() -> None:
    storage = paddle.to_tensor(np.frombuffer(bytearray(), "float32"), place=paddle.CPUPlace())
    x = storage
    try:
        values, indices = paddle.topk(x, 1, axis=-1, largest=False, sorted=False)
        flat_bits(values)  # a lazy framework does no work until it is read
    except Exception:
        return

    raise AssertionError("the k was not refused")


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise AssertionError(otherwise)


def flat(tensor: Any) -> list[int]:
    return np.asarray(tensor).ravel().tolist()


def flat_bits(tensor: Any) -> list[int]:
    return np.asarray(tensor).ravel().view("uint32").tolist()


run()
print("ok")
