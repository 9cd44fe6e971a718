# paddle.cpu: kthvalue of int32 [1, 0], axis -2, k 1
# Fails (arithmetic-fault) with Paddle 2.6.2, and prints "ok" once it is fixed.
import numpy as np
import paddle

keys = []
storage = paddle.to_tensor(np.array(keys, "int32"), place=paddle.CPUPlace())
x = paddle.as_strided(storage, (1, 0), (1, 1), 0)
values, indices = paddle.kthvalue(x, 1, axis=-2, keepdim=True)
values.numpy().reshape(-1).tolist()  # waits for the work
print("ok")
