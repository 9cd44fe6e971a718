# sortfuzz run dask_argtopk.py
import dask.array as da
from numpy import ndarray

DTYPES = ["int32", "float32"]
LACKS = ["unsorted", "scalar", "batched", "strided", "bad_axis", "bad_k"]
SIZES = {"k": {"min": 1}}


def topk(x: ndarray, k: int, axis: int, largest: bool, sorted: bool) -> tuple[None, ndarray]:
    chunked = da.from_array(x, chunks=len(x) // 3 + 1)
    return None, da.argtopk(chunked, k if largest else -k).compute(scheduler="sync")
