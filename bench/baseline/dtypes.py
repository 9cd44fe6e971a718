"""Keys as bit patterns: a key of any dtype is an unsigned number of the same size."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Bits = NDArray[Any]  # unsigned, of a size known only at run time
Positions = NDArray[np.int64]


class Family(Enum):
    BOOL = auto()
    SIGNED = auto()
    UNSIGNED = auto()
    FLOAT = auto()


@dataclass(frozen=True)
class Dtype:
    code: int  # enum sortfuzz_dtype
    name: str
    family: Family
    size: int  # bytes
    fraction_bits: int = 0

    @cached_property
    def unsigned(self) -> np.dtype[Any]:
        return np.dtype(f"u{self.size}")

    @cached_property
    def mask(self) -> int:
        return (1 << self.size * 8) - 1

    @cached_property
    def sign(self) -> int:
        return 1 << (self.size * 8 - 1)

    @cached_property
    def infinity(self) -> int:
        return self.sign - (1 << self.fraction_bits)

    @cached_property
    def specials(self) -> tuple[int, ...]:
        if self.family is not Family.FLOAT:
            return (0, 1, 2, self.sign - 1, self.sign, self.sign + 1, self.mask - 1, self.mask)
        least_normal = 1 << self.fraction_bits
        one = (self.infinity >> 1) & self.infinity
        numbers = (0, 1, least_normal - 1, least_normal, one, self.infinity - 1, self.infinity)
        nans = (self.infinity + 1, self.infinity | least_normal >> 1, self.sign - 1)
        return tuple(sign | key for key in numbers + nans for sign in (0, self.sign))

    def is_odd(self, keys: Bits) -> NDArray[np.bool_]:
        """Which keys are NaNs, or bool bytes other than 0 and 1."""
        if self.family is Family.FLOAT:
            return keys & (self.sign - 1) > self.infinity
        return keys > (1 if self.family is Family.BOOL else self.mask)

    def without_odd(self, keys: Bits) -> Bits:
        plain = self.sign | self.infinity if self.family is Family.FLOAT else 1
        return np.where(self.is_odd(keys), keys & plain, keys)

    def by_bits(self, keys: Bits) -> Bits:
        """Unsigned numbers in the keys' order, with -0 below +0 and NaNs beyond the infinities."""
        if self.family is Family.FLOAT:
            return np.where(keys >= self.sign, ~keys, keys ^ self.sign)
        if self.family is Family.BOOL:
            return np.asarray(keys != 0, self.unsigned)
        return keys ^ self.sign if self.family is Family.SIGNED else keys

    def from_numbers(self, numbers: NDArray[np.float64]) -> Bits:
        if self.family is Family.BOOL:
            return (numbers > 0).astype(self.unsigned)
        if self.family is not Family.FLOAT:
            return numbers.astype(np.int64).astype(self.unsigned)
        if self.name == "bfloat16":
            return (numbers.astype(np.float32).view(np.uint32) >> 16).astype(self.unsigned)
        return numbers.astype(self.name).view(self.unsigned)


DTYPES = (
    Dtype(0, "bool", Family.BOOL, 1),
    Dtype(1, "int8", Family.SIGNED, 1),
    Dtype(2, "uint8", Family.UNSIGNED, 1),
    Dtype(3, "int16", Family.SIGNED, 2),
    Dtype(4, "uint16", Family.UNSIGNED, 2),
    Dtype(5, "int32", Family.SIGNED, 4),
    Dtype(6, "uint32", Family.UNSIGNED, 4),
    Dtype(7, "int64", Family.SIGNED, 8),
    Dtype(8, "uint64", Family.UNSIGNED, 8),
    Dtype(9, "float16", Family.FLOAT, 2, 10),
    Dtype(10, "bfloat16", Family.FLOAT, 2, 7),
    Dtype(11, "float32", Family.FLOAT, 4, 23),
    Dtype(12, "float64", Family.FLOAT, 8, 52),
)
