"""One case as a framework is given it."""

from __future__ import annotations

import functools
import math
import textwrap
from typing import Any, Callable

from .adapter import Adapter, Dims, Tensor
from .bridge import MAX_RANK
from .terms import (
    GIVES_FEWER,
    SIZES,
    TOPKS,
    Declaration,
    Feature,
    Form,
    NotDeliveredError,
    Op,
    UnavailableError,
)

# Where each starts among the words of a call.
OP, DTYPE, FEATURES, MAPPED_DIM, SORT_KEYS, LARGE, CPU_FORM_AT = 0, 1, 2, 8, 9, 10, 11
KEYS, SORTED, INDICES, STARTS, LENGTHS, DIMS = 12, 15, 18, 21, 24, 27


class Call:
    """The words of a CallWords in bridge.c."""

    __slots__ = ("axis", "k", "out_shape", "out_strides", "shape", "strides", "threads", "words")

    def __init__(self, words: list[int]) -> None:
        self.words = words
        rank, self.axis, self.k, self.threads, kept = words[3:8]
        shape = words[DIMS : DIMS + rank]
        self.shape = tuple(shape)
        self.strides = tuple(words[DIMS + MAX_RANK : DIMS + MAX_RANK + rank])
        self.out_strides = tuple(words[DIMS + 2 * MAX_RANK : DIMS + 2 * MAX_RANK + rank])
        if -rank <= self.axis < rank:
            shape[self.axis] = kept
        self.out_shape = tuple(shape)

    @classmethod
    def of_zeros(cls, form: list[int], lines: int, length: int, k: int) -> tuple[Call, memoryview]:
        """A plain call of an op, a dtype and features, and its image."""
        kept = 1 if form[OP] == Op.KTHVALUE else k if form[OP] in GIVES_FEWER else length
        mapped = 0 if form[FEATURES] & Feature.VMAP else -1
        rank, axis, threads, large, cpu_form_at = 1 + (lines != 1 or not mapped), -1, 1, 0, -1
        words = [*form, rank, axis, k, threads, kept, mapped, 1, large, cpu_form_at]
        # The start, count and origin of each array. All but the lengths lie in the same zeros.
        count = lines * max(length, kept, 1)
        words += [lines * 8, count, 0] * 3 + [lines * 8, lines, 0, 0, lines, 0]
        for dims in ([lines, length], [length, 1], [kept, 1]):
            words += dims[-rank:] + [0] * (MAX_RANK - rank)
        image = bytearray(length.to_bytes(8, "little") * lines) + bytes(count * 8 + 8)
        return cls(words), memoryview(image)

    @property
    def lines(self) -> int:
        return math.prod(self.shape[: self.axis] + self.shape[self.axis :][1:])

    @property
    def fields(self) -> dict[str, int]:
        """For the source of the call. Under vmap it sees one dim fewer."""
        axis, mapped = self.axis, self.words[MAPPED_DIM]
        if mapped >= 0:
            axis += (axis + len(self.shape) < mapped) if axis < 0 else -(mapped < axis)
        numbers = {"k": self.k, "threads": self.threads, "sort_keys": self.words[SORT_KEYS]}
        return {"axis": axis, "mapped": mapped, **numbers}

    def largest_array(self) -> int:
        """In elements."""
        return max(self.words[span + 1] for span in (KEYS, SORTED, INDICES))


class MisshapenError(Exception):
    """A result that does not fit its room. The arguments are its dtype and shape."""


def spell_view(adapter: Adapter, dtype: str, **fields: object) -> str:
    if adapter.dense:
        view = adapter.spell_upload("{storage}[{offset}:{end}].reshape({shape})", dtype)
    else:
        view = adapter.spell_view(dtype)
    return view.format(**fields)


@functools.lru_cache(maxsize=None)
def _compile_view(adapter: Adapter, dtype: str) -> Callable[..., Tensor]:
    fields = {name: name for name in ("storage", "shape", "strides", "offset")}
    size = SIZES[dtype]
    steps = f"tuple([stride * {size} for stride in strides])"
    end = "offset + int(np.prod(shape))"
    view = spell_view(
        adapter, dtype, **fields, byte_strides=steps, byte_offset=f"offset * {size}", end=end
    )
    return adapter.function(", ".join(fields), view)


@functools.lru_cache(maxsize=128)
def _transformed(
    adapter: Adapter, definition: str, transformed: str, layout: object
) -> Callable[[Tensor], Any]:
    """Each layout gets a function of its own, since a compiler may give up on one that it has had
    to compile many times, and run it eagerly."""
    names = dict(adapter.names)
    exec(definition, names)
    function: Callable[[Tensor], Any] = eval(transformed, names)
    return function


