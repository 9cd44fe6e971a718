"""Holds the outcome of a call to the target's contract. Each check gives a broken rule, or None."""

from dataclasses import dataclass

import numpy as np

from abi import Contract, Feature, NanOrder, Op, Status, Term
from case import Case
from dtypes import Bits, Family, Positions
from execution import Buffer, Execution, value_positions


class Lines:
    """A case's rows or segments, laid end to end so that one array operation checks them all."""

    def __init__(self, case: Case) -> None:
        self._length: int | None = None  # of every line, if they are rows
        self._covered: slice | Positions = slice(None)
        if case.segments is None:
            self._length = max((case.shape or (1,))[case.front_axis or 0], 1)
            begins = np.arange(0, case.count, self._length)
            lengths = np.full(begins.size, self._length)
        else:
            begins, lengths = case.segments[0], case.segments[1] - case.segments[0]
        # For each key: its line's length, and where that starts here and in the tensor.
        self.length = np.repeat(lengths, lengths)
        self.start = np.repeat(np.cumsum(lengths) - lengths, lengths)
        self.begin = np.repeat(begins, lengths)
        self.continues = self.start[1:] == self.start[:-1]
        if case.segments is not None:
            self._covered = np.arange(self.start.size) - self.start + self.begin

    def read(self, buffer: Buffer, image: Bits) -> Bits:
        return buffer.view(image).reshape(-1)[self._covered]

    def settle(self, buffer: Buffer) -> None:
        """Copies what the call was free to write, so that what then differs is a stray write."""
        buffer.view(buffer.before)[self._covered] = buffer.view(buffer.memory)[self._covered]

    def stable_order(self, keys: Bits) -> Positions:
        if self._length is None:
            return np.asarray(np.lexsort((keys, self.start)))
        within_lines = np.argsort(keys.reshape(-1, self._length), kind="stable")
        return np.asarray(within_lines.reshape(-1) + self.start)

    def sort(self, keys: Bits) -> Bits:
        if self._length is None:
            return keys[self.stable_order(keys)]
        return np.sort(keys.reshape(-1, self._length)).reshape(-1)


@dataclass(frozen=True)
class Order:
    """Gives each key a rank. A sort puts ranks in ascending order, whatever its direction."""

    case: Case
    contract: Contract
    zeros_negative: bool = False  # both zeros take the rank of -0

    @property
    def stable(self) -> bool:
        return Feature.STABLE in self.case.options or bool(self.contract.terms & Term.ALWAYS_STABLE)

    def ranks(self, keys: Bits) -> Bits:
        dtype, (begin, end) = self.case.dtype, self.case.bit_range
        flip = dtype.mask if Feature.DESCENDING in self.case.options else 0
        ranks = dtype.by_bits(keys)
        if dtype.family is Family.FLOAT:
            if self.zeros_negative or not self.contract.terms & Term.NEGATIVE_ZERO_FIRST:
                ranks[keys & (dtype.sign - 1) == 0] = dtype.sign - self.zeros_negative
            if self.contract.nan_order != NanOrder.BY_BITS:
                last = self.contract.nan_order == NanOrder.LAST
                ranks[dtype.is_odd(keys)] = dtype.mask ^ flip if last else dtype.mask
        return (ranks ^ flip) & ((1 << end) - (1 << begin))

    def identities(self, keys: Bits) -> Bits:
        """Keys that the contract does not tell apart have one identity."""
        dtype = self.case.dtype
        if dtype.family is Family.FLOAT and self.contract.terms & Term.MAY_REWRITE_NAN:
            return np.where(dtype.is_odd(keys), dtype.mask, keys)
        return keys


def check_keys(order: Order, lines: Lines, keys: Bits, result: Bits) -> str | None:
    ranks = order.ranks(result)
    if (lines.continues & (ranks[1:] < ranks[:-1])).any():
        return "order"
    given, returned = order.identities(keys), order.identities(result)
    if order.stable and np.array_equal(given[lines.stable_order(order.ranks(keys))], returned):
        return None
    if not np.array_equal(lines.sort(given), lines.sort(returned)):
        return "permutation"
    return "stability" if order.stable else None


def check_sources(
    order: Order, lines: Lines, keys: Bits, result: Bits | None, sources: Positions
) -> str | None:
    """`sources` says where in its line each result came from."""
    if ((sources < 0) | (sources >= lines.length)).any():
        return "indices"
    sources = sources + lines.start
    if not np.bincount(sources, minlength=keys.size).all():
        return "indices"
    picked = order.identities(keys)[sources]
    if result is not None and not np.array_equal(picked, order.identities(result)):
        return "pairing"
    ranks = order.ranks(keys[sources] if result is None else result)
    if (lines.continues & (ranks[1:] < ranks[:-1])).any():
        return "order"
    ties = lines.continues & (ranks[1:] == ranks[:-1])
    return "stability" if order.stable and (ties & (sources[1:] < sources[:-1])).any() else None


def check_lines(execution: Execution, order: Order, lines: Lines) -> str | None:
    case, buffers = execution.case, execution.buffers
    double = Feature.DOUBLE_BUFFER in case.options

    def output(name: str) -> Bits:
        return lines.read(buffers[name], buffers[name].memory)

    keys = lines.read(buffers["keys"], buffers["keys"].before)
    if case.op == Op.ARGSORT:
        return check_sources(order, lines, keys, None, output("indices").astype(np.int64))
    result = output("keys" if double and execution.result.in_keys else "sorted")
    if case.op == Op.SORT:
        return check_keys(order, lines, keys, result)
    if case.op == Op.BOTH:
        return check_sources(order, lines, keys, result, output("indices").astype(np.int64))
    values = output("values" if double and execution.result.in_values else "sorted_values")
    return check_sources(order, lines, keys, result, value_positions(values) - lines.begin)


def check_memory(execution: Execution, lines: Lines) -> str | None:
    writable = {"sorted", "indices", "sorted_values"}
    if execution.case.options & (Feature.IN_PLACE | Feature.DOUBLE_BUFFER):
        writable |= {"keys", "values"}
    for name, buffer in execution.buffers.items():
        if name in writable:
            lines.settle(buffer)
        if not np.array_equal(buffer.before, buffer.memory):
            return f"a stray write in or beside `{name}`"
    if not all(block.guards_hold() for block in execution.scratch):
        return "a write beside the scratch"
    return None


def check(execution: Execution, contract: Contract) -> str | None:
    case, result, status = execution.case, execution.result, execution.status
    if status == Status.UNSUPPORTED or execution.starved:
        return None
    if case.front_axis is None:
        return None if status == Status.ERROR else "a bad axis was not refused"
    if status != Status.OK:
        return f"error: {result.message.decode(errors='replace')}"
    rank = len(case.shape)
    if (result.dtype, result.rank, tuple(result.shape[:rank])) != (
        case.dtype.code,
        rank,
        case.shape,
    ):
        return "the result's dtype or shape"
    lines = Lines(case)
    broken = check_lines(execution, Order(case, contract), lines)
    if broken and contract.terms & Term.EITHER_ZERO_BITS and case.features & Feature.BIT_RANGE:
        broken = check_lines(execution, Order(case, contract, zeros_negative=True), lines)
    return broken or check_memory(execution, lines)
