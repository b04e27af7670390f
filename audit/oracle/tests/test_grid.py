"""Every method's certificates, over a grid of laws."""

from dataclasses import replace

import pytest
from flint import ctx
from oracle import claims
from oracle.command import RefusedError, Request, methods

NARROW = [
    Request("0.01"),
    Request("0.01", "1/2", 256),
    Request("0.01", "0.499", 8),
    Request("0.1", "-0.3", 64),
    Request("0.5", precision=8),
    Request("1", precision=256),
    Request("1.278", "1/2"),
    Request("1.55", "-7.5", 40),
    Request("3.19", precision=64),
    Request("3.2"),
    Request("3.2", precision=9),
    Request("3.2", "1/3", 192),
    Request("3.2", "2^126"),
    Request("2^1.5", "-1000000000000000000000000000000.25"),
    Request("4", "2^0.5", 100),
    Request("8", kind="s"),
    Request("10/3", "-1/7", kind="variance"),
    Request("6.108"),
    Request("9.5", "0.75"),
    Request("13", precision=256),
    Request("19"),
    Request("20", "1/2"),
    Request("52", "0.1", 32),
    Request("107", precision=8),
    Request("215"),
]
WIDE = [
    Request("19600"),
    Request("1.6e5", "1/2", 64),
    Request("1.55*2^23", "-1/3"),
    Request("2^27.29", precision=256),
    Request("2^37.33", "2^70.5", 8),
    Request("2^40"),
    Request("1e30", "0.3", 192, kind="variance"),
    Request("2^81", "-2^100", kind="s"),
    Request("2^120"),
    Request("2^120", "1/2", 8),
    Request("2^120", "1/3", 256),
]
# Each value of an exact law costs the oracle an exponential.
MAX_EXACT_SUPPORT = 12_000
# A decoder's law depends on the range that earlier samples left.
NO_EXACT_LAW = {"arithmetic-vartime"}
# `auto` gives the certificates of named methods again, and each is checked once.
CONFIRMED = set()


def audit(request):
    """Checks all that the command line will say about a request."""
    more = ["--draws", str(2**20 if request.precision > 20 else 3)]
    report = request.certificate(*more)
    key = (replace(request, method="auto"), str(report))
    if key in CONFIRMED:
        return
    low, high = map(int, report["support"])
    pmf = None
    if high - low < MAX_EXACT_SUPPORT and request.method not in NO_EXACT_LAW:
        pmf = request.pmf()
        report = request.certificate(*more, "--renyi", "2" if request.precision < 128 else "256")
    # The probabilities of the narrowest laws differ from 1 only after thousands of bits.
    with ctx.workprec(1024 + int(3 / float(request.ideal().variance))):
        claims.check(report, request.ideal(), request.precision, pmf)
    CONFIRMED.add(key)


@pytest.mark.parametrize("request_", NARROW + WIDE, ids=str)
def test_auto_serves_every_law(request_):
    audit(request_)


@pytest.mark.parametrize("method", [method for method in methods() if method != "auto"])
def test_each_method_on_the_laws_that_it_serves(method):
    served = 0
    for request in NARROW + (WIDE if method in claims.PLANS else []):
        request = replace(request, method=method)
        try:
            request.certificate()
        except RefusedError:
            continue
        try:
            audit(request)
        except claims.FalseClaimError as error:
            pytest.fail(f"{request}: {error}")
        served += 1
    assert served >= 3
