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
    UnavailableError,
    UnsupportedError,
)

OUT_OF_MEMORY = ("out of memory", "outofmemory", "resource_exhausted", "resourceexhausted")
FORM_FEATURES = ~int(Feature.STRIDED | Feature.NEGATIVE_STRIDES | Feature.NAN)
SMALL_ARRAY = 1 << 16  # elements; no host is out of memory for so few
INT32_MAX = (1 << 31) - 1
CUDA_ERRORS = ("cuda error", "cuda_error", "cudaerror")


class Caller:
    def __init__(self, adapter: Adapter, declared: Declaration) -> None:
        self.adapter = adapter
        self.declared = declared
        self._routines: dict[tuple[int, int, int], Routine] = {}
        self._plain: dict[tuple[int, int], bool] = {}
        self._lacking: set[tuple[int, int]] = set()  # ops and dtypes

    def routine(self, words: list[int]) -> Routine:
        key = words[OP], words[DTYPE], words[FEATURES] & FORM_FEATURES
        if key[:2] in self._lacking:
            raise UnsupportedError
        routine = self._routines.get(key)
        if routine is None:
            form = Form(*key)
            keys_only = form.op in self.declared.keys_only_ops
            routine = self._routines[key] = Routine(self.adapter, form, keys_only)
        return routine

    def run(self, call: Call, memory: memoryview) -> None:
        routine = self.routine(call.words)
        routine.run(call, memory, *routine.hand_over(call, memory))

    def _sorts(self, op: int, dtype: int) -> bool:
        """Whether two zeros can be sorted now."""
        memory = memoryview(bytearray(64))
        try:
            try:
                self.run(Call.of_two_keys(op, dtype, 0), memory)
            except UnsupportedError:
                self.run(Call.of_two_keys(op, dtype, Feature.DESCENDING), memory)
            self.adapter.wait()
        except Exception:
            return False
        return True

    def _sorts_plainly(self, op: int, dtype: int) -> bool:
        if (op, dtype) not in self._plain:
            self._plain[op, dtype] = self._sorts(op, dtype)
        return self._plain[op, dtype]

    def lacks_dtype(self, op: int, dtype: int) -> bool:
        """Whether the library refuses even two zeros of this dtype, and takes some other dtype."""
        others = (DTYPES.index(name) for name in reversed(list(self.declared.dtypes)))
        return not self._sorts_plainly(op, dtype) and any(
            self._sorts_plainly(op, other) for other in others
        )

    def _context_is_lost(self) -> bool:
        """A refused launch leaves the GPU fit for the next call, and a fault does not."""
        op = next(iter(self.declared.ops))
        return not any(self._sorts(op, DTYPES.index(name)) for name in self.declared.dtypes)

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
            return status.SPOILED if self._context_is_lost() else status.CUDA_ERROR
        op, dtype, features = call.words[OP], call.words[DTYPE], call.words[FEATURES]
        delivered = delivered and not isinstance(error, NotDeliveredError)
        if delivered and features & (Feature.BAD_AXIS | Feature.BAD_K):
            return status.ERROR
        if self.adapter.refuses(error, features):
            return status.NO_SUCH_CALL
        limited = any(words in str(error) for words in self.adapter.int32_limits)
        if limited and call.largest_array() > INT32_MAX:
            return status.NO_SUCH_CALL
        lacking = not self.adapter.promises(DTYPES[dtype]) and self.lacks_dtype(op, dtype)
        if lacking and self.adapter.may_lack(error):
            self._lacking.add((op, dtype))
            return status.NO_SUCH_CALL
        if lacking or self.adapter.declines(error):
            return status.UNSUPPORTED
        if not delivered:
            return status.NOT_DELIVERED
        return status.PATCHY if self.adapter.is_patchy(error, DTYPES[dtype]) else status.ERROR
