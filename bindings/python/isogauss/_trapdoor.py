"""Ring and module trapdoors."""

from functools import lru_cache
from typing import Any, Self, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from ._arguments import Bytes, Secret, Seed, counts, integer, source, to_bytes
from ._arrays import Array, raw
from ._lattice_certificate import LatticeCertificate
from ._lazy import lazy
from ._native import Trapdoor as _SecretKey
from ._native import TrapdoorGenerator, TrapdoorSource
from ._native import TrapdoorPublicKey as _PublicKey
from ._ring_elements import polynomials, widths


@lru_cache(maxsize=8)
def _generator(degree: int, modulus: int, *options: tuple[str, str]) -> TrapdoorGenerator:
    """The tables are public, and take longer to make than a key."""
    return TrapdoorGenerator(degree, modulus, list(options))


class _Public:
    """What both keys of a pair have."""

    degree: int
    """The number of coefficients in a polynomial."""
    rank: int
    """The number of rows in the public matrix, and of polynomials in a target."""
    columns: int
    """The number of columns in the public matrix, and of polynomials in a preimage."""
    modulus: int
    """q."""
    base: int
    """The gadget's base."""
    sigma: float
    """The width of the secret key's coefficients."""
    preimage_sigma: float
    """The width of a preimage's coefficients."""
    norm_bound: float
    """The Euclidean norm that `verify` allows."""

    def __init__(self, public: _PublicKey) -> None:
        self._public = public
        self.degree, self.rank, self.columns, self.modulus, self.base = public.sizes()
        self.sigma, self.preimage_sigma, self.norm_bound = public.widths()

    @lazy
    def public_matrix(self) -> Array:
        """A, as read-only int64 of the shape (rank, columns, degree), lowest power first."""
        matrix = np.frombuffer(self._public.matrix(), np.int64)
        return matrix.reshape(self.rank, self.columns, self.degree)

    def _target(self, target: ArrayLike) -> Array:
        return raw(polynomials("target", target, self.modulus, (self.rank, self.degree)))

    def multiply(self, vector: ArrayLike) -> Array:
        """A times a vector of the shape (columns, degree), from 0 to q - 1."""
        array = polynomials("vector", vector, self.modulus, (self.columns, self.degree))
        out = np.empty((self.rank, self.degree), np.int64)
        self._public.multiply(raw(out), raw(array))
        return out

    def verify(self, preimage: ArrayLike, target: ArrayLike) -> bool:
        """Whether A times `preimage` is `target` modulo q, and its norm is within `norm_bound`."""
        shape = self.columns, self.degree
        array = polynomials("preimage", preimage, self.modulus, shape, long=True)
        return self._public.verify(raw(array), self._target(target))

    def __repr__(self) -> str:
        sizes = f"degree {self.degree}, rank {self.rank}, modulus {self.modulus}, base {self.base}"
        return f"<{type(self).__name__} of {sizes}>"


class TrapdoorPublicKey(_Public):
    """The public matrix of a `Trapdoor`, which is all that a verifier needs."""

    @classmethod
    def from_bytes(cls, data: Bytes) -> Self:
        """Read and check a stored public key."""
        return cls(_PublicKey.from_bytes(to_bytes(data)))

    def to_bytes(self) -> bytes:
        """The key with its parameters, a format version and a checksum."""
        return self._public.to_bytes()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TrapdoorPublicKey) and self.to_bytes() == other.to_bytes()

    def __hash__(self) -> int:
        return hash(self.to_bytes())

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_bytes, (self.to_bytes(),)


class Trapdoor(_Public, Secret):
    """The secret key that finds short x with A x = u, over Z_q[X]/(X^degree + 1).

    Polynomials are rows of coefficients, or Sage's. Threads and forked children may share a key.
    """

    def __init__(self, native: _SecretKey) -> None:
        super().__init__(native.public_key())
        self._native = native

    @classmethod
    def generate(
        cls,
        degree: SupportsIndex,
        modulus: SupportsIndex,
        *,
        base: SupportsIndex = 2,
        rank: SupportsIndex = 1,
        sigma: float = 3.2,
        preimage_sigma: float | None = None,
        seed: Seed = None,
        backend: str = "auto",
    ) -> Self:
        """Make a key, from the system's entropy or from `seed`, which is then as secret as the key.

        `degree` is a power of two, and 1 gives plain matrices. `modulus` is from 2 to 2^62. `sigma`
        is the width of the secret, and `preimage_sigma` is by default the least that hides it. The
        library does not judge whether the parameters are secure.
        """
        generator = _generator(
            integer("degree", degree, 32),
            integer("modulus", modulus, 64),
            *counts(base=base, rank=rank),
            *widths(sigma=sigma, preimage_sigma=preimage_sigma),
            ("backend", backend),
        )
        return cls(generator.generate(TrapdoorSource(*source(seed, 0, "aes256"))))

    @classmethod
    def from_bytes(cls, data: Bytes) -> Self:
        """Read and check a stored secret key."""
        return cls(_SecretKey.from_bytes(to_bytes(data)))

    def to_bytes(self) -> bytes:
        """The stored key, not encrypted. It is secret, and Python does not wipe it."""
        return self._native.to_bytes()

    def public_key(self) -> TrapdoorPublicKey:
        """The public half of the pair."""
        return TrapdoorPublicKey(self._public)

    @lazy
    def certificate(self) -> LatticeCertificate:
        """What is proved about the preimages, for every key and target."""
        return LatticeCertificate(self._native.certificate())

    @lazy
    def _source(self) -> TrapdoorSource:
        return TrapdoorSource("aes256", None, 0)

    def _preimage(self, target: ArrayLike, random: TrapdoorSource | None) -> Array:
        out = np.empty((self.columns, self.degree), np.int64)
        self._native.preimage(raw(out), self._target(target), random)
        return out

    def preimage(self, target: ArrayLike) -> Array:
        """A Gaussian preimage, as int64 of the shape (columns, degree).

        `target` has the shape (rank, degree), and is taken modulo q. Never reveal two preimages of
        one target: their difference lets anyone forge. Salt what is hashed to a target, or use
        `deterministic_preimage`.
        """
        return self._preimage(target, self._source)

    def deterministic_preimage(self, target: ArrayLike) -> Array:
        """The one preimage that this key always gives for `target`, so it may be asked for twice.

        A hardware fault in one of two such calls can reveal the key, though both answers verify.
        """
        return self._preimage(target, None)

    def sampler(
        self, seed: Seed = None, *, stream: SupportsIndex = 0, rng: str = "aes256"
    ) -> "TrapdoorSampler":
        """A sampler with a keystream of its own, as from `DiscreteGaussian.sampler`.

        Its bytes are hashed with the key and each target, so a seed that is known or used again
        does not endanger the key.
        """
        return TrapdoorSampler(self, TrapdoorSource(*source(seed, stream, rng)))


class TrapdoorSampler(Secret):
    """A stream of preimages, from `Trapdoor.sampler`. Threads and `fork`: see Sampler."""

    def __init__(self, key: Trapdoor, random: TrapdoorSource) -> None:
        self._key, self._source = key, random

    def preimage(self, target: ArrayLike) -> Array:
        """As `Trapdoor.preimage`."""
        return self._key._preimage(target, self._source)
