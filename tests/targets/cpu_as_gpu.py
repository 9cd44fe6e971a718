"""Passes off the CPU as a GPU to Paddle or TensorFlow, with the fault that FAULT names.

Copied to sitecustomize.py, it lets their GPU adapters run on a machine without one. Each error has
the words that the library's own source gives it.
"""

import os

FAULT = os.environ.get("FAULT", "")
faulted = []


def with_faults(call, refusal, fault):
    def faulty(x, *arguments, **options):
        if faulted:
            raise RuntimeError(fault)
        empty = 0 in tuple(x.shape)
        if empty and FAULT == "launch":
            raise RuntimeError(refusal)
        if empty and FAULT == "async":
            faulted.append(RuntimeError(fault))
        if len(x.shape) > 1 and FAULT == "no-kernel":
            raise RuntimeError("Could not satisfy device specification '/device:GPU:0'")
        return call(x, *arguments, **options)

    return faulty


def synchronize():
    if faulted:
        raise faulted[0]


def patch_paddle():
    import paddle

    paddle.is_compiled_with_cuda = lambda: True
    paddle.device.cuda.device_count = lambda: 1
    paddle.device.cuda.get_device_name = lambda: "a CPU"
    paddle.device.synchronize = synchronize
    paddle.CUDAPlace = lambda number: paddle.CPUPlace()
    if FAULT != "fallback":
        paddle.Tensor.place = property(lambda tensor: OnGpu())
    paddle.argsort = with_faults(
        paddle.argsort,
        "(External) CUDA error(9), invalid configuration argument.",
        "(External) CUDA error(700), an illegal memory access was encountered.",
    )


class OnGpu:
    def is_gpu_place(self):
        return True


def patch_tensorflow():
    import tensorflow as tf

    device = tf.device
    tf.device = lambda name: device("CPU:0")
    tf.config.list_physical_devices = lambda kind: ["a CPU"]
    tf.config.experimental.set_memory_growth = lambda *_: None
    tf.config.experimental.get_device_details = lambda _: {}
    tf.test.experimental.sync_devices = synchronize
    if FAULT != "fallback":
        tf.__internal__.EagerTensor.device = "/device:GPU:0"
    tf.argsort = with_faults(
        tf.argsort,
        "Could not launch TopKKernel: invalid configuration argument.",
        "Could not launch TopKKernel: an illegal memory access was encountered.",
    )


{"paddle": patch_paddle, "tensorflow": patch_tensorflow}[os.environ["FRAMEWORK"]]()
