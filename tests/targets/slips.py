"""A right sort, with the slip that the environment variable SLIP names."""

import ctypes
import functools
import os
import sys
import time
from pathlib import Path

import numpy as np

SLIP = os.getenv("SLIP")
MAX_COUNT = 5000
COMPILES = SLIP == "fickle"


@functools.cache
def process_number():
    """Counts, in a file, the processes that have sorted."""
    with Path("processes").open("a") as file:
        file.write(".")
        return file.tell()


_warm = []


def right_indices(keys, axis, descending):
    if not descending:
        return np.argsort(keys, axis, kind="stable")
    return (
        keys.shape[axis] - 1 - np.flip(np.argsort(np.flip(keys, axis), axis, kind="stable"), axis)
    )


def misbehave(x):
    if SLIP == "floods":
        print("x" * 20000)
    if SLIP == "raises" and x.size == 0 and x.ndim > 1:
        raise ValueError("no <rows>\nat all")
    if SLIP == "declines":
        raise NotImplementedError
    if SLIP == "starves" and x.ndim == 2:
        np.empty(1 << 60, "uint8")
    if SLIP == "faults" and 0 in x.strides and x.size > 1:
        ctypes.string_at(8)
    if SLIP == "exits" and x.ndim == 3:
        sys.exit(0)
    if SLIP == "hangs" and x.ndim > 0:
        time.sleep(1000)
    if SLIP == "hangs_at_times" and process_number() <= 2:
        time.sleep(1000)
    if SLIP == "warms_up" and x.ndim > 1 and not _warm:
        _warm.append(time.sleep(0.8))


def sort(x, axis, descending, stable):
    keys = np.atleast_1d(x)
    if SLIP == "wraps_axis":
        axis %= keys.ndim
    indices = right_indices(keys, axis, descending)
    misbehave(x)
    if SLIP == "flips_ties" and descending:
        indices = np.flip(right_indices(keys, axis, False), axis)
    if SLIP == "fickle" and process_number() % 5:
        indices = np.flip(indices, axis)
    if SLIP == "nan_last" and descending and keys.dtype.kind == "f":
        indices = np.argsort(-keys, axis, kind="stable")
    if SLIP == "repeats_index" and keys.size and keys.shape[axis] > 300:
        indices = np.minimum(indices, 299)
    values = np.take_along_axis(keys, indices, axis)
    if SLIP == "rounds" and keys.dtype == np.int64:
        values = (values >> 1) << 1
    if SLIP == "rounds_late":
        values = np.minimum(values, 300)
    if SLIP == "float_indices":
        indices = indices.astype(float)
    if SLIP == "overruns" and x.ndim == 1 and x.size and x.strides == (x.itemsize,):
        ctypes.memset(x.ctypes.data + x.nbytes, 7, 1)
    if SLIP == "plain_zeros" and keys.dtype.kind == "f":
        values = np.where(values == 0, keys.dtype.type(0), values)
    if SLIP == "in_place" and keys.flags.c_contiguous:
        keys[...] = values
    if SLIP == "squeezes":
        return values.squeeze(), indices.squeeze()
    return values.reshape(x.shape), indices.reshape(x.shape)
