import pickle

import pytest

import isogauss
from isogauss import BadSignature, SigningKey, VerifyingKey


@pytest.mark.parametrize("scheme", isogauss.SCHEMES)
def test_keys_and_signatures_pass_to_and_from_the_command(scheme, command, tmp_path):
    message, file = tmp_path / "message", tmp_path / "signature"
    message.write_bytes(b"hello")
    command("keygen", "--scheme", scheme, "-o", tmp_path / "k")
    key = SigningKey.from_pem((tmp_path / "k.key").read_text())
    public = VerifyingKey.from_pem((tmp_path / "k.pub").read_bytes())
    assert (key.scheme, key.verifying_key()) == (scheme, public)

    file.write_bytes(SigningKey.from_bytes(scheme, key.to_bytes()).sign(bytearray(b"hello")))
    command("verify", "--key", tmp_path / "k.pub", "--signature", file, message)
    command("sign", "--key", tmp_path / "k.key", message, "-o", file)
    pickle.loads(pickle.dumps(public)).verify(b"hello", file.read_bytes())
    for wrong in [(b"jello", file.read_bytes()), (b"hello", file.read_bytes()[:-1]), (b"", b"")]:
        with pytest.raises(BadSignature):
            public.verify(*wrong)


def test_bad_keys_and_messages_are_refused():
    key = SigningKey.generate("falcon-512")
    with pytest.raises(ValueError, match="falcon-512"):
        SigningKey.generate("rsa")
    with pytest.raises(ValueError, match="bytes"):
        SigningKey.from_bytes("falcon-1024", key.to_bytes())
    with pytest.raises(ValueError, match="bytes"):
        SigningKey.from_bytes("falcon-512", key.to_pem().encode())
    with pytest.raises(ValueError, match="secret"):
        VerifyingKey.from_pem(key.to_pem())
    for message in ["text", 7]:
        with pytest.raises(TypeError):
            key.sign(message)
    assert repr(key) == "<SigningKey of falcon-512>"


def test_blinded_signatures_verify():
    key = SigningKey.generate("blzzrd-1")
    for rounds in [None, 2]:
        key.verifying_key().verify(b"hello", key.with_blinding(rounds).sign(b"hello"))
    with pytest.raises(ValueError, match="falcon-512"):
        SigningKey.generate("falcon-512").with_blinding()


@pytest.mark.parametrize("layout", ["bouncy-castle", "oqs-provider"])
def test_standard_keys_are_those_of_the_command(layout, command, tmp_path):
    options = ["--format", "pkcs8", "--layout", layout]
    command("keygen", "--scheme", "falcon-512", *options, "-o", tmp_path / "k")
    secret, public = (tmp_path / "k.key").read_text(), (tmp_path / "k.pub").read_text()
    key = SigningKey.from_pem(secret)
    assert (key.to_pkcs8_pem(layout), key.verifying_key().to_spki_pem()) == (secret, public)
    assert SigningKey.from_der(key.to_pkcs8_der(layout)).to_bytes() == key.to_bytes()
    assert SigningKey.from_bytes("falcon-512", key.to_bytes()[1:]).to_bytes() == key.to_bytes()
    der = bytearray(key.verifying_key().to_spki_der())
    assert VerifyingKey.from_der(der) == VerifyingKey.from_pem(public) == key.verifying_key()
    with pytest.raises(ValueError, match="needs the secret key"):
        SigningKey.from_der(der)
    with pytest.raises(ValueError, match="oqs-provider"):
        key.to_pkcs8_der("java")
    with pytest.raises(ValueError, match="no OID"):
        SigningKey.generate("blzzrd-1").to_pkcs8_pem()
