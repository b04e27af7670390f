"""Compares each claim of a certificate with the figure that the oracle finds."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from flint import arb

from .epochs import Alias2, Epochs, Mixture, more_than
from .ideal import Comparison, Gaussian, Pmf, ball, smoothing
from .planes import BATCH, Table
from .spline import Spline
from .splits import Splits
from .tree import Tree
from .ziggurat import Partition

Json = dict[str, Any]

# No precision needs a bound below 2^this, so such a bound may be as loose as it likes.
NEGLIGIBLE = -280
# The bits that a geometric series gives away on a tail, which matters only at low precision.
TAIL_SLACK = 0.25


class FalseClaimError(Exception):
    """The certificate says something that the oracle cannot confirm."""


def require(condition: bool, claim: str) -> None:
    if not condition:
        raise FalseClaimError(claim)


def bound(report: Json, key: str, truth: arb, slack: float | None) -> None:
    """The figure under `key` is at least log2(truth), and at most `slack` bits more."""
    claim = report[key]
    figures = f"{key} is {claim}, against {(truth.log() / arb(2).log()).str(10)}"
    if claim is None:
        require(truth.is_zero(), figures)
        return
    require(truth <= arb(2) ** arb(claim), f"understated: {figures}")
    if slack is not None and claim > NEGLIGIBLE:
        require(arb(2) ** arb(claim - slack) <= truth, f"loose: {figures}")


@dataclass(frozen=True)
class Derived:
    """What a plan proves without the exact law."""

    distance: arb
    dependence: arb


def origin(ideal: Gaussian) -> int:
    return int((ideal.center + arb(1) / 2).floor().unique_fmpz() or 0)


def offsets(ideal: Gaussian) -> Gaussian:
    return Gaussian(ideal.variance, ideal.center - origin(ideal))


def check_draw(draw: Json, ideal: Gaussian) -> tuple[Table | Tree, Pmf, arb]:
    """A draw's table, its law and its distance, all from the planes or the leaves."""
    for key, value in ("variance", ideal.variance), ("center", ideal.center):
        require(abs(ball(Fraction(draw[key])) - value) < arb(10) ** -90, f"a draw's {key}")
    table = Tree(draw) if "circuit" in draw else Table(draw)
    pmf = table.pmf()
    weights = {x: int(w) for x, w in enumerate(draw["weights"], draw["first"]) if int(w)}
    stated = Pmf(weights, int(draw["denominator"]))
    require(pmf.fractions() == stated.fractions(), "the planes or leaves do not give the weights")
    return table, pmf, Comparison(pmf, ideal).distance()


@dataclass(frozen=True)
class Link:
    """What is proved about one draw of a chain, or about a whole chain."""

    low: int
    high: int
    distance: arb
    smoothing: arb
    dependence: arb
    batch_bytes: int


def table_link(draw: Json, ideal: Gaussian) -> Link:
    table, pmf, distance = check_draw(draw, ideal)
    ends = min(pmf.weights), max(pmf.weights)
    return Link(*ends, distance, arb(0), table.overflow(), table.batch_bytes)


def shuffled_link(draw: Json, ideal: Gaussian) -> Link:
    """A chain of alias draws, and four bytes of key for each sample."""
    link = chain(draw, ideal, table_link)
    return replace(link, batch_bytes=link.batch_bytes + 4 * BATCH)


def chain(plan: Json, ideal: Gaussian, link: Callable[[Json, Gaussian], Link]) -> Link:
    """Derives the widths from the law and the multipliers, and adds up the chain's errors."""
    multipliers = plan["multipliers"]
    gain = 0
    for k in [0, *multipliers]:
        gain = k * k * gain + 1
    # The last draw's width is a free choice only where it differs from the base.
    if plan["last"]["variance"] == plan["base"]["variance"]:
        base = last = ideal.variance / gain
    else:
        last = ball(Fraction(plan["last"]["variance"]))
        base = (ideal.variance - last) / (gain - 1)
    draws = [(last, link(plan["last"], Gaussian(last, ideal.center)))]
    if multipliers:
        draws[:0] = [(base, link(plan["base"], Gaussian(base, arb(0))))] * len(multipliers)

    variance, total = draws[0]
    for k, (own, draw) in zip(multipliers, draws[1:], strict=True):
        step = smoothing(own, variance, k)
        variance = own + k * k * variance
        total = Link(
            k * total.low + draw.low,
            k * total.high + draw.high,
            total.distance + draw.distance + step,
            total.smoothing + draw.smoothing + step,
            total.dependence + draw.dependence,
            total.batch_bytes + draw.batch_bytes,
        )
    return total


