"""tf.sort, argsort, math.top_k and raw_ops.NthElement, eagerly and under XLA."""

from __future__ import annotations

from .adapter import Adapter, Dims, Tensor, has_parameter
from .terms import (
    GIVES_FEWER,
    TOPKS,
    USUAL_DTYPES,
    Declaration,
    Feature,
    Form,
    Op,
    Term,
    UnavailableError,
    Unpromised,
)


class Sorts(Adapter):
    install = "pip install tensorflow"
    dense = True
    # core/kernels/topk_op.cc, shape_ops.h, and nth_element_op.cc, whose n is an int32
    int32_limits = ("must be <= 2147483647", "output type is 32-bit", "n must be non-negative")
    listed = "{}.numpy().reshape(-1).tolist()"

    def imports(self) -> str:
        return "import numpy as np\nimport tensorflow as tf"

    def declare(self) -> Declaration:
        nth_element = [] if self.gpu else [Op.KTHVALUE]  # it has no GPU kernel
        return Declaration(
            library=f"TensorFlow {self.names['tf'].__version__}",
            dtypes=[dtype for dtype in USUAL_DTYPES if dtype != "bool"],
            ops=(Op.SORT, Op.ARGSORT, Op.TOPK, Op.TOPK_UNSORTED, *nth_element),
            accepts=(Feature.DESCENDING | Feature.STABLE | Feature.BATCHED | Feature.INNER_AXIS)
            | (Feature.BAD_AXIS | Feature.NAN | Feature.ALTERNATE | Feature.COMPILE),
            compile_seconds=0.1,
            lacks={
                Op.SORT: Feature.STABLE,
                **dict.fromkeys(GIVES_FEWER, Feature.INNER_AXIS | Feature.BAD_AXIS),
            },
            needs=dict.fromkeys(TOPKS, Feature.DESCENDING),
            terms=Term.MAY_REWRITE_NAN,
            keys_only_ops=nth_element,
            stable_ops=[Op.TOPK],
            order_source="the docs of tf.sort, argsort, math.top_k and raw_ops.NthElement. An "
            "ascending sort negates its keys twice (sort_ops.py), which may rewrite a NaN",
            stability_source="tf.argsort, parameter stable: equal elements are not re-ordered. "
            "tf.math.top_k: if two elements are equal, the lower-index element appears first",
            memory_source="Introduction to Tensors: all tensors are immutable",
            unpromised=Unpromised.NAN | Unpromised.NAN_END | Unpromised.SUBNORMALS,
            unpromised_source="The docs mention neither NaN nor subnormals. "
            "core/kernels/topk_op.cc compares with a plain <, and CPU kernels run under "
            "ScopedFlushDenormal",
        )

    def spell_setup(self) -> str:
        """An op with no GPU kernel would run on the CPU."""
        no_fallback = "tf.config.set_soft_device_placement(False)"
        return no_fallback if self.gpu else 'tf.config.set_visible_devices([], "GPU")'

    def open(self) -> str:
        tf = self.names["tf"]
        if not self.gpu:
            self.set_up()
            return "CPU"
        devices = tf.config.list_physical_devices("GPU")
        if not devices:
            missing = f"TensorFlow {tf.__version__} finds no GPU"
            raise UnavailableError(f"{missing}: it needs pip install 'tensorflow[and-cuda]'")
        tf.config.experimental.set_memory_growth(devices[0], True)
        self.set_up()
        return str(tf.config.experimental.get_device_details(devices[0]).get("device_name", "GPU"))

    def refuses(self, error: Exception, features: int) -> bool:
        """A sort is made of several ops, and one of them may have no GPU kernel for the dtype."""
        return self.gpu and "Could not satisfy device specification" in str(error)

    def spell_transform(self, transform: Feature) -> str:
        return "tf.function(call, jit_compile=True, autograph=False)"

    def spell_call(self, form: Form) -> str:
        selects = form.op not in (Op.SORT, Op.ARGSORT)
        call = self._spell_selection(form) if selects else self._spell_sort(form)
        return f'with tf.device("{"GPU" if self.gpu else "CPU"}:0"):\n    {call}'

    def _spell_sort(self, form: Form) -> str:
        arguments = "x, axis={axis}" + ', direction="DESCENDING"' * form.descending
        if form.op == Op.ARGSORT:
            return f"indices = tf.argsort({arguments}{', stable=True' * form.stable})"
        return f"values = tf.sort({arguments})"

    def _spell_selection(self, form: Form) -> str:
        if form.op == Op.KTHVALUE:
            place = "n=x.shape[-1] - {k}, reverse=True" if form.alternate else "n={k} - 1"
            return f"values = tf.expand_dims(tf.raw_ops.NthElement(input=x, {place}), -1)"
        wide = form.alternate and has_parameter(self.names["tf"].math.top_k, "index_type")
        flags = f"sorted={form.op == Op.TOPK}" + ", index_type=tf.int64" * wide
        return f"values, indices = tf.math.top_k(x, {{k}}, {flags})"

    def spell_upload(self, array: str, dtype: str) -> str:
        array += ".view(tf.bfloat16.as_numpy_dtype)" * (dtype == "bfloat16")
        return f"tf.identity({array})" if self.gpu else f"tf.constant({array})"

    def describe(self, tensor: Tensor) -> tuple[str, Dims]:
        return tensor.dtype.name, tuple(tensor.shape)

    def download(self, tensor: Tensor) -> Tensor:
        return self.names["np"].asarray(tensor.numpy())

    def wait(self) -> None:
        """An empty result is never read, so nothing else would see its kernels fault."""
        if self.gpu:
            self.names["tf"].test.experimental.sync_devices()

    def on_gpu(self, tensor: Tensor) -> bool:
        return "GPU" in tensor.device
