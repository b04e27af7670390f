"""The certificates of the per-call method `rejection`."""

import json

import pytest
from oracle.claims import FalseClaimError
from oracle.command import run
from oracle.rejection import check


def certificate(least, most, draws="2^74"):
    options = ["--sigma-min", least, "--sigma-max", most, "--draws", draws, "--renyi", "513"]
    return json.loads(run("certify", "--method", "rejection", "--json", *options))


@pytest.mark.parametrize(
    "request_",
    [("1.2778", "1.8205"), ("1.2", "1.2"), ("4", "7.5"), ("1.2", "19.2", "2^40"), ("9", "12", "5")],
    ids=str,
)
def test_every_bound_is_recomputed(request_):
    check(certificate(*request_))


@pytest.mark.parametrize(
    ("key", "error"),
    [
        ("log2_rounding", 0.1),
        ("log2_rounding_per_l", 0.1),
        ("log2_rounding_per_t", 0.1),
        ("log2_statistical_distance", 0.5),
        ("log2_chi_square", 1),
        ("log2_pointwise_excess", 2),
        ("log2_timing_dependence", 0.5),
        ("log2_overflow", 8),
        ("log2_statistical_distance_after_draws", 0.01),
        ("log2_renyi_excess", 0.01),
        ("log2_renyi_excess_after_draws", 0.01),
    ],
)
def test_a_wrong_bound(key, error):
    report = certificate("1.2778", "1.8205")
    (report if key in report else report["plan"])[key] -= error
    with pytest.raises(FalseClaimError, match=f"understated: {key}"):
        check(report)


def test_a_table_with_too_few_bits():
    report = certificate("1.2778", "1.8205")
    report["plan"]["weight_bits"] -= 72
    with pytest.raises(FalseClaimError, match="understated"):
        check(report)
