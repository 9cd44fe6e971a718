"""A call in its framework's own words, in the parts that harness/repro/python.c reads."""

from __future__ import annotations

from .adapter import Adapter, Dims
from .call import KEYS, Call, Routine, spell_view
from .terms import SIZES

MARGIN = 64  # elements on each side of a storage, where a stray write is to be seen
ROOM = 2048  # bytes in each half of a sortfuzz_spelling
FILLER = 99  # as a bool it is that byte, so that any write shows


def _view(
    adapter: Adapter, storage: str, dtype: str, shape: Dims, strides: Dims, count: int, offset: int
) -> str:
    size = SIZES[dtype]
    if shape == (count,) and strides == (1,):
        return adapter.spell_upload(storage, dtype) if adapter.dense else storage
    end = offset + (0 if 0 in shape else (shape or (1,))[0] * (strides or (1,))[0])
    view = spell_view(
        adapter,
        dtype,
        storage=storage,
        shape=shape,
        strides=strides,
        offset=offset,
        byte_strides=tuple(stride * size for stride in strides),
        byte_offset=offset * size,
        end=end,
    )
    return view.replace(f"[0:{count}].reshape", ".reshape")


def _tensors(routine: Routine, call: Call, bits: bool, margin: int) -> str:
    """The statements that make the tensors from the list `keys` or `bits`."""
    adapter, form = routine.adapter, routine.form
    _, count, offset = call.words[KEYS : KEYS + 3]
    items = "[]" if not count else "bits" if bits else "keys"
    if margin:
        items = f"[{FILLER}] * {margin} + {items} + [{FILLER}] * {margin}"
    span = count + 2 * margin, offset + margin
    lines = [
        f"storage = {adapter.spell_storage(items, form.dtype, bits)}",
        f"x = {_view(adapter, 'storage', form.dtype, call.shape, call.strides, *span)}",
    ]
    for which, at, dtype in routine.results if form.out else ():
        name, (_, count, offset) = ("values", "indices")[which], call.words[at : at + 3]
        span = count + 2 * margin, offset + margin
        items = f"[{FILLER}] * {span[0]}" if span[0] else "[]"
        view = _view(adapter, f"{name}_storage", dtype, call.out_shape, call.out_strides, *span)
        lines += [f"{name}_storage = {adapter.spell_storage(items, dtype, dtype == 'bool')}"]
        lines += [f"{name} = {view}"]
    for which, name in enumerate(("starts", "lengths")[: len(routine.ranges)]):
        storage = adapter.spell_storage(f"[pair[{which}] for pair in ranges]", "int64", False)
        lines += [
            f"{name} = {adapter.spell_upload(storage, 'int64') if adapter.dense else storage}"
        ]
    return "\n".join(lines)


def spell(routine: Routine, cpu_form: Routine | None, call: Call, bits: bool) -> tuple[str, str]:
    """The prelude and the body. Both are empty if one would be cut short."""
    adapter, dtype = routine.adapter, routine.form.dtype
    prelude = (
        f"{adapter.imports()}\n{adapter.spell_setup()}".strip(),
        adapter.spell_flat("int64"),
        adapter.spell_flat(dtype),
        f"{_tensors(cpu_form, call, bits, 0)}\n{cpu_form.spell(call)}" if cpu_form else "",
    )
    body = (
        _tensors(routine, call, bits, 0),
        "" if adapter.dense else _tensors(routine, call, bits, MARGIN),
        routine.spell(call),
    )
    halves = "\f".join(prelude), "\f".join(body)
    return halves if max(map(len, halves)) < ROOM else ("", "")
