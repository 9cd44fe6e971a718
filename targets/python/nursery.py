"""Imports a target's framework once, and keeps one forked executor ready for each order.

harness/executor/nursery.c starts this with the target's file and the number of the GPU.
"""

from __future__ import annotations

import array
import contextlib
import ctypes
import functools
import gc
import os
import signal
import socket
import sys
import time
import traceback
import warnings
from pathlib import Path
from typing import Callable

from . import user_file, worker
from .adapter import Adapter, adapter_for

ORDERS_FD = 100
PR_SET_PDEATHSIG = 1
PATIENCE_SECONDS = 10


def _choose_gpu(number: int) -> None:
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    choices = [str(number)] if visible is None else visible.split(",")[number : number + 1]
    os.environ["CUDA_VISIBLE_DEVICES"] = "".join(choices)


def _warm(adapters: list[Adapter]) -> None:
    """An import that fails is tried again by the executor, which can report it."""
    for adapter in adapters:
        with contextlib.suppress(Exception):
            adapter.start()


def _await_order(orders: socket.socket) -> int:
    """Becomes a child of sortfuzz like any other executor, and returns its hall."""
    message, rights, _, _ = orders.recvmsg(4, socket.CMSG_SPACE(8))
    if not message:
        sys.exit(0)
    hall, output = array.array("i", rights[0][2])
    limit = time.monotonic() + PATIENCE_SECONDS
    owner = int.from_bytes(message, sys.byteorder)
    while os.getppid() != owner and time.monotonic() < limit:
        time.sleep(0.001)
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, int(signal.SIGKILL))
    if os.getppid() != owner:
        sys.exit(0)
    os.setpgid(0, 0)
    # Python raises an exception where a write would block, and the target would get the blame.
    os.set_blocking(output, True)
    os.dup2(output, 1)
    os.dup2(output, 2)
    orders.send(os.getpid().to_bytes(4, sys.byteorder))
    orders.close()
    return hall


def _be_spare(taken: int, adapters: list[Adapter], find_adapter: Callable[[], Adapter]) -> None:
    code = 1
    try:
        _warm(adapters)
        hall = _await_order(socket.socket(fileno=ORDERS_FD))
        os.write(taken, b"!")
        worker.serve(hall, find_adapter)
    except SystemExit as request:
        code = request.code if isinstance(request.code, int) else 1
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(code)


def main() -> None:
    path = Path(sys.argv[2])
    _choose_gpu(int(sys.argv[3]))
    del sys.argv[1:]
    # Idle threads that spin would take the cores of the lanes.
    os.environ.setdefault("OMP_WAIT_POLICY", "passive")
    warnings.simplefilter("ignore")
    find_adapter: Callable[[], Adapter]
    if path.suffix == ".framework":
        adapters = [adapter_for(path.stem)]
        find_adapter = adapters.pop
        adapters = adapters.copy()
    else:
        adapters = user_file.frameworks_in(path)
        find_adapter = functools.partial(user_file.load, path)
    _warm([adapter for adapter in adapters if adapter.forks])
    gc.freeze()
    while True:
        news, taken = os.pipe()
        if os.fork() == 0:
            if os.fork() == 0:
                _be_spare(taken, adapters, find_adapter)
            os._exit(0)
        os.close(taken)
        os.wait()
        if not os.read(news, 1):
            sys.exit("an executor died while it imported the framework")
        os.close(news)
