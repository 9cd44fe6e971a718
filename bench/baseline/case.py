"""A case: one tensor and one call on it. Strides and offsets count elements."""

import math
from dataclasses import dataclass

from abi import Feature, Op
from dtypes import Bits, Dtype, Family, Positions

Shape = tuple[int, ...]
Strides = tuple[int, ...]


def row_major(shape: Shape) -> Strides:
    return tuple(math.prod(max(dim, 1) for dim in shape[d + 1 :]) for d in range(len(shape)))


@dataclass(frozen=True)
class Layout:
    shape: Shape
    strides: Strides
    slack: int = 0  # the storage offset: elements before the view's lowest

    def _reaches(self) -> list[int]:
        if 0 in self.shape:
            return []
        return [(dim - 1) * stride for dim, stride in zip(self.shape, self.strides, strict=True)]

    @property
    def origin(self) -> int:
        """Where element [0, ..., 0] is in the storage."""
        return self.slack - sum(reach for reach in self._reaches() if reach < 0)

    @property
    def storage_count(self) -> int:
        return self.slack + sum(map(abs, self._reaches())) + (0 not in self.shape)


@dataclass(frozen=True)
class Case:
    op: Op
    dtype: Dtype
    options: Feature  # those that follow from no other field
    layout: Layout
    out_layout: Layout
    axis: int
    storage: Bits
    bit_range: tuple[int, int]
    segments: Positions | None  # a row of begins and a row of ends
    value_size: int
    threads: int

    @property
    def shape(self) -> Shape:
        return self.layout.shape

    @property
    def count(self) -> int:
        return math.prod(self.shape)

    @property
    def front_axis(self) -> int | None:
        """The axis counted from the front, or None if it is out of range. A scalar has one."""
        rank = max(len(self.shape), 1)
        return self.axis % rank if -rank <= self.axis < rank else None

    @property
    def features(self) -> int:
        rank, axis, plain = len(self.shape), self.front_axis, row_major(self.shape)
        strides, out_strides = self.layout.strides, self.out_layout.strides
        shared = self.options & (Feature.IN_PLACE | Feature.DOUBLE_BUFFER)
        odd = Feature.NAN if self.dtype.family is Family.FLOAT else Feature.ODD_BOOLS
        used = {
            Feature.SCALAR: rank == 0,
            Feature.BATCHED: rank > 1,
            Feature.INNER_AXIS: axis is not None and axis < rank - 1,
            Feature.BAD_AXIS: axis is None,
            Feature.STRIDED: strides != plain,
            Feature.NEGATIVE_STRIDES: any(stride < 0 for stride in strides + out_strides),
            Feature.STRIDED_OUT: out_strides != plain and not shared,
            Feature.BIT_RANGE: self.bit_range != (0, self.dtype.size * 8),
            Feature.SEGMENTS: self.segments is not None,
            Feature.THREADS: self.threads > 1,
            odd: bool(self.dtype.is_odd(self.storage).any()),
        }
        return int(self.options) | sum(feature for feature, is_used in used.items() if is_used)

    def __str__(self) -> str:
        return f"{self.op.name.lower()} of {self.dtype.name} {list(self.shape)} on axis {self.axis}"