class Routine:
    """The compiled call for one form."""

    def __init__(self, adapter: Adapter, form: Form, declared: Declaration) -> None:
        self.adapter = adapter
        self.form = form
        self.source = adapter.spell_call(form)
        # Which of the two results each is, where its span is, and its dtype.
        has_values = form.has_values and form.op not in declared.indices_only_ops
        self.results = [(0, SORTED, form.dtype)] if has_values else []
        if form.has_indices and form.op not in declared.keys_only_ops:
            self.results.append((1, INDICES, "int64"))
        has_ranges = declared.accepts & Feature.ROW_LENGTHS and form.op in TOPKS
        self.ranges = (STARTS, LENGTHS) if has_ranges else ()
        self.views = {dtype: _compile_view(adapter, dtype) for dtype in (form.dtype, "int64")}
        self.names = ", ".join(("values", "indices")[which] for which, _, _ in self.results)
        body = self.source.format(axis="axis", k="k", threads="threads", sort_keys="sort_keys")
        self.function = adapter.procedure(
            "axis, k, threads, sort_keys, x, values, indices, starts=None, lengths=None",
            f"{body}\nreturn values, indices",
        )

    def _spell_transformed(self, call: Call) -> tuple[str, str]:
        """The definition of `call`, and its transform."""
        fields = call.fields
        body = textwrap.indent(f"{self.source.format(**fields)}\nreturn {self.names}", "    ")
        transformed = self.adapter.spell_transform(self.form.transform).format(**fields)
        return f"def call(x):\n{body}\n", transformed

    def spell(self, call: Call) -> str:
        if not self.form.transform:
            return self.source.format(**call.fields) + "\nvalues = x" * self.form.in_place
        definition, transformed = self._spell_transformed(call)
        return f"{definition}\n{self.names} = {transformed}(x)"

    def _call_transformed(self, call: Call, x: Tensor) -> tuple[Tensor, Tensor]:
        layout = self.form.dtype, call.shape, call.strides, call.words[KEYS + 2]
        result = _transformed(self.adapter, *self._spell_transformed(call), layout)(x)
        return (result[0], result[1]) if len(self.results) == 2 else (result, result)

    def _view(self, storage: Tensor, dtype: str, shape: Dims, strides: Dims, offset: int) -> Tensor:
        view = self.views[dtype](storage, shape, strides, offset)
        adapter = self.adapter
        if adapter.describe(view) != (dtype, shape) or not (
            adapter.dense or adapter.strides(view) == strides
        ):
            raise NotDeliveredError("the layout arrived changed")
        return view

    def hand_over(self, call: Call, memory: memoryview) -> tuple[list[Any], list[Tensor]]:
        """The storages that the call could write to, and its x, values, indices and ranges."""
        adapter, form = self.adapter, self.form
        at, count, offset = call.words[KEYS : KEYS + 3]
        storage = adapter.load(memory, at, count, form.dtype)
        storages = [(storage, memory, at, form.dtype)]
        tensors = [self._view(storage, form.dtype, call.shape, call.strides, offset), None, None]
        for which, span, dtype in self.results if form.out else ():
            at, count, offset = call.words[span : span + 3]
            storage = adapter.load(memory, at, count, dtype)
            storages.append((storage, memory, at, dtype))
            tensors[which + 1] = self._view(
                storage, dtype, call.out_shape, call.out_strides, offset
            )
        for span in self.ranges:
            at, count, _ = call.words[span : span + 3]
            storage = adapter.load(memory, at, count, "int64")
            storages.append((storage, memory, at, "int64"))
            tensors.append(self._view(storage, "int64", (count,), (1,), 0))
        return storages, tensors

    def run(
        self, call: Call, memory: memoryview, storages: list[Any], tensors: list[Tensor]
    ) -> bool:
        """True if it chose to give its indices alone."""
        adapter, form = self.adapter, self.form
        if form.transform:
            results = self._call_transformed(call, tensors[0])
        else:
            results = self.function(
                call.axis, call.k, call.threads, call.words[SORT_KEYS], *tensors
            )
        lacks_keys = results[0] is None and len(self.results) == 2
        for storage in storages:
            adapter.save(*storage)
        for which, span, dtype in self.results:
            if (form.in_place or lacks_keys) and which == 0:
                continue
            result = results[which]
            if result is None:
                raise TypeError(f"the {('values', 'indices')[which]} are None")
            name, shape = adapter.describe(result)
            if which == 1 and "int" not in name:
                raise TypeError(f"the indices are {name}")
            if shape != call.out_shape or (which == 0 and name != dtype):
                raise MisshapenError(form.dtype if which else name, shape)
            if 0 in shape:
                continue
            if adapter.gpu and not adapter.on_gpu(result):
                raise UnavailableError("a result is not on the GPU, so the sort ran elsewhere")
            if not form.out:
                at = call.words[span] + call.words[span + 2] * SIZES[dtype]
                try:
                    adapter.deliver(result, memory, at, call.out_strides, dtype)
                except Exception as error:
                    # A lazy sort fails only when it is read. If it can be, the fault is ours.
                    adapter.function("x", adapter.listed.format("x"))(result)
                    raise NotDeliveredError(f"{type(error).__name__}: {error}") from error
        return lacks_keys
