"""The certificate of the per-call method `rejection`, from its range and its table's shape alone.

The rounding errors are derived afresh, as functions of t and l. Means are sums over the integers at
chosen centres and widths, where the library bounds them for all at once.
"""

from __future__ import annotations

import math
import struct
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any

from flint import arb

from .claims import bound, require
from .ideal import ball

UNIT = Fraction(1, 2**53)
GRID = Fraction(1, 2**64)


def nearest(size: Fraction, error: Fraction, count: int = 1) -> Fraction:
    """The error of a number after `count` more roundings to nearest."""
    return (size + error) / (1 - UNIT) ** count - size


def above(value: arb) -> Fraction:
    """A fraction that is at least |value|."""
    return Fraction(int((abs(value) * 2**200).upper().ceil().unique_fmpz() or 0), 2**200)


@cache
def logarithm() -> tuple[Fraction, Fraction, Fraction]:
    """The relative error of the kernel's multiple of ln 2, and the size and error of the rest."""
    quarter, half = 0.8408964152537146, math.sqrt(0.5)
    reach = slip = Fraction(0)
    for step, factor in enumerate([1.0, quarter, half, quarter * half]):
        slip = max(slip, above((arb(factor) * arb(2) ** (arb(step) / 4)).log()))
        for end in (step, step + 1):
            bits = (1023 << 52) + (end << 50) - int(0.168 * 2**52)
            product = Fraction(struct.unpack("d", struct.pack("Q", bits))[0]) * Fraction(factor)
            reach = max(reach, abs(product - 1) + product * UNIT)
    # In Estrin's scheme the term of f^i meets a sum at each of four levels, and the last product.
    # Each bit 2^j of i adds a product, and the 2^j - 1 roundings of that power of f.
    series = above(-(1 - ball(reach)).log() - sum(ball(reach**n / n) for n in range(1, 17)))
    for i in range(16):
        size, stored = reach ** (i + 1) / (i + 1), abs(Fraction(1 / (i + 1)) * (i + 1) - 1)
        series += nearest(size, size * stored, 5 + i)
    slip += nearest(Fraction(1), Fraction(0))
    multiple = nearest(Fraction(1), above(arb(math.log(2)) / arb(2).log() - 1))
    return multiple, above((1 - ball(reach)).log()) + slip, series + slip


def threshold_error(t: Fraction, penalty: Fraction, y: Fraction) -> Fraction:
    """How far binary64 can move a trial's threshold, at which -ln U = t + penalty - y."""
    multiple, rest, rest_error = logarithm()
    e = t + penalty - y
    once, twice = (nearest(Fraction(1), Fraction(0), count) for count in (1, 2))
    whole = e + rest + once
    first = nearest(y + whole, nearest(y, Fraction(0), 3) + whole * multiple)
    budget = nearest(y + e, first + rest_error + once)
    ratio = nearest(penalty, (penalty + rest + twice) * multiple + rest_error + twice)
    return budget + ratio + nearest(t, 2 * UNIT * (t + Fraction(1, 2)), 6)


@cache
def coefficients() -> list[Fraction]:
    """That error is linear: its constant, and its slopes in t, the penalty and y."""
    values = [threshold_error(*(Fraction(i == j) for j in range(3))) for i in range(-1, 3)]
    return [values[0], *(value - values[0] for value in values[1:])]


@dataclass(frozen=True)
class Base:
    """The half-Gaussian, the table's law, and the chance that a draw escapes."""

    ideal: list[arb]
    law: list[Fraction]
    escape: Fraction


def base_table(width: Fraction, plan: dict[str, Any]) -> Base:
    """Rebuilds the two tiers by the rule of docs/internals/proofs.md."""
    weights = [(-ball(x * x / (2 * width**2))).exp() for x in range(int(40 * width))]
    total = sum(weights, arb(0)) + arb(0).union(weights[-1])
    ideal = [weight / total for weight in weights]

    def floor(value: arb) -> int:
        return int(value.lower().floor().unique_fmpz() or 0)

    bits, kept = 8 * plan["coarse_bytes"] - 1, ideal[: int(14 * width) + 2]
    fine_bits = plan["weight_bits"] - bits
    coarse = [floor(p * 2**bits) * (x + 1 < plan["coarse_columns"]) for x, p in enumerate(kept)]
    escape = 2**bits - sum(coarse)
    pairs = zip(kept, coarse, strict=True)
    fine = [floor((p * 2**bits - a) / escape * 2**fine_bits) for p, a in pairs]
    fine[0] += 2**fine_bits - sum(fine)
    mixed = ((a << fine_bits) + escape * b for a, b in zip(coarse, fine, strict=True))
    law = [Fraction(weight, 2 ** plan["weight_bits"]) for weight in mixed]
    return Base(ideal, law + [Fraction(0)] * (len(ideal) - len(law)), Fraction(escape, 2**bits))


