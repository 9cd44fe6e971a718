"""Lays a case out in guarded memory and makes the call."""

import ctypes
import math
from dataclasses import dataclass, field

import numpy as np

import abi
from abi import Feature, Op
from case import Case, Layout
from dtypes import Bits, Positions

GUARD = 1024  # bytes on either side of each array
POISON = 0xA5
MAX_SCRATCH = 1 << 30  # bytes in a block

# Values are positions times this, so that every byte of one matters. It is odd, so has an inverse.
VALUE_FACTOR = 0x9E3779B97F4A7C15
VALUE_INVERSE = pow(VALUE_FACTOR, -1, 1 << 64)


def value_positions(values: Bits) -> Positions:
    inverse = np.array(VALUE_INVERSE, np.uint64).astype(values.dtype)
    return np.asarray(values * inverse, np.int64)


class Buffer:
    """Poisoned, aligned storage between two guards, and its image from before the call."""

    def __init__(self, layout: Layout, size: int, axis: int = 0) -> None:
        self._layout, self._size, self._axis = layout, size, axis
        length = layout.storage_count * size
        self.memory = np.full(length + 2 * GUARD + abi.SCRATCH_ALIGNMENT, POISON, np.uint8)
        base = self.memory.ctypes.data
        start = GUARD + -base % abi.SCRATCH_ALIGNMENT
        self._origin = start + layout.origin * size
        self._guards = (slice(start), slice(start + length, None))
        self.address = base + self._origin
        self.storage: Bits = self.memory[start : start + length].view(f"u{size}")
        self.before = np.full(self.memory.size, POISON, np.uint8)

    def view(self, image: Bits) -> Bits:
        """The tensor in `memory` or in `before`, with the sorted axis last."""
        shape = self._layout.shape or (1,)
        strides = [stride * self._size for stride in self._layout.strides or (1,)]
        tensor: Bits = np.ndarray(shape, self.storage.dtype, image, self._origin, strides)
        return tensor.swapaxes(self._axis, -1)

    def guards_hold(self) -> bool:
        return all((self.memory[guard] == POISON).all() for guard in self._guards)

    def seal(self) -> None:
        self.before[:] = self.memory


@dataclass
class Execution:
    """One call's memory and what came of it. In place, two names share one buffer."""

    case: Case
    buffers: dict[str, Buffer]  # by the name of the call's field
    result: abi.Result
    status: int = abi.Status.UNSUPPORTED
    scratch: list[Buffer] = field(default_factory=list)
    starved: bool = False

    def lend_scratch(self, _call: int, size: int) -> int | None:
        if len(self.scratch) == abi.MAX_SCRATCH_BLOCKS or size > MAX_SCRATCH:
            self.starved = True
            return None
        self.scratch.append(Buffer(Layout((size,), (1,)), 1))
        return self.scratch[-1].address


def value_buffer(case: Case, axis: int) -> Buffer:
    buffer = Buffer(case.out_layout, case.value_size, axis)
    view = buffer.view(buffer.memory)
    view[...] = (np.arange(case.count, dtype=np.uint64) * VALUE_FACTOR).reshape(view.shape)
    buffer.seal()
    return buffer


def filled_buffer(layout: Layout, size: int, contents: Bits | Positions, axis: int = 0) -> Buffer:
    buffer = Buffer(layout, size, axis)
    buffer.storage[:] = contents
    buffer.seal()
    return buffer


def lay_out(case: Case) -> dict[str, Buffer]:
    axis, in_place = case.front_axis or 0, Feature.IN_PLACE in case.options

    def output(size: int) -> Buffer:
        return Buffer(case.out_layout, size, axis)

    buffers = {"keys": filled_buffer(case.layout, case.dtype.size, case.storage, axis)}
    if case.op != Op.ARGSORT:
        buffers["sorted"] = buffers["keys"] if in_place else output(case.dtype.size)
    if case.op in (Op.ARGSORT, Op.BOTH):
        buffers["indices"] = output(8)
    if case.op == Op.PAIRS:
        buffers["values"] = value_buffer(case, axis)
        buffers["sorted_values"] = buffers["values"] if in_place else output(case.value_size)
    if case.segments is not None:
        for name, bounds in zip(("begins", "ends"), case.segments, strict=True):
            buffers[name] = filled_buffer(Layout(bounds.shape, (1,)), 8, bounds)
    return buffers


def prepare(case: Case) -> tuple[Execution, abi.Call]:
    rank, shape = len(case.shape), abi.Dims(*case.shape)
    execution = Execution(case, lay_out(case), abi.Result(case.dtype.code, rank, shape))
    segments = 0 if case.segments is None else case.segments.shape[1]
    length = 1 if case.front_axis is None or not rank else case.shape[case.front_axis]
    rows = math.prod(size for dim, size in enumerate(case.shape) if dim != case.front_axis)
    return execution, abi.Call(
        op=case.op,
        dtype=case.dtype.code,
        features=case.features,
        key_size=case.dtype.size,
        rank=rank,
        axis=case.axis,
        count=case.count,
        shape=shape,
        strides=abi.Dims(*case.layout.strides),
        out_strides=abi.Dims(*case.out_layout.strides),
        value_size=case.value_size,
        threads=case.threads,
        begin_bit=case.bit_range[0],
        end_bit=case.bit_range[1],
        segments=segments,
        length=length,
        lines=rows if case.segments is None else segments,
        scratch=abi.Scratch(execution.lend_scratch),
        result=ctypes.pointer(execution.result),
        **{name: buffer.address for name, buffer in execution.buffers.items()},
    )
