"""What is proved about a sampler."""

import json
from fractions import Fraction
from typing import Any, SupportsIndex

from . import _native
from ._arguments import integer


class _Figures:
    timing: str
    """What time and addresses reveal: "constant", "isochronous", "two-path" or "variable"."""
    precision: int
    """The precision that was asked for, in bits."""
    log2_statistical_distance: float
    """A bound on one sample's distance from the uncut ideal law."""
    table_bytes: int
    """The size of the tables."""
    random_bytes_per_sample: float
    """The mean use of the generator."""

    def __init__(self, native: _native.Gaussian | _native.PerCallGaussian) -> None:
        self._json, self._report = native.json(), native.report()
        self.__dict__.update(self.to_dict())

    def to_dict(self) -> dict[str, Any]:
        """Every figure, with the keys of the JSON certificate."""
        figures: dict[str, Any] = json.loads(self._json)
        return figures

    def to_json(self) -> str:
        """Every figure, as one JSON object."""
        return self._json

    def __repr__(self) -> str:
        return self._report


class Certificate(_Figures):
    """Proven bounds for a DiscreteGaussian, given uniform random bytes. Print it for a report."""

    method: str
    """The method in use."""
    support: tuple[int, int]
    """The least and the greatest possible sample."""
    log2_tail_mass: float
    """A bound on the ideal mass outside the support. The distance includes it."""
    log2_max_relative_error: float | None
    """A bound on the relative error of one sample's probabilities, for a single table."""

    def __init__(self, native: _native.Gaussian) -> None:
        super().__init__(native)
        self._native = native
        self.support = native.support()

    def log2_statistical_distance_after(self, draws: SupportsIndex) -> float:
        """A bound on the distance of that many consecutive samples from independent ideal ones."""
        return self._native.distance_after(integer("draws", draws, 128))

    def log2_renyi_excess(self, order: SupportsIndex) -> float:
        """A bound on log2(R - 1), where R is one sample's Rényi divergence of that order.

        An argument over many samples must also count any `log2_batch_dependence`.
        """
        return self._native.renyi_excess(integer("order", order, 32))

    def pmf(self) -> dict[int, Fraction]:
        """The exact law of one sample, for a support of at most 2^20 values."""
        numerators, text = self._native.pmf()
        denominator = int(text)
        return {x: Fraction(int(numerator), denominator) for x, numerator in numerators}


class PerCallCertificate(_Figures):
    """Proven bounds for a PerCallGaussian, at every centre and width. Print it for a report."""

    sigma_min: float
    """The least width that a call may give."""
    sigma_max: float
    """The greatest width that a call may give."""
    log2_timing_dependence: float
    """A bound on how far, relatively, the arguments can move a trial's chance of acceptance."""
    trials_per_sample: float
    """The mean number of trials."""
