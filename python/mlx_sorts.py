"""mlx.core's sort, argsort, partition, argpartition and topk, on the CPU."""

from __future__ import annotations

from .adapter import Adapter, Dims, Tensor
from .terms import USUAL_DTYPES, Declaration, Feature, Form, Op, Term

OPS = (Op.SORT, Op.ARGSORT, Op.TOPK_UNSORTED, Op.PARTITION, Op.ARGPARTITION)


def _name(op: Op) -> str:
    return "topk" if op == Op.TOPK_UNSORTED else op.name.lower()


class Sorts(Adapter):
    install = "pip install 'mlx[cpu]' numpy"

    def imports(self) -> str:
        return "import mlx.core as mx\nimport numpy as np\nmx.set_default_device(mx.cpu)"

    def _holds(self, dtype: str) -> bool:
        """A bfloat16 is handed over as its bits, which takes a view."""
        return hasattr(self.names["mx"], {"bool": "bool_", "bfloat16": "view"}.get(dtype, dtype))

    def declare(self) -> Declaration:
        mx = self.names["mx"]
        docs = mx.sort.__doc__ or ""
        reverses = self.works("mx.as_strided(mx.array([0, 0]), [2], [-1], 1)")
        return Declaration(
            library=f"MLX {mx.__version__}",
            dtypes=list(filter(self._holds, USUAL_DTYPES)),
            ops=OPS,
            accepts=(Feature.DESCENDING | Feature.BATCHED | Feature.INNER_AXIS | Feature.BAD_AXIS)
            | (Feature.STRIDED | Feature.NEGATIVE_STRIDES * reverses | Feature.NAN)
            | Feature.STABLE * ("stable" in docs)
            | Feature.VMAP,
            terms=Term.ALWAYS_STABLE * ("stable" in docs),
            # topk takes the largest, and the rest ascend.
            lacks={op: Feature.DESCENDING for op in OPS if op != Op.TOPK_UNSORTED},
            needs={Op.TOPK_UNSORTED: Feature.DESCENDING},
            keys_only_ops=[Op.TOPK_UNSORTED],
            order_source="the docs of mlx.core.sort, argsort, partition, argpartition and topk",
            stability_source="mlx.core.sort and argsort: the sort is stable",
            memory_source="mlx.core.sort and partition return a copy",
            open_nan_ops=[op for op in OPS if "NaN" not in (getattr(mx, _name(op)).__doc__ or "")],
            unpromised_source="The docs of this call do not mention NaN. Recent ones of "
            "mlx.core.sort and argsort place it at the end",
        )

    def spell_call(self, form: Form) -> str:
        k = "{k}, " * (form.op not in (Op.SORT, Op.ARGSORT))
        result = "values" if form.has_values else "indices"
        call = f"{result} = mx.{_name(form.op)}(x, {k}axis={{axis}})"
        return call if form.transform else f"{call}\nmx.eval({result})"

    def spell_transform(self, transform: Feature) -> str:
        return "mx.vmap(call, {mapped}, {mapped})"

    def spell_upload(self, array: str, dtype: str) -> str:
        if dtype == "bfloat16":
            return f"mx.array({array}).view(mx.bfloat16)"
        return f"mx.array({array}{', mx.float64' * (dtype == 'float64')})"

    def spell_view(self, dtype: str) -> str:
        return "mx.as_strided({storage}, {shape}, {strides}, {offset})"

    def strides(self, tensor: Tensor) -> Dims:
        return super().strides(memoryview(tensor))

    def describe(self, tensor: Tensor) -> tuple[str, Dims]:
        return str(tensor.dtype).rpartition(".")[2], tuple(tensor.shape)

    def download(self, tensor: Tensor) -> Tensor:
        mx = self.names["mx"]
        mx.eval(tensor)
        return super().download(tensor.view(mx.uint16) if tensor.dtype == mx.bfloat16 else tensor)

    def spell_download(self, dtype: str) -> str:
        return f"np.asarray(tensor{'.view(mx.uint16)' * (dtype == 'bfloat16')})"
