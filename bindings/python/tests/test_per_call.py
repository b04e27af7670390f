"""Methods, prepared widths, exact arguments and the short paths of per-call sampling."""

import pickle
from fractions import Fraction

import numpy as np
import pytest

from isogauss import PerCallGaussian

REJECTION, SHIFT = (PerCallGaussian(1.5, 20, method=name) for name in ("rejection", "shift"))
FINE = PerCallGaussian(2.25, 5000, precision=128)
each = pytest.mark.parametrize("gaussian", [REJECTION, SHIFT, FINE], ids=repr)


def draw(gaussian, *arguments, **options):
    return np.asarray(gaussian.sampler(seed=3).sample(*arguments, **options)).tolist()


def test_the_released_method_stays_where_it_served():
    assert PerCallGaussian(1.5, 20).method == "rejection"
    assert PerCallGaussian(1.5, 20, method="auto").method == FINE.method == "shift"
    assert PerCallGaussian(1.1, 2).certificate.precision < 40
    with pytest.raises(ValueError, match="rejection, shift"):
        PerCallGaussian(2, 3, method="cdt")


@each
def test_a_pickle_keeps_the_method(gaussian):
    twin, certificate = pickle.loads(pickle.dumps((gaussian, gaussian.certificate)))
    assert draw(twin, 0.5, 3, 50) == draw(gaussian, 0.5, 3, 50)
    assert certificate == gaussian.certificate
    with pytest.raises(TypeError, match="secrets"):
        pickle.dumps(gaussian.prepare(3))


@each
@pytest.mark.parametrize("count", [0, 1, 4, 64, 65, 3000])
def test_every_form_of_the_arguments_gives_one_stream(gaussian, count):
    centers, sigmas = np.arange(count) * 7 - 9, 3 + np.arange(count) % 11
    single = gaussian.sampler(seed=3)
    expected = [single.sample(c, s) for c, s in zip(centers.tolist(), sigmas.tolist(), strict=True)]

    def forms(values):
        floats = values.astype(float)
        strided, swapped = np.repeat(floats, 2)[::2], floats.astype(">f8")
        return [values, floats, strided, swapped, values.tolist(), list(values), list(floats)]

    for center in forms(centers):
        for sigma in [*forms(sigmas), gaussian.prepare(sigmas)]:
            assert draw(gaussian, center, sigma) == expected


@each
def test_size_and_rows_of_prepared_widths(gaussian):
    flat = draw(gaussian, [0.5] * 6, [3, 9, 4] * 2)
    rows = draw(gaussian, 0.5, gaussian.prepare([3, 9, 4]), size=(2, 3))
    assert rows == draw(gaussian, 0.5, [3, 9, 4], size=(2, 3)) == [flat[:3], flat[3:]]
    assert draw(gaussian, 0.5, 3, size=6) == draw(gaussian, [0.5] * 6, gaussian.prepare(3))
    for center in (np.int64(1), np.float32(1), np.longdouble(1), np.array(1)):
        sample = gaussian.sampler(seed=3).sample(center, gaussian.prepare(3))
        assert type(sample) is int
        assert sample == draw(gaussian, 1, 3)
    for center, sigma, size in [
        ([1.0, 2.0], 3, 3),
        ([1.0, 2.0], 3, 1),
        (0, 3, -1),
        (0, gaussian.prepare([[3], [4]]), (2, 2)),
        (0, PerCallGaussian(2, 4).prepare(3), 2),
        ([0, np.nan], 3, None),
    ]:
        with pytest.raises(ValueError, match=r"broadcast|negative|prepared|center"):
            gaussian.sample(center, sigma, size)
    for center, options in [(True, {}), ([True], {}), (0, {"size": 1, "out": np.zeros(1, int)})]:
        with pytest.raises(TypeError):
            gaussian.sample(center, 3, **options)


@each
def test_a_fraction_is_not_rounded_to_a_float(gaussian):
    # The nearest float is a third away.
    far = draw(gaussian, 2**52 + Fraction(1, 3), 3, 500)
    assert [x - 2**52 for x in far] == draw(gaussian, 1 / 3, 3.0, 500)
    assert draw(gaussian, 0, Fraction(10, 3), 500) == draw(gaussian, 0, 10 / 3, 500)
    for center in (2**60 + 100, Fraction(2**60 + 100), np.array([-(2**60) - 100])):
        if gaussian is REJECTION:
            with pytest.raises(ValueError, match="not exact"):
                gaussian.sample(center, 3)
        else:
            offsets = np.array(draw(gaussian, center, 3, 50)) - np.int64(center)
            assert offsets.tolist() == draw(gaussian, 0, 3, 50)
    with pytest.raises(ValueError, match="below 2"):
        gaussian.sample(Fraction(2**62), 3)


@each
def test_the_certificate_holds_for_many_draws(gaussian):
    certificate = gaussian.certificate
    assert certificate.log2_statistical_distance_after(1) == certificate.log2_statistical_distance
    assert certificate.log2_statistical_distance_after(2**40) < -8
    growth = certificate.log2_renyi_excess_after(513, 2**20) - certificate.log2_renyi_excess(513)
    assert growth == pytest.approx(20, abs=0.01)
    assert certificate.log2_overflow_after(2**40) < -90


def test_no_timing_dependence_is_a_number():
    assert SHIFT.certificate.log2_timing_dependence == -np.inf
    assert -200 < REJECTION.certificate.log2_timing_dependence < -40
