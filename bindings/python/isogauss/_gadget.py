"""The gadget sampler."""

from functools import partial
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from ._arguments import Secret, Seed, counts, integer, source
from ._arrays import Array, raw
from ._lattice_certificate import LatticeCertificate
from ._lazy import lazy
from ._native import GadgetGaussian as _Gaussian
from ._native import GadgetSampler as _Stream
from ._ring_elements import residues, widths


class _Draws:
    """The `sample` method, which a gadget and a sampler share."""

    _native: _Gaussian
    _stream: _Stream

    def sample(self, targets: ArrayLike) -> Array:
        """Draw a vector for each target, as int64 with one more axis, of length k.

        Targets are taken modulo q. Only an array of signed integers is read in constant time.
        """
        modulus, _, length, _ = self._native.parameters()
        array = residues("targets", targets, modulus)
        out = np.empty((*array.shape, length), np.int64)
        self._stream.fill(raw(out), raw(array))
        return out


class GadgetGaussian(_Draws):
    """The Gaussian over vectors x with x[0] + x[1]*b + x[2]*b^2 + ... = u modulo q, for secret u.

    `modulus` is q, from 2 to 2^62, and `base` is b. A vector has `length` entries: the least k with
    b^k >= q. `sigma` is by default the least that works, 1.5*sqrt(b^2 + 1). `sample` is keyed by
    the operating system, and is safe across threads and `fork`. Pickling stores the arguments and
    no random state.
    """

    def __init__(
        self,
        modulus: SupportsIndex,
        *,
        base: SupportsIndex = 2,
        sigma: float | None = None,
        backend: str = "auto",
    ) -> None:
        options = [*counts(base=base), *widths(sigma=sigma), ("backend", backend)]
        self._native = _Gaussian(integer("modulus", modulus, 64), options)
        self.modulus, self.base, self.length, self.sigma = self._native.parameters()

    @lazy
    def _stream(self) -> _Stream:
        return self.sampler()._stream

    @lazy
    def certificate(self) -> LatticeCertificate:
        """What is proved about the vectors, for every target."""
        return LatticeCertificate(self._native.certificate())

    def sampler(
        self, seed: Seed = None, *, stream: SupportsIndex = 0, rng: str = "aes256"
    ) -> "GadgetSampler":
        """A sampler with a keystream of its own, as from `DiscreteGaussian.sampler`."""
        return GadgetSampler(self._native, *source(seed, stream, rng))

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), base=self.base, sigma=self.sigma), (self.modulus,)

    def __repr__(self) -> str:
        return f"GadgetGaussian(modulus={self.modulus}, base={self.base}, sigma={self.sigma})"


class GadgetSampler(_Draws, Secret):
    """A stream of vectors, from `GadgetGaussian.sampler`. Threads and `fork`: see Sampler."""

    def __init__(self, gaussian: _Gaussian, rng: str, seed: bytes | None, stream: int) -> None:
        self._native, self._stream = gaussian, gaussian.sampler(rng, seed, stream)
