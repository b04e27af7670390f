"""A spline and its heights, held against the ideal density, and the samples that bytes give."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import accumulate, pairwise, product
from typing import Any

from flint import arb, ctx

from .ideal import Gaussian, Pmf
from .planes import BATCH, ROW, Tier

CELLS, STEPS, ESCAPE, GROUP = 256, 1024, 31, 64
# The exponential's squarings, by the curve's limbs.
HALVINGS = {2: 9, 3: 12, 4: 15, 5: 17}


@cache
def carry_counts() -> list[list[int]]:
    """For each step, how many settings of the three terms give each carry."""
    sums = Counter(map(sum, product(range(1024), range(0, 1024, 64), range(0, 1024, 256))))
    at_most = list(accumulate(sums[total] for total in range(4 * STEPS)))
    return [[b - a for a, b in pairwise([0, *at_most[step::STEPS]])] for step in range(STEPS)]


class Spline:
    """The `plan` of a certificate. `ideal` is the law of the offsets from the origin."""

    trials = GROUP

    def __init__(self, plan: dict[str, Any], ideal: Gaussian) -> None:
        self.plan, self.ideal = plan, ideal
        self.bits: int = plan["cell_bits"]
        self.limbs: int = plan["curve"]["limbs"]
        self.heights: list[int] = plan["heights"]
        self.constant = int(plan["offset"])
        self.coarse, self.cells = Tier(plan["coarse"], 7), Tier(plan["cells"], 8)
        # The weight of each cell x, out of 2^16.
        self.weights = Counter[int]()
        for rank, weight in enumerate(plan["weights"]):
            self.weights[128 + rank] = self.weights[127 - rank] = weight
        self.escape: arb = arb(2**15 - sum(plan["weights"])) / 2**15
        self.unit: arb = arb(plan["unit"]) / 2**40
        self.envelope: arb = self.unit * 2**16
        self.margin: arb = arb(2) ** (44 - 64 * self.limbs)
        self.grain: arb = arb(2) ** (64 - 64 * self.limbs)
        held = [cell for cell, height in enumerate(self.heights) if height]
        self.support = range(held[0], held[-1] + 1)

        # The Gaussian, measured in cells.
        self.variance = ideal.variance / 4**self.bits
        self.center: arb = (ideal.center + self.constant) / 2**self.bits
        self.peak: arb = (
            self.density(self.constant) * (ideal.center**2 / (2 * ideal.variance)).exp()
        )

        self.value_words = 1 if self.bits <= 56 else 2
        self.group_bytes = GROUP * (2 + 8 * (self.value_words + self.limbs - 1))
        self.batch_bytes = BATCH * (4 + -(-self.bits // 8))

    def density(self, value: int) -> arb:
        return self.ideal.probability(value - self.constant) * (1 << self.bits)

    def step(self, u: int) -> int:
        return int((STEPS * u >> self.bits) + self.plan["phase"])

    def floor(self, cell: int, step: int) -> int:
        """The spline's density, in units of 2^-32."""
        (a, b, c, d), w = carry_counts()[step], self.weights
        return a * w[cell] + b * w[cell - 1] + c * w[cell - 2] + d * w[cell - 3]

    def ends(self) -> tuple[int, int]:
        """The least and the greatest offset of the support."""
        start, stop = self.support.start << self.bits, self.support.stop << self.bits
        return start - self.constant, stop - 1 - self.constant

    def planes_give_the_weights(self) -> bool:
        weights = [*self.plan["weights"], 2**15 - sum(self.plan["weights"])]
        return all(
            (tier.columns, tier.depth) == (len(stated), 2)
            and tier.counts() == Counter(dict(enumerate(stated)))
            for tier, stated in [(self.coarse, weights), (self.cells, self.heights)]
        )

    def curve_is_the_law(self) -> bool:
        """Whether the curve's constants are the law's, rounded down, and Lemma E applies."""
        rate = 2 ** arb(12 - HALVINGS[self.limbs]) / self.variance
        truths = {"center": self.center / CELLS, "rate": rate, "peak": self.peak}
        slack, ulps = arb(2) ** -100, 2 ** (64 * self.limbs)
        reach = (self.center - self.support.start).max(self.support.stop - self.center)
        return (
            all(
                -slack < truth * ulps - int(self.plan["curve"][key]) < 1 + slack
                for key, truth in truths.items()
            )
            and 11 - slack < self.variance < 44
            and reach < (22 * self.variance.sqrt()).min(arb(CELLS // 2))
            and 0 <= self.step(0) <= self.step(2**self.bits - 1) < STEPS
            and self.plan["unit"] < 2**16
        )

    def _pieces(self, cell: int) -> Iterator[tuple[int, list[arb]]]:
        """For each piece of a cell, the spline, and values between which the Gaussian stays there.

        Both are in units of 2^-32. A cell that the spline does not reach is one piece.
        """
        size, start = 1 << self.bits, cell << self.bits
        center, rate = self.center * size, -1 / (2 * self.ideal.variance)
        peak = self.peak * 2**32

        def curve(u: int) -> arb:
            return ((distance := start + u - center) * distance * rate).exp() * peak

        if not any(self.weights[cell - j] for j in range(4)):
            yield 0, [curve(0), curve(size - 1)]
        elif size <= STEPS:
            yield from ((self.floor(cell, self.step(u)), [curve(u)]) for u in range(size))
        else:
            width = size // STEPS
            central = not (center < start or center > start + size)
            for step, ends in enumerate(pairwise(map(curve, range(0, size + 1, width)))):
                first = start + step * width
                top = central and not (center < first or center > first + width)
                yield self.floor(cell, step), [*ends, peak] if top else [*ends]

    def misfit(self) -> str | None:
        """Says where the spline passes the Gaussian, or a height does not cover the gap."""
        reached = {x + j for x in +self.weights for j in range(4)}
        if not reached <= set(self.support) or self.center.mid().floor() not in list(reached):
            return "the spline is outside the support, or away from the centre"
        with ctx.workprec(96 + self.bits):
            for cell in self.support:
                height = self.heights[cell] * self.unit * 2**32
                for floor, densities in self._pieces(cell):
                    for density in densities:
                        if not floor <= density:
                            return f"the spline is above the Gaussian in cell {cell}"
                        if not density - floor <= height:
                            return f"the height of cell {cell} does not cover the gap"
        return None

    def distance(self) -> arb:
        rounding = 2 * len(self.support) * self.margin + self.grain * self.envelope
        return self.ideal.tail(*self.ends()) + rounding

    def acceptance(self) -> arb:
        return (self.escape - self.distance()) / self.envelope

    def undecided(self) -> arb:
        """A bound on the chance that the estimate leaves a trial to the full test."""
        return len(self.support) * (arb(2) ** -51 + arb(2) ** -59) / self.envelope

    def allows(self, pmf: Pmf, origin: int) -> bool:
        """Whether each probability lies between the bounds of Theorem 11."""
        most = self.escape / (self.escape - self.distance().upper())
        for value in range(self.support.start << self.bits, self.support.stop << self.bits):
            cell, u = divmod(value, 1 << self.bits)
            weight = pmf.weights.get(origin + value - self.constant, 0) << self.bits
            lack = 2 * self.margin + self.grain * self.heights[cell] * self.unit
            ideal = self.density(value)
            if not (
                self.floor(cell, self.step(u)) * pmf.total <= weight << 32
                and ideal - lack <= arb(weight) / pmf.total <= ideal * most
            ):
                return False
        return True

    def entries(self, group: bytes) -> list[int]:
        planes = [group[at:][: 8 * GROUP] for at in range(2 * GROUP, len(group), 8 * GROUP)]
        values = []
        for i in range(GROUP):
            cell = self.cells.rank(group[i : 2 * GROUP : GROUP])
            words = [plane[8 * i : 8 * i + 8] for plane in planes]
            number = int.from_bytes(b"".join(reversed(words[: self.value_words])), "little")
            u = (number >> 64 * self.value_words - 8 - self.bits) % 2**self.bits
            fraction = int.from_bytes(b"".join(words[self.value_words :]), "little")
            point = (fraction + 1) * self.grain * self.heights[cell] * self.unit
            needed = arb(self.floor(cell, self.step(u))) / 2**32 + point + self.margin
            room = self.density((cell << self.bits) + u) - needed
            if not abs(room) > self.margin:
                raise ValueError("this verdict depends on how the kernel rounds")
            if room > 0:
                values.append((cell << self.bits) + u)
        return values

    def escapes(self, draw: bytes) -> bool:
        return self.coarse.rank(draw[:2]) == ESCAPE

    def offset(self, draw: bytes, entry: int) -> int:
        rank = self.coarse.rank(draw[:2])
        if rank == ESCAPE:
            return entry - self.constant
        x = 127 - rank if draw[0] >= 128 else 128 + rank
        terms = 4 * draw[2] + draw[3] % 4 + 64 * (draw[3] // 4 % 16) + 256 * (draw[3] // 64)
        u = int.from_bytes(draw[4:], "little") % (1 << self.bits)
        cell = x - (self.step(u) - terms) // STEPS
        return (cell << self.bits) + u - self.constant

    def place(self, draw: int) -> int:
        size = 2 if self.bits <= 7 else 4 if self.bits <= 23 else 8 if self.bits <= 55 else 16
        run = 16 // size
        g, (p, i) = draw % ROW // 16, divmod(draw % 16, run)
        return draw - draw % ROW + 4 * run * p + run * g + i