def check_chain(report: Json, ideal: Gaussian) -> Derived:
    """Holds the certificate to its chain, whose draws may be shuffled chains themselves."""
    link = shuffled_link if report["method"] == "shuffled" else table_link
    total = chain(report["plan"], offsets(ideal), link)
    support = [str(origin(ideal) + x) for x in (total.low, total.high)]
    require(report["support"] == support, "the support")
    require(report["batch_samples"] == BATCH, "the batch")
    require(report["batch_random_bytes"] == total.batch_bytes, "the random bytes")
    bound(report, "log2_smoothing_error", total.smoothing, 0.01)
    # The union bound exceeds the binomial tail by about exp(the mean number of escapes). It is
    # at least mean^33/2^124, so that factor passes 8 bits only at the lowest precisions.
    mean = 2 ** (((report["log2_batch_dependence"] or NEGLIGIBLE) + 124) / 33)
    bound(report, "log2_batch_dependence", total.dependence, max(8, 1.45 * mean))
    bound(report, "log2_statistical_distance", total.distance, TAIL_SLACK)
    return Derived(total.distance, total.dependence)


def check_arithmetic(report: Json, ideal: Gaussian) -> Derived:
    """Derives the distance from the decoder's splits."""
    tree, start = Splits(report["plan"]), origin(ideal)
    low, high = (int(end) - start for end in report["support"])
    require(low <= tree.least() and high == tree.first + len(tree.splits) - 1, "the support")
    distance = Comparison(tree.pmf(), offsets(ideal)).distance() + tree.rounding()
    bound(report, "log2_statistical_distance", distance, TAIL_SLACK)
    return Derived(distance, arb(0))


def check_ziggurat(report: Json, ideal: Gaussian) -> Derived:
    """Derives the distance from the rectangles."""
    partition = Partition(report["partition"], ideal)
    require(partition.covers_the_curve(), "the rectangles do not fit the curve")
    last = partition.rows[-1].width - 1
    require(report["support"] == [str(origin(ideal) + x) for x in (-last, last)], "the support")
    bound(report, "log2_statistical_distance", partition.distance(), TAIL_SLACK)
    return Derived(partition.distance(), arb(0))


def check_epochs(report: Json, mixture: Mixture, escape: arb, acceptance: arb) -> arb:
    """Holds the certificate to its pool's schedule, and returns an epoch's dependence."""
    epochs = Epochs(report, mixture)
    require(epochs.is_well_formed(), "the pool's schedule")
    require(report["pool"]["group_bytes"] == mixture.group_bytes, "the random bytes of a group")
    size = epochs.random_bytes()
    require(report["batch_random_bytes"] == size, "the random bytes")
    require(report["random_bytes_per_sample"] == size / epochs.samples, "the random bytes")
    overflow = epochs.overflow(escape, acceptance)
    bound(report, "log2_batch_dependence", overflow, TAIL_SLACK)
    return overflow


def check_alias2(report: Json, ideal: Gaussian) -> Derived:
    """Derives the distance from the two tiers, and the dependence from the schedule."""
    draw = report["plan"]["last"]
    link, table = table_link(draw, offsets(ideal)), Table(draw)
    require(not report["plan"]["multipliers"], "a single table")
    support = [str(origin(ideal) + x) for x in (link.low, link.high)]
    require(report["support"] == support, "the support")
    bound(report, "log2_statistical_distance", link.distance, TAIL_SLACK)
    return Derived(
        link.distance, check_epochs(report, Alias2(table), table.escape_chance(), arb(1))
    )