def errors(
    report: dict[str, Any], base: Base, center: Fraction, sigma: Fraction
) -> tuple[arb, arb, arb]:
    """The distance, chi-square and ratio that the worst roundings could give at these arguments."""
    least, most = Fraction(report["sigma_min"]), Fraction(report["sigma_max"])
    k = 2 ** report["plan"]["low_bits"]
    penalty = ball(sigma / least).log()
    constant, per_t, per_l, per_y = map(ball, coefficients())
    rows = []
    for z in range(-int(18 * sigma), int(18 * sigma) + 2):
        x = max(-z, z - 1) // k
        t, y = (z - center) ** 2 / (2 * sigma**2), (k * x) ** 2 / (2 * most**2)
        chance = (ball(y - t) - penalty).exp()
        gain = (constant + per_t * ball(t) + per_l * penalty + per_y * ball(y)).exp()
        table = ball(base.law[x]) / base.ideal[x]
        high = table * gain if chance * gain >= ball(GRID) else arb(0)
        low = table * (1 / gain - ball(GRID) / chance).max(arb(0))
        rows.append(((-ball(t)).exp(), abs(high - 1).max(abs(low - 1)), high))
    total = sum((weight for weight, _, _ in rows), arb(0))
    mean, square = (sum((w * gap**n for w, gap, _ in rows), arb(0)) / total for n in (1, 2))
    highest = max(high.upper() for _, _, high in rows)
    return mean / (1 - mean), square / (1 - mean) ** 2, highest / (1 - mean) - 1


def check(report: dict[str, Any]) -> None:
    """Raises FalseClaimError unless every bound holds. It takes time in proportion to sigma_max."""
    least, most = Fraction(report["sigma_min"]), Fraction(report["sigma_max"])
    plan, zero, one = report["plan"], Fraction(0), Fraction(1)
    constant, per_t, per_l, per_y = coefficients()
    # Counting roundings term by term is looser than the library's way, by less than a hundredth.
    bound(plan, "log2_rounding", ball(constant) * 0.99, 0.1)
    bound(plan, "log2_rounding_per_l", ball(per_l), 0.1)
    bound(plan, "log2_rounding_per_t", ball(per_t + max(per_y, zero)), 0.1)

    k = 2 ** plan["low_bits"]
    base = base_table(most / k, plan)
    points = [(c, s) for c in (zero, one / 3, one / 2) for s in (least, (least + most) / 2, most)]
    found = [errors(report, base, *point) for point in points]
    distance, square, ratio = (max(row[i].upper() for row in found) for i in range(3))
    by_pinsker = (square / 2).sqrt()
    bound(report, "log2_statistical_distance", distance.min(by_pinsker) * 0.99, 0.5)
    # The library takes the worst width for each base draw, so a wide range has more slack.
    bound(report, "log2_chi_square", square * 0.98, 1 if most < 1.5 * least else 8)
    bound(report, "log2_pointwise_excess", ratio * 0.99, 2)

    rate = base.ideal[0] * ball(least) * (2 * arb.pi()).sqrt() / (2 * k)
    require(abs(report["trials_per_sample"] * rate - 1) < 1e-12, "the number of trials")
    ripple = 2 * (-2 * arb.pi() ** 2 * ball(least) ** 2).exp()
    bound(report, "log2_timing_dependence", ripple + distance * 0.99, 0.5)
    p = ball(base.escape)
    batch = sum(
        (math.comb(1024, n) * p**n * (1 - p) ** (1024 - n) for n in range(33, 1025)), arb(0)
    )
    bound(report, "log2_overflow", batch * (1.5 + 1 / (1024 * rate)), 8)
    check_many(report)


def check_many(report: dict[str, Any]) -> None:
    """The figures for many draws, from those for one, which were rounded up by 10^-4 bits."""
    keys = ("statistical_distance", "chi_square", "pointwise_excess", "overflow")
    distance, square, ratio, overflow = (arb(2) ** (report[f"log2_{key}"] - 2e-4) for key in keys)
    draws, order = int(report["draws"]), report["renyi_order"]
    total = (draws * distance).min((draws * square / 2).sqrt()) + draws * overflow
    bound(report, "log2_statistical_distance_after_draws", total.min(arb(1)), 0.01)
    bound(report, "log2_overflow_after_draws", draws * overflow, 0.01)
    moment = 1 + math.comb(order, 2) * (1 + ratio) ** (order - 2) * square
    for key, count in ("log2_renyi_excess", 1), ("log2_renyi_excess_after_draws", draws):
        bound(report, key, (moment.log() * count / (order - 1)).expm1(), 0.01)
