# paddle.cpu: unsorted topk of float32 [0], k 1
# Fails (mismatch) with Paddle 3.3.1, and prints "ok" once it is fixed.
import numpy as np
import paddle

keys = []
storage = paddle.to_tensor(np.array(keys, "float32"), place=paddle.CPUPlace())
x = storage
try:
    values, indices = paddle.topk(x, 1, axis=-1, largest=False, sorted=False)
except Exception:
    pass
else:
    raise AssertionError("the k was not refused")
print("ok")
