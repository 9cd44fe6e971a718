"""What a target declares and a call asks. The numbers are those of target.h and harness/case."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import IntEnum, IntFlag
from typing import Iterable, Mapping

SIZES = {
    "bool": 1,
    "int8": 1,
    "uint8": 1,
    "int16": 2,
    "uint16": 2,
    "int32": 4,
    "uint32": 4,
    "int64": 8,
    "uint64": 8,
    "float16": 2,
    "bfloat16": 2,
    "float32": 4,
    "float64": 8,
    "float8_e4m3fn": 1,
    "float8_e5m2": 1,
    "complex64": 8,
}
DTYPES = tuple(SIZES)
USUAL_DTYPES = DTYPES[: DTYPES.index("float64") + 1]  # as SORTFUZZ_ALL_DTYPES
# NumPy has none of these, and holds their bits.
HELD_AS = {"bfloat16": "uint16", "float8_e4m3fn": "uint8", "float8_e5m2": "uint8"}


class Op(IntEnum):
    SORT = 0
    ARGSORT = 1
    BOTH = 2
    TOPK = 4  # the largest keys when descending, and otherwise the smallest
    TOPK_UNSORTED = 5
    KTHVALUE = 6  # k counts from 1, and the axis is kept, with length 1
    PARTITION = 7  # k counts from 0
    ARGPARTITION = 8


# The selections that give only some keys, and the ops that lack one of the two results.
TOPKS = (Op.TOPK, Op.TOPK_UNSORTED)
GIVES_FEWER = (*TOPKS, Op.KTHVALUE)
NO_VALUES = (Op.ARGSORT, Op.ARGPARTITION)
NO_INDICES = (Op.SORT, Op.PARTITION)


class Feature(IntFlag):
    DESCENDING = 1 << 0
    STABLE = 1 << 1
    SCALAR = 1 << 2
    BATCHED = 1 << 3
    INNER_AXIS = 1 << 4
    BAD_AXIS = 1 << 5
    STRIDED = 1 << 6
    NEGATIVE_STRIDES = 1 << 7
    STRIDED_OUT = 1 << 8
    IN_PLACE = 1 << 9
    THREADS = 1 << 14
    NAN = 1 << 15
    ROW_LENGTHS = 1 << 17
    ROW_STARTS = 1 << 18
    SHORT_ROWS = 1 << 19
    COMPILE = 1 << 20  # the call is made under a transform
    VMAP = 1 << 21
    SEVERAL_KEYS = 1 << 22  # x is split into as many arrays as the call says
    BAD_K = 1 << 29  # past the end of the line. Every op takes it, unless it is said to lack it
    ALTERNATE = 1 << 30  # the library's other algorithm or spelling for the same call


class NanOrder(IntEnum):
    GREATEST = 0
    LAST = 1
    BY_BITS = 2


class Term(IntFlag):
    ALWAYS_STABLE = 1 << 0
    NEGATIVE_ZERO_FIRST = 1 << 1
    MAY_REWRITE_NAN = 1 << 2
    MAY_REWRITE_ZERO = 1 << 4


class Unpromised(IntFlag):
    """What users expect and the library does not promise. To depart from it is a divergence."""

    NAN = 1 << 0  # the NaN order is only what it usually does
    NAN_END = 1 << 1  # and it has no usual end for them, so either will do
    SUBNORMALS = 1 << 2  # it may take them for zeros
    KEY_BITS = 1 << 3  # a zero or a NaN may come out as another


@dataclass
class Sizes:
    """As sortfuzz_sizes."""

    min: int = 0
    max: int = 0
    multiple_of: int = 0
    power_of_two: int = 0
    values: tuple[int, ...] = ()


DIMENSIONS = ("length", "lines", "k")
MAX_VALUES = 128


@dataclass
class Declaration:
    library: str
    dtypes: Iterable[str]
    ops: Iterable[Op]
    accepts: int
    order_source: str
    stability_source: str
    memory_source: str
    nan_order: NanOrder = NanOrder.GREATEST
    file: str = "the adapter"  # that is to blame if this makes no sense
    terms: int = 0
    unpromised: int = 0
    unpromised_source: str = ""
    by_bits_ops: Iterable[Op] = ()  # these order NaNs by sign bit, whatever the others do
    keys_only_ops: Iterable[Op] = ()  # these selections return no indices
    indices_only_ops: Iterable[Op] = ()  # and these no keys
    stable_ops: Iterable[Op] = ()  # of two equal largest keys, these take the earlier first
    open_nan_ops: Iterable[Op] = ()  # these have Unpromised.NAN, whatever the others have
    lacks: Mapping[Op, int] = field(default_factory=dict)  # of those that it accepts
    needs: Mapping[Op, int] = field(default_factory=dict)  # in every call
    sizes: Mapping[str, Sizes] = field(default_factory=dict)  # by the names in DIMENSIONS
    padding: int = 0
    max_rank: int = 8
    max_count: int = 0
    compiles: bool = False  # anew for each shape
    compile_seconds: float = 0  # otherwise, roughly what Feature.COMPILE takes for each
    compiles_layouts: bool = False  # a kernel for each dtype and layout, whatever the sizes


class Form:
    """What decides how a call is written. Its shape, axis and k do not."""

    def __init__(self, op: int, dtype: int, features: int) -> None:
        self.op = Op(op)
        self.dtype = DTYPES[dtype]
        self.features = features
        self.descending = self.uses(Feature.DESCENDING)
        self.stable = self.uses(Feature.STABLE)
        self.in_place = self.uses(Feature.IN_PLACE)
        self.out = self.uses(Feature.STRIDED_OUT)
        self.alternate = self.uses(Feature.ALTERNATE)
        self.several_keys = self.uses(Feature.SEVERAL_KEYS)
        self.transform = Feature(features & (Feature.COMPILE | Feature.VMAP))
        self.has_values = self.op not in NO_VALUES
        self.has_indices = self.op not in NO_INDICES

    def uses(self, feature: Feature) -> bool:
        return bool(self.features & feature.value)


class UnsupportedError(Exception):
    """The library has no such call. Never a finding."""


class NotDeliveredError(Exception):
    """The framework cannot hold exactly this layout, or copy a result into it."""


class BadFileError(Exception):
    """A user's file is no target, for the reason given."""


class UnavailableError(Exception):
    """The target cannot run here, for the reason given."""
