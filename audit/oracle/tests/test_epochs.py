"""`alias-2` and `spline`: their streams, their edges, and false certificates of them."""

import copy
import random

import pytest
from oracle import claims
from oracle.command import Request
from oracle.epochs import Alias2, Epochs
from oracle.planes import Table
from oracle.spline import Spline

NARROW = Request("9", "-1/3", 64, method="alias-2")
SMALL = Request("30", "0.3", method="spline")
WIDE = Request("7000", "1/3", method="spline")


def model(request, report):
    if request.method == "spline":
        return Epochs(report, Spline(report["plan"], claims.offsets(request.ideal())))
    return Epochs(report, Alias2(Table(report["plan"]["last"])))


@pytest.mark.parametrize(
    ("request_", "past_the_end"),
    [
        (NARROW, False),
        (Request("5.2", precision=8, method="alias-2"), True),
        (Request("7", "1/2", 256, method="spline"), False),
        (Request("3000", "-10.3", 72, method="spline"), True),
        (Request("2^40", method="spline"), False),
        (Request("2^80", "1/3", 200, method="spline"), False),
    ],
    ids=str,
)
def test_samples_follow_from_the_documented_bytes(request_, past_the_end, tmp_path):
    report, generator, entropy = request_.certificate(), random.Random(1), bytearray()
    epochs = model(request_, report)
    coarse = report["plan"].get("last", report["plan"])["coarse"]

    def read(count):
        chunk = bytearray(generator.randbytes(count))
        # Escapes are rare, so each batch gets some more: draws of 0 in the last column.
        for at in generator.sample(range(1024), 3) if count == epochs.mixture.batch_bytes else []:
            draw = bytes([len(coarse[0]) // 2 - 1]).ljust(len(coarse) - 1, b"\0")
            assert epochs.mixture.escapes(draw)
            chunk[at : 1024 * len(draw) : 1024] = draw
        entropy.extend(chunk)
        return bytes(chunk)

    count = epochs.samples + 2048 if past_the_end else 10240
    expected = epochs.replay(read, count)
    (tmp_path / "entropy").write_bytes(entropy)
    text = request_.run("sample", "--entropy", str(tmp_path / "entropy"), "-n", str(count))
    origin = claims.origin(request_.ideal())
    assert [int(x) - origin for x in text.split()] == expected


@pytest.mark.parametrize(
    ("sigma", "center", "precision", "bits", "limbs"),
    [
        ("6.6333", "-0.49", 72, 1, 2),
        ("1699", "0.37", 73, 9, 3),
        ("3397", "1/2", 136, 10, 3),
        ("6794", "-0.0004", 137, 11, 4),
        ("2^58", "1/2", 200, 56, 4),
        ("2^58.73", "0", 201, 57, 5),
    ],
)
def test_the_edges_of_cells_and_limbs(sigma, center, precision, bits, limbs):
    request = Request(sigma, center, precision, method="spline")
    report = request.certificate()
    assert (report["plan"]["cell_bits"], report["plan"]["curve"]["limbs"]) == (bits, limbs)
    claims.check(report, request.ideal(), precision, None)


@pytest.fixture(scope="module")
def reports():
    reports = {request: request.certificate("--draws", "1000000") for request in (NARROW, SMALL)}
    reports[WIDE] = WIDE.certificate()
    for request, report in reports.items():
        claims.check(report, request.ideal(), request.precision, None)
    return reports


def rejects(request, report, why, pmf=None):
    with pytest.raises(claims.FalseClaimError, match=why):
        claims.check(report, request.ideal(), request.precision, pmf)


@pytest.mark.parametrize(
    ("request_", "path", "change", "why"),
    [
        (NARROW, "log2_statistical_distance", -0.1, "understated: log2_statistical"),
        (NARROW, "log2_batch_dependence", -0.1, "understated: log2_batch"),
        (NARROW, "log2_batch_dependence", 0.3, "loose: log2_batch"),
        (NARROW, "pool.stages.2.entries", 1, "understated: log2_batch"),
        (NARROW, "pool.group_bytes", 32, "bytes of a group"),
        (SMALL, "log2_statistical_distance", -0.1, "understated: log2_statistical"),
        (SMALL, "log2_statistical_distance", 0.3, "loose: log2_statistical"),
        (SMALL, "log2_statistical_distance_after_draws", -0.1, "understated: .*after_draws"),
        (SMALL, "log2_batch_dependence", -0.1, "understated: log2_batch"),
        (SMALL, "log2_slot_overflow", -0.1, "understated: log2_slot"),
        (SMALL, "slots", -1, "understated: log2_slot"),
        (SMALL, "acceptance", 1e-9, "acceptance"),
        (SMALL, "batch_random_bytes", 1, "random bytes"),
        (SMALL, "table_bytes", 8, "table bytes"),
        (SMALL, "pool.stages.0.entries", -1, "understated: log2_batch"),
        (SMALL, "pool.stages.1.from", 1024, "schedule"),
        (SMALL, "pool.stages.2.groups", -1, "random bytes"),
        (SMALL, "plan.weights.3", 1, "planes"),
        (SMALL, "plan.heights.140", -1, "planes"),
        (SMALL, "plan.curve.peak", 1, "curve"),
        (SMALL, "plan.curve.rate", -1, "curve"),
        (SMALL, "plan.offset", 1, "curve"),
        (SMALL, "plan.phase", -3, "above the Gaussian|does not cover"),
        (SMALL, "plan.unit", -20, "does not cover"),
        (WIDE, "plan.unit", -20, "does not cover"),
    ],
    ids=str,
)
def test_a_planted_fault(reports, request_, path, change, why):
    holder = report = copy.deepcopy(reports[request_])
    *steps, key = (int(step) if step.isdigit() else step for step in path.split("."))
    for step in steps:
        holder = holder[step]
    old = holder[key]
    holder[key] = str(int(old) + change) if isinstance(old, str) else old + change
    rejects(request_, report, why)


def test_a_weight_that_is_one_too_great(reports):
    spline = model(WIDE, reports[WIDE]).mixture
    spline.weights[128 + 9] += 1
    assert "above the Gaussian" in spline.misfit()


def test_a_stage_with_too_few_groups(reports):
    report = copy.deepcopy(reports[SMALL])
    report["pool"]["stages"][2]["groups"] -= 1
    report["batch_random_bytes"] -= report["pool"]["group_bytes"]
    report["random_bytes_per_sample"] = report["batch_random_bytes"] / report["batch_samples"]
    rejects(SMALL, report, "understated: log2_batch")


def test_an_exact_law_that_is_not_the_plans(reports):
    pmf = SMALL.pmf()
    claims.check(reports[SMALL], SMALL.ideal(), SMALL.precision, pmf)
    # This is far too little for the distance to show.
    pmf.weights[1] += pmf.total >> 136
    pmf.weights[2] -= pmf.total >> 136
    rejects(SMALL, reports[SMALL], "exact law", pmf)
