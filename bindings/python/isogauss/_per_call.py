"""A secret centre and width on each call."""

from functools import partial
from typing import Any, SupportsIndex, overload

import numpy as np
from numpy.typing import ArrayLike

from . import _arguments, _arrays, _reals
from ._arguments import Secret, Seed
from ._arrays import Array, Shape
from ._certificate import PerCallCertificate
from ._lazy import lazy
from ._native import PerCallGaussian as _Gaussian
from ._native import PerCallSampler as _Stream
from ._native import PreparedWidths as _Widths

# The most samples that are drawn without releasing the GIL. `per_call.rs` has the same limit.
_SHORT = 64
_FLOAT64, _INT64 = np.dtype(np.float64), np.dtype(np.int64)


class _Unset(int):
    """A default that can be told from the same number given by a caller."""


_UNSET = _Unset(40)


class PreparedWidths(Secret):
    """Secret widths from `PerCallGaussian.prepare`. They are wiped when they are freed."""

    __slots__ = ("_native", "_shape")

    def __init__(self, native: _Widths, shape: tuple[int, ...]) -> None:
        self._native, self._shape = native, shape

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of the array that was prepared."""
        return self._shape


def _prepare(gaussian: _Gaussian, sigmas: Array) -> PreparedWidths:
    if sigmas.dtype == object and gaussian.method() == "shift":
        native = gaussian.prepare_fixed(_reals.fixed("sigma", sigmas))
    else:
        native = gaussian.prepare(_arrays.raw(np.require(sigmas, np.float64, ["C", "A"])))
    return PreparedWidths(native, sigmas.shape)


def _short(value: Any) -> tuple[tuple[int, ...] | None, object]:
    """An argument's shape and its form for `fill_short`, or no shape if it has no such form."""
    kind = type(value)
    if kind is float or kind is int:
        return (), value
    if kind is np.ndarray:
        if value.size <= _SHORT and value.dtype is _FLOAT64:
            return value.shape, value
        if value.size <= _SHORT and value.dtype.kind in "iuf":
            return value.shape, value.ravel().tolist()
    elif kind is PreparedWidths:
        shape = value._shape
        if not shape or (len(shape) == 1 and shape[0] <= _SHORT):
            return shape, value._native
    elif kind is list:
        if len(value) <= _SHORT:
            return (len(value),), value
    elif isinstance(value, np.generic) and value.dtype.kind in "iuf" and value.itemsize <= 8:
        return (), value.item()
    return None, None


def _spread(values: Array, out: Array) -> Array:
    """One value, or one for each sample in C order, in memory that `out` does not share."""
    spread = np.broadcast_to(values, out.shape)
    plain = np.require(values if values.size == 1 else spread, requirements=["C", "A"])
    return plain.copy() if np.may_share_memory(plain, out) else plain


