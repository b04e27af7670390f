# pip: opendp==0.16.* numpy
"""OpenDP's Gaussian mechanism on a vector of integers."""

import opendp.prelude as dp  # type: ignore[import-not-found]
from harness import WIDTHS, Case, serve

COUNT = 512


def case(name: str, sigma: float) -> Case:
    domain = dp.vector_domain(dp.atom_domain(T="i64"))
    mechanism = dp.m.make_gaussian(domain, dp.l2_distance(T="i64"), scale=sigma)
    zeros = [0] * COUNT
    return Case("OpenDP", name, COUNT, lambda: mechanism(zeros))


dp.enable_features("contrib")
# Its integers have at most 64 bits.
serve(case(name, sigma) for name, sigma in WIDTHS.items() if sigma < 2**60)
