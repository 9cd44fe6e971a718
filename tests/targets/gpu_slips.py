"""A right sort on a GPU, which for 5 keys or more makes the slip that SLIP names."""

import os

import cupy as cp

FRAMEWORK = "cupy"
DTYPES = "int32"
LACKS = ("descending", "scalar", "batched", "bad_axis", "strided", "negative_strides")
MAX_COUNT = 100
SLIP = os.getenv("SLIP")

poke = cp.RawKernel('extern "C" __global__ void poke(int *at) { if (at) *at = 1; }', "poke")


def sort(x, axis, descending, stable):
    if SLIP == "refused" and x.size >= 5:
        poke((1,), (2048,), (cp.uint64(0),))
    if SLIP == "strays" and x.size >= 5:
        poke((1,), (1,), (cp.uint64(8),))
    indices = cp.argsort(x)
    return x[indices], indices