class _Draws:
    """The `sample` method, which a range and a sampler share."""

    _native: _Gaussian
    _stream: _Stream

    @overload
    def sample(self, center: float, sigma: float) -> int: ...
    @overload
    def sample(
        self,
        center: ArrayLike,
        sigma: ArrayLike | PreparedWidths,
        size: Shape | None = None,
        *,
        out: Array | None = None,
    ) -> Array: ...

    def sample(
        self,
        center: ArrayLike,
        sigma: ArrayLike | PreparedWidths,
        size: Shape | None = None,
        *,
        out: Array | None = None,
    ) -> int | Array:
        """Draw one integer for a centre and a width, or an int64 array for arrays of them.

        The arguments broadcast together, or to `size` or the shape of `out`. Prepared widths are
        one for all, or have the shape of the last axes. A centre that is not finite or not below
        2^62, or a width outside the range, is refused before any output.

        Numbers that no float holds, such as a `Fraction`, keep 128 bits after the point with the
        method "shift". With "rejection" a centre keeps 53 and is refused past 2^53, and a width
        is the nearest float. Reading such numbers and making Python integers are not constant time.
        """
        if out is None:
            if size is None and (sample := self._stream.one(center, sigma)) is not None:
                return sample
            first, few_centers = _short(center)
            second, few_sigmas = _short(sigma)
            if size is None:
                shape = first or second
            else:
                shape = (size,) if type(size) is int and 0 <= size <= _SHORT else None
            if shape is not None and first in (shape, ()) and second in (shape, ()):
                short = np.empty(shape, _INT64)
                if self._stream.fill_short(short, few_centers, few_sigmas):
                    return short if shape else short.item()
        elif size is not None:
            raise TypeError("out fixes the size; give it alone")

        centers = _reals.exact("center", center)
        sigmas = sigma if isinstance(sigma, PreparedWidths) else _reals.exact("sigma", sigma)
        if out is None:
            both = np.broadcast_shapes(centers.shape, sigmas.shape)
            samples = np.empty(both if size is None else size, _INT64)
            self._fill(samples, centers, sigmas)
            return samples if samples.shape or size is not None else int(samples)
        _arrays.check_output(out)
        if _arrays.type_code(out) != "i8":
            raise TypeError(f"out must be int64, not {out.dtype}")
        self._fill(out, centers, sigmas)
        return out

    def _fill(self, out: Array, centers: Array, sigmas: Array | PreparedWidths) -> None:
        stream, in_fixed_point = self._stream, centers.dtype == object
        if in_fixed_point and self._native.method() == "rejection":
            wholes, fractions = _reals.split(centers)
            self._fill(out, fractions, sigmas)
            out += wholes
            return
        centers = _spread(centers, out)
        if not isinstance(sigmas, PreparedWidths):
            sigmas = _spread(sigmas, out)
            if not in_fixed_point and sigmas.dtype != object:
                plain = _arrays.raw(centers), _arrays.raw(sigmas)
                _arrays.fill(out, lambda samples: stream.fill(samples, *plain))
                return
            sigmas = _prepare(self._native, sigmas)
        shape, widths = sigmas.shape, sigmas._native
        if set(shape) - {1} and out.shape[-len(shape) :] != shape:
            raise ValueError(
                f"widths prepared with the shape {shape} do not match the last axes of {out.shape}"
            )
        if in_fixed_point:
            fill, memory = stream.fill_fixed, _reals.fixed("center", centers)
        else:
            fill, memory = stream.fill_prepared, _arrays.raw(centers)
        _arrays.fill(out, lambda samples: fill(samples, memory, widths))


class PerCallGaussian(_Draws):
    """Discrete Gaussians whose centre and width are secret arguments of each call.

    The public range of widths lies between 1.1 and 2^40. `method` is "shift", "rejection" or
    "auto", which new programs should give; with none it is "rejection" wherever that serves.
    `precision` is 40 bits unless `sigma_min` allows less, and reaches 128 from a width of 2.2.
    `sample` is keyed by the operating system, and is safe across threads and `fork`. Pickling
    stores the arguments and no random state.
    """

    def __init__(
        self,
        sigma_min: float,
        sigma_max: float,
        *,
        precision: SupportsIndex = _UNSET,
        method: str | None = None,
        backend: str = "auto",
    ) -> None:
        self._named = {} if method is None else {"method": method}
        bits = None if precision is _UNSET else precision
        options = [*_arguments.counts(precision=bits), *self._named.items()]
        self._native = _Gaussian(sigma_min, sigma_max, [*options, ("backend", backend)])
        self._range = float(sigma_min), float(sigma_max)

    @lazy
    def _stream(self) -> _Stream:
        return self.sampler()._stream

    @lazy
    def certificate(self) -> PerCallCertificate:
        """What is proved about the samples and their timing."""
        return PerCallCertificate(self._native)

    def sampler(
        self, seed: Seed = None, *, stream: SupportsIndex = 0, rng: str = "aes256"
    ) -> "PerCallSampler":
        """A sampler with a keystream of its own, as from `DiscreteGaussian.sampler`."""
        return PerCallSampler(self._native, *_arguments.source(seed, stream, rng))

    def prepare(self, sigmas: ArrayLike) -> PreparedWidths:
        """Check and prepare widths that are used many times. They give the same samples, sooner."""
        return _prepare(self._native, _reals.exact("sigma", sigmas))

    @property
    def method(self) -> str:
        """The method in use."""
        return self._native.method()

    @property
    def backend(self) -> str:
        """The back end in use."""
        return self._native.backend()

    def __reduce__(self) -> tuple[Any, ...]:
        named: dict[str, Any] = {"precision": self.certificate.precision, **self._named}
        return partial(type(self), **named), self._range

    def __repr__(self) -> str:
        least, most = self._range
        named = "".join(f", {name}={value!r}" for name, value in self._named.items())
        return f"PerCallGaussian({least}, {most}, precision={self.certificate.precision}{named})"


class PerCallSampler(_Draws, Secret):
    """A stream of samples, from `PerCallGaussian.sampler`. Threads and `fork`: see Sampler."""

    def __init__(self, gaussian: _Gaussian, rng: str, seed: bytes | None, stream: int) -> None:
        self._native, self._stream = gaussian, gaussian.sampler(rng, seed, stream)
