"""Counts the cases that a Hypothesis test of PyTorch's sorts checks in a given time.

Prints the cases, the seconds from the first of them, their mean keys, and how many failed. A
failure does not stop the test, so no time goes on shrinking.
"""

import argparse
import os
import sys
import tempfile
import time
from dataclasses import dataclass

import numpy as np
import torch  # type: ignore[import-not-found, unused-ignore]
from hypothesis import given, seed
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir

from abi import Contract, Declaration, Feature, NanOrder, Op, Term
from case import Case, row_major
from checker import Lines, Order, check_keys, check_sources
from dtypes import DTYPES, Bits, Positions
from run import GENERATE_ONLY
from strategies import LARGE, MEDIUM, Scales, cases

# Fewer long dims than in a hunt for bugs, so that the mean case is no larger than sortfuzz's.
SCALES: Scales = (None,) * 1900 + (MEDIUM,) * 99 + (LARGE,)
CONTRACT = Contract(NanOrder.GREATEST, Term.MAY_REWRITE_NAN)
FEATURES = (
    Feature.DESCENDING
    | Feature.STABLE
    | Feature.SCALAR
    | Feature.BATCHED
    | Feature.INNER_AXIS
    | Feature.BAD_AXIS
    | Feature.STRIDED
    | Feature.STRIDED_OUT
    | Feature.IN_PLACE
    | Feature.NAN
)
CALLS = st.sampled_from(("sort", "sort", "sort", "topk", "kthvalue"))
PLACES = st.integers(0, 1 << 20)  # modulo the length of a line, k - 1

Results = tuple[torch.Tensor | None, torch.Tensor]  # values and indices


@dataclass
class Tally:
    started: float = 0
    cases: int = 0
    keys: int = 0
    failed: int = 0


def declare(device: str) -> Declaration:
    declared = Declaration(ops=1 << Op.SORT | 1 << Op.ARGSORT | 1 << Op.BOTH, accepts=FEATURES)
    for dtype in DTYPES:
        try:
            torch.zeros(2, dtype=getattr(torch, dtype.name), device=device).sort()
        except (AttributeError, RuntimeError):
            continue
        declared.dtypes |= 1 << dtype.code
    return declared


def to_host(tensor: torch.Tensor) -> Bits:
    size = tensor.element_size()
    return np.asarray(tensor.view(getattr(torch, f"int{size * 8}")).cpu()).view(f"u{size}")


def as_lines(tensor: Bits, case: Case) -> Bits:
    return np.atleast_1d(tensor).swapaxes(case.front_axis or 0, -1).reshape(-1)


def sort(case: Case, x: torch.Tensor) -> Results:
    flags = {
        "dim": case.axis,
        "descending": Feature.DESCENDING in case.options,
        "stable": Feature.STABLE in case.options,
    }
    if case.op == Op.ARGSORT:
        return None, torch.argsort(x, **flags)
    strides, in_place = case.out_layout.strides, Feature.IN_PLACE in case.options
    if strides == row_major(case.shape) and not in_place:
        values, indices = torch.sort(x, **flags)
    else:
        values = x if in_place else x.new_empty_strided(case.shape, strides)
        indices = x.new_empty_strided(case.shape, strides, dtype=torch.int64)
        torch.sort(x, **flags, out=(values, indices))
    return values, indices


def check_sort(case: Case, keys: Bits, results: Results) -> str | None:
    values, indices = results
    if indices.shape != case.shape:
        return "shape"
    order, lines = Order(case, CONTRACT), Lines(case)
    result = None if values is None else as_lines(to_host(values), case)
    if result is not None and case.op == Op.SORT:
        return check_keys(order, lines, keys, result)
    return check_sources(order, lines, keys, result, as_lines(indices.cpu().numpy(), case))


def check_selection(
    case: Case, rows: Bits, values: Bits, indices: Positions, places: slice
) -> str | None:
    """The results, a row for each line, must be those at `places` in the sorted line."""
    order = Order(case, CONTRACT)
    if ((indices < 0) | (indices >= rows.shape[1])).any() or not np.diff(np.sort(indices)).all():
        return "indices"
    picked = np.take_along_axis(rows, indices, 1)
    if not np.array_equal(order.identities(picked), order.identities(values)):
        return "pairing"
    wanted = np.sort(order.ranks(rows))[:, places]
    return None if np.array_equal(wanted, order.ranks(values)) else "order"


def select(case: Case, x: torch.Tensor, keys: Bits, call: str, place: int) -> str | None:
    length = (case.shape or (1,))[case.front_axis or 0]
    k, descending = place % length + 1, Feature.DESCENDING in case.options
    if call == "topk":
        values, indices = torch.topk(x, k, case.axis, largest=descending)
        places = slice(0, k)
    else:
        values, indices = torch.kthvalue(x, length + 1 - k if descending else k, case.axis, True)
        places = slice(k - 1, k)
    width = places.stop - places.start
    return check_selection(
        case,
        keys.reshape(-1, length),
        as_lines(to_host(values), case).reshape(-1, width),
        as_lines(indices.cpu().numpy(), case).reshape(-1, width),
        places,
    )


def check(case: Case, call: str, place: int, device: str) -> str | None:
    layout, size = case.layout, case.dtype.size
    flat = np.ascontiguousarray(case.storage)
    bits = torch.from_numpy(flat.astype(f"i{size}")).to(device)
    storage = bits.view(getattr(torch, case.dtype.name))
    x = storage.as_strided(case.shape, layout.strides, layout.origin)
    if case.front_axis is None:
        try:
            sort(case, x)
        except (IndexError, RuntimeError):
            return None
        return "axis"
    strides = [stride * size for stride in layout.strides]
    view = np.lib.stride_tricks.as_strided(flat[layout.origin :], case.shape, strides)
    keys = as_lines(view, case)
    # PyTorch selects among neither bools nor the wider unsigned dtypes.
    if (
        call == "sort"
        or not case.count
        or case.dtype.name in ("bool", "uint16", "uint32", "uint64")
    ):
        broken = check_sort(case, keys, sort(case, x))
    else:
        broken = select(case, x, keys, call, place)
    if Feature.IN_PLACE not in case.options and not np.array_equal(to_host(bits), flat):
        return "input"
    return broken


def measure(device: str, seconds: float) -> None:
    tally = Tally()

    @seed(1)
    @GENERATE_ONLY
    @given(cases(declare(device), SCALES), CALLS, PLACES)
    def sorts_as_promised(case: Case, call: str, place: int) -> None:
        tally.started = tally.started or time.monotonic()
        if (spent := time.monotonic() - tally.started) >= seconds:
            print(tally.cases, spent, tally.keys // tally.cases, tally.failed, flush=True)
            os._exit(0)
        try:
            broken = check(case, call, place, device)
        except RuntimeError as error:
            broken = str(error)
        tally.cases += 1
        tally.keys += case.count
        if broken:
            tally.failed += 1
            print(f"{broken}: {call}: {case}", file=sys.stderr)

    sorts_as_promised()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=("cpu", "cuda"))
    parser.add_argument("seconds", type=float)
    options = parser.parse_args()
    torch.set_num_threads(1)  # faster than a pool, on cases this small
    set_hypothesis_home_dir(tempfile.gettempdir())
    measure(options.device, options.seconds)


if __name__ == "__main__":
    main()
