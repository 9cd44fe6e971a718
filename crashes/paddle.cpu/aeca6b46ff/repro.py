# paddle.cpu: topk of float32 [2, 1], axis -1, k 1, out strides [2, 1]
# Fails (mismatch) with Paddle 3.3.1, and prints "ok" once it is fixed.
import numpy as np
import paddle

keys = [1.0, 2.0]
storage = paddle.to_tensor(np.array(keys, "float32"), place=paddle.CPUPlace())
x = paddle.as_strided(storage, (2, 1), (1, 1), 0)
values_storage = paddle.to_tensor(np.array([99] * 3, "float32"), place=paddle.CPUPlace())
values = paddle.as_strided(values_storage, (2, 1), (2, 1), 0)
indices_storage = paddle.to_tensor(np.array([99] * 3, "int64"), place=paddle.CPUPlace())
indices = paddle.as_strided(indices_storage, (2, 1), (2, 1), 0)
line = x.numpy().reshape(-1).tolist()[1:2:1]
values, indices = paddle.topk(x, 1, axis=-1, largest=False, out=(values, indices))

picked = indices_storage.numpy().reshape(-1).tolist()[2::1][:1]
got = values_storage.numpy().reshape(-1).tolist()[2::1][:1]
assert len(set(picked) & set(range(len(line)))) == len(picked), picked[:32]
print("ok")
