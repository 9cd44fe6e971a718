"""How keys get into PyTorch's tensors, and results out of them.

A GPU reads a small array where it lies in the lane's window, and writes results straight there.
That saves two copies of each array, and lets the checker see the canaries around it.
"""

from __future__ import annotations

import ctypes
from functools import cached_property
from types import SimpleNamespace
from typing import Any

from .adapter import Adapter, Dims, Module, Tensor
from .terms import DTYPES, SIZES

MAPPED_BYTES = 64 << 10  # An array that ends later is faster in device memory.


class TorchTensors(Adapter):
    def __init__(self, gpu: bool) -> None:
        super().__init__(gpu)
        # Both go by the id of a window, which lasts as long as the process.
        self._addresses: dict[int, int] = {}  # as the GPU sees it
        self._mapped: dict[tuple[int, int, str], Tensor] = {}

    @cached_property
    def torch(self) -> Module:
        return self.names["torch"]

    @cached_property
    def _names(self) -> dict[Any, str]:
        return {getattr(self.torch, name): name for name in DTYPES if hasattr(self.torch, name)}

    def pin(self, window: memoryview, address: int) -> None:
        if not self.gpu:
            return
        self.torch.cuda.cudart().cudaHostRegister(address, len(window), 0)
        if self.torch.version.cuda:
            find, mapped = (
                ctypes.CDLL("libcuda.so.1").cuMemHostGetDevicePointer_v2,
                ctypes.c_uint64(),
            )
            if find(ctypes.byref(mapped), ctypes.c_void_p(address), 0) == 0:
                self._addresses[id(window)] = mapped.value

    def spell_view(self, dtype: str) -> str:
        return "{storage}.as_strided({shape}, {strides}, {offset})"

    def strides(self, tensor: Tensor) -> Dims:
        strides: Dims = tensor.stride()
        return strides

    def describe(self, tensor: Tensor) -> tuple[str, Dims]:
        return self._names.get(tensor.dtype, ""), tensor.shape

    def on_gpu(self, tensor: Tensor) -> bool:
        return bool(tensor.is_cuda)

    def wait(self) -> None:
        if self.gpu:
            self.torch.cuda.synchronize()

    @property
    def _reinterprets(self) -> bool:
        """Before `view` took a dtype, only NumPy could."""
        return self.works("torch.ones(1).view(torch.int32)")

    def spell_storage(self, items: str, dtype: str, bits: bool) -> str:
        device = ', device="cuda"' * self.gpu
        if not bits or items == "[]":
            return f"torch.tensor({items}, dtype=torch.{dtype}{device})"
        width = SIZES[dtype] * 8
        signed = f"[b - (b >> {width - 1} << {width}) for b in {items}], dtype=torch.int{width}"
        if self._reinterprets:
            return f"torch.tensor({signed}{device}).view(torch.{dtype})"
        return f'torch.tensor(torch.tensor({signed}).numpy().view("{dtype}"){device})'

    def spell_flat(self, dtype: str) -> str:
        flat, width = "tensor.detach().cpu().flatten()", SIZES[dtype] * 8
        if "int" in dtype:
            return f"{flat}.tolist()"
        if self._reinterprets:
            return f"[key % 2**{width} for key in {flat}.view(torch.int{width}).tolist()]"
        return f'{flat}.numpy().view("uint{width}").tolist()'

    def _on_host(self, memory: memoryview, at: int, count: int, dtype: str) -> Tensor:
        torch = self.torch
        kind = getattr(torch, dtype)
        if not count:
            return torch.empty(0, dtype=kind)
        if hasattr(torch, "frombuffer"):
            return torch.frombuffer(memory, dtype=kind, count=count, offset=at)
        import numpy

        held = "int16" if dtype == "bfloat16" else dtype
        tensor = torch.from_numpy(numpy.frombuffer(memory, held, count, at))
        return tensor if held == dtype else tensor.view(kind)

    def _in_window(self, window: memoryview, at: int, dtype: str) -> Tensor:
        """A GPU tensor over all of a window from a byte offset on."""
        key = id(window), at, dtype
        if key not in self._mapped:
            size = SIZES[dtype]
            interface = {
                "version": 2,
                "data": (self._addresses[id(window)] + at, False),
                "shape": ((len(window) - at) // size,),
                "typestr": "|u1" if size == 1 else f"<i{size}",
            }
            array = SimpleNamespace(__cuda_array_interface__=interface)
            tensor = self.torch.as_tensor(array, device="cuda")
            self._mapped[key] = tensor.view(getattr(self.torch, dtype))
        return self._mapped[key]

    def load(self, memory: memoryview, at: int, count: int, dtype: str) -> Tensor:
        if count and id(memory) in self._addresses and at + count * SIZES[dtype] <= MAPPED_BYTES:
            return self._in_window(memory, at, dtype)
        storage = self._on_host(memory, at, count, dtype)
        return storage.cuda(non_blocking=True) if self.gpu else storage

    def save(self, storage: Tensor, memory: memoryview, at: int, dtype: str) -> None:
        if self.gpu and storage is not self._mapped.get((id(memory), at, dtype)):
            self._on_host(memory, at, storage.numel(), dtype).copy_(storage, non_blocking=True)

    def deliver(
        self, tensor: Tensor, memory: memoryview, at: int, strides: Dims, dtype: str
    ) -> None:
        if id(memory) in self._addresses:
            room = self._in_window(memory, 0, dtype)
            room.as_strided(tensor.shape, strides, at // SIZES[dtype]).copy_(tensor)
            return
        room = self._on_host(memory, at, (len(memory) - at) // SIZES[dtype], dtype)
        view = room.as_strided(tensor.shape, strides)
        # A copy to the host that changes the layout or dtype takes a second step, on the host.
        view.copy_(tensor, non_blocking=view.is_contiguous() and view.dtype is tensor.dtype)
