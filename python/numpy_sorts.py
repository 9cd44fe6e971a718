"""numpy.sort, argsort, lexsort, partition and argpartition, as functions and in place."""

from __future__ import annotations

import functools

from .adapter import NUMPY_DTYPES, Adapter, Dims, Tensor, spell_several_keys
from .terms import Declaration, Feature, Form, NanOrder, Op, Term, Unpromised


@functools.lru_cache(maxsize=None)
def _name_of(dtype: object) -> str:
    """NumPy takes longer to name a dtype than to sort a small array."""
    return str(dtype)


class Sorts(Adapter):
    install = "pip install numpy"

    def imports(self) -> str:
        return "import numpy as np"

    def declare(self) -> Declaration:
        descending = self.works("np.sort([1], descending=True)")
        return Declaration(
            library=f"NumPy {self.names['np'].__version__}",
            dtypes=NUMPY_DTYPES,
            ops=(Op.SORT, Op.ARGSORT, Op.BOTH, Op.PARTITION, Op.ARGPARTITION),
            accepts=(Feature.STABLE | Feature.BATCHED | Feature.INNER_AXIS | Feature.BAD_AXIS)
            | (Feature.STRIDED | Feature.NEGATIVE_STRIDES | Feature.IN_PLACE | Feature.NAN)
            | (Feature.ALTERNATE | Feature.SEVERAL_KEYS | Feature.DESCENDING * descending),
            lacks={
                **dict.fromkeys(Op, Feature.SEVERAL_KEYS),
                Op.BOTH: Feature.DESCENDING | Feature.IN_PLACE,
            },
            indices_only_ops=[Op.BOTH],
            nan_order=NanOrder.LAST,
            terms=Term.MAY_REWRITE_NAN,
            order_source="numpy.sort, Notes: NaNs are sorted to the end, and its parameter "
            "descending keeps them there. Older releases of x86-simd-sort write NaNs anew, in "
            "replace_inf_with_nan",
            stability_source="numpy.sort, parameters kind and stable; numpy.lexsort: a stable sort",
            memory_source="numpy.sort and numpy.partition return a copy; ndarray.sort and "
            "ndarray.partition work in place",
            unpromised=Unpromised.KEY_BITS,
            unpromised_source="The docs order -0 and +0 as equal, and do not say that each keeps "
            "its sign. The networks in x86-simd-sort exchange keys by their minimum and maximum",
        )

    def spell_view(self, dtype: str) -> str:
        return "np.ndarray({shape}, {storage}.dtype, {storage}, {byte_offset}, {byte_strides})"

    def describe(self, tensor: Tensor) -> tuple[str, Dims]:
        array = self.names["np"].asarray(tensor)
        return _name_of(array.dtype), array.shape

    def save(self, storage: Tensor, memory: memoryview, at: int, dtype: str) -> None:
        """The storage is the image itself."""

    def spell_call(self, form: Form) -> str:
        if form.op == Op.BOTH:
            if form.several_keys:
                return spell_several_keys("x", form.dtype) + "indices = np.lexsort(columns, {axis})"
            return "indices = np.lexsort([x], {axis})"
        arguments = ["axis={axis}"]
        if form.op in (Op.PARTITION, Op.ARGPARTITION):
            # Given a list, it keeps the pivots that it meets for the next element of the list.
            arguments.insert(0, "[{k} // 2, {k}]" if form.alternate else "{k}")
        elif form.descending:
            arguments += ["descending=True", f"stable={form.stable}"]
        elif form.alternate and not form.stable:
            arguments.append('kind="heapsort"')
        elif form.alternate and self.works("np.sort([1], stable=True)"):
            arguments.append("stable=True")
        elif form.stable:
            arguments.append('kind="stable"')
        name, rest = form.op.name.lower(), ", ".join(arguments)
        if form.in_place:
            return f"x.{name}({rest})"
        return f"{'values' if form.has_values else 'indices'} = np.{name}(x, {rest})"
