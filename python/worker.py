"""An executor: it answers what sortfuzz asks of a target, and then serves every lane."""

from __future__ import annotations

import gc
import itertools
import signal
from pathlib import Path

from . import bridge as status
from . import leftovers, processes
from .adapter import Adapter
from .bridge import Bridge
from .call import CPU_FORM_AT, LARGE, Call, MisshapenError
from .caller import Caller
from .spelling import spell
from .terms import BadFileError, UnavailableError, UnsupportedError

PRUNE_EVERY = 1 << 16  # batches


def _serve_cpu_form(
    bridge: Bridge, cpu_form: Caller, lane: int, call: Call, memory: memoryview
) -> None:
    try:
        cpu_form.run(call, memory[call.words[CPU_FORM_AT] :])
    except Exception:
        bridge.lose_cpu_form(lane)


def _serve_batch(
    bridge: Bridge, caller: Caller, cpu_form: Caller | None, memories: list[list[memoryview]]
) -> None:
    batch = []
    while (lane := bridge.next()) >= 0:
        call = Call(bridge.call_words.tolist())
        batch.append((lane, call))
        memory, delivered = memories[lane][call.words[LARGE]], False
        try:
            routine = caller.routine(call.words)
            handed = routine.hand_over(call, memory)
            delivered = True
            if routine.run(call, memory, *handed):
                bridge.lack_keys(lane)
        except MisshapenError as error:
            bridge.reshape(lane, *error.args)
        except Exception as error:
            bridge.fail(lane, caller.status_of(error, call, delivered), error)
        else:
            if cpu_form and call.words[CPU_FORM_AT] >= 0:
                _serve_cpu_form(bridge, cpu_form, lane, call, memories[lane][1])
    try:
        caller.adapter.wait()
    except Exception as error:
        for lane, _ in batch:
            bridge.fail(lane, status.CONTEXT_LOST, error)
    bridge.answer()


def _spell(bridge: Bridge, caller: Caller, cpu_form: Caller | None) -> None:
    call, bits = Call(bridge.call_words.tolist()), bool(bridge.setup.spell_bits)
    try:
        on_cpu = cpu_form.routine(call.words) if cpu_form else None
    except UnsupportedError:
        on_cpu = None
    bridge.spell(*spell(caller.routine(call.words), on_cpu, call, bits))


def _prepare(bridge: Bridge, adapter: Adapter) -> tuple[Caller, Caller | None]:
    declared = adapter.declare()
    cpu_form = adapter.cpu_form()
    bridge.declare(declared, adapter.gpu, cpu_form is not None)
    if cpu_form:
        cpu_form.names = adapter.names
    callers = Caller(adapter, declared), Caller(cpu_form, declared) if cpu_form else None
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


def serve(shared: int, adapter: Adapter | Exception, cache: Path) -> None:
    bridge = Bridge(shared)
    try:
        if isinstance(adapter, Exception):
            raise adapter
        caller, cpu_form = _prepare(bridge, adapter)
        # Triage has one lane, and must see what a fresh compile gives.
        compiles = caller.declared.compiles or caller.declared.compiles_layouts
        if keeps := compiles and bridge.setup.lanes > 1:
            adapter.keep_compiled(cache)
            if not bridge.setup.one_process:
                bridge.share_lanes(*processes.split(bridge.setup.lanes))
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
        _serve_batch(bridge, caller, cpu_form, memories)
        # A framework may start its runtime at any call, and most likely at an early one.
        if batch & (batch - 1) == 0:
            leftovers.remove()
        if keeps and batch % PRUNE_EVERY == PRUNE_EVERY - 1:
            caller.adapter.keep_compiled(cache)
