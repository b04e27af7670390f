"""A secret centre and width on each call."""

import numbers
from functools import partial
from typing import Any, SupportsIndex, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments, _arrays, _native
from ._arguments import Secret, Seed, wrong_type
from ._arrays import Array
from ._certificate import PerCallCertificate
from ._lazy import lazy


def _doubles(name: str, values: ArrayLike) -> NDArray[np.float64]:
    """The values as binary64. An integer that would be rounded is refused."""
    array = _arrays.unrounded(values)
    if array.dtype.kind == "O" and all(isinstance(x, numbers.Real) for x in array.flat):
        whole = [int(x) for x in array.flat if isinstance(x, numbers.Integral)]
    elif array.dtype.kind in "iu":
        whole = array[(array > 2**53) | (array < -(2**53))].tolist() if array.itemsize == 8 else []
    elif array.dtype.kind == "f":
        whole = []
    else:
        raise wrong_type(name, values, "a real number or an array of them")
    if any(abs(x) >= 2**64 or float(x) != x for x in whole):
        raise ValueError(
            f"{name} is not exact as a float; subtract its whole part, and add it after"
        )
    return array.astype(np.float64, copy=False)


class _Draws:
    """The `sample` method, which a range and a sampler share."""

    _stream: _native.PerCallSampler

    @overload
    def sample(self, center: float, sigma: float) -> int: ...
    @overload
    def sample(self, center: ArrayLike, sigma: ArrayLike, *, out: Array | None = None) -> Array: ...

    def sample(
        self, center: ArrayLike, sigma: ArrayLike, *, out: Array | None = None
    ) -> int | Array:
        """Draw one integer for a centre and a width, or an int64 array for arrays of them.

        The arguments are binary64 values, and broadcast together, or to the shape of `out`.
        A centre that is not finite or not below 2^62, or a width outside the range, is refused
        before any output. Making Python integers is not constant time.
        """
        if out is None and isinstance(center, float) and isinstance(sigma, float):
            return self._stream.one(center, sigma)
        arguments = _doubles("center", center), _doubles("sigma", sigma)
        if out is None:
            shape = np.broadcast_shapes(*(values.shape for values in arguments))
            if not shape:
                return self._stream.one(*map(float, arguments))
            out = np.empty(shape, np.int64)
        _arrays.check_output(out)
        if _arrays.type_code(out) != "i8":
            raise TypeError(f"out must be int64, not {out.dtype}")

        def memory(values: Array) -> NDArray[np.uint8]:
            spread = np.broadcast_to(values, out.shape)
            plain = np.require(values if values.size == 1 else spread, requirements=["C", "A"])
            return _arrays.raw(plain.copy() if np.may_share_memory(plain, out) else plain)

        centers, sigmas = map(memory, arguments)
        _arrays.fill(out, lambda samples: self._stream.fill(samples, centers, sigmas))
        return out


class PerCallGaussian(_Draws):
    """Discrete Gaussians whose centre and width are secret arguments of each call.

    The public range of widths lies between 1.2 and 2^30, and spans a factor of at most 16.
    `precision` can be at most 47 bits. `sample` is keyed by the operating system, and is safe
    across threads and `fork`. Pickling stores the arguments and no random state.
    """

    def __init__(
        self,
        sigma_min: float,
        sigma_max: float,
        *,
        precision: SupportsIndex = 40,
        backend: str = "auto",
    ) -> None:
        options = [*_arguments.counts(precision=precision), ("backend", backend)]
        self._native = _native.PerCallGaussian(sigma_min, sigma_max, options)
        self._range = float(sigma_min), float(sigma_max)

    @lazy
    def _stream(self) -> _native.PerCallSampler:
        return self.sampler()._stream

    @lazy
    def certificate(self) -> PerCallCertificate:
        """What is proved about the samples and their timing."""
        return PerCallCertificate(self._native)

    def sampler(
        self, seed: Seed = None, *, stream: SupportsIndex = 0, rng: str = "aes256"
    ) -> "PerCallSampler":
        """A sampler with a keystream of its own, as from `DiscreteGaussian.sampler`."""
        return PerCallSampler(self._native.sampler(*_arguments.source(seed, stream, rng)))

    @property
    def backend(self) -> str:
        """The back end in use."""
        return self._native.backend()

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), precision=self.certificate.precision), self._range

    def __repr__(self) -> str:
        least, most = self._range
        return f"PerCallGaussian({least}, {most}, precision={self.certificate.precision})"


class PerCallSampler(_Draws, Secret):
    """A stream of samples, from `PerCallGaussian.sampler`. Threads and `fork`: see Sampler."""

    def __init__(self, stream: _native.PerCallSampler) -> None:
        self._stream = stream
