"""paddle.sort, argsort, topk, kthvalue and compat.sort, in dynamic mode."""

from __future__ import annotations

from .adapter import Adapter, Dims, Module, Tensor, has_parameter
from .terms import (
    TOPKS,
    USUAL_DTYPES,
    Declaration,
    Feature,
    Form,
    Op,
    UnavailableError,
    Unpromised,
)

NO_AXIS = Feature.SCALAR | Feature.BAD_AXIS


class Sorts(Adapter):
    listed = "{}.numpy().reshape(-1).tolist()"

    def __init__(self, gpu: bool) -> None:
        super().__init__(gpu)
        self.install = "pip install paddlepaddle" + "-gpu" * gpu
        self.forks = not gpu  # a GPU build counts its devices as it is imported

    def imports(self) -> str:
        return "import numpy as np\nimport paddle"

    def start(self) -> None:
        super().start()
        self.dense = not hasattr(self.paddle, "as_strided")

    @property
    def paddle(self) -> Module:
        return self.names["paddle"]

    def declare(self) -> Declaration:
        both = self.works("paddle.compat.sort")
        strided = Feature.STRIDED | Feature.NEGATIVE_STRIDES
        return Declaration(
            library=f"Paddle {self.paddle.__version__}",
            dtypes=[dtype for dtype in USUAL_DTYPES if dtype not in ("uint16", "uint32", "uint64")],
            ops=(Op.SORT, Op.ARGSORT, Op.TOPK, Op.TOPK_UNSORTED, Op.KTHVALUE, *[Op.BOTH] * both),
            accepts=(Feature.DESCENDING | Feature.SCALAR | Feature.BATCHED | Feature.INNER_AXIS)
            | (Feature.BAD_AXIS | Feature.NAN | strided * (not self.dense))
            | Feature.STABLE * has_parameter(self.paddle.argsort, "stable")
            | (Feature.STRIDED_OUT | Feature.IN_PLACE | Feature.ALTERNATE) * both,
            lacks={
                op: Feature.STRIDED_OUT | Feature.IN_PLACE for op in Op if not self._has_out(op)
            },
            order_source="the docs of paddle.sort, argsort, topk and kthvalue",
            stability_source="paddle.sort and paddle.argsort, parameter stable: the order of "
            "equivalent elements is preserved",
            memory_source="paddle.compat.sort, parameter out: the tensors are used as output "
            "buffers. topk has the same parameter, and does not describe it. The other calls "
            "return new tensors",
            unpromised=Unpromised.NAN,
            unpromised_source="The docs do not mention NaN. The comparisons in "
            "paddle/phi/kernels/cpu/argsort_kernel.cc make it greatest",
        )

    def spell_setup(self) -> str:
        """A dtype with no GPU kernel would be sorted on the CPU, and copied back."""
        no_fallback = 'paddle.set_flags({"FLAGS_enable_api_kernel_fallback": False})'
        return no_fallback if self.gpu else 'paddle.set_device("cpu")'

    def open(self) -> str:
        paddle = self.paddle
        if not self.gpu:
            self.set_up()
            return "CPU"
        if not paddle.is_compiled_with_cuda():
            built = f"Paddle {paddle.__version__} is built without CUDA"
            raise UnavailableError(f"{built}: {self.install}")
        if not paddle.device.cuda.device_count():
            raise UnavailableError(f"Paddle {paddle.__version__} finds no GPU")
        self.set_up()
        return str(paddle.device.cuda.get_device_name())

    def refuses(self, error: Exception, features: int) -> bool:
        """The docs do not offer a k of 0."""
        return "k in the topk must >= 1" in str(error)

    def spell_call(self, form: Form) -> str:
        flags = ", descending=True" * form.descending + ", stable=True" * form.stable
        out = self._spell_out(form)
        if form.op == Op.SORT:
            return f"values = paddle.sort(x, axis={{axis}}{flags})"
        if form.op == Op.ARGSORT:
            return f"indices = paddle.argsort(x, axis={{axis}}{flags})"
        if form.op == Op.BOTH:
            return f"values, indices = paddle.compat.sort(x, dim={{axis}}{flags}{out})"
        if form.op == Op.KTHVALUE and form.alternate and not form.uses(NO_AXIS):
            return (
                "values, indices = paddle.kthvalue(x, {k}, axis={axis})\n"
                "values, indices = values.unsqueeze({axis}), indices.unsqueeze({axis})"
            )
        if form.op == Op.KTHVALUE:
            return "values, indices = paddle.kthvalue(x, {k}, axis={axis}, keepdim=True)"
        flags = f"largest={form.descending}" + ", sorted=False" * (form.op == Op.TOPK_UNSORTED)
        return f"values, indices = paddle.topk(x, {{k}}, axis={{axis}}, {flags}{out})"

    def _has_out(self, op: Op) -> bool:
        return op == Op.BOTH or (op in TOPKS and has_parameter(self.paddle.topk, "out"))

    def _spell_out(self, form: Form) -> str:
        """The alternate form is an out= of new tensors, which must be on the device of x."""
        if form.out or form.in_place:
            given = 'x, x.new_empty(x.shape, dtype="int64")' if form.in_place else "values, indices"
            return f", out=({given})"
        fresh = ', out=(x.new_empty([0]), x.new_empty([0], dtype="int64"))'
        return fresh * (form.alternate and self._has_out(form.op))

    def spell_upload(self, array: str, dtype: str) -> str:
        """Paddle takes NumPy's uint16 for bfloat16."""
        place = "CUDAPlace(0)" if self.gpu else "CPUPlace()"
        return f"paddle.to_tensor({array}, place=paddle.{place})"

    def spell_view(self, dtype: str) -> str:
        return "paddle.as_strided({storage}, {shape}, {strides}, {byte_offset})"

    def strides(self, tensor: Tensor) -> Dims:
        return tuple(tensor.strides)

    def describe(self, tensor: Tensor) -> tuple[str, Dims]:
        return str(tensor.dtype)[len("paddle.") :], tuple(tensor.shape)

    def download(self, tensor: Tensor) -> Tensor:
        return tensor.numpy()

    def wait(self) -> None:
        """An empty result is never read, so nothing else would see its kernels fault."""
        if self.gpu:
            self.paddle.device.synchronize()

    def on_gpu(self, tensor: Tensor) -> bool:
        return bool(tensor.place.is_gpu_place())
