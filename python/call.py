"""One case as a framework is given it."""

from __future__ import annotations

import functools
from typing import Any, Callable

from .adapter import Adapter, Dims, Tensor
from .bridge import MAX_RANK
from .terms import GIVES_FEWER, SIZES, Form, NotDeliveredError, UnavailableError

# Where each starts among the words of a ticket.
OP, DTYPE, FEATURES, LARGE, TWIN_AT = 0, 1, 2, 8, 9
KEYS, SORTED, INDICES, DIMS = 10, 13, 16, 19


class Call:
    """The words of a Ticket in bridge.c."""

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
    def of_two_keys(cls, op: int, dtype: int, features: int) -> Call:
        """All of its arrays start at byte 0, and a selection keeps one key."""
        kept = 1 if op in GIVES_FEWER else 2
        rank, axis, k, threads, large, twin_at = 1, -1, 1, 1, 0, -1
        words = [op, dtype, features, rank, axis, k, threads, kept, large, twin_at]
        words += [0, 2, 0] * 3  # the start, count and origin of each array
        for dim in (2, 1, 1):  # the shape, and the strides of the keys and of the results
            words += [dim] * MAX_RANK
        return cls(words)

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


class Routine:
    """The compiled call for one form."""

    def __init__(self, adapter: Adapter, form: Form, keys_only: bool) -> None:
        self.adapter = adapter
        self.form = form
        self.source = adapter.spell_call(form)
        # Which of the two results each is, where its span is, and its dtype.
        self.results = [(0, SORTED, form.dtype)] if form.has_values else []
        if form.has_indices and not keys_only:
            self.results.append((1, INDICES, "int64"))
        self.views = {dtype: _compile_view(adapter, dtype) for dtype in (form.dtype, "int64")}
        body = self.source.format(axis="axis", k="k", threads="threads")
        self.function = adapter.procedure(
            "x, axis, k, threads, values, indices", f"{body}\nreturn values, indices"
        )

    def _view(self, storage: Tensor, dtype: str, shape: Dims, strides: Dims, offset: int) -> Tensor:
        view = self.views[dtype](storage, shape, strides, offset)
        adapter = self.adapter
        if adapter.describe(view) != (dtype, shape) or not (
            adapter.dense or adapter.strides(view) == strides
        ):
            raise NotDeliveredError("the layout arrived changed")
        return view

    def hand_over(self, call: Call, memory: memoryview) -> tuple[list[Any], list[Tensor]]:
        """The storages that the call could write to, and its x, values and indices."""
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
        return storages, tensors

    def run(
        self, call: Call, memory: memoryview, storages: list[Any], tensors: list[Tensor]
    ) -> None:
        adapter, form = self.adapter, self.form
        x, values, indices = tensors
        results = self.function(x, call.axis, call.k, call.threads, values, indices)
        for storage in storages:
            adapter.save(*storage)
        for which, span, dtype in self.results:
            if form.in_place and which == 0:
                continue
            result = results[which]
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
