"""A loop that uploads, sorts and downloads 64 floats, with nothing left to compile.

Usage: bare_compiled.py TARGET SECONDS. It prints the calls a second.
"""

import importlib
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np


def sorter(target: str) -> Callable[[Any], Any]:
    if target == "triton":
        adapter = importlib.import_module("sortfuzz_python.adapter").adapter_for(target)
        adapter.start()
        torch, kernel = adapter.names["torch"], adapter.names["kernel"]

        def sort(keys: np.ndarray[Any, Any]) -> object:
            x = torch.from_numpy(keys).cuda()
            values = torch.empty_like(x)
            kernel[(1,)](x, values, 1, 1, len(keys), len(keys), "ascending")
            return values.cpu()

        return sort
    jax = importlib.import_module("jax")
    device = jax.devices(target.removeprefix("jax."))[0]
    return lambda keys: np.asarray(jax.numpy.sort(jax.device_put(keys, device)))


def main() -> None:
    sort, keys = sorter(sys.argv[1]), np.random.default_rng(1).random(64, np.float32)
    sort(keys)
    start, calls = time.monotonic(), 0
    while (spent := time.monotonic() - start) < float(sys.argv[2]):
        sort(keys)
        calls += 1
    print(round(calls / spent))


if __name__ == "__main__":
    main()
