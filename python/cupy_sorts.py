"""cupy.sort, argsort, lexsort, partition and argpartition, as functions and in place."""

from __future__ import annotations

from .adapter import NUMPY_DTYPES, Adapter, Tensor, has_parameter, spell_several_keys
from .terms import (
    Declaration,
    Feature,
    Form,
    NanOrder,
    Op,
    Term,
    UnavailableError,
    Unpromised,
)


class Sorts(Adapter):
    install = "pip install cupy-cuda13x"

    def imports(self) -> str:
        return "import cupy as cp\nimport numpy as np"

    def declare(self) -> Declaration:
        descending = has_parameter(self.names["cp"].sort, "descending")
        return Declaration(
            library=f"CuPy {self.names['cp'].__version__}",
            dtypes=NUMPY_DTYPES,
            ops=(Op.SORT, Op.ARGSORT, Op.BOTH, Op.PARTITION, Op.ARGPARTITION),
            accepts=(Feature.STABLE | Feature.BATCHED | Feature.INNER_AXIS | Feature.BAD_AXIS)
            | (Feature.STRIDED | Feature.NEGATIVE_STRIDES | Feature.IN_PLACE | Feature.NAN)
            | (Feature.ALTERNATE | Feature.SEVERAL_KEYS | Feature.DESCENDING * descending),
            lacks={
                **dict.fromkeys(Op, Feature.SEVERAL_KEYS),
                Op.BOTH: Feature.IN_PLACE | Feature.BATCHED | Feature.BAD_AXIS | Feature.DESCENDING,
            },
            indices_only_ops=[Op.BOTH],
            nan_order=NanOrder.LAST,
            terms=Term.ALWAYS_STABLE,
            order_source="the docs of cupy.sort, argsort, lexsort, partition and argpartition",
            stability_source="cupy.sort and cupy.argsort: with a stable sorting algorithm",
            memory_source="cupy.sort and cupy.partition return a copy; ndarray.sort and "
            "ndarray.partition work in place",
            unpromised=Unpromised.NAN | Unpromised.SUBNORMALS,
            unpromised_source="The docs do not mention NaN. The comparisons in "
            "cupy/cuda/cupy_thrust.cu are written to sort it to the end, as NumPy does. "
            "cupy.nextafter: kernels are built with -ftz=true",
            compiles_layouts=True,
        )

    def open(self) -> str:
        cupy = self.names["cp"]
        runtime = cupy.cuda.runtime
        try:
            name = runtime.getDeviceProperties(0)["name"].decode()
            cupy.empty(1)
        except runtime.CUDARuntimeError as error:
            raise UnavailableError(f"CuPy {cupy.__version__} finds no GPU: {error}") from error
        return f"{name}, runtime {runtime.runtimeGetVersion()}"

    def cpu_form(self) -> Adapter | None:
        """It has no CPU form. Its contract is already NumPy's."""
        return None

    def refuses(self, error: Exception, features: int) -> bool:
        """ndarray.sort and ndarray.partition take only contiguous arrays."""
        both = Feature.IN_PLACE | Feature.STRIDED
        return isinstance(error, NotImplementedError) and features & both == both

    def spell_call(self, form: Form) -> str:
        if form.op == Op.BOTH:
            if form.several_keys:
                call = "indices = cp.lexsort(cp.asarray(np.stack(columns)))"
                return spell_several_keys("x.get()", form.dtype) + call
            return "indices = cp.lexsort(x[None])"
        name, rest = form.op.name.lower(), "axis={axis}"
        if form.op in (Op.PARTITION, Op.ARGPARTITION):
            rest = f"{'[{k} // 2, {k}]' if form.alternate else '{k}'}, {rest}"
        elif form.stable and has_parameter(self.names["cp"].sort, "kind"):
            rest += ', kind="stable"'
        rest += ", descending=True" * form.descending
        if form.in_place:
            return f"x.{name}({rest})"
        return f"{'values' if form.has_values else 'indices'} = cp.{name}(x, {rest})"

    def spell_upload(self, array: str, dtype: str) -> str:
        return f"cp.asarray({array})"

    def spell_view(self, dtype: str) -> str:
        return "cp.ndarray({shape}, {storage}.dtype, {storage}[{offset}:].data, {byte_strides})"

    def download(self, tensor: Tensor) -> Tensor:
        return tensor.get()

    def spell_download(self, dtype: str) -> str:
        return "tensor.get()"

    def on_gpu(self, tensor: Tensor) -> bool:
        return isinstance(tensor, self.names["cp"].ndarray)
