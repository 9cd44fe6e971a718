"""How sortfuzz reaches one framework.

An adapter writes each step as Python source. The worker compiles that source and a reproducer
quotes it, so the two cannot differ. The defaults here hand data over through NumPy.
"""

from __future__ import annotations

import contextlib
import importlib
import inspect
import linecache
import textwrap
from pathlib import Path
from typing import Any, Callable, Tuple

from .terms import DTYPES, HELD_AS, SIZES, Declaration, Feature, Form, UnavailableError

Module = Any
Tensor = Any
Dims = Tuple[int, ...]


class Adapter:
    install = ""  # the command that installs the framework
    dense = False  # its tensors have no strides, so x is shaped on the host and then uploaded
    forks = True  # a process may fork after its imports, before any work
    listed = "{}.reshape(-1).tolist()"  # a tensor as a flat list of numbers
    int32_limits: tuple[str, ...] = ()  # words of its own checks that a size fits in an int32

    def __init__(self, gpu: bool) -> None:
        self.gpu = gpu
        self.names: dict[str, Any] = {}  # what the imports have bound
        self._compiled: dict[str, Any] = {}
        self._works: dict[str, bool] = {}

    # What each framework must say.

    def imports(self) -> str:
        """Statements that import it as its users do, and NumPy as np. They start no device."""
        raise NotImplementedError

    def declare(self) -> Declaration:
        """What this version offers and promises. It must not start a GPU."""
        raise NotImplementedError

    def spell_call(self, form: Form) -> str:
        """Statements that sort `x` and set `values`, `indices` or both, or else UnsupportedError.

        {axis}, {k}, {threads} and {sort_keys} are filled in. With form.out, those two already are
        the views to write to. With form.in_place, `values` need not be set.
        """
        raise NotImplementedError

    # What it may say.

    def open(self) -> str:
        """Starts the device and names it, or raises UnavailableError."""
        return "CPU"

    def spell_setup(self) -> str:
        """Statements that `open` runs, since they bear on how it sorts."""
        return ""

    def spell_transform(self, transform: Feature) -> str:
        """The function `call`, compiled or else mapped over the dim {mapped} on both sides."""
        raise NotImplementedError

    def keep_compiled(self, folder: Path) -> None:
        """Lets a framework with no cache of its own keep what it compiles, under this folder."""

    def promises(self, dtype: str) -> bool:
        """Whether each op must take the dtype, so that an error on it is a finding."""
        return dtype in ("float32", "int64")

    def may_lack(self, error: Exception) -> bool:
        """Whether this error, where even two zeros give one, says that it has no such dtype."""
        return True

    def declines(self, error: Exception) -> bool:
        """Whether an error declines a call that the target has declared."""
        return False

    def pin(self, window: memoryview, address: int) -> None:
        """Told of the memory that holds each lane's small cases, after `open`."""

    def cpu_form(self) -> Adapter | None:
        """The CPU form that a GPU target is held against. It shares these imports."""
        return type(self)(gpu=False) if self.gpu else None

    def refuses(self, error: Exception, features: int) -> bool:
        """Whether an error is the library's way to say that it has no such call."""
        return False

    def is_limited_dtype(self, error: Exception, dtype: str) -> bool:
        """Whether an error refuses a dtype for which the library promises only some calls."""
        return False

    def spell_upload(self, array: str, dtype: str) -> str:
        """A NumPy array as a tensor on the device. One of HELD_AS arrives as its bits."""
        return array

    def spell_view(self, dtype: str) -> str:
        """A view of the flat {storage} with {shape}, {strides} and {offset}, all in elements.

        {byte_strides} and {byte_offset} are there too. A dense framework needs none.
        """
        raise NotImplementedError

    def strides(self, tensor: Tensor) -> Dims:
        """Read back from a view, in elements."""
        return tuple(stride // tensor.itemsize for stride in tensor.strides)

    def describe(self, tensor: Tensor) -> tuple[str, Dims]:
        """The name of its dtype, and its shape."""
        return str(tensor.dtype), tuple(tensor.shape)

    def download(self, tensor: Tensor) -> Tensor:
        """As a NumPy array with the same bits. This waits for the work behind it."""
        return self.names["np"].asarray(tensor)

    def spell_download(self, dtype: str) -> str:
        """The same for a reproducer's `tensor`."""
        return "np.asarray(tensor)"

    def on_gpu(self, tensor: Tensor) -> bool:
        """Asked of each result of a GPU target, so that none runs on the CPU unnoticed."""
        return False

    def wait(self) -> None:
        """Waits for what `save` and `deliver` have left under way, once for each batch."""

    # The rest moves keys through NumPy. A framework with a faster way replaces all five.

    def spell_storage(self, items: str, dtype: str, bits: bool) -> str:
        """Flat storage from a list of keys, or of their bits: on the device, unless it is dense."""
        held = HELD_AS.get(dtype, dtype)
        if items == "[]":
            # As in `load`. np.array([]) has a stride of 0, which old releases of MLX refuse.
            array = f'np.frombuffer(bytearray(), "{held}")'
        elif bits:
            array = f'np.array({items}, "uint{SIZES[dtype] * 8}").view("{held}")'
        elif dtype == "bfloat16":
            array = f'(np.array({items}, "float32").view("uint32") >> 16).astype("uint16")'
        else:
            array = f'np.array({items}, "{held}")'
        return array if self.dense else self.spell_upload(array, dtype)

    def spell_flat(self, dtype: str) -> str:
        """`tensor`, or a storage, as a flat list of integers. A float or bool is its bits."""
        view = f'.view("uint{SIZES[dtype] * 8}")' * ("int" not in dtype)
        return f"{self.spell_download(dtype)}.ravel(){view}.tolist()"

    def load(self, memory: memoryview, at: int, count: int, dtype: str) -> Tensor:
        """The same storage from `count` elements at a byte offset of the image."""
        held = HELD_AS.get(dtype, dtype)
        array = self.names["np"].frombuffer(memory[at : at + count * SIZES[dtype]], held)
        return array if self.dense else self.function("a", self.spell_upload("a", dtype))(array)

    def save(self, storage: Tensor, memory: memoryview, at: int, dtype: str) -> None:
        """Brings back what `load` made, so that the checker sees each write to it."""
        if not self.dense:
            array = self.download(storage)
            self.names["np"].ndarray(array.shape, array.dtype, memory, at)[...] = array

    def deliver(
        self, tensor: Tensor, memory: memoryview, at: int, strides: Dims, dtype: str
    ) -> None:
        """Writes a result into the image, with its first element at a byte offset."""
        array, size = self.download(tensor), SIZES[dtype]
        held = array.dtype if array.itemsize == size else dtype
        steps = [stride * size for stride in strides]
        self.names["np"].ndarray(array.shape, held, memory, at, steps)[...] = array

    # For adapters to use.

    def start(self) -> None:
        if self.names:
            return
        names: dict[str, Any] = {"__name__": __name__}
        source, file = self.imports(), f"<{type(self).__module__}>"
        # A compiler of kernels reads their source.
        linecache.cache[file] = len(source), None, f"{source}\n".splitlines(True), file
        try:
            exec(compile(source, file, "exec"), names)
        except ModuleNotFoundError as error:
            missing = f"{error.name} is not installed for this Python"
            raise UnavailableError(f"{missing}: {self.install}, or use --python") from error
        self.names = names

    def set_up(self) -> None:
        exec(self.spell_setup(), self.names)

    def function(self, parameters: str, expression: str) -> Callable[..., Any]:
        return self.procedure(parameters, f"return {expression}")

    def procedure(self, parameters: str, statements: str) -> Callable[..., Any]:
        if statements not in self._compiled:
            body = textwrap.indent(statements, " ")
            exec(f"def procedure({parameters}):\n{body}", self.names, self._compiled)
            self._compiled[statements] = self._compiled.pop("procedure")
        compiled: Callable[..., Any] = self._compiled[statements]
        return compiled

    def works(self, expression: str) -> bool:
        """Asks what this version offers by trying it."""
        if expression not in self._works:
            self._works[expression] = False
            with contextlib.suppress(Exception):
                eval(expression, self.names)
                self._works[expression] = True
        return self._works[expression]


def has_parameter(function: Callable[..., Any], name: str) -> bool:
    """Asks what this version offers, where to try it would start a device."""
    return name in inspect.signature(function).parameters


def spell_several_keys(array: str, dtype: str) -> str:
    """Statements that split a NumPy array into `columns`, the minor key first, which sort as it
    does alone. So a sort by several keys must use the first two, and has the same contract."""
    halves = f"np.modf({array})" if "float" in dtype else f"{array} & 3, {array} >> 2"
    if dtype in ("bool", "complex64"):
        halves = f"{array}, np.zeros_like({array})"
    return (
        f'with np.errstate(invalid="ignore"):\n    minor, major = {halves}\n'
        "columns = [minor] + [major] * ({sort_keys} - 1)\n"
    )


NUMPY_DTYPES = tuple(dtype for dtype in DTYPES if dtype not in HELD_AS)
FRAMEWORKS = (
    *("cupy", "jax.cpu", "jax.gpu", "mlx.cpu", "numpy", "paddle.cpu", "paddle.gpu"),
    *("tensorflow.cpu", "tensorflow.gpu", "torch.cpu", "torch.cuda", "triton"),
)


def adapter_for(name: str) -> Adapter:
    """The class Sorts in the file named for the first word of one of FRAMEWORKS."""
    module = importlib.import_module(f".{name.partition('.')[0]}_sorts", __package__)
    adapter: Adapter = module.Sorts(gpu=name.endswith(("gpu", "cuda", "cupy", "triton")))
    return adapter
