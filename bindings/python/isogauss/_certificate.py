"""What is proved about a sampler."""

import json
import math
from fractions import Fraction
from typing import Any, SupportsIndex

from ._arguments import integer
from ._native import Gaussian, LatticeCertificate, PerCallGaussian
from ._table import Table


class _Figures:
    _json: str
    _report: str
    timing: str
    """What time and addresses reveal: "constant", "isochronous", "two-path" or "variable"."""
    log2_statistical_distance: float
    """A bound on one sample's distance from the uncut ideal law."""

    def __init__(self, native: Gaussian | PerCallGaussian | LatticeCertificate) -> None:
        self.__dict__.update(_native=native, _json=native.json(), _report=native.report())
        figures = self.to_dict().items()
        self.__dict__.update(item for item in figures if not isinstance(item[1], dict | list))

    def __getattr__(self, name: str) -> Any:
        # A nested figure is read afresh, so that changing it changes only the caller's copy.
        if name.startswith("_") or name not in (figures := self.to_dict()):
            raise AttributeError(f"the certificate has no figure {name!r}")
        return tuple(map(int, figures[name])) if name == "support" else figures[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.to_dict()]

    def __setattr__(self, name: str, value: object = None) -> None:
        raise AttributeError("a certificate cannot be changed")

    __delattr__ = __setattr__

    def __eq__(self, other: object) -> bool:
        # The report lacks some figures, such as the precision, and the JSON rounds the law.
        return (
            isinstance(other, _Figures)
            and self._report == other._report
            and self._json == other._json
            and getattr(self, "table", None) == getattr(other, "table", None)
        )

    def __hash__(self) -> int:
        return hash(repr(self))

    def to_dict(self) -> dict[str, Any]:
        """Every figure, with the keys of the JSON certificate."""
        figures: dict[str, Any] = json.loads(self._json)
        return figures

    def to_json(self) -> str:
        """Every figure, as one JSON object."""
        return self._json

    def __repr__(self) -> str:
        return self._report


class _TableFigures(_Figures):
    precision: int
    """The precision that was asked for, in bits."""
    table_bytes: int
    """The size of the tables."""
    random_bytes_per_sample: float
    """The mean use of the generator."""


class Certificate(_TableFigures):
    """Proven bounds for a DiscreteGaussian, given uniform random bytes. Print it for a report."""

    method: str
    """The method in use."""
    support: tuple[int, int]
    """The least and the greatest possible sample."""
    log2_tail_mass: float
    """A bound on the ideal mass outside the support. The distance includes it."""
    log2_removed_mass: float | None
    """A bound on the mass that the law's domain removes. No other figure includes it."""
    log2_max_relative_error: float | None
    """A bound on the relative error of one sample's probabilities, for a single table."""
    security_bits: float | None
    """The bits of security that the plan keeps over all the draws of a security goal."""
    privacy: dict[str, Any] | None
    """For a privacy budget: its "rho" and, if it has a delta, "epsilon" and the proven "delta"."""

    _native: Gaussian

    def __reduce__(self) -> tuple[Any, ...]:
        return _certify, (self._native.options(),)

    @property
    def table(self) -> Table | None:
        """The table that the samples follow exactly, if one was given."""
        text = dict(self._native.options()).get("table")
        return None if text is None else Table(text)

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


class PerCallCertificate(_TableFigures):
    """Proven bounds for a PerCallGaussian, at every centre and width. Print it for a report."""

    sigma_min: float
    """The least width that a call may give."""
    sigma_max: float
    """The greatest width that a call may give."""
    log2_timing_dependence: float
    """A bound on how far, relatively, the arguments can move a trial's chance of acceptance."""
    trials_per_sample: float
    """The mean number of trials."""
    method: str
    """The method in use."""

    _native: PerCallGaussian

    def __init__(self, native: PerCallGaussian) -> None:
        super().__init__(native)
        # JSON has no number for the logarithm of zero.
        if self.__dict__["log2_timing_dependence"] is None:
            self.__dict__["log2_timing_dependence"] = -math.inf

    def __reduce__(self) -> tuple[Any, ...]:
        return _certify_range, (self.sigma_min, self.sigma_max, self.precision, self.method)

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Version 0.1.0 pickled the figures themselves, and had one method.
        again = _certify_range(state["sigma_min"], state["sigma_max"], state["precision"])
        self.__dict__.update(again.__dict__ | state)

    def log2_statistical_distance_after(self, draws: SupportsIndex) -> float:
        """A bound on the distance of that many samples from ideal ones.

        Each one's centre and width may depend on the samples before it.
        """
        return self._native.distance_after(integer("draws", draws, 128))

    def log2_renyi_excess(self, order: SupportsIndex) -> float:
        """A bound on log2(R - 1), where R is one sample's Rényi divergence of that order."""
        return self.log2_renyi_excess_after(order, 1)

    def log2_renyi_excess_after(self, order: SupportsIndex, draws: SupportsIndex) -> float:
        """The same for that many samples together. A proof must add `log2_overflow_after`."""
        counts = integer("order", order, 32), integer("draws", draws, 128)
        return self._native.renyi_excess_after(*counts)

    def log2_overflow_after(self, draws: SupportsIndex) -> float:
        """A bound on the chance that that many samples exhaust a pool of full-precision draws."""
        return self._native.overflow_after(integer("draws", draws, 128))


# Stored pickles name these two functions, so they keep their names and arguments.
def _certify(options: list[tuple[str, str]]) -> Certificate:
    return Certificate(Gaussian(options))


def _certify_range(
    least: float, most: float, precision: int, method: str = "rejection"
) -> PerCallCertificate:
    options = [("precision", str(precision)), ("method", method)]
    return PerCallCertificate(PerCallGaussian(least, most, options))
