# Among infinities, Faiss's partition takes one key twice, and loses another.
import faiss
import numpy as np

keys, ids = np.array([1, -np.inf, 2, -np.inf], "float32"), np.arange(4)
faiss.CMin_float_partition_fuzzy(faiss.swig_ptr(keys), faiss.swig_ptr(ids), 4, 3, 3, None)
assert sorted(keys[:3]) == [-np.inf, 1, 2], (keys, ids)
