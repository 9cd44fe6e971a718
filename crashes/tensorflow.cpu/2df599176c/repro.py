# tensorflow.cpu: sort of float32 [2]
# Fails (divergence) with TensorFlow 2.22.0, and prints "ok" once it is fixed.
import numpy as np
import tensorflow as tf

bits = [0x10, 0x0]  # 2.2e-44, 0
storage = np.array(bits, "uint32").view("float32")
x = tf.constant(storage)
line = x.numpy().reshape(-1).tolist()
with tf.device("CPU:0"):
    values = tf.sort(x, axis=-1)

got = values.numpy().reshape(-1).tolist()
rank = lambda key: (0, key) if key == key else (-1 if got[0] != got[0] else 1, 0)  # NaN goes at either end
expected = sorted(line, key=rank)
assert list(map(rank, got)) == list(map(rank, expected)), f"{got} is not {expected}"
print("ok")
