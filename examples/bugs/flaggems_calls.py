# Calls that FlagGems answers wrongly. Each is printed beside PyTorch's answer. Needs a GPU.
from collections.abc import Callable
from math import inf, nan
from typing import Any

import flag_gems
import torch


def keys(*numbers: float, dtype: torch.dtype = torch.float32) -> torch.Tensor:
    return torch.tensor(numbers, dtype=dtype, device="cuda")


ints, view = torch.int32, keys(1, 9, 2, 8, 3, 7)[::2]
CALLS: dict[str, tuple[torch.Tensor, Callable[[torch.Tensor], Any]]] = {
    "rounding": (keys(16777217, dtype=ints), lambda x: x.topk(1)),
    "integer padding": (keys(1, 2, 3, 4, 5, dtype=ints), lambda x: x.topk(1, largest=False)),
    "infinity": (keys(1, 2, 3, 4, inf), lambda x: x.topk(5, largest=False)),
    "negative zero": (keys(1, 1, -0.0, 1, 1), lambda x: x.topk(1, largest=False)),
    "NaN": (keys(nan, 1), lambda x: x.topk(1, largest=False)),
    "topk of a view": (view, lambda x: x.topk(1)),
    "kthvalue of a view": (view[:, None], lambda x: x.kthvalue(1)),
    "stable zeros": (keys(0.0, -0.0), lambda x: x.sort(stable=True)),
}
wrong = []
for name, (x, call) in CALLS.items():
    expected = repr([part.tolist() for part in call(x)])
    with flag_gems.use_gems():
        result = call(x)
    got = repr([part.tolist() for part in result])
    print(f"{name}: {got}; PyTorch gives {expected}")
    wrong += [name] * (got != expected)
assert not wrong, wrong
