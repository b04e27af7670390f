"""Gaussians over a lattice, and with a covariance."""

import os
import pickle
from fractions import Fraction

import numpy as np
import pytest

from isogauss import LatticeGaussian, MultivariateGaussian

BASIS, COVARIANCE = [[3, 1], [1, 2]], [[20, 6], [6, 5]]


@pytest.fixture(scope="module", params=["basis", "covariance"])
def gaussian(request):
    return (
        LatticeGaussian(BASIS, sigma=5)
        if request.param == "basis"
        else MultivariateGaussian(COVARIANCE)
    )


def test_the_origin_has_its_exact_chance(gaussian):
    lattice = isinstance(gaussian, LatticeGaussian)
    center, chance = ([0.5, -0.25], 0.0316326653) if lattice else ([0.5, 0], 0.0197010325)
    x = gaussian.sampler(1).sample(200_000, center=center)
    assert x.dtype == np.int64 and x.shape == (200_000, 2)
    assert abs((x == 0).all(axis=1).mean() - chance) < 0.0015
    assert gaussian.certificate.log2_statistical_distance_after(2**20) < -30


def test_shapes_and_pieces_change_no_vector(gaussian):
    centers = np.arange(6000).reshape(3, 1000, 2) / 7
    whole, sampler = gaussian.sampler(1).sample(center=centers), gaussian.sampler(1)
    assert whole.shape == centers.shape and abs(whole - centers).max() < 40
    assert (sampler.sample(center=centers[0, 0]) == whole[0, 0]).all()
    assert (sampler.sample(999, center=centers[0, 1:].tolist()) == whole[0, 1:]).all()
    assert gaussian.sample(0).shape == (0, 2) and gaussian.sample((2, 3)).shape == (2, 3, 2)
    for size, center in [(3, [1, 2, 3]), (3, np.zeros((4, 2))), (1, [np.nan, 0]), (1, 0.5)]:
        with pytest.raises(ValueError):
            gaussian.sample(size, center=center)


def test_a_far_fraction_is_kept(gaussian):
    far = np.array([3, 1]) << 49
    center = [int(far[0]) + Fraction(1, 3), int(far[1])]
    near = gaussian.sampler(2).sample(500, center=[1 / 3, 0])
    assert (gaussian.sampler(2).sample(500, center=center) == near + far).all()


def test_pickles_repeat_the_law_and_forks_no_vector(gaussian):
    copy = pickle.loads(pickle.dumps(gaussian))
    assert copy.certificate == gaussian.certificate
    with pytest.raises(TypeError, match="to_dict"):
        pickle.dumps(gaussian.certificate)
    gaussian.sample()
    read, write = os.pipe()
    if (child := os.fork()) == 0:
        os.write(write, gaussian.sample(20).tobytes())
        os._exit(0)
    os.waitpid(child, 0)
    assert os.read(read, 320) != gaussian.sample(20).tobytes()


def test_cosets_of_a_secret_basis():
    gaussian = LatticeGaussian(np.array(BASIS, np.uint8), s=13, secret_basis=(1.5, 4))
    x = gaussian.sample(coset=[[u, 0] for u in range(100)])
    assert ((2 * x[:, 0] - x[:, 1] - 2 * np.arange(100)) % 5 == 0).all() and abs(x).max() < 60
    with pytest.raises(TypeError, match="secret"):
        pickle.dumps(gaussian)


def test_a_matrix_like_sages_is_read():
    class Matrix:
        nrows = ncols = staticmethod(lambda: 2)

        def __getitem__(self, at):
            return Fraction(BASIS[at[0]][at[1]])

    class Residue(int):
        modulus = 7

    class Residues(Matrix):
        def __getitem__(self, at):
            return Residue(super().__getitem__(at))

    assert (
        LatticeGaussian(Matrix(), sigma=5).certificate
        == LatticeGaussian(BASIS, sigma=5).certificate
    )
    with pytest.raises(ValueError, match="residues"):
        LatticeGaussian(Residues(), sigma=5)


@pytest.mark.parametrize("coset", [[2**200, 0], np.array([2**64 - 1, 0], np.uint64)])
def test_a_far_centre_does_not_bring_a_coset_within_the_limit(coset):
    with pytest.raises(ValueError, match="the limit for this lattice"):
        LatticeGaussian(BASIS, sigma=5).sample(center=[2**62 - 9 + Fraction(1, 3), 0], coset=coset)


@pytest.mark.parametrize(
    ("basis", "words"),
    [
        ([[30, 1], [1, 2]], "least sigma"),
        ([[1, 2], [2, 4]], "dependent"),
        ([[1, 2], [2]], "differ in length"),
        ([1, 2], "matrix"),
        ([[]], "empty"),
        ([[1.5]], "whole"),
        ([[2**200]], "2\\^48"),
        (np.array([[2**64 - 1]], np.uint64), "2\\^48"),
    ],
)
def test_a_bad_basis_is_refused(basis, words):
    with pytest.raises(ValueError, match=words):
        LatticeGaussian(basis, sigma=5)


def test_progress_is_reported_and_can_interrupt():
    shares = []
    MultivariateGaussian(COVARIANCE, progress=shares.append)
    assert shares[-1] == 1

    def interrupt(share):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        LatticeGaussian(BASIS, sigma=5, progress=interrupt)
