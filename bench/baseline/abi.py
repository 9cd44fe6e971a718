"""sortfuzz/target.h for ctypes. The header says what each field means."""

import ctypes
from ctypes import c_char, c_char_p, c_int32, c_int64, c_uint32, c_uint64, c_void_p
from enum import IntEnum, IntFlag, auto
from pathlib import Path

ABI = 3
MAX_RANK = 8
MAX_VALUES = 128
MAX_SCRATCH_BLOCKS = 4096
SCRATCH_ALIGNMENT = 256  # bytes
DEVICE_CPU = 0


class Op(IntEnum):
    SORT = 0
    ARGSORT = 1
    BOTH = 2
    PAIRS = 3


class Feature(IntFlag):
    DESCENDING = auto()
    STABLE = auto()
    SCALAR = auto()
    BATCHED = auto()
    INNER_AXIS = auto()
    BAD_AXIS = auto()
    STRIDED = auto()
    NEGATIVE_STRIDES = auto()
    STRIDED_OUT = auto()
    IN_PLACE = auto()
    DOUBLE_BUFFER = auto()
    BIT_RANGE = auto()
    SEGMENTS = auto()
    COMPARATOR = auto()
    THREADS = auto()
    NAN = auto()
    ODD_BOOLS = auto()


class Status(IntEnum):
    OK = 0
    UNSUPPORTED = 1
    ERROR = 2


class NanOrder(IntEnum):
    GREATEST = 0
    LAST = 1
    BY_BITS = 2


class Term(IntFlag):
    ALWAYS_STABLE = auto()
    NEGATIVE_ZERO_FIRST = auto()
    MAY_REWRITE_NAN = auto()
    EITHER_ZERO_BITS = auto()


Dims = c_int64 * MAX_RANK
Scratch = ctypes.CFUNCTYPE(c_void_p, c_void_p, c_uint64)


class Result(ctypes.Structure):
    _fields_ = (
        ("dtype", c_uint32),
        ("rank", c_int32),
        ("shape", Dims),
        ("in_keys", c_uint32),
        ("in_values", c_uint32),
        ("message", c_char * 256),
    )


class Call(ctypes.Structure):
    _fields_ = (
        ("op", c_uint32),
        ("dtype", c_uint32),
        ("features", c_uint32),
        ("key_size", c_uint32),
        ("rank", c_int32),
        ("axis", c_int32),
        ("count", c_int64),
        ("shape", Dims),
        ("strides", Dims),
        ("out_strides", Dims),
        ("keys", c_void_p),
        ("sorted", c_void_p),
        ("indices", c_void_p),
        ("values", c_void_p),
        ("sorted_values", c_void_p),
        ("value_size", c_uint32),
        ("threads", c_uint32),
        ("begin_bit", c_int32),
        ("end_bit", c_int32),
        ("segments", c_int64),
        ("begins", c_void_p),
        ("ends", c_void_p),
        ("stream", c_void_p),
        ("scratch", Scratch),
        ("result", ctypes.POINTER(Result)),
        ("k", c_int64),
        ("length", c_int64),
        ("lines", c_int64),
        ("lengths", c_void_p),
    )


class Contract(ctypes.Structure):
    _fields_ = (
        ("nan_order", c_uint32),
        ("terms", c_uint32),
        ("order_source", c_char_p),
        ("stability_source", c_char_p),
        ("memory_source", c_char_p),
    )


class Limits(ctypes.Structure):
    """The end of a declaration. The baseline draws only for a target that leaves it all 0."""

    _fields_ = (
        ("sizes", c_int64 * (5 + MAX_VALUES) * 3),
        ("indices_only", c_uint32),
        ("keys_only", c_uint32),
        ("index_size", c_uint32),
        ("alignment", c_uint32),
        ("packed_segments", c_uint32),
        ("padding", c_int64),
    )


class Declaration(ctypes.Structure):
    _fields_ = (
        ("library", c_char_p),
        ("device", c_uint32),
        ("dtypes", c_uint32),
        ("ops", c_uint32),
        ("accepts", c_uint32),
        ("needs", c_uint32),
        ("value_sizes", c_uint32),
        ("max_rank", c_int32),
        ("serial", c_uint32),
        ("max_count", c_int64),
        ("contract", Contract),
        ("sort", c_void_p),
        ("spell", c_void_p),
        ("scratch_alignment", c_uint32),
        ("capturable", c_uint32),
        ("limits", Limits),
    )


class Target:
    """A loaded CPU target. Raises OSError for a file that is not one."""

    def __init__(self, path: Path, no_coverage: Path) -> None:
        ctypes.CDLL(str(no_coverage.resolve()), ctypes.RTLD_GLOBAL)
        self._library = ctypes.CDLL(str(path.resolve()))
        if not hasattr(self._library, "sortfuzz_abi") or self._library.sortfuzz_abi() > ABI:
            raise OSError(f"{path}: not a target of ABI {ABI}")
        self.declared = Declaration()
        self._library.sortfuzz_declare(ctypes.byref(self.declared))
        if self.declared.device != DEVICE_CPU:
            raise OSError(f"{path}: not a CPU target")
        if any(bytes(self.declared.limits)):
            raise OSError(
                f"{path}: the baseline cannot keep to declared sizes, widths or alignment"
            )

    def invoke(self, call: Call) -> int:
        return int(self._library.sortfuzz_invoke(ctypes.byref(self.declared), ctypes.byref(call)))
