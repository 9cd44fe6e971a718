# Faiss's parallel argsort puts sorted keys out of order.
import faiss
import numpy as np

keys, order = np.arange(100, dtype="float32"), np.empty(100, "uint64")
faiss.omp_set_num_threads(2)
faiss.fvec_argsort_parallel(100, faiss.swig_ptr(keys), faiss.swig_ptr(order))
assert (keys[order] == keys).all(), order
