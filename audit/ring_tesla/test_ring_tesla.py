"""The program ring_tesla_model, which RING_TESLA_MODEL names, against the reference."""

import json
import os
import subprocess
from random import Random

import pytest
import reference as ref
from reference import HALF_Q, B, L, N, Q, U

MODEL = os.environ.get("RING_TESLA_MODEL", "target/debug/examples/ring_tesla_model")


@pytest.fixture
def model(tmp_path):
    """Runs a command, and gives its JSON or else its error message."""

    def run(*arguments):
        line = [MODEL]
        for i, argument in enumerate(arguments):
            if isinstance(argument, bytes):
                (tmp_path / str(i)).write_bytes(argument)
            line.append(str(tmp_path / str(i) if isinstance(argument, bytes) else argument))
        done = subprocess.run(line, capture_output=True, text=True, check=False)
        return done.stderr if done.returncode == 2 else json.loads(done.stdout)

    return run


def keygen(model, seed):
    made = model("keygen", seed)
    secret, public = bytes.fromhex(made["secret_key"]), bytes.fromhex(made["public_key"])
    assert [made["a1"], made["a2"]] == ref.expand(public[:32])
    parts = (ref.unpack(secret[at : at + 640], 10, signed=True) for at in (32, 672, 1312))
    assert (secret, public) == ref.key_pair(*parts)
    return secret, public


def words(y):
    return ref.pack([x + B for x in y], 32)


@pytest.mark.parametrize("seed", range(4))
def test_signatures_equal_the_reference_and_verify_there(model, seed):
    (secret, public), rng = keygen(model, seed), Random(seed)
    for length in (0, 135, 136, 137, 50_000):
        message, random = rng.randbytes(length), rng.randbytes(2048 * 40)
        signed = model("sign", secret, message, random)
        signature = bytes.fromhex(signed["signature"])
        assert (signature, signed["attempts"]) == ref.sign(secret, message, random)
        assert ref.verify(public, message, signature)
        assert not ref.verify(public, message + b"\0", signature)
        assert not ref.verify(public, message, bytes([signature[0] ^ 1]) + signature[1:])


@pytest.mark.parametrize("skips", [[0], [511], [511, 512, 513], [3, 4, 300, 514], range(600)])
def test_words_of_all_ones_are_skipped(model, skips):
    (secret, _), random = keygen(model, 0), Random(9).randbytes(2048 * 40)
    expected = model("sign", secret, b"", random)
    for at in skips:
        random = random[: 4 * at] + bytes([255, 255, 127, at % 256]) + random[4 * at :]
    expected["random_bytes"] += 4 * len(skips)
    assert model("sign", secret, b"", random) == expected


# With s = 0, z is y, and with e = 0, w is a y. So a choice of y puts either where we want it.
ZERO, ONE = [0] * N, [1] + [0] * (N - 1)
Z_KEYS, W_KEYS = ref.key_pair(ZERO, ONE, ONE), ref.key_pair(ONE, ZERO, ZERO)
A = ref.expand(W_KEYS[0][:32])


def check_forced(model, keys, force, accepted):
    """Signs with a y from `force` that is on an edge, and passes every other test."""
    (secret, public), rng = keys, Random(0)
    for _ in range(200):
        y = force([rng.randint(U - B, B - U) for _ in range(N)])
        signature, failures = ref.attempt(secret, b"edge", y)
        if failures <= (not accepted):
            break
    assert failures == (not accepted)
    signed = model("sign", secret, b"edge", words(y))
    if accepted:
        assert signed["signature"] == signature.hex()
    else:
        assert "ran out" in signed
    return model("verify", public, b"edge", signature)["valid"]


@pytest.mark.parametrize("at", [0, N - 1])
@pytest.mark.parametrize("z", [B - U, B - U + 1, U - B, U - B - 1])
def test_z_on_its_edges(model, at, z):
    inside = abs(z) <= B - U
    assert check_forced(model, Z_KEYS, lambda y: [*y[:at], z, *y[at + 1 :]], inside) == inside


STEPS = [k * 2**23 + 2**22 for k in range(-3, 3)]
W_EDGES = [(step + d, abs(d) > L) for step in STEPS for d in (-L - 1, -L, L, L + 1)]
W_EDGES += [(sign * (HALF_Q - L + d), d == 0) for sign in (1, -1) for d in (0, 1, L)]


@pytest.mark.parametrize("half", [0, 1])
@pytest.mark.parametrize(("w", "accepted"), W_EDGES)
def test_w_on_its_edges(model, half, w, accepted):
    def force(y):
        gap = w - ref.times(A[half], y)[N - 1]
        for j in range(N):
            x = ref.centred(y[j] + gap * pow(A[half][N - 1 - j], -1, Q))
            if abs(x) <= B - U:
                forced = [*y[:j], x, *y[j + 1 :]]
                assert ref.times(A[half], forced)[N - 1] == w
                return forced
        raise AssertionError

    assert check_forced(model, W_KEYS, force, accepted)


@pytest.mark.parametrize(("which", "bound"), [(0, U), (1, L), (2, L)])
def test_secret_keys_on_their_edges(model, which, bound):
    def sign(p):
        parts = (p + [0] * (N - len(p)) if i == which else ONE for i in range(3))
        return model("sign", ref.key_pair(*parts)[0], b"", Random(1).randbytes(2048 * 40))

    size, extra = divmod(bound, 19)
    rest = [size, -size] * 100
    assert "signature" in sign([*rest, -size - extra]).keys() & sign([511, -511]).keys()
    assert "too large" in sign([*rest, -size - extra - 1])
    assert "too large" in sign([-512])


def test_a_public_key_on_its_edge(model):
    def verify(t):
        return model("verify", W_KEYS[1][:1696] + ref.pack([0] * 511 + [t], 26), b"", bytes(1504))

    assert verify(Q - 1) == {"valid": False}
    assert "not below" in verify(Q)
    assert "all zeros" in verify(0)
