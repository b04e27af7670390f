"""Gaussians over a lattice, and with a covariance."""

from collections.abc import Callable
from functools import partial
from typing import Any, SupportsIndex

from numpy.typing import ArrayLike

from . import _arguments, _arrays, _native, _vectors
from ._arguments import Number, Secret, Seed
from ._arrays import Array, Shape
from ._lattice_certificate import LatticeCertificate
from ._lazy import lazy
from ._vectors import NO_CENTERS, NO_COSETS, Matrix


class _LatticeDraws:
    _stream: _native.LatticeSampler
    dimension: int
    """The length of a vector."""

    def sample(
        self,
        size: Shape | None = None,
        *,
        center: ArrayLike | None = None,
        coset: ArrayLike | None = None,
    ) -> Array:
        """Draw int64 vectors, in an array of the shape `size` plus one axis for their entries.

        `center` is a real vector, and the origin by default. `coset` is an integer vector, and the
        samples are then in it plus the lattice. Either may have a row for each sample, and with no
        `size` there is one sample for each row. Both are secret, but reading anything other than an
        array of float64 or int64 is not constant time.
        """
        centers, wholes = (None, None) if center is None else _vectors.centers(center)
        cosets = None if coset is None else _vectors.words("coset", coset)
        out = _vectors.output(size, self.dimension, center=centers, coset=cosets)
        if wholes is not None:
            cosets = -wholes if cosets is None else cosets - wholes
        self._stream.fill(
            _arrays.raw(out),
            _vectors.spread(NO_CENTERS if centers is None else centers, out),
            _vectors.spread(NO_COSETS if cosets is None else cosets, out),
        )
        if wholes is not None:
            out += wholes
        return out


class LatticeGaussian(_LatticeDraws):
    """The discrete Gaussian on a lattice or its cosets, by Klein's algorithm.

    The rows of `basis` are independent integer vectors, in an array, a list or a Sage matrix. Give
    one of `sigma`, `variance` and `s`. Sigma must be at least 1.5 times the greatest Gram-Schmidt
    norm. `secret_basis=(least, most)` declares the basis secret, and gives a public range for sigma
    over those norms. A basis that rounding leaves fewer than `precision` bits, by default 24, is
    refused. A long set-up calls `progress` with the share that is done.

    `sample` is keyed by the operating system, and is safe across threads and `fork`. Pickling
    stores the arguments and no random state, and is refused for a secret basis.
    """

    def __init__(
        self,
        basis: Matrix,
        *,
        sigma: Number | None = None,
        variance: Number | None = None,
        s: Number | None = None,
        secret_basis: tuple[float, float] | None = None,
        precision: SupportsIndex | None = None,
        backend: str = "auto",
        progress: Callable[[float], object] | None = None,
    ) -> None:
        rows = _vectors.words("the basis", _vectors.matrix("basis", basis))
        width = _arguments.law(sigma, variance, s, None)
        options = [*width, *_arguments.counts(precision=precision), ("backend", backend)]
        if secret_basis is not None:
            if not isinstance(secret_basis, tuple | list) or len(secret_basis) != 2:
                raise TypeError("secret_basis must be the public range of widths, as (least, most)")
            options.append(("secret_basis", ":".join(str(float(x)) for x in secret_basis)))
        self.rank: int = rows.shape[0]
        """The number of basis vectors."""
        self.dimension = rows.shape[1]
        self._native = _native.LatticeGaussian(_arrays.raw(rows), self.dimension, options, progress)
        self._width, self._basis = dict(width), None if secret_basis else rows.copy()

    @lazy
    def _stream(self) -> _native.LatticeSampler:
        return self.sampler()._stream

    @lazy
    def certificate(self) -> LatticeCertificate:
        """What is proved about the samples."""
        return LatticeCertificate(self._native.certificate())

    def sampler(
        self, seed: Seed = None, *, stream: SupportsIndex = 0, rng: str = "aes256"
    ) -> "LatticeSampler":
        """A sampler with a keystream of its own, as from `DiscreteGaussian.sampler`.

        A seed that is known or used twice reveals a secret basis.
        """
        source = _arguments.source(seed, stream, rng)
        return LatticeSampler(self._native.sampler(*source), self.dimension)

    @property
    def center_limit(self) -> float:
        """The greatest magnitude of an entry of a centre or a coset."""
        return float(self.certificate.center_limit)

    @property
    def backend(self) -> str:
        """The back end in use."""
        return self._native.backend()

    def __reduce__(self) -> tuple[Any, ...]:
        if self._basis is None:
            raise TypeError("a LatticeGaussian with a secret basis cannot be pickled or copied")
        named: dict[str, Any] = {"precision": self.certificate.precision, **self._width}
        return partial(type(self), **named), (self._basis,)

    def __repr__(self) -> str:
        [(name, width)] = self._width.items()
        return (
            f"<LatticeGaussian of rank {self.rank} in dimension {self.dimension}, {name}={width}>"
        )


