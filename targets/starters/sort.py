"""A sortfuzz target. Put your sort in the place of this one."""

from __future__ import annotations

from typing import Any

import numpy as np


def sort(
    x: np.ndarray[Any, Any], axis: int, descending: bool, stable: bool
) -> tuple[np.ndarray[Any, Any], np.ndarray[Any, Any]]:
    """Returns the values and their indices along the axis.

    x is a view with any strides, and may be empty or of rank 0. NaN is greatest, -0 equals +0,
    and when stable is set, equal keys keep their order in both directions.
    """
    keys = np.atleast_1d(x)
    if descending:
        # Reversing the keys and then the result leaves ties in their first order.
        backwards = np.argsort(np.flip(keys, axis), axis, kind="stable" if stable else None)
        indices = keys.shape[axis] - 1 - np.flip(backwards, axis)
    else:
        indices = np.argsort(keys, axis, kind="stable" if stable else None)
    return np.take_along_axis(keys, indices, axis).reshape(x.shape), indices.reshape(x.shape)
