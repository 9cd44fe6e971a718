# Dask's argtopk raises if k is the length of an axis of several chunks. Its topk does not.
import dask.array as da

assert da.argtopk(da.arange(3, chunks=1), 3).compute().tolist() == [2, 1, 0]
