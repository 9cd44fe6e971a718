"""Makes calls through one adapter, and says what an exception from one of them means."""

from __future__ import annotations

from . import bridge as status
from .adapter import Adapter
from .call import DTYPE, FEATURES, OP, Call, Routine
from .terms import (
    DTYPES,
    Declaration,
    Feature,
    Form,
    NotDeliveredError,
    Op,
    UnavailableError,
    UnsupportedError,
)

OUT_OF_MEMORY = ("out of memory", "outofmemory", "resource_exhausted", "resourceexhausted")
FORM_FEATURES = ~int(Feature.STRIDED | Feature.NEGATIVE_STRIDES | Feature.NAN)
SMALL_ARRAY = 1 << 16  # elements; no host is out of memory for so few
INT32_MAX = (1 << 31) - 1
# TensorFlow and Triton give only CUDA's own words for an error.
CUDA_ERRORS = (
    *("cuda error", "cuda_error", "cudaerror", "invalid configuration argument"),
    *("an illegal memory access", "an illegal instruction", "misaligned address"),
    *("unspecified launch failure", "device-side assert", "too many resources requested"),
)


class Caller:
    def __init__(self, adapter: Adapter, declared: Declaration) -> None:
        self.adapter = adapter
        self.declared = declared
        self._routines: dict[tuple[int, int, int], Routine] = {}
        self._plain: dict[tuple[int, int], bool] = {}
        self._transformed: dict[tuple[int, int, int], bool] = {}
        self._lacking: set[tuple[int, int]] = set()  # ops and dtypes

    def routine(self, words: list[int]) -> Routine:
        key = words[OP], words[DTYPE], words[FEATURES] & FORM_FEATURES
        if key[:2] in self._lacking:
            raise UnsupportedError
        routine = self._routines.get(key)
        if routine is None:
            routine = self._routines[key] = Routine(self.adapter, Form(*key), self.declared)
        return routine

    def run(self, call: Call, memory: memoryview) -> None:
        routine = self.routine(call.words)
        routine.run(call, memory, *routine.hand_over(call, memory))

    def _sorts(self, op: int, dtype: int, like: Call, transform: int = 0) -> bool:
        """Whether two zeros can be sorted now, or as many as in a call whose sizes are declared."""
        sizes = (1, 2, 1)
        if self.declared.sizes and like.shape:
            sizes = like.lines, like.shape[like.axis % len(like.shape)], like.k
        features = self.declared.needs.get(Op(op), 0) | Feature.BATCHED * (sizes[0] != 1)
        try:
            self.run(*Call.of_zeros([op, dtype, int(features | transform)], *sizes))
            self.adapter.wait()
        except Exception:
            return False
        return True

    def _sorts_plainly(self, op: int, dtype: int, like: Call) -> bool:
        if (op, dtype) not in self._plain or self.declared.sizes:
            self._plain[op, dtype] = self._sorts(op, dtype, like)
        return self._plain[op, dtype]

    def _lacks_dtype(self, call: Call) -> bool:
        """Whether the library refuses even zeros of the call's dtype, and takes some other."""
        op, others = call.words[OP], map(DTYPES.index, reversed(list(self.declared.dtypes)))
        return not self._sorts_plainly(op, call.words[DTYPE], call) and any(
            self._sorts_plainly(op, other, call) for other in others
        )

    def _lacks_transform(self, call: Call) -> bool:
        """Whether not even zeros get through it, as where a compiler is missing or lacks the op."""
        op, dtype = call.words[OP], call.words[DTYPE]
        transform = call.words[FEATURES] & (Feature.COMPILE | Feature.VMAP)
        if transform and (op, dtype, transform) not in self._transformed:
            self._transformed[op, dtype, transform] = self._sorts(op, dtype, call, transform)
        return not self._transformed.get((op, dtype, transform), True)

    def _context_is_lost(self, call: Call) -> bool:
        """A refused launch leaves the GPU fit for the next call, and a fault does not."""
        op = call.words[OP] if self.declared.sizes else next(iter(self.declared.ops))
        return not any(self._sorts(op, DTYPES.index(name), call) for name in self.declared.dtypes)

    def status_of(self, error: Exception, call: Call, delivered: bool) -> int:
        if isinstance(error, UnsupportedError):
            return status.NO_SUCH_CALL
        if isinstance(error, UnavailableError):
            return status.CANNOT_RUN
        text = f"{type(error).__name__} {error}".lower()
        starved = isinstance(error, MemoryError) or any(part in text for part in OUT_OF_MEMORY)
        # Another process may hold all of a GPU's memory.
        if starved and (self.adapter.gpu or call.largest_array() > SMALL_ARRAY):
            return status.UNSUPPORTED
        if self.adapter.gpu and any(part in text for part in CUDA_ERRORS):
            return status.CONTEXT_LOST if self._context_is_lost(call) else status.CUDA_ERROR
        op, dtype, features = call.words[OP], call.words[DTYPE], call.words[FEATURES]
        delivered = delivered and not isinstance(error, NotDeliveredError)
        if delivered and features & (Feature.BAD_AXIS | Feature.BAD_K):
            return status.ERROR
        if self.adapter.refuses(error, features):
            return status.NO_SUCH_CALL
        limited = any(words in str(error) for words in self.adapter.int32_limits)
        if limited and call.largest_array() > INT32_MAX:
            return status.NO_SUCH_CALL
        lacking = not self.adapter.promises(DTYPES[dtype]) and self._lacks_dtype(call)
        if lacking and self.adapter.may_lack(error):
            self._lacking.add((op, dtype))
            return status.NO_SUCH_CALL
        if lacking or self.adapter.declines(error):
            return status.UNSUPPORTED
        if self._lacks_transform(call):
            return status.NO_SUCH_CALL
        if not delivered:
            return status.NOT_DELIVERED
        return (
            status.LIMITED_DTYPE
            if self.adapter.is_limited_dtype(error, DTYPES[dtype])
            else status.ERROR
        )
