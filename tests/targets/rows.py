"""A top-k of padded rows, as in sparse attention, with the slip that $SLIP names."""

import os

import numpy as np

SLIP = os.environ.get("SLIP", "")
DTYPES = ["float32"]
LACKS = ["smallest", "sorted", "bad_k", "scalar", "inner_axis", "bad_axis", "strided", "nan"]
SIZES = {"length": {"min": 64, "power_of_two": True}, "lines": {"min": 3}, "k": [8, 32]}
PADDING = -1
if SLIP == "undeclared":
    SIZES = {}


def topk(x, k, axis, largest, sorted, starts, lengths):
    width = x.shape[-1]
    if width < 64 or width & (width - 1) or x.size < 3 * width or k not in (8, 32):
        raise NotImplementedError if SLIP == "undeclared" else AssertionError
    assert largest
    assert not sorted
    rows = x.reshape(-1, width)
    indices = np.full((len(rows), k), 0 if SLIP == "padding" else -1, np.int32)
    for row, out, start, length in zip(rows, indices, starts, lengths, strict=True):
        keys = row[0 if SLIP == "starts" else start :][:length]
        if SLIP == "rounds":
            keys = keys.astype(np.float16)
        out[:length] = np.argsort(-keys)[:k]
    return None, indices.reshape(*x.shape[:-1], k)
