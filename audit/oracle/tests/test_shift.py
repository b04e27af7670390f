"""The certificates and the frozen streams of the per-call method `shift`."""

import hashlib
import io
import json
import math
import random
from fractions import Fraction
from pathlib import Path

import pytest
from flint import arb, ctx
from oracle.claims import FalseClaimError
from oracle.command import run
from oracle.ideal import ball
from oracle.shift import Shift, check_figures, check_laws, check_tables
from oracle.slope import HALF, QUARTER, normal

FALCON, LONG = ("1.2778", "1.8205"), ("2.2", "3.2", "128")
REQUESTS = [
    FALCON,
    LONG,
    ("1.1", "1.1"),
    ("3.25", "3.25", "128"),
    ("1.5", "5000"),
    ("2.3", str(2**40), "128"),
]
LINES = (Path(__file__).parents[2] / "frozen/streams.txt").read_text().splitlines()
FROZEN = [line for line in LINES if " shift " in line and "rng=shake256" in line]


def certificate(least, most, precision=None):
    options = ["--sigma-min", least, "--sigma-max", most, "--draws", "2^74", "--renyi", "513"]
    options += ["--precision", precision] if precision else []
    return json.loads(run("certify", "--method", "shift", "--json", *options))


@pytest.mark.parametrize("request_", REQUESTS, ids=str)
def test_every_figure_is_recomputed(request_):
    report = certificate(*request_)
    check_tables(report)
    check_figures(report)


@pytest.mark.parametrize(
    ("request_", "slack"),
    [(FALCON, 0.2), (LONG, 2.5), (("1.1", "1.1"), 0.2), (("4", "6"), 6)],
    ids=str,
)
def test_the_bounds_hold_for_exact_laws(request_, slack):
    least, most = map(float, request_[:2])
    arguments = [(0.5, least), (-1e9 - 0.3, (least + most) / 2), (5e-324, most)]
    check_laws(certificate(*request_), arguments, slack)


def test_the_density_gives_each_window_its_normal_mass():
    slope = Shift(certificate(*FALCON)).shifts
    with ctx.workprec(128):
        for x in (arb(-3), -QUARTER, 3 * QUARTER, arb(9)):
            first, steps = int(((x - HALF) / slope.grid).unique_fmpz()), 2**10
            places = (first + (2 * i + 1) * 2**49 // steps for i in range(steps))
            mass = sum(slope.density(slope.constant + at) for at in places) / (steps * slope.cell)
            assert abs(mass / normal(x, slope.v) - 1) < 1e-5


@pytest.mark.parametrize("request_", [FALCON, ("1.5", "5000"), LONG], ids=str)
def test_strides_keep_to_the_width_error(request_):
    shift, rng = Shift(certificate(*request_)), random.Random(1)
    allowed = shift.width_error()
    edges = [shift.least, math.nextafter(shift.least, math.inf), shift.most]
    for sigma in edges + [rng.uniform(shift.least, shift.most) for _ in range(2000)]:
        square = Fraction(shift.base) ** 2 + (shift.stride(sigma) * shift.w) ** 2
        assert abs(ball(square / Fraction(sigma) ** 2 - 1)) < allowed


def frozen_arguments(options):
    """Those of audit/frozen/src/case.rs."""
    least, most = float(options["sigma-min"]), float(options["sigma-max"])
    for i in range(int(options.get("count", 2500))):
        scale = 2 ** (i % 7 * 8)
        if "fixed" in options:
            whole = math.ceil(least) + i % (int(most) - math.ceil(least))
            first, second = (Fraction(pow(3, 100 + j, 2**128), 2**128) for j in (i, i + 1))
            yield (i - 1250) * scale + first, whole + second
        else:
            yield (i - 1250) / 7 * scale, min(least + (most - least) * (i % 11) / 10, most)


@pytest.mark.parametrize("line", FROZEN)
def test_a_frozen_stream_follows_from_its_bytes(line):
    digest, _, *words = line.split()
    options = dict(word.partition("=")[::2] for word in words)
    report = certificate(options["sigma-min"], options["sigma-max"], options.get("precision"))
    arguments = list(frozen_arguments(options))
    source = io.BytesIO(hashlib.shake_256(b"\7" + bytes(39)).digest(100 * len(arguments)))
    text = "".join(f"{z}\n" for z in Shift(report).replay(source.read, arguments))
    assert hashlib.shake_256(text.encode()).hexdigest(8) == digest


def figures(node):
    """Every bound of a certificate, with the object that holds it."""
    for key, value in node.items() if isinstance(node, dict) else enumerate(node):
        if isinstance(value, dict | list):
            yield from figures(value)
        elif str(key).startswith("log2_") and value is not None:
            yield node, key


def test_each_understated_figure_is_caught():
    report = certificate(*FALCON)
    found = list(figures(report))
    assert len(found) == 34
    for node, key in found:
        truth = node[key]
        node[key] -= 0.11
        with pytest.raises(FalseClaimError, match=f"understated: {key}"):
            check_figures(report)
        node[key] = truth


@pytest.mark.parametrize(
    ("path", "change", "message"),
    [
        (("base_sigma",), 0.01, "do not fit the kernel"),
        (("count_bits",), -2, "do not fit the kernel"),
        (("shifts", "offset"), 1, "the curve is not"),
        (("shifts", "curve", "peak"), 1, "the curve is not"),
        (("shifts", "slope", "leads", 1), -2, "the curve is not"),
        (("shifts", "slope", "terms", 7), 2, "the curve is not"),
        (("shifts", "slope", "rough_terms"), -2, "the curve is not"),
        (("shifts", "weights", 3), 1, "the planes"),
        (("shifts", "unit"), -100, "does not cover the gap"),
        (("counts", "phase"), 40, "is above|does not cover"),
        (("shifts", "entries", 2), -1, "understated: log2_overflow"),
        (("counts", "slots"), -2, "understated: log2_slot_overflow"),
    ],
    ids=str,
)
def test_a_planted_fault_in_the_plan(path, change, message):
    report = certificate(*FALCON)
    node = report["plan"]
    for key in path[:-1]:
        node = node[key]
    value = node[path[-1]]
    node[path[-1]] = str(int(value) + change) if isinstance(value, str) else value + change
    with pytest.raises(FalseClaimError, match=message):
        for check in check_tables, check_figures:
            check(report)


def test_a_spline_above_the_density_is_caught():
    slope = Shift(certificate(*FALCON)).shifts
    slope.weights[110] += 3
    assert "is above" in slope.misfit()


@pytest.mark.parametrize("key", ["statistical_distance", "chi_square", "pointwise_excess"])
def test_exact_laws_catch_a_wrong_theorem(key):
    report = certificate("1.1", "1.1")
    report[f"log2_{key}"] -= 1.5
    with pytest.raises(FalseClaimError, match=f"understated: log2_{key}"):
        check_laws(report, [(0.5, 1.1)], 0.2)
