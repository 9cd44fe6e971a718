"""Imports a target's framework once, and keeps one forked executor ready for each order.

harness/executor/fork_server.c starts this with the target's file, the number of the GPU, a word
that is not empty if what the target reads is to be logged, and the cache's folder. For the
OLD of `compare --base`, the working tree and the tree of that revision follow.
"""

from __future__ import annotations

import array
import contextlib
import gc
import os
import socket
import sys
import time
import traceback
import warnings
from pathlib import Path
from typing import Callable

from . import leftovers, processes, reads, revision, user_file, worker
from .adapter import Adapter, adapter_for

ORDERS_FD, LOG_FD = 100, 101


def _choose_gpu(number: int) -> None:
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    choices = [str(number)] if visible is None else visible.split(",")[number : number + 1]
    os.environ["CUDA_VISIBLE_DEVICES"] = "".join(choices)


def _prepared(find_adapter: Callable[[], Adapter]) -> Adapter | Exception:
    """A failure is kept for the executor, which can report it."""
    try:
        adapter = find_adapter()
        adapter.start()
    except Exception as error:
        return error
    return adapter


def _write_to(output: int) -> None:
    # Python raises an exception where a write would block, and the target would get the blame.
    os.set_blocking(output, True)
    os.dup2(output, 1)
    os.dup2(output, 2)


def _await_adoption(first_parent: int) -> None:
    """Becomes a child of sortfuzz like any other executor, and dies with it even mid-import."""
    while os.getppid() == first_parent:
        time.sleep(0.001)
    processes.die_with_parent()


def _await_order(orders: socket.socket) -> int:
    """Returns the descriptor of the memory that the executor shares."""
    message, rights, _, _ = orders.recvmsg(4, socket.CMSG_SPACE(8))
    if not message:
        sys.exit(0)
    shared, output = array.array("i", rights[0][2])
    if os.getppid() != int.from_bytes(message, sys.byteorder):
        sys.exit(0)
    os.setpgid(0, 0)
    _write_to(output)
    orders.send(os.getpid().to_bytes(4, sys.byteorder))
    orders.close()
    return shared


def _be_spare(taken: int, find_adapter: Callable[[], Adapter], cache: Path) -> None:
    code = 1
    try:
        prepared = _prepared(find_adapter)
        leftovers.remove()
        shared = _await_order(socket.socket(fileno=ORDERS_FD))
        os.write(taken, b"!")
        worker.serve(shared, prepared, cache)
    except SystemExit as request:
        code = request.code if isinstance(request.code, int) else 1
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(code)


def main() -> None:
    path, cache = Path(sys.argv[2]), Path(sys.argv[5]).absolute()
    _choose_gpu(int(sys.argv[3]))
    if sys.argv[4]:
        reads.record(LOG_FD)
    if sys.argv[6:]:
        revision.enter(*map(Path, sys.argv[6:8]))
    del sys.argv[1:]
    # Idle threads that spin would take the cores of the lanes.
    os.environ.setdefault("OMP_WAIT_POLICY", "passive")
    warnings.simplefilter("ignore")
    _write_to(1)
    built_in = path.suffix == ".framework"
    adapters = [adapter_for(path.stem)] if built_in else user_file.frameworks_in(path)
    for adapter in adapters:
        with contextlib.suppress(Exception):
            if adapter.forks:
                adapter.start()

    def find_adapter() -> Adapter:
        return adapters[0] if built_in else user_file.load(path)

    leftovers.remove()
    os.register_at_fork(after_in_child=leftovers.remove)
    gc.freeze()
    while True:
        news, taken = os.pipe()
        if os.fork() == 0:
            go_between = os.getpid()
            if os.fork() == 0:
                _await_adoption(go_between)
                _be_spare(taken, find_adapter, cache)
            os._exit(0)
        os.close(taken)
        os.wait()
        if not os.read(news, 1):
            sys.exit("the target died while it was being imported")
        os.close(news)
