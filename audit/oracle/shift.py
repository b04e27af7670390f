"""The certificate of the per-call method `shift`, from its range and its tables alone."""

from __future__ import annotations

import math
import struct
from collections import defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from itertools import count
from typing import NamedTuple

from flint import arb, ctx

from .claims import Json, bound, require
from .epochs import more_than
from .ideal import Gaussian, ball
from .planes import BATCH, POOL, ROW
from .slope import QUARTER, Slope, normal
from .spline import GROUP, Spline

# The bits that the library may give away, mostly on tails.
SLACK = 0.05
GUESS = 0x5FE6EB50C7B537A9
# A double, or a number in fixed point.
Argument = float | Fraction


class Gap(NamedTuple):
    distance: arb
    hellinger: arb
    ratio: arb


def ripple(variance: arb) -> arb:
    q = (-2 * arb.pi() ** 2 * variance).exp()
    return 2 * (q + q**4 + (q**9).union(q**9 / (1 - q)))


def guess(x: float) -> float:
    (bits,) = struct.unpack("Q", struct.pack("d", x))
    return float(struct.unpack("d", struct.pack("Q", GUESS - bits // 2))[0])


@cache
def root_error() -> arb:
    """How far, relatively, the square of the short form's root can be from σ² - σ0²."""
    down, up = 1 - arb(2) ** -53, 1 + arb(2) ** -53
    # Bounds on z = x·y². A step takes z to z·(3 - z)²/4, which rises to 1 and then falls.
    xs = [1 + i / 256 for i in range(769)]
    low = min(arb(x) * arb(guess(x + 1 / 256)) ** 2 for x in xs)
    high = max(arb(x + 1 / 256) * arb(guess(x)) ** 2 for x in xs)
    for _ in range(4):
        ends = [z * (3 - z * up**2) ** 2 / 4 * down**4 for z in (low, high)]
        low, high = ends[0].min(ends[1]), up**4 / down**2
    return (1 - low * down**5).max(high * up**5 - 1)


class Shift:
    """A certificate's tables, and the sum that draws make of them."""

    def __init__(self, report: Json) -> None:
        self.plan = plan = report["plan"]
        self.least: float = report["sigma_min"]
        self.most: float = report["sigma_max"]
        self.base: float = plan["base_sigma"]
        self.long: bool = plan["form"] == "long"
        self.w: int = 2 ** plan["count_bits"]
        self.unit = Fraction(1, 2 ** (128 if self.long else 50))
        self.shifts = Slope(plan["shifts"], self.base, plan["grid_bits"])
        self.counts = plan["counts"] and Spline(plan["counts"], Gaussian(arb(self.w) ** 2, arb(0)))
        self.splines: list[Spline] = [self.shifts, *([self.counts] if self.counts else [])]

    def fits_the_kernel(self) -> bool:
        if not (1.1 <= self.base <= min(self.least, 3.25)):
            return False
        if self.plan["grid_bits"] != (72 if self.long else 50):
            return False
        if not self.counts:
            return self.base == self.most and self.w == 1
        farthest = max(map(abs, self.counts.ends()))
        return bool(1.25 * self.most <= self.w and farthest < 2 ** (62 if self.long else 30))

    def stride(self, sigma: Argument) -> Fraction:
        """K. A root in fixed point is exact here, where the kernel's last bit can differ."""
        if isinstance(sigma, float) and not self.long:
            x = (sigma - self.base) * (sigma + self.base)
            y = guess(x)
            for _ in range(4):
                y *= 1.5 - 0.5 * x * y * y
            return Fraction(round(Fraction(x * y) * 2**62 / self.w), 2**62)
        square = Fraction(sigma) ** 2 - Fraction(self.base) ** 2
        exact = Fraction(math.isqrt(int(square * 4**136)), self.w * 2**136)
        return exact if self.long else Fraction((exact * 2**63 + 1) // 2, 2**62)

    def moved(self, center: Argument, stride: Fraction, n: int) -> Fraction:
        """c + K·n, rounded as docs/internals/streams.md says."""
        units = Fraction(center) / self.unit
        nearest = round(units) if isinstance(center, float) else (2 * units + 1) // 2
        nudge = -Fraction(n < 0, 2**192) if self.long else self.unit / 2
        return (nearest + (stride * n + nudge) // self.unit) * self.unit

    def center_error(self) -> arb:
        return ball(self.unit * (Fraction(3, 2) if self.long else 1))

    def width_error(self) -> arb:
        least = arb(self.least)
        exact = (self.w / least) ** 2 / 2**250 + 3 / (least * 2**136)
        a = self.w / (least * 2**63)
        rounded = root_error() * (1 - (arb(self.base) / self.most) ** 2) + a * (3 + a)
        return exact if self.long else exact + rounded

    def steps(self) -> dict[str, Gap]:
        """The steps of Theorem 12."""
        v, kappa, zeta = self.shifts.v, self.shifts.grid_error(), self.center_error()
        gamma, quarter, u = ripple(v), ripple(4 * v), 4 * arb.pi() ** 2
        xi = 2 * ripple(arb(1)) * u * (6 + u) / (1 - ripple(arb(1)))
        p, reach = normal(3 * QUARTER, v) / (1 + gamma), self.shifts.reach + 1
        delta = gamma + (gamma + quarter) / p

        def spline(table: Spline, surplus: arb) -> Gap:
            lack = table.distance()
            slip = lack + surplus
            ratio = slip / (table.escape - slip)
            return Gap((slip + lack) / 2, (ratio * slip).sqrt() + lack.sqrt(), ratio)

        def path(speed: arb, farthest: arb) -> Gap:
            return Gap(speed / 2, speed / 2, (speed + farthest).expm1())

        steps = {
            "shifts": spline(self.shifts, 2 * kappa + quarter),
            "grid": Gap(kappa, 2 * kappa, kappa),
            "smoothing": Gap(
                (gamma / (p * (2 - p)).sqrt() + quarter) / 2,
                (gamma + quarter) / ((2 - delta) * p.sqrt()),
                delta,
            ),
            "center": path(zeta * ((1 + xi) / v).sqrt(), zeta * reach / v),
        }
        if not self.counts:
            return steps
        omega = self.width_error()
        beta = ripple(v * (self.w / arb(self.most)) ** 2 / (1 + omega))
        beta, rate = 2 * beta / (1 - beta), omega / (1 - omega)
        far = reach / self.base + arb(max(map(abs, self.counts.ends()))) / self.w
        return {
            "counts": spline(self.counts, arb(0)),
            **steps,
            "convolution": Gap(beta, 2 * beta, beta),
            "width": path(rate * (3 + xi).sqrt() / 2, rate * (1 + omega) * far**2 / 2),
        }

    def exact_errors(self, center: float, sigma: float) -> tuple[arb, arb, arb]:
        """The distance, chi-square and ratio of a draw, if the splines meet their targets exactly.

        Its sums run a little past the sampler's reach. The time is in proportion to w.
        """
        shifts, stride = self.shifts, self.stride(sigma)
        low, high = self.counts.ends() if self.counts else (0, 0)
        reach, whole = (
            int(float(shifts.reach)) + 2,
            shifts.beyond(QUARTER) + shifts.beyond(-QUARTER),
        )
        law: defaultdict[int, arb] = defaultdict(arb)
        for n in range(low, high + 1):
            chance = self.counts.ideal.probability(n) if self.counts else arb(1)
            moved = self.moved(center, stride, n)
            # The window of `middle` holds the splice.
            middle = math.floor(moved + Fraction(3, 4))
            x = ball(middle - moved)
            masses = {i: normal(x + i, shifts.v) for i in range(-reach, reach + 1) if i}
            masses[0] = whole - sum(masses.values(), arb(0))
            for i, mass in masses.items():
                law[middle + i] += chance * mass
        ideal = Gaussian(arb(sigma) ** 2, arb(center))
        pairs = [(p, ideal.probability(z)) for z, p in law.items()]
        distance = sum((abs(p - q) for p, q in pairs), arb(0)) / 2
        square = sum(((p - q) ** 2 / q for p, q in pairs), arb(0))
        return distance, square, max((p / q - 1).upper() for p, q in pairs)

    def replay(
        self, read: Callable[[int], bytes], arguments: list[tuple[Argument, Argument]]
    ) -> Iterator[int]:
        """The samples that a source's bytes give for these centres and widths."""
        streams = [batches(spline, read) for spline in self.splines]
        stride = cache(self.stride)
        for start in range(0, len(arguments), BATCH):
            ys = [Fraction(y, 2 ** self.plan["grid_bits"]) for y in next(streams[0])]
            if self.long:
                ys = [y + int.from_bytes(read(8)[:7], "little") * self.unit for y in ys]
            ns = next(streams[1]) if self.counts else [0] * BATCH
            for (center, sigma), y, n in zip(arguments[start:], ys, ns, strict=False):
                yield math.floor(self.moved(center, stride(sigma), n) + y + Fraction(1, 2))


def batches(spline: Spline, read: Callable[[int], bytes]) -> Iterator[list[int]]:
    """A spline's offsets, 1,024 at a time, unless a batch is thrown away or a pool overflows."""
    stages = dict(zip((0, 1, 8), spline.plan["entries"], strict=True))
    pool: list[int] = []
    for batch in count():
        if batch % 64 == 0:
            pool, used = [], 0
        while len(pool) < stages.get(batch % 64, 0):
            pool += spline.entries(read(spline.group_bytes))
        planes, offsets = read(spline.batch_bytes), [0] * BATCH
        for at in sorted(range(BATCH), key=lambda at: at % ROW):
            draw = planes[at::BATCH]
            offsets[spline.place(at)] = spline.offset(draw, pool[used])
            used += spline.escapes(draw)
        yield offsets


def check_tables(report: Json) -> None:
    """Raises FalseClaimError unless both splines meet the hypotheses of Theorem 11."""
    shift = Shift(report)
    require(shift.fits_the_kernel(), "the constants do not fit the kernel")
    for spline in shift.splines:
        require(spline.planes_give_the_weights(), "the planes do not give the weights")
        require(spline.curve_is_the_law(), "the curve is not the density")
        misfit = spline.misfit()
        require(misfit is None, str(misfit))


def check_figures(report: Json) -> None:
    """Raises FalseClaimError unless every figure follows from the tables."""
    shift, plan = Shift(report), report["plan"]
    bound(plan, "log2_center_error", shift.center_error(), SLACK)
    if shift.counts:
        bound(plan, "log2_width_error", shift.width_error(), SLACK)
    steps = shift.steps()
    require([step["step"] for step in plan["steps"]] == list(steps), "the list of steps")
    for step in plan["steps"]:
        for name, value in steps[step["step"]]._asdict().items():
            bound(step, f"log2_{name}", value, SLACK)

    spoilt = overflow = arb(0)
    for spline in shift.splines:
        first, second, third = spline.plan["entries"]
        require(POOL <= first <= second <= third <= 256, "the pool's stages")
        spoilt += more_than(POOL, BATCH, spline.escape)
        overflow += more_than(second, 8 * BATCH, spline.escape)
        overflow += more_than(third, 64 * BATCH, spline.escape)
        overflow += 64 * more_than(255, BATCH, spline.escape)
        slots = more_than(spline.plan["slots"], GROUP, spline.undecided())
        bound(spline.plan, "log2_slot_overflow", slots, SLACK)
        require(abs(spline.acceptance() - spline.plan["acceptance"]) < 1e-9, "the acceptance")
    drift, overflow = spoilt / (1 - spoilt), overflow / (1 - spoilt)

    distance = sum((gap.distance for gap in steps.values()), arb(0))
    ratio = math.prod((1 + gap.ratio for gap in steps.values()), start=arb(1)) - 1
    square = ((2 + ratio) * sum((gap.hellinger for gap in steps.values()), arb(0))) ** 2
    draws, order = int(report["draws"]), report["renyi_order"]

    def distance_after(n: int) -> arb:
        return ((n * distance).min((n * square / 2).sqrt()) + n * (drift + overflow)).min(arb(1))

    moment = 1 + math.comb(order, 2) * (1 + ratio) ** (order - 2) * square
    divergence = (moment.log() + order * drift.log1p()) / (order - 1)
    for key, truth in {
        "statistical_distance": distance_after(1),
        "pointwise_excess": ratio,
        "chi_square": square,
        "drift": drift,
        "overflow": overflow,
        "statistical_distance_after_draws": distance_after(draws),
        "renyi_excess": divergence.expm1(),
        "renyi_excess_after_draws": (draws * divergence).expm1(),
        "overflow_after_draws": (draws * overflow).min(arb(1)),
    }.items():
        # An infinite bound is null too.
        if report[f"log2_{key}"] is not None or not truth > arb(2) ** 2**32:
            bound(report, f"log2_{key}", truth, 2 * SLACK)
    require(report["log2_statistical_distance"] <= -report["precision"], "the precision")


def check_laws(report: Json, arguments: list[tuple[float, float]], slack: float) -> None:
    """The bounds hold at each centre and width, and one of them comes within `slack` bits."""
    shift = Shift(report)
    with ctx.workprec(320):
        found = [shift.exact_errors(center, sigma) for center, sigma in arguments]
    distance, square, ratio = (max(row[i].upper() for row in found) for i in range(3))
    bound(report, "log2_statistical_distance", distance, slack)
    bound(report, "log2_chi_square", square, None)
    bound(report, "log2_pointwise_excess", ratio, None)
