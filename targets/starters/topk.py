"""A sortfuzz target. Put your top-k in the place of this one."""

from __future__ import annotations

from typing import Any

import numpy as np

LACKS = ["scalar"]  # and "smallest", "sorted", "bad_k", "inner_axis", "nan", ...
SIZES = {"k": {"max": 2048}}  # "length" and "lines" can be limited too


def topk(
    x: np.ndarray[Any, Any], k: int, axis: int, largest: bool, sorted: bool
) -> tuple[np.ndarray[Any, Any], np.ndarray[Any, Any]]:
    """Returns the values, or None, and their indices, as torch.topk does. NaN is greatest."""
    order = np.argsort(x, axis)
    if k > x.shape[axis]:
        raise ValueError("k is more than the length of a row")
    indices = np.take(np.flip(order, axis) if largest else order, np.arange(k), axis)
    return np.take_along_axis(x, indices, axis), indices
