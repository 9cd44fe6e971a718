"""torch.sort, argsort, topk and kthvalue, with out= and in place. It needs no NumPy."""

from __future__ import annotations

from .terms import (
    Declaration,
    Feature,
    Form,
    Op,
    Term,
    UnavailableError,
    Unpromised,
    UnsupportedError,
)
from .torch_tensors import TorchTensors


def _spell_threads(form: Form, call: str) -> str:
    if not form.uses(Feature.THREADS):
        return call
    threads = "torch.set_num_threads"
    return f"{threads}({{threads}})\ntry:\n    {call}\nfinally:\n    {threads}(1)"


class Sorts(TorchTensors):
    install = "pip install torch"
    int32_limits = ("can not have more than INT_MAX elements",)  # native/cuda/Sort.cpp

    def imports(self) -> str:
        return "import torch"

    def declare(self) -> Declaration:
        stable = self.works("torch.sort(torch.ones(1), stable=True)")
        return Declaration(
            library=f"PyTorch {self.torch.__version__}",
            dtypes=[dtype for dtype in self._names.values() if dtype != "complex64"],
            ops=(Op.SORT, Op.ARGSORT, Op.BOTH, Op.TOPK, Op.TOPK_UNSORTED, Op.KTHVALUE),
            accepts=(Feature.DESCENDING | Feature.SCALAR | Feature.BATCHED | Feature.INNER_AXIS)
            | (Feature.BAD_AXIS | Feature.STRIDED | Feature.STRIDED_OUT | Feature.IN_PLACE)
            | (Feature.NAN | Feature.ALTERNATE | Feature.STABLE * stable)
            | Feature.THREADS * (not self.gpu)
            | (Feature.COMPILE | Feature.VMAP) * hasattr(self.torch, "compile"),
            compile_seconds=3,
            terms=Term.MAY_REWRITE_NAN,
            order_source="the docs of torch.sort, torch.topk and torch.kthvalue",
            stability_source="torch.sort and torch.argsort, parameter stable: the order of "
            "equivalent elements is preserved",
            memory_source="torch.sort, parameter out; the Developer FAQ, How does out= work in "
            "PyTorch: a tensor of the right shape keeps its strides",
            unpromised=Unpromised.NAN,
            unpromised_source="The docs do not mention NaN. The comparisons in "
            "cpu/SortingKernel.cpp and cuda/SortingCommon.cuh, under aten/src/ATen/native, make "
            "it greatest. torch.Tensor, Data types: uint16, uint32, uint64 and float8 have "
            "limited support",
        )

    def spell_setup(self) -> str:
        return "torch.set_num_threads(1)"

    def open(self) -> str:
        torch = self.torch
        self.set_up()
        if not self.gpu:
            return "CPU"
        if not torch.cuda.is_available():
            built = f"for CUDA {torch.version.cuda}" if torch.version.cuda else "without CUDA"
            raise UnavailableError(f"PyTorch {torch.__version__}, built {built}, finds no GPU")
        return f"{torch.cuda.get_device_name()}, runtime {torch.version.cuda}"

    def refuses(self, error: Exception, features: int) -> bool:
        """functorch/BatchedFallback.cpp names the calls that it cannot map."""
        return bool(features & Feature.VMAP) and "Batching rule not implemented" in str(error)

    def is_limited_dtype(self, error: Exception, dtype: str) -> bool:
        limited = dtype in ("uint16", "uint32", "uint64") or "float8" in dtype
        return limited and "not implemented for" in str(error)

    def spell_transform(self, transform: Feature) -> str:
        if transform == Feature.COMPILE:
            return "torch.compile(call, fullgraph=True, dynamic=False)"
        return "torch.vmap(call, {mapped}, {mapped})"

    def spell_call(self, form: Form) -> str:
        name, arguments = form.op.name.lower(), "x, dim={axis}"
        good_axis = not form.uses(Feature.BAD_AXIS)  # or else `squeeze` would be what refuses it
        if form.op in (Op.TOPK, Op.TOPK_UNSORTED):
            name, arguments = "topk", f"x, {{k}}, dim={{axis}}, largest={form.descending}"
            arguments += ", sorted=False" * (form.op == Op.TOPK_UNSORTED)
        elif form.op == Op.KTHVALUE and form.out and form.alternate and good_axis:
            out = "values.squeeze({axis}), indices.squeeze({axis})"
            return _spell_threads(form, f"torch.kthvalue(x, {{k}}, dim={{axis}}, out=({out}))")
        elif form.op == Op.KTHVALUE:
            arguments = "x, {k}, dim={axis}, keepdim=True"
        else:
            name = "argsort" if form.op == Op.ARGSORT else "sort"
            arguments += ", descending=True" * form.descending + ", stable=True" * form.stable
        arguments += self._spell_out(form)
        results = "indices" if form.op == Op.ARGSORT else "values, indices"
        return _spell_threads(form, f"{results} = torch.{name}({arguments})")

    def _spell_out(self, form: Form) -> str:
        """The alternate form is an out= of empty tensors, which PyTorch resizes."""
        fresh = "x.new_empty(0, dtype=torch.long)"
        indices = "indices" if form.out and form.has_indices else fresh
        if form.op != Op.ARGSORT:
            values = "x" if form.in_place else "values" if form.out else "x.new_empty(0)"
            return f", out=({values}, {indices})" * (form.in_place or form.out or form.alternate)
        flags = ", stable=True" * form.stable
        if not self.works(f"torch.argsort(torch.ones(1){flags})"):
            raise UnsupportedError
        has_out = self.works(f"torch.argsort(torch.ones(1){flags}, out=torch.ones(1).long())")
        if form.out and not has_out:
            raise UnsupportedError
        return f", out={indices}" * (has_out and (form.out or form.alternate))
