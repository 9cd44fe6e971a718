"""The slots, through bridge.so. harness/executor/bridge.c defines each struct and call."""

from __future__ import annotations

import ctypes
from ctypes import c_char_p, c_int32, c_int64, c_uint32, c_void_p
from pathlib import Path
from typing import Iterable

from .terms import (
    DIMENSIONS,
    DTYPES,
    MAX_VALUES,
    Declaration,
    Feature,
    Op,
    Sizes,
    UnavailableError,
    UnsupportedError,
)

LIBRARY_FOLDER = Path(__file__).parents[2]
MAX_RANK = 8
OP_COUNT = max(Op) + 1
CALL_WORDS = 27 + 3 * MAX_RANK

UNSUPPORTED, ERROR, CUDA_ERROR = 1, 2, 3
CANNOT_RUN, NOT_DELIVERED, CONTEXT_LOST, LIMITED_DTYPE, NO_SUCH_CALL = 102, 103, 104, 105, 106


class _Setup(ctypes.Structure):
    _names = "lanes", "opens", "arena_size", "window_size", "spell", "spell_bits", "one_process"
    _fields_ = tuple((name, c_int64) for name in _names)


class _Sizes(ctypes.Structure):
    _fields_ = (("rules", c_int64 * 5), ("values", c_int64 * MAX_VALUES))


class _Declaration(ctypes.Structure):
    _fields_ = (
        ("contract", c_uint32 * 2),
        ("texts", c_char_p * 6),
        ("numbers", c_uint32 * (13 + 2 * OP_COUNT)),
        ("max_rank", c_int32),
        ("max_count", c_int64),
        ("padding", c_int64),
        ("compile_seconds", ctypes.c_double),
        ("sizes", _Sizes * len(DIMENSIONS)),
    )


def _text(text: str) -> bytes:
    return text.encode(errors="backslashreplace")


def _mask(numbers: Iterable[int]) -> int:
    return sum(1 << number for number in set(numbers))


def _sizes(sizes: Sizes) -> _Sizes:
    rules = sizes.min, sizes.max, sizes.multiple_of, sizes.power_of_two, len(sizes.values)
    return _Sizes(rules, sizes.values[:MAX_VALUES])


class Bridge:
    def __init__(self, shared: int) -> None:
        self._library = library = ctypes.CDLL(str(LIBRARY_FOLDER / "bridge.so"))
        self._words = (c_int64 * CALL_WORDS)()
        self.call_words = memoryview(self._words).cast("B").cast("q")
        self.setup = _Setup()
        library.bridge_open.restype = ctypes.c_bool
        library.bridge_memory.restype = c_void_p
        if not library.bridge_open(shared, ctypes.byref(self.setup), self._words):
            raise MemoryError("cannot map the shared memory")
        self.next = library.bridge_next
        self.answer = library.bridge_answer
        self.share_lanes = library.bridge_share_lanes
        self.lack_keys = library.bridge_lack_keys
        self.lose_cpu_form = library.bridge_lose_cpu_form

    def declare(self, declared: Declaration, gpu: bool, has_cpu_form: bool) -> None:
        texts = (declared.order_source, declared.stability_source, declared.memory_source)
        lacks, needs = (
            {int(op): flags for op, flags in table.items()}
            for table in (declared.lacks, declared.needs)
        )
        numbers = (
            *(gpu, _mask(map(DTYPES.index, declared.dtypes)), _mask(declared.ops)),
            *(declared.accepts | Feature.BAD_K, declared.unpromised, _mask(declared.by_bits_ops)),
            *(_mask(declared.keys_only_ops), _mask(declared.stable_ops)),
            *(_mask(declared.open_nan_ops), _mask(declared.indices_only_ops)),
            *(declared.compiles, declared.compiles_layouts, has_cpu_form),
            *(lacks.get(op, 0) for op in range(OP_COUNT)),
            *(needs.get(op, 0) for op in range(OP_COUNT)),
        )
        struct = _Declaration(
            (declared.nan_order, declared.terms),
            tuple(
                map(_text, (*texts, declared.library, declared.unpromised_source, declared.file))
            ),
            numbers,
            declared.max_rank,
            declared.max_count,
            declared.padding,
            declared.compile_seconds,
            tuple(_sizes(declared.sizes.get(name, Sizes())) for name in DIMENSIONS),
        )
        self._library.bridge_declare(ctypes.byref(struct))

    def spell(self, prelude: str, body: str) -> None:
        self._library.bridge_spell(_text(prelude), _text(body))

    def watch_launches(self) -> None:
        self._library.bridge_watch_launches(bytes(LIBRARY_FOLDER / "launches.so"))

    def memory(self, lane: int, large: bool) -> tuple[int, memoryview]:
        """The address and the bytes of a lane's arena or window."""
        address = self._library.bridge_memory(lane, large)
        size = self.setup.arena_size if large else self.setup.window_size
        return address, memoryview((ctypes.c_char * size).from_address(address)).cast("B")

    def ready(self, device: str) -> None:
        self._library.bridge_ready(_text(device))

    def give_up(self, bad_target: bool, reason: str) -> None:
        self._library.bridge_give_up(bad_target, _text(" ".join(reason.split())))

    def fail(self, lane: int, status: int, error: BaseException) -> None:
        thrown = type(error).__name__
        ours = isinstance(error, (UnavailableError, UnsupportedError))
        message = " ".join((str(error) if ours else f"{thrown}: {error}").split())
        self._library.bridge_fail(lane, status, _text(thrown), _text(message))

    def reshape(self, lane: int, dtype: str, shape: tuple[int, ...]) -> None:
        number = DTYPES.index(dtype) if dtype in DTYPES else len(DTYPES)
        self._library.bridge_reshape(lane, number, len(shape), (c_int64 * len(shape))(*shape))
