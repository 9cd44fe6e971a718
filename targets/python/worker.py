"""An executor: it answers what sortfuzz asks of a target, and then serves every lane."""

from __future__ import annotations

import gc
import itertools
import signal

from . import bridge as status
from . import litter
from .adapter import Adapter
from .bridge import TICKET_WORDS, Bridge
from .call import DIMS, INDICES, KEYS, SORTED, Call, MisshapenError, Routine
from .terms import DTYPES, Declaration, Feature, Form, Op, UnavailableError, UnsupportedError
from .user_file import BadFileError, UserFile

OUT_OF_MEMORY = ("out of memory", "outofmemory", "resource_exhausted", "resourceexhausted")
FORM_FEATURES = ~int(Feature.STRIDED | Feature.NEGATIVE_STRIDES | Feature.NAN)
CUDA_ERRORS = ("cuda error", "cuda_error", "cudaerror")


class Caller:
    """Makes calls through one adapter."""

    def __init__(self, adapter: Adapter, declared: Declaration) -> None:
        self.adapter = adapter
        self.declared = declared
        self._routines: dict[tuple[int, int, int], Routine] = {}
        self._plain: dict[tuple[int, int], bool] = {}
        self._lacking: set[tuple[int, int]] = set()  # ops and dtypes

    def routine(self, words: list[int]) -> Routine:
        key = words[0], words[1], words[2] & FORM_FEATURES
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

    def _sorts_plainly(self, op: int, dtype: int) -> bool:
        if (op, dtype) not in self._plain:
            words = [0] * TICKET_WORDS
            kept = 1 if op in (Op.TOPK, Op.TOPK_UNSORTED, Op.KTHVALUE) else 2
            words[:8] = op, dtype, 0, 1, -1, 1, 1, kept
            words[KEYS + 1] = words[SORTED + 1] = words[INDICES + 1] = 2
            words[DIMS::8] = 2, 1, 1
            memory = memoryview(bytearray(64))
            try:
                try:
                    self.run(Call(words), memory)
                except UnsupportedError:
                    words[2] = Feature.DESCENDING
                    self.run(Call(words), memory)
                self.adapter.wait()
                self._plain[op, dtype] = True
            except Exception:
                self._plain[op, dtype] = False
        return self._plain[op, dtype]

    def lacks_dtype(self, op: int, dtype: int) -> bool:
        """Whether the library refuses even two zeros of this dtype, and takes some other dtype."""
        others = (DTYPES.index(name) for name in reversed(list(self.declared.dtypes)))
        return not self._sorts_plainly(op, dtype) and any(
            self._sorts_plainly(op, other) for other in others
        )

    def status_of(self, error: Exception, call: Call, delivered: bool) -> int:
        if isinstance(error, (UnsupportedError, MemoryError)):
            return status.UNSUPPORTED
        if isinstance(error, UnavailableError):
            return status.CANNOT_RUN
        words = f"{type(error).__name__} {error}".lower()
        if any(part in words for part in OUT_OF_MEMORY):
            return status.UNSUPPORTED
        if self.adapter.gpu and any(part in words for part in CUDA_ERRORS):
            return status.SPOILED
        op, dtype, features = call.words[:3]
        if delivered and features & (Feature.BAD_AXIS | Feature.BAD_K):
            return status.ERROR
        if self.adapter.refuses(error, features):
            return status.UNSUPPORTED
        own = isinstance(self.adapter, UserFile) and self.adapter
        if not (own and own.names_dtypes) and self.lacks_dtype(op, dtype):
            self._lacking.add((op, dtype))
            return status.UNSUPPORTED
        if not delivered:
            return status.NOT_DELIVERED
        return status.PATCHY if self.adapter.is_patchy(error, DTYPES[dtype]) else status.ERROR


def _serve_twin(bridge: Bridge, twin: Caller, lane: int, call: Call, memory: memoryview) -> None:
    try:
        twin.run(call, memory[call.words[9] :])
    except Exception:
        bridge.lose_twin(lane)


def _serve_batch(
    bridge: Bridge, caller: Caller, twin: Caller | None, memories: list[list[memoryview]]
) -> None:
    batch = []
    while (lane := bridge.next()) >= 0:
        call = Call(bridge.ticket.tolist())
        batch.append((lane, call))
        memory, delivered = memories[lane][call.words[8]], False
        try:
            routine = caller.routine(call.words)
            handed = routine.hand_over(call, memory)
            delivered = True
            routine.run(call, memory, *handed)
        except MisshapenError as error:
            bridge.reshape(lane, *error.args)
        except Exception as error:
            bridge.fail(lane, caller.status_of(error, call, delivered), error)
        else:
            if twin and call.words[9] >= 0:
                _serve_twin(bridge, twin, lane, call, memories[lane][1])
    try:
        caller.adapter.wait()
    except Exception as error:
        for lane, _ in batch:
            bridge.fail(lane, status.SPOILED, error)
    bridge.answer()


def _spell(bridge: Bridge, caller: Caller, twin: Caller | None) -> None:
    call, bits = Call(bridge.ticket.tolist()), bool(bridge.orders.spell_bits)
    parts = [*caller.routine(call.words).spell(call, bits), caller.adapter.listed]
    try:
        if twin:
            parts += ["\n".join(twin.routine(call.words).spell(call, bits)), twin.adapter.listed]
    except UnsupportedError:
        pass
    bridge.spell(caller.adapter.imports(), parts)


def _prepare(bridge: Bridge, adapter: Adapter) -> tuple[Caller, Caller | None]:
    declared = adapter.declare()
    twin = adapter.twin()
    bridge.declare(declared, adapter.gpu, twin is not None)
    if twin:
        twin.names = adapter.names
    callers = Caller(adapter, declared), Caller(twin, declared) if twin else None
    if bridge.orders.spell:
        _spell(bridge, *callers)
    return callers


def _open(bridge: Bridge, adapter: Adapter) -> tuple[str, list[list[memoryview]]]:
    if not bridge.orders.opens:
        return "", []
    if adapter.gpu:
        bridge.watch_launches()
    device, memories = adapter.open(), []
    for lane in range(bridge.orders.lanes):
        address, window = bridge.memory(lane, large=False)
        adapter.pin(address, len(window))
        memories.append([window, bridge.memory(lane, large=True)[1]])
    return device, memories


def serve(hall: int, adapter: Adapter | Exception) -> None:
    bridge = Bridge(hall)
    try:
        if isinstance(adapter, Exception):
            raise adapter
        caller, twin = _prepare(bridge, adapter)
        device, memories = _open(bridge, adapter)
    except (BadFileError, UnavailableError) as error:
        bridge.give_up(isinstance(error, BadFileError), str(error))
    except Exception as error:
        bridge.give_up(False, f"{type(error).__name__}: {error}")
    gc.freeze()
    litter.sweep()
    bridge.ready(device)
    while not memories:
        signal.pause()
    for batch in itertools.count():
        _serve_batch(bridge, caller, twin, memories)
        # A framework may start its runtime at any call, and most likely at an early one.
        if batch & (batch - 1) == 0:
            litter.sweep()
