"""The limit for a PyTorch target: a loop that only calls torch.sort on tensors made beforehand.

Usage: bare_torch.py DEVICE SIZE:WEIGHT,... SECONDS. It prints the calls a second.
"""

import itertools
import random
import sys
import time

import torch  # type: ignore[import-not-found, unused-ignore]

DTYPES = ("uint8", "int8", "int16", "int32", "int64", "float16", "bfloat16", "float32", "float64")
CALLS = 1000


def draw_calls(device: str, mix: str) -> list[tuple[torch.Tensor, bool, bool]]:
    rng = random.Random(1)
    sizes, weights = zip(*(map(int, part.split(":")) for part in mix.split(",")), strict=True)
    return [
        (
            torch.randint(100, (size,), device=device).to(getattr(torch, rng.choice(DTYPES))),
            rng.random() < 0.5,
            rng.random() < 0.5,
        )
        for size in rng.choices(sizes, weights, k=CALLS)
    ]


def main() -> None:
    device, mix, seconds = sys.argv[1:]
    torch.set_num_threads(1)
    calls = draw_calls(device, mix)
    start = 0.0
    # The first round loads the kernels, and is not timed.
    for rounds in itertools.count():
        for x, descending, stable in calls:
            torch.sort(x, descending=descending, stable=stable)
        if device == "cuda":
            torch.cuda.synchronize()
        start = start or time.monotonic()
        if (spent := time.monotonic() - start) > float(seconds):
            print(round(rounds * CALLS / spent))
            return


if __name__ == "__main__":
    main()
