"""Gadgets and trapdoors."""

import copy
import os
import pickle

import numpy as np
import pytest

from isogauss import GadgetGaussian, Trapdoor, TrapdoorPublicKey

Q = 3329


@pytest.fixture(scope="module")
def key():
    return Trapdoor.generate(degree=8, modulus=Q, base=4, rank=2, sigma=3.2, seed=0)


def product(key, x):
    """A x by NumPy's convolution."""
    rows = np.array([sum(map(np.convolve, row, x)) for row in key.public_matrix])
    rows[:, : key.degree - 1] -= rows[:, key.degree :]
    return rows[:, : key.degree] % key.modulus


def test_gadget_vectors_reach_targets_of_any_kind():
    gadget = GadgetGaussian(modulus=Q, base=2, sigma=3.5)
    many = np.arange(-1500, 1500)
    for targets in (many, many.reshape(3, -1).T, [5, -1, 2**200], 7, [], np.uint64([2**64 - 1])):
        x = gadget.sample(targets)
        assert x.shape == (*np.shape(targets), 12) and x.dtype == np.int64
        assert np.all(x @ 2 ** np.arange(12) % Q == np.array(targets, object) % Q)
    assert abs(gadget.sampler(seed=1).sample(many).std() - 3.5) < 0.05
    twin = pickle.loads(pickle.dumps(gadget))
    assert np.array_equal(twin.sampler(seed=1).sample(many), gadget.sampler(seed=1).sample(many))
    assert gadget.certificate.log2_statistical_distance < -44


def test_preimages_reach_their_targets(key):
    target = np.arange(16).reshape(2, 8) * 200
    public = pickle.loads(pickle.dumps(key.public_key()))
    assert public == TrapdoorPublicKey.from_bytes(key.public_key().to_bytes())
    assert key.public_matrix.shape == (2, 16, 8) and not key.public_matrix.flags.writeable
    for x in (key.preimage(target), key.sampler(seed=0).preimage((target - Q).tolist())):
        assert np.array_equal(product(public, x), target)
        assert np.array_equal(public.multiply(x), target) and public.verify(x, target)
        assert not public.verify(x, target + 1)
    for excess in (Q << 20, Q << 100):
        long = x.astype(object) + excess
        assert np.array_equal(public.multiply(long), target) and not public.verify(long, target)
    assert not public.verify((x.astype(object) + (Q << 52)).astype(np.uint64), target)


def test_seeds_and_stored_keys_repeat(key):
    target, stored = np.ones((2, 8), np.int16), Trapdoor.from_bytes(key.to_bytes())
    assert Trapdoor.generate(8, Q, base=4, rank=2, seed=0).to_bytes() == key.to_bytes()
    assert Trapdoor.generate(8, Q, base=4, rank=2).to_bytes() != key.to_bytes()
    assert np.array_equal(stored.sampler(7).preimage(target), key.sampler(7).preimage(target))
    assert np.array_equal(stored.deterministic_preimage(target), key.deterministic_preimage(target))
    assert not np.array_equal(key.preimage(target), key.preimage(target))


def test_a_forked_child_draws_afresh(key):
    target, (reader, writer) = np.zeros((2, 8), int), os.pipe()
    key.preimage(target)
    if (child := os.fork()) == 0:
        os.write(writer, key.preimage(target).tobytes())
        os._exit(0)
    os.waitpid(child, 0)
    assert os.read(reader, 4096) != key.preimage(target).tobytes()


def test_secrets_stay_inside(key):
    assert repr(key) == "<Trapdoor of degree 8, rank 2, modulus 3329, base 4>"
    for secret in (key, key.sampler(), GadgetGaussian(Q).sampler()):
        for duplicate in (pickle.dumps, copy.copy, copy.deepcopy):
            with pytest.raises(TypeError, match="holds secrets"):
                duplicate(secret)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (
            lambda key: GadgetGaussian(Q, base=2, sigma=3),
            ValueError,
            "least sigma that works is 3.35411",
        ),
        (lambda key: GadgetGaussian(Q, sigma="4"), TypeError, "sigma must be a real number"),
        (lambda key: GadgetGaussian(Q).sample([0.5]), ValueError, "whole numbers"),
        (lambda key: GadgetGaussian(Q).sample("12"), TypeError, "integers"),
        (lambda key: Trapdoor.generate(6, Q), ValueError, "power of two"),
        (lambda key: Trapdoor.generate(8, Q, preimage_sigma=9), ValueError, "least preimage_sigma"),
        (lambda key: key.preimage(np.zeros((8, 2))), ValueError, r"give \(2, 8\)"),
        (lambda key: Trapdoor.from_bytes(key.to_bytes()[:-1]), ValueError, "damaged"),
        (lambda key: TrapdoorPublicKey.from_bytes(key.to_bytes()), ValueError, "its public key"),
    ],
)
def test_refusals(key, call, error, words):
    with pytest.raises(error, match=words):
        call(key)
