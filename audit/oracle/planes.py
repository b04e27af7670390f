"""What the planes of a two-tier alias table mean: its law, its escapes and its samples."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from typing import Any

from flint import arb

from .ideal import Pmf, ball

BATCH, POOL, ROW = 1024, 32, 64


class Tier:
    """One alias table. The first byte of a draw has `first_bits` bits that are not a sign."""

    def __init__(self, planes: list[str], first_bits: int) -> None:
        *digits, self.aliases = (bytes.fromhex(plane) for plane in planes)
        self.thresholds = [bytes(column) for column in zip(*digits, strict=True)]
        self.columns, self.depth = len(self.aliases), len(digits)
        self.first_values: int = 2**first_bits
        self.draws = self.first_values << 8 * (self.depth - 1)

    def rank(self, draw: bytes) -> int:
        draw = bytes([draw[0] % self.first_values]) + draw[1:]
        column = draw[0] % self.columns
        return column if draw < self.thresholds[column] else self.aliases[column]

    def counts(self) -> Counter[int]:
        """How many draws give each rank."""
        counts: Counter[int] = Counter()
        each = self.draws // self.first_values
        for first in range(self.first_values):
            column = first % self.columns
            threshold = int.from_bytes(self.thresholds[column], "big")
            below = min(max(threshold - first * each, 0), each)
            counts[column] += below
            counts[self.aliases[column]] += each - below
        return counts


class Ranks:
    """How the ranks of one draw of a certificate's `plan` map to offsets."""

    def __init__(self, draw: dict[str, Any]) -> None:
        self.shift = Fraction(draw["center"])
        self.nearest = sorted(range(-256, 257), key=lambda x: abs(x - self.shift))

    def offset(self, rank: int, negative: bool) -> int:
        if (2 * self.shift).denominator == 1:
            return int(2 * self.shift) - rank if negative else rank
        return self.nearest[rank]


class Table(Ranks):
    """One draw of a certificate's `plan`."""

    def __init__(self, draw: dict[str, Any]) -> None:
        super().__init__(draw)
        self.coarse, self.fine = Tier(draw["coarse"], 7), Tier(draw["fine"], 8)
        self.escape = self.coarse.columns - 1
        self.batch_bytes = self.fine.depth * POOL + self.coarse.depth * BATCH

    def pmf(self) -> Pmf:
        coarse = self.coarse.counts()
        escapes = coarse.pop(self.escape, 0)
        fine = self.fine.counts()
        weights: Counter[int] = Counter()
        for rank in {*coarse, *fine}:
            for negative in (False, True):
                weight = coarse[rank] * self.fine.draws + escapes * fine[rank]
                weights[self.offset(rank, negative)] += weight
        return Pmf(dict(+weights), 2 * self.coarse.draws * self.fine.draws)

    def escape_chance(self) -> arb:
        return ball(Fraction(self.coarse.counts()[self.escape], self.coarse.draws))

    def overflow(self) -> arb:
        """The chance that a batch has more escapes than its pool has entries."""
        p = self.escape_chance()
        terms = range(POOL + 1, BATCH + 1)
        return sum((math.comb(BATCH, n) * p**n * (1 - p) ** (BATCH - n) for n in terms), arb(0))

    def batch(self, source: Iterator[int]) -> list[int]:
        fine = bytes(islice(source, self.fine.depth * POOL))
        coarse = bytes(islice(source, self.coarse.depth * BATCH))
        offsets, escapes = [0] * BATCH, 0
        for at in sorted(range(BATCH), key=lambda at: at % ROW):
            rank = self.coarse.rank(coarse[at::BATCH])
            if rank == self.escape:
                rank = self.fine.rank(fine[escapes % POOL :: POOL])
                escapes += 1
            offsets[at] = self.offset(rank, coarse[at] >= 128)
        return offsets


def replay(plan: dict[str, Any], entropy: bytes, batches: int) -> list[int]:
    """The offsets from the origin that `entropy` gives."""
    tables = [Table(plan["base"])] * len(plan["multipliers"]) + [Table(plan["last"])]
    source, offsets = iter(entropy), []
    for _ in range(batches):
        sums = [0] * BATCH
        for table, k in zip(tables, [0, *plan["multipliers"]], strict=True):
            sums = [k * z + x for z, x in zip(sums, table.batch(source), strict=True)]
        offsets += sums
    return offsets
