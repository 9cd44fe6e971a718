"""A "sort" of any op that gives the answers which tests/system/agreement.c writes.

As a program, it runs each N.py on each line of N.answers, and prints a line of 0s and 1s for each.
"""

import contextlib
import ctypes
import io
import json
import sys
from pathlib import Path

import numpy as np

KEYS, SORTED, POSITIONS, ON_CPU = 0, 5, 6, 8
WRONG_DTYPE, WRONG_SHAPE, FLOAT_INDICES = 1, 2, 4
ROOM = 1024
shape, strides, answer = [], [], []


class RefusedError(Exception):
    pass


def fresh(dtype):
    size = np.dtype(dtype).itemsize
    return np.ndarray(shape, dtype, bytearray(2 * ROOM), ROOM, [step * size for step in strides])


def sort(x, values, indices, on_cpu):
    if not answer or answer[0]:
        raise RefusedError if answer[:1] != [1] else NotImplementedError
    values = fresh(x.dtype) if values is None else values
    indices = fresh("int64") if indices is None else indices
    arrays = {KEYS: x, SORTED: values, POSITIONS: indices}
    for array, size, element, bits in zip(*[iter(answer[4:])] * 4, strict=True):
        if (to := arrays.get(array - ON_CPU * on_cpu)) is not None:
            ctypes.memmove(to.ctypes.data + element * size, bits.to_bytes(size, "little"), size)
    if answer[1] == WRONG_DTYPE:
        return values.view(f"S{x.itemsize}"), indices
    if answer[1] == WRONG_SHAPE:
        return values[None], indices[None]
    return values, indices.astype(float) if answer[1] == FLOAT_INDICES else indices


def spell_call(adapter, form):
    values = "x" if form.in_place else "values" if form.out and form.has_values else None
    indices = "indices" if form.out and form.has_indices else None
    return f"values, indices = sort(x, {values}, {indices}, {hasattr(adapter, 'on_cpu')})"


def cpu_form(adapter):
    other = type(adapter)(gpu=False)
    other.on_cpu = True
    return other


def outcomes(number):
    names = {"__file__": f"{number}.py"}
    sys.argv[1:] = [__file__]
    code = compile(Path(f"{number}.py").read_text(), f"{number}.py", "exec")
    with contextlib.suppress(Exception), contextlib.redirect_stdout(io.StringIO()):
        exec(code, names)
    target = names["sort"].__globals__
    layout, *answers = Path(f"{number}.answers").read_text().splitlines()
    target["shape"], target["strides"] = json.loads(layout)
    for line in answers:
        target["answer"] = list(map(int, line.split()))
        try:
            names["run"]()
            yield "0"
        except (AssertionError, NotImplementedError, target["RefusedError"]):
            yield "1"
        except (TypeError, IndexError, ValueError):
            yield "E"


if __name__ == "__main__":
    for number in range(int(sys.argv[1])):
        print("".join(outcomes(number)))
elif "sortfuzz_python" in sys.modules:
    from sortfuzz_python.user_file import UserFile

    UserFile.spell_call, UserFile.cpu_form = spell_call, cpu_form
