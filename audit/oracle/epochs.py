"""An epoch's pool: the chance that it overflows, its random bytes, and the entries it hands out."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, Protocol

from flint import arb

from .planes import BATCH, POOL, ROW, Table


def more_than(most: int, tries: int, chance: arb) -> arb:
    """The chance of more than `most` successes. It adds up the shorter side of the law."""

    def terms(counts: range) -> arb:
        each = (math.comb(tries, n) * chance**n * (1 - chance) ** (tries - n) for n in counts)
        return sum(each, arb(0))

    if chance.is_zero():
        return arb(int(most < 0))
    if 2 * most < tries:
        return 1 - terms(range(most + 1))
    return terms(range(most + 1, tries + 1))


class Mixture(Protocol):
    """What a method does with the bytes of a group, and of 1,024 samples."""

    trials: int
    group_bytes: int
    batch_bytes: int

    def entries(self, group: bytes) -> list[int]: ...

    def escapes(self, draw: bytes) -> bool: ...

    def offset(self, draw: bytes, entry: int) -> int: ...

    def place(self, draw: int) -> int: ...


class Alias2:
    """The two tiers of `alias`, with the fine one filling the pool."""

    trials = POOL

    def __init__(self, table: Table) -> None:
        self.table = table
        self.group_bytes = table.fine.depth * POOL
        self.batch_bytes = table.coarse.depth * BATCH

    def entries(self, group: bytes) -> list[int]:
        return [self.table.fine.rank(group[i::POOL]) for i in range(POOL)]

    def escapes(self, draw: bytes) -> bool:
        return self.table.coarse.rank(draw) == self.table.escape

    def offset(self, draw: bytes, entry: int) -> int:
        rank = entry if self.escapes(draw) else self.table.coarse.rank(draw)
        return self.table.offset(rank, draw[0] >= 128)

    def place(self, draw: int) -> int:
        return draw


@dataclass(frozen=True)
class Stage:
    start: int
    end: int
    entries: int
    groups: int


class Epochs:
    """The `pool` of a certificate."""

    def __init__(self, report: dict[str, Any], mixture: Mixture) -> None:
        self.mixture = mixture
        self.samples: int = report["batch_samples"]
        self.round: int = report["pool"]["round"]
        stages = report["pool"]["stages"]
        ends = [stage["from"] for stage in stages[1:]] + [self.samples]
        self.stages = [
            Stage(stage["from"], end, stage["entries"], stage["groups"])
            for stage, end in zip(stages, ends, strict=True)
        ]
        self.capacity = max(POOL, 1 << (self.stages[-1].entries - 1).bit_length())

    def is_well_formed(self) -> bool:
        entries = [1, *(stage.entries for stage in self.stages), 256]
        return (
            [stage.start for stage in self.stages] == [0, BATCH, 8 * BATCH]
            and entries == sorted(entries)
            and self.samples in (16 * BATCH, 32 * BATCH, 64 * BATCH)
            and self.round % ROW == BATCH % self.round == 0
        )

    def random_bytes(self) -> int:
        groups = sum(stage.groups for stage in self.stages)
        return groups * self.mixture.group_bytes + self.samples // BATCH * self.mixture.batch_bytes

    def overflow(self, escape: arb, acceptance: arb) -> arb:
        """The chance that a round outruns its window, or a stage its entries or its groups."""
        total, held = self.samples // self.round * more_than(POOL, self.round, escape), 0
        for stage in self.stages:
            trials = stage.groups * self.mixture.trials
            total += more_than(stage.entries, stage.end, escape)
            total += more_than(trials - (stage.entries - held), trials, 1 - acceptance)
            held = stage.entries
        return total

    def _epoch(self, read: Callable[[int], bytes]) -> Iterator[int]:
        mixture, used = self.mixture, 0
        pool: list[int] = []
        for stage in self.stages:
            groups = 0
            while groups < stage.groups or len(pool) < stage.entries:
                group, groups = read(mixture.group_bytes), groups + 1
                if len(pool) < stage.entries:
                    pool += mixture.entries(group)
            places = (pool + pool[:1] * self.capacity)[: self.capacity]
            for _ in range(stage.start, stage.end, BATCH):
                planes, offsets = read(mixture.batch_bytes), [0] * BATCH
                for first in range(0, BATCH, self.round):
                    escapes = 0
                    for at in sorted(range(first, first + self.round), key=lambda at: at % ROW):
                        draw, entry = planes[at::BATCH], (used + escapes % POOL) % self.capacity
                        offsets[mixture.place(at)] = mixture.offset(draw, places[entry])
                        escapes += mixture.escapes(draw)
                    used += escapes
                yield from offsets

    def replay(self, read: Callable[[int], bytes], count: int) -> list[int]:
        """The first offsets from the origin that a source's bytes give."""
        epochs = (self._epoch(read) for _ in range(count // self.samples + 1))
        return list(islice((offset for epoch in epochs for offset in epoch), count))
