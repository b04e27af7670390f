"""The shift Y of the per-call method `shift`: its density, and the spline that draws it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

from flint import arb, arb_poly

from .ideal import Gaussian
from .spline import CELLS, STEPS, Spline

QUARTER, HALF = arb(1) / 4, arb(1) / 2
# With a variance below 11, the terms of a sum over t + i from this one on are far below 2^-300.
TERMS = 72
LEFT_OUT = arb(0).union(arb(2) ** -300)


def normal(x: arb, variance: arb) -> arb:
    return (-x * x / (2 * variance)).exp() / (2 * arb.pi() * variance).sqrt()


class Slope(Spline):
    """The plan's `shifts`. A value less the constant counts intervals of the grid."""

    def __init__(self, plan: dict[str, Any], sigma: float, grid_bits: int) -> None:
        self.sigma, self.v, self.grid = arb(sigma), arb(sigma) ** 2, arb(2) ** -grid_bits
        self.cell: arb = self.grid * 2 ** plan["cell_bits"]
        self.falls = [normal(arb(i), self.v) / normal(arb(0), self.v) for i in range(TERMS)]
        # Terms below 2^-240 count in the radius of the first.
        kept = [fall for fall in self.falls if fall > 2.0**-240]
        self._series = arb_poly([kept[0] + arb(0, 2.0**-230), *kept[1:]])
        self._weighted = arb_poly([i * fall for i, fall in enumerate(kept)])
        self._scale: arb = self.cell * normal(arb(0), self.v) / self.v
        super().__init__(plan, Gaussian(self.v / self.grid**2, arb(0)))
        self.margin = arb(2) ** -142
        self.low, self.high = (end * self.grid for end in self.ends())
        self.high += self.grid
        self.reach = self.high.max(-self.low)

    def total(self, factor: Callable[[int], arb], first: int = 0) -> arb:
        """The sum of factor(i)·exp(-i²/2v), for a factor that grows slowly."""
        return sum((factor(i) * self.falls[i] for i in range(first, TERMS)), LEFT_OUT)

    def beyond(self, y: arb) -> arb:
        """The mass above y, which is also that below -y, on a side away from the splice."""
        return sum((normal(y + HALF + i, self.v) for i in range(TERMS)), LEFT_OUT)

    def _curve(self, t: arb) -> arb:
        """F(t), as the density of a cell."""
        exponent = -t / self.v
        r = exponent.exp()
        series: arb = t * self._series(r) + self._weighted(r)
        return (exponent * t / 2).exp() * series * self._scale

    def density(self, value: int) -> arb:
        y = (value - self.constant + HALF) * self.grid
        return self._curve(HALF - y if y < QUARTER else HALF + y)

    def _pieces(self, cell: int) -> Iterator[tuple[int, list[arb]]]:
        start = ((cell << self.bits) - self.constant) * self.grid
        # A cell that holds the splice is held against the formulas of both sides.
        signs = [-1] * (start < QUARTER) + [1] * (start + self.cell > QUARTER)
        for sign in signs:
            first, length = HALF + sign * start, sign * self.cell
            ends = [first, first + length]
            if not any(self.weights[cell - j] for j in range(4)) and min(ends) > self.sigma:
                # Every term falls here.
                yield 0, [self._curve(t) * 2**32 for t in ends]
                continue
            # F is within p²·max|F''|/8 of its chord over a step of length p.
            points = [first.union(first + length) + i for i in range(TERMS)]
            bend = sum((s * (3 - s * s / self.v) * normal(s, self.v) for s in points), LEFT_OUT)
            sag = arb(0, 1) * (bend / self.v**2) * (length / STEPS) ** 2 / 8 * self.cell
            places = (first + length * step / STEPS for step in range(STEPS + 1))
            densities = ((self._curve(t) + sag) * 2**32 for t in places)
            for step, pair in enumerate(pairwise(densities)):
                yield self.floor(cell, step), [*pair]

    def curve_is_the_law(self) -> bool:
        """Whether the kernel's constants are the density's, rounded down, and Lemma H applies."""
        curve, slope, ulps = self.plan["curve"], self.plan["slope"], 2**192
        e, terms, farthest = slope["unit_bits"], len(slope["terms"]), self.reach + HALF
        leads = [QUARTER - self.grid / 2, 3 * QUARTER + self.grid / 2]
        stated = [curve["center"], curve["rate"], curve["peak"], slope["decay"], *slope["leads"]]
        truths = [
            (self.center + QUARTER / self.cell) / CELLS,
            self.cell**2 / self.v,
            4 * self._scale * self.cell,
            self.cell / (16 * self.v),
            *(lead / (self.cell * CELLS) for lead in leads),
            *(fall / 16 for fall in self.falls[:terms]),
        ]
        pairs = zip(truths, stated + slope["terms"], strict=True)

        def error(limbs: int, count: int, bell: int) -> arb:
            rounding: arb = 2**7 * (2 * limbs + 1) * (count + 12 + arb(count + 1) ** 2 / 64)
            return (
                bell * (farthest + self.v + self.total(arb)) / (4 * self.cell)
                + 16 * bell * self._scale * self.total(lambda i: i * (self.sigma + i))
                + rounding
                + arb(2) ** (64 * limbs) * self._scale * self.total(lambda i: self.sigma + i, count)
            )

        return bool(
            all(-(2.0**-50) < truth * ulps - int(x) < 1 + 2.0**-50 for truth, x in pairs)
            and (self.limbs, self.plan["phase"], self.cell * 2**e) == (3, 0, 1)
            and self.variance >= 11
            and truths[2] <= 1 / 8
            and farthest <= (22 * self.sigma).min(self.cell * CELLS / 2)
            and self.plan["unit"] < 2**16
            and error(3, terms, 2**44) <= 2**50
            and error(1, slope["rough_terms"], 2**12) <= 2**18 - 1000
        )

    def distance(self) -> arb:
        rounding = 2 * len(self.support) * self.margin + self.grain * self.envelope
        return self.beyond(self.high) + self.beyond(-self.low) + rounding

    def undecided(self) -> arb:
        return super().undecided() * 2**6

    def grid_error(self) -> arb:
        """The κ of Lemma G."""

        def bends(i: int) -> arb:
            u = (self.reach + HALF + i) / self.v
            return 2 * (u**2 + 1 / self.v) + (u**3 + 3 * u / self.v) / 6

        return self.total(bends) * self.grid**2