class LatticeSampler(_LatticeDraws, Secret):
    """A stream of vectors, from `LatticeGaussian.sampler`. Threads and `fork`: see Sampler."""

    def __init__(self, stream: _native.LatticeSampler, dimension: int) -> None:
        self._stream, self.dimension = stream, dimension


class _MultivariateDraws:
    _stream: _native.MultivariateSampler
    dimension: int
    """The length of a vector."""

    def sample(self, size: Shape | None = None, *, center: ArrayLike | None = None) -> Array:
        """Draw int64 vectors, with `size` and `center` as for `LatticeGaussian.sample`."""
        centers, wholes = (None, None) if center is None else _vectors.centers(center)
        out = _vectors.output(size, self.dimension, center=centers)
        rows = _vectors.spread(NO_CENTERS if centers is None else centers, out)
        self._stream.fill(_arrays.raw(out), rows)
        if wholes is not None:
            out += wholes
        return out


class MultivariateGaussian(_MultivariateDraws):
    """The discrete Gaussian on the integer vectors whose covariance parameter is given.

    `covariance` is a symmetric, positive definite matrix, in an array, a list or a Sage matrix. Its
    entries become the nearest floats. Eigenvalues of 2.25 or more are always wide enough. For the
    other arguments, threads and pickling, see LatticeGaussian.
    """

    def __init__(
        self,
        covariance: Matrix,
        *,
        precision: SupportsIndex | None = None,
        backend: str = "auto",
        progress: Callable[[float], object] | None = None,
    ) -> None:
        self._rows = _vectors.doubles(
            "covariance", _vectors.matrix("covariance", covariance)
        ).copy()
        options = [*_arguments.counts(precision=precision), ("backend", backend)]
        self.dimension = self._rows.shape[1]
        memory = _arrays.raw(self._rows)
        self._native = _native.MultivariateGaussian(memory, self.dimension, options, progress)

    @lazy
    def _stream(self) -> _native.MultivariateSampler:
        return self.sampler()._stream

    @lazy
    def certificate(self) -> LatticeCertificate:
        """What is proved about the samples."""
        return LatticeCertificate(self._native.certificate())

    def sampler(
        self, seed: Seed = None, *, stream: SupportsIndex = 0, rng: str = "aes256"
    ) -> "MultivariateSampler":
        """A sampler with a keystream of its own, as from `DiscreteGaussian.sampler`."""
        source = _arguments.source(seed, stream, rng)
        return MultivariateSampler(self._native.sampler(*source), self.dimension)

    @property
    def backend(self) -> str:
        """The back end in use."""
        return self._native.backend()

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), precision=self.certificate.precision), (self._rows,)

    def __repr__(self) -> str:
        return f"<MultivariateGaussian in dimension {self.dimension}>"


class MultivariateSampler(_MultivariateDraws, Secret):
    """A stream of vectors, from `MultivariateGaussian.sampler`. Threads and `fork`: see Sampler."""

    def __init__(self, stream: _native.MultivariateSampler, dimension: int) -> None:
        self._stream, self.dimension = stream, dimension
