"""Strategies for the keys under a view.

Hypothesis draws a few keys one by one. For more it draws a seed and a style, and NumPy fills them
in, so that no size is beyond the buffer of an example.
"""

from collections.abc import Callable
from functools import cache

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from dtypes import Bits, Dtype

MAX_LITERAL = 16  # keys
SEEDS = st.integers(0, 2**32 - 1)

Palette = Callable[[Generator, Dtype, int], Bits]


def any_bits(rng: Generator, dtype: Dtype, count: int) -> Bits:
    return np.asarray(rng.integers(dtype.mask, size=count, dtype=dtype.unsigned, endpoint=True))


def numbers(rng: Generator, dtype: Dtype, count: int) -> Bits:
    return dtype.from_numbers(rng.normal(0, 100, count))


def specials(rng: Generator, dtype: Dtype, count: int) -> Bits:
    return rng.choice(np.array(dtype.specials, dtype.unsigned), count)


def mixed(rng: Generator, dtype: Dtype, count: int) -> Bits:
    is_special = rng.random(count) < rng.choice([0.01, 0.1, 0.5])
    return np.where(is_special, specials(rng, dtype, count), numbers(rng, dtype, count))


def few_distinct(rng: Generator, dtype: Dtype, count: int) -> Bits:
    pool = np.concatenate([palette(rng, dtype, 4) for palette in (specials, numbers, any_bits)])
    return rng.choice(rng.choice(pool, int(rng.integers(1, 9))), count)


def neighbours(rng: Generator, dtype: Dtype, count: int) -> Bits:
    """Keys that only their low bits tell apart."""
    low_bits = (1 << int(rng.integers(1, dtype.size * 8))) - 1
    return np.asarray(any_bits(rng, dtype, 1) ^ (any_bits(rng, dtype, count) & low_bits))


PALETTES: st.SearchStrategy[Palette] = st.sampled_from(
    (numbers, any_bits, specials, mixed, few_distinct, neighbours)
)
ARRANGEMENTS = st.sampled_from(("shuffled",) * 5 + ("ascending", "descending", "nearly sorted"))


def arrange(rng: Generator, dtype: Dtype, keys: Bits, arrangement: str) -> Bits:
    if arrangement == "shuffled" or keys.size == 0:
        return keys
    keys = keys[np.argsort(dtype.by_bits(keys))]
    if arrangement == "nearly sorted":
        swapped = rng.integers(keys.size, size=2)
        keys[swapped] = keys[swapped[::-1]]
    return keys[::-1] if arrangement == "descending" else keys


@cache
def literal_keys(dtype: Dtype) -> st.SearchStrategy[int]:
    return st.sampled_from(dtype.specials) | st.integers(0, dtype.mask)


def draw_keys(draw: st.DrawFn, dtype: Dtype, count: int) -> Bits:
    if count <= MAX_LITERAL and draw(st.booleans()):
        return np.array([draw(literal_keys(dtype)) for _ in range(count)], dtype.unsigned)
    rng = np.random.default_rng(draw(SEEDS))
    return arrange(rng, dtype, draw(PALETTES)(rng, dtype, count), draw(ARRANGEMENTS))
