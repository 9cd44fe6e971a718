"""An executor: it answers what sortfuzz asks of a target, and then serves every lane."""

from __future__ import annotations

import gc
import itertools
import signal

from . import bridge as status
from . import leftovers
from .adapter import Adapter
from .bridge import Bridge
from .call import LARGE, TWIN_AT, Call, MisshapenError
from .caller import Caller
from .spelling import spell
from .terms import UnavailableError, UnsupportedError
from .user_file import BadFileError


def _serve_twin(bridge: Bridge, twin: Caller, lane: int, call: Call, memory: memoryview) -> None:
    try:
        twin.run(call, memory[call.words[TWIN_AT] :])
    except Exception:
        bridge.lose_twin(lane)


def _serve_batch(
    bridge: Bridge, caller: Caller, twin: Caller | None, memories: list[list[memoryview]]
) -> None:
    batch = []
    while (lane := bridge.next()) >= 0:
        call = Call(bridge.ticket.tolist())
        batch.append((lane, call))
        memory, delivered = memories[lane][call.words[LARGE]], False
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
            if twin and call.words[TWIN_AT] >= 0:
                _serve_twin(bridge, twin, lane, call, memories[lane][1])
    try:
        caller.adapter.wait()
    except Exception as error:
        for lane, _ in batch:
            bridge.fail(lane, status.SPOILED, error)
    bridge.answer()


def _spell(bridge: Bridge, caller: Caller, twin: Caller | None) -> None:
    call, bits = Call(bridge.ticket.tolist()), bool(bridge.setup.spell_bits)
    try:
        on_cpu = twin.routine(call.words) if twin else None
    except UnsupportedError:
        on_cpu = None
    bridge.spell(*spell(caller.routine(call.words), on_cpu, call, bits))


def _prepare(bridge: Bridge, adapter: Adapter) -> tuple[Caller, Caller | None]:
    declared = adapter.declare()
    twin = adapter.twin()
    bridge.declare(declared, adapter.gpu, twin is not None)
    if twin:
        twin.names = adapter.names
    callers = Caller(adapter, declared), Caller(twin, declared) if twin else None
    if bridge.setup.spell:
        _spell(bridge, *callers)
    return callers


def _open(bridge: Bridge, adapter: Adapter) -> tuple[str, list[list[memoryview]]]:
    if not bridge.setup.opens:
        return "", []
    if adapter.gpu:
        bridge.watch_launches()
    device, memories = adapter.open(), []
    for lane in range(bridge.setup.lanes):
        address, window = bridge.memory(lane, large=False)
        adapter.pin(window, address)
        memories.append([window, bridge.memory(lane, large=True)[1]])
    return device, memories


def serve(shared: int, adapter: Adapter | Exception) -> None:
    bridge = Bridge(shared)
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
    leftovers.remove()
    bridge.ready(device)
    while not memories:
        signal.pause()
    for batch in itertools.count():
        _serve_batch(bridge, caller, twin, memories)
        # A framework may start its runtime at any call, and most likely at an early one.
        if batch & (batch - 1) == 0:
            leftovers.remove()
