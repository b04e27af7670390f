"""What is proved about a sampler over a lattice."""

from typing import NoReturn, SupportsIndex

from ._arguments import integer
from ._certificate import _Figures
from ._native import LatticeCertificate as _Native


class LatticeCertificate(_Figures):
    """How far a sampler's vectors are from the ideal law, at any centre. Print it for a report.

    `log2_statistical_distance` is for one vector, and is the sum of the three terms.
    """

    method: str
    """The algorithm: "klein", "covariance", "gadget" or "trapdoor"."""
    log2_smoothing_error: float
    """A bound on the algorithm's own error, in exact arithmetic and with ideal draws."""
    log2_draw_error: float
    """A bound on the error of its draws over the integers."""
    log2_arithmetic_error: float
    """A bound on the effect of rounding."""
    draws_per_vector: int
    """The number of draws over the integers that a vector takes."""
    proven: list[str]
    """The terms that are proven. Any other is an estimate."""
    assumed: list[str]
    """What the figures rest on without proof."""

    _native: _Native

    def __reduce__(self) -> NoReturn:
        raise TypeError("a LatticeCertificate cannot be pickled or copied; use its to_dict()")

    def _after(self, draws: SupportsIndex) -> tuple[float, float, float, float]:
        return self._native.bounds_after(integer("draws", draws, 128))

    def log2_statistical_distance_after(self, draws: SupportsIndex) -> float:
        """A bound on the distance of that many vectors from ideal ones.

        Each one's centre may depend on the vectors before it.
        """
        return self._after(draws)[0]

    def log2_smoothing_error_after(self, draws: SupportsIndex) -> float:
        """The smoothing term of that many vectors."""
        return self._after(draws)[1]

    def log2_draw_error_after(self, draws: SupportsIndex) -> float:
        """The draw term of that many vectors."""
        return self._after(draws)[2]

    def log2_arithmetic_error_after(self, draws: SupportsIndex) -> float:
        """The arithmetic term of that many vectors."""
        return self._after(draws)[3]
