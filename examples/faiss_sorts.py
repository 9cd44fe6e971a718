# sortfuzz run faiss_sorts.py
import faiss
import numpy as np
from numpy import ndarray

DTYPES = ["float32"]
LACKS = ["descending", "stable", "sorted", "scalar", "batched", "strided", "nan"]
LACKS += ["bad_axis", "bad_k"]
SIZES = {"length": {"min": 3}}


def sort(x: ndarray, axis: int, descending: bool, stable: bool) -> tuple[ndarray, ndarray]:
    order = np.empty(len(x), "uint64")
    faiss.omp_set_num_threads(2)
    faiss.fvec_argsort_parallel(len(x), faiss.swig_ptr(x), faiss.swig_ptr(order))
    return x[order], order


def topk(x: ndarray, k: int, axis: int, largest: bool, sorted: bool) -> tuple[ndarray, ndarray]:
    keys, ids = x.copy(), np.arange(len(x))
    select = faiss.CMin_float_partition_fuzzy if largest else faiss.CMax_float_partition_fuzzy
    select(faiss.swig_ptr(keys), faiss.swig_ptr(ids), len(x), k, k, None)
    return keys[:k], ids[:k]
