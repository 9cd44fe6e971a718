# tensorflow.cpu: sort of float32 [3]
# Fails (divergence) with TensorFlow 2.22.0, and prints "ok" once it is fixed.
import numpy as np
import tensorflow as tf

keys = [1.0, float("nan"), 1.0]
storage = np.array(keys, "float32")
x = tf.constant(storage)
line = x.numpy().reshape(-1).tolist()
with tf.device("CPU:0"):
    values = tf.sort(x, axis=-1)

got = values.numpy().reshape(-1).tolist()
rank = lambda key: (0, key) if key == key else (-1 if got[0] != got[0] else 1, 0)  # NaN goes at either end
expected = sorted(line, key=rank)
assert list(map(rank, got)) == list(map(rank, expected)), f"{got} is not {expected}"
print("ok")