def check_spline(report: Json, ideal: Gaussian) -> Derived:
    """Checks the hypothesis of the spline's theorem, and derives all that follows from it."""
    spline = Spline(report["plan"], offsets(ideal))
    require(spline.planes_give_the_weights(), "the planes do not give the weights and heights")
    require(spline.curve_is_the_law(), "the curve is not the law's")
    if misfit := spline.misfit():
        raise FalseClaimError(misfit)
    require(report["support"] == [str(origin(ideal) + x) for x in spline.ends()], "the support")
    require(report["table_bytes"] == 5 * (32 + 256) + 24 * spline.limbs, "the table bytes")
    distance, acceptance = spline.distance(), spline.acceptance()
    bound(report, "log2_statistical_distance", distance, TAIL_SLACK)
    # The certificate's bound on the tail is a little greater, and it prints a double.
    require(-1e-15 < acceptance - report["acceptance"] < 0.01, "the acceptance")
    overflow = more_than(report["slots"], spline.trials, spline.undecided())
    bound(report, "log2_slot_overflow", overflow, 0.01)
    require(report["log2_slot_overflow"] <= -max(64, report["precision"]), "too few slots")
    stated = acceptance.min(arb(report["acceptance"]))
    return Derived(distance, check_epochs(report, spline, spline.escape, stated))


# The methods whose table proves their distance. Any other is judged by its exact law alone.
PLANS: dict[str, Callable[[Json, Gaussian], Derived]] = {
    "alias": check_chain,
    "alias-2": check_alias2,
    "spline": check_spline,
    "convolution": check_chain,
    "knuth-yao": check_chain,
    "shuffled": check_chain,
    "arithmetic-vartime": check_arithmetic,
    "ziggurat": check_ziggurat,
    "ziggurat-simple": check_ziggurat,
    "ziggurat-two-path": check_ziggurat,
    "ziggurat-vartime": check_ziggurat,
}

# The methods whose distance is read off their exact law, so that it must be tight.
TIGHT = {"alias", "alias-2", "cdt", "cdt-vartime"}


def check(report: Json, ideal: Gaussian, precision: int, pmf: Pmf | None) -> None:
    """Raises FalseClaimError unless every figure in `report` is confirmed."""
    require(report["log2_statistical_distance"] <= -precision, "the precision is not met")
    low, high = map(int, report["support"])
    bound(report, "log2_tail_mass", ideal.tail(low, high), TAIL_SLACK)

    method = report["method"]
    if method == "spline" and ideal.variance < 44:
        method = "alias-2"
    plan = PLANS.get(method)
    derived = plan(report, ideal) if plan else None
    if pmf is not None:
        require(sum(pmf.weights.values()) == pmf.total, "the probabilities do not add up to 1")
        first, last = min(pmf.weights), max(pmf.weights)
        if method == "spline":
            # Its support is whole cells, whose last values may have no weight.
            require(low <= first and last <= high, "the support")
            spline = Spline(report["plan"], offsets(ideal))
            require(spline.allows(pmf, origin(ideal)), "the exact law is not the plan's")
        else:
            require((first, last) == (low, high), "the support")
        exact = Comparison(pmf, ideal)
        tight = method in TIGHT
        bound(report, "log2_statistical_distance", exact.distance(), TAIL_SLACK if tight else None)
        if report["log2_max_relative_error"] is not None:
            bound(report, "log2_max_relative_error", exact.relative_error(), 0.1 if tight else None)
        if "renyi_order" in report:
            bound(report, "log2_renyi_excess", exact.renyi_excess(report["renyi_order"]), 1)
        derived = derived or Derived(exact.distance(), arb(0))
    if derived is None:
        raise FalseClaimError("there is neither an exact law nor a plan to check")

    if "draws" in report:
        draws = int(report["draws"])
        # The run may start on the last sample of a batch.
        batches = 1 + -(-(draws - 1) // (report["batch_samples"] or 1)) if draws > 1 else 0
        total = (draws * derived.distance + batches * derived.dependence).min(arb(1))
        bound(report, "log2_statistical_distance_after_draws", total, 1 if plan else None)
