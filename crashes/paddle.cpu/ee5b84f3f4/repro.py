# paddle.cpu: topk of int32 [0, 1], axis -1, k 1
# Fails (exception) with Paddle 2.6.2, and prints "ok" once it is fixed.
import numpy as np
import paddle

keys = []
storage = paddle.to_tensor(np.array(keys, "int32"), place=paddle.CPUPlace())
x = paddle.as_strided(storage, (0, 1), (1, 1), 0)
values, indices = paddle.topk(x, 1, axis=-1, largest=False)
values.numpy().reshape(-1).tolist()  # waits for the work
print("ok")
