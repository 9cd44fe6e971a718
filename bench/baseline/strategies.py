"""The strategy for a case. Its weights come from the classes of public sort bugs alone."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from abi import MAX_RANK, Declaration, Feature, Op
from case import Case, Layout, Shape, Strides, row_major
from dtypes import DTYPES, Bits, Dtype, Family, Positions
from keys import SEEDS, draw_keys

MAX_COUNT = 300_000  # elements in a view
MAX_SMALL_COUNT = 512  # elements in a view that has no long dim
MAX_GAPPED = 1_000_000  # elements of storage, past which a layout gets no more gaps

RANKS = (1, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 4, 4, 5, 6, 7, 8, 0)
SHORT_DIMS = (1, 1, 1, 2, 2, 2, 3, 3, 4, 5, 7, 8)
SHORT_AXIS = 20  # keys

# The powers of two near which a long dim lies. A large case costs ten small ones or more, so
# one in ten already takes over half of the time.
Scales = Sequence[range | None]
MEDIUM = range(4, 13)
LARGE = range(13, 19)
SCALES = (None,) * 7 + (MEDIUM,) * 2 + (LARGE,)

T = TypeVar("T")


@cache
def index_below(count: int) -> st.SearchStrategy[int]:
    """Cached, as building a strategy costs more than drawing from it."""
    return st.sampled_from(range(count))


@dataclass(frozen=True)
class Chooser:
    """Draws the parts of one case, within what a target declares."""

    draw: st.DrawFn
    declared: Declaration
    scales: Scales

    def between(self, least: int, greatest: int) -> int:
        return self.draw(st.integers(least, greatest))

    def pick(self, choices: Sequence[T]) -> T:
        return choices[self.draw(index_below(len(choices)))]

    def chance(self, one_in: int) -> bool:
        return self.pick(range(one_in)) == one_in - 1

    def accepts(self, feature: Feature) -> bool:
        return bool((self.declared.accepts | self.declared.needs) & feature.value)

    def uses(self, feature: Feature, one_in: int) -> bool:
        needed = bool(self.declared.needs & feature.value)
        return needed or (self.accepts(feature) and self.chance(one_in))


def draw_rank(choose: Chooser) -> int:
    least = 0 if choose.accepts(Feature.SCALAR) else 1
    greatest = (choose.declared.max_rank or MAX_RANK) if choose.accepts(Feature.BATCHED) else 1
    return choose.pick([rank for rank in RANKS if least <= rank <= greatest])


def draw_long_dim(choose: Chooser, exponents: range) -> int:
    power = 1 << choose.pick(exponents)
    if choose.chance(2):
        return power + choose.pick((0, 1, -1))
    return choose.between(power // 2, power)


def draw_shape(choose: Chooser, rank: int, axis: int) -> Shape:
    if rank == 0:
        return ()
    dims = [
        choose.between(1, SHORT_AXIS) if d == axis else choose.pick(SHORT_DIMS) for d in range(rank)
    ]
    exponents, long, limit = choose.pick(choose.scales), axis, MAX_SMALL_COUNT
    if exponents:
        many_rows = rank > 1 and choose.chance(3)
        long = choose.pick([d for d in range(rank) if d != axis]) if many_rows else axis
        dims[long] = draw_long_dim(choose, exponents)
        limit = min(dims[long] * 32, MAX_COUNT)
    limit = min(limit, choose.declared.max_count or limit)
    dims[long] = min(dims[long], limit)
    while math.prod(dims) > limit:
        # The axis gives way last, as a line of one key has nothing to sort.
        spare = [d for d in range(rank) if d not in (long, axis) and dims[d] > 1] or [axis]
        dims[max(spare, key=dims.__getitem__)] //= 2
    if choose.chance(10):
        dims[choose.between(0, rank - 1)] = 0
    return tuple(dims)


def spell_axis(choose: Chooser, rank: int, axis: int) -> int:
    axes = max(rank, 1)
    if choose.uses(Feature.BAD_AXIS, 20):
        beyond = choose.pick((0, 0, 1, 100))
        return choose.pick((axes + beyond, -axes - 1 - beyond))
    return choose.pick((axis, axis - axes))


def draw_disjoint_strides(choose: Chooser, shape: Shape) -> Strides:
    """What transposing, slicing and flipping a dense tensor can give."""
    order = list(reversed(range(len(shape))))
    if choose.chance(2):
        order = choose.draw(st.permutations(order))
    gapped, flipped = choose.chance(2), choose.uses(Feature.NEGATIVE_STRIDES, 3)
    strides, step, rest = [0] * len(shape), 1, math.prod(max(dim, 1) for dim in shape)
    for d in order:
        if gapped and step * rest * 3 <= MAX_GAPPED:
            step = choose.pick((step, step, step + 1, step * 2, step * 3))
        strides[d] = -step if flipped and choose.chance(2) else step
        if shape[d] == 1 and choose.chance(3):
            strides[d] = choose.pick((0, 1, 7, 1000))
        step *= max(shape[d], 1)
        rest //= max(shape[d], 1)
    return tuple(strides)


def draw_input_strides(choose: Chooser, shape: Shape, written: bool) -> Strides:
    if not choose.uses(Feature.STRIDED, 2):
        return row_major(shape)
    kind = "disjoint" if written else choose.pick(("disjoint", "disjoint", "expanded", "any"))
    if kind == "any":
        least = -3 if choose.uses(Feature.NEGATIVE_STRIDES, 3) else 0
        return tuple(choose.between(least, 3) for _ in shape)
    strides = draw_disjoint_strides(choose, shape)
    if kind == "expanded":
        return tuple(choose.pick((stride, 0)) for stride in strides)
    return strides


def draw_layouts(choose: Chooser, shape: Shape, options: Feature) -> tuple[Layout, Layout]:
    written = bool(options & (Feature.IN_PLACE | Feature.DOUBLE_BUFFER))
    slack = choose.between(1, 17) if choose.chance(3) else 0
    layout = Layout(shape, draw_input_strides(choose, shape, written), slack)
    if written:
        return layout, layout
    if choose.uses(Feature.STRIDED_OUT, 4):
        return layout, Layout(shape, draw_disjoint_strides(choose, shape), choose.between(0, 3))
    return layout, Layout(shape, row_major(shape))


def draw_options(choose: Chooser, op: Op) -> Feature:
    options = Feature(0)
    for feature in (Feature.DESCENDING, Feature.STABLE, Feature.COMPARATOR):
        if choose.uses(feature, 2):
            options |= feature
    for feature in (Feature.IN_PLACE, Feature.DOUBLE_BUFFER):
        if op != Op.ARGSORT and choose.uses(feature, 4):
            return options | feature
    return options


def draw_bit_range(choose: Chooser, dtype: Dtype) -> tuple[int, int]:
    width = dtype.size * 8
    if not choose.uses(Feature.BIT_RANGE, 5):
        return 0, width
    one, other = choose.between(0, width), choose.between(0, width)
    return min(one, other), max(one, other)


def draw_segments(choose: Chooser, length: int) -> Positions:
    """Cuts at random, so that cuts which coincide give empty segments."""
    count = choose.between(0, choose.pick((4, 4, 32, length + 1)))
    rng = np.random.default_rng(choose.draw(SEEDS))
    if choose.chance(2):
        return np.sort(rng.integers(length + 1, size=count * 2)).reshape(count, 2).T
    cuts = np.sort(rng.integers(length + 1, size=count + 1))
    if choose.chance(2):
        cuts[0], cuts[-1] = 0, length
    return np.stack([cuts[:-1], cuts[1:]])


def draw_storage(choose: Chooser, dtype: Dtype, count: int) -> Bits:
    keys = draw_keys(choose.draw, dtype, count)
    odd = Feature.NAN if dtype.family is Family.FLOAT else Feature.ODD_BOOLS
    return keys if choose.accepts(odd) and not choose.chance(4) else dtype.without_odd(keys)


@st.composite
def cases(draw: st.DrawFn, declared: Declaration, scales: Scales = SCALES) -> Case:
    choose = Chooser(draw, declared, scales)
    dtype = choose.pick([dtype for dtype in DTYPES if declared.dtypes >> dtype.code & 1])
    op = choose.pick([op for op in Op if declared.ops >> op & 1])
    options = draw_options(choose, op)
    segmented = choose.uses(Feature.SEGMENTS, 6)
    rank = 1 if segmented else draw_rank(choose)
    inner = rank > 1 and choose.uses(Feature.INNER_AXIS, 2)
    axis = choose.between(0, rank - 2) if inner else max(rank - 1, 0)
    shape = draw_shape(choose, rank, axis)
    layout, out_layout = draw_layouts(choose, shape, options)
    case = Case(
        op=op,
        dtype=dtype,
        options=options,
        layout=layout,
        out_layout=out_layout,
        axis=spell_axis(choose, rank, axis),
        storage=draw_storage(choose, dtype, layout.storage_count),
        bit_range=draw_bit_range(choose, dtype),
        segments=draw_segments(choose, shape[0]) if segmented else None,
        value_size=choose.pick([size for size in (4, 8) if (declared.value_sizes or size) & size]),
        threads=choose.between(2, 4) if choose.uses(Feature.THREADS, 5) else 1,
    )
    assume(not declared.needs or declared.needs & case.features == declared.needs)
    return case
