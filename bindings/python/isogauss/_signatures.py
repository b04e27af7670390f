"""Keys and signatures."""

from typing import Any, Self, SupportsIndex

from . import _native
from ._arguments import Bytes, Secret, integer, to_bytes


def _pem(pem: str | Bytes) -> bytes:
    return pem.encode() if isinstance(pem, str) else to_bytes(pem)


class VerifyingKey:
    """A public key."""

    def __init__(self, native: _native.VerifyingKey) -> None:
        self._native = native

    @classmethod
    def from_bytes(cls, scheme: str, data: Bytes) -> Self:
        """Read and check a raw key."""
        return cls(_native.VerifyingKey.from_bytes(scheme, to_bytes(data)))

    @classmethod
    def from_pem(cls, pem: str | Bytes) -> Self:
        """Read and check PEM: isogauss's own, SubjectPublicKeyInfo, or a chain's leaf."""
        return cls(_native.VerifyingKey.from_pem(_pem(pem)))

    @classmethod
    def from_der(cls, der: Bytes) -> Self:
        """Read a Falcon key in SubjectPublicKeyInfo, or in a certificate, which is not verified."""
        return cls(_native.VerifyingKey.from_der(to_bytes(der)))

    @property
    def scheme(self) -> str:
        """The scheme's name."""
        return self._native.scheme()

    def to_bytes(self) -> bytes:
        """The raw key."""
        return self._native.to_bytes()

    def to_pem(self) -> str:
        """The key as PEM, as the command writes it."""
        return self._native.to_pem()

    def to_spki_der(self) -> bytes:
        """A Falcon key as SubjectPublicKeyInfo, for other programs."""
        return self._native.to_spki_der()

    def to_spki_pem(self) -> str:
        """`to_spki_der` as PEM."""
        return self._native.to_spki_pem()

    def verify(self, message: Bytes, signature: Bytes) -> None:
        """Raise BadSignature unless `signature` is this key's for `message`."""
        self._native.verify(to_bytes(message), to_bytes(signature))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, VerifyingKey) and self.to_pem() == other.to_pem()

    def __hash__(self) -> int:
        return hash(self.to_pem())

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_pem, (self.to_pem(),)

    def __repr__(self) -> str:
        return f"<VerifyingKey of {self.scheme}>"


class SigningKey(Secret):
    """A secret key, ready to sign. Threads and forked children may share one."""

    def __init__(self, native: _native.SigningKey) -> None:
        self._native = native

    @classmethod
    def generate(cls, scheme: str) -> Self:
        """Make a new key of one of SCHEMES, from the system's entropy."""
        return cls(_native.SigningKey.generate(scheme))

    @classmethod
    def from_bytes(cls, scheme: str, data: Bytes) -> Self:
        """Read and check a raw key."""
        return cls(_native.SigningKey.from_bytes(scheme, to_bytes(data)))

    @classmethod
    def from_pem(cls, pem: str | Bytes) -> Self:
        """Read and check PEM: isogauss's own, or PKCS #8."""
        return cls(_native.SigningKey.from_pem(_pem(pem)))

    @classmethod
    def from_der(cls, der: Bytes) -> Self:
        """Read and check a Falcon key in PKCS #8, in either layout."""
        return cls(_native.SigningKey.from_der(to_bytes(der)))

    @property
    def scheme(self) -> str:
        """The scheme's name."""
        return self.verifying_key().scheme

    def verifying_key(self) -> VerifyingKey:
        """The public half of the pair."""
        return VerifyingKey(self._native.verifying_key())

    def to_bytes(self) -> bytes:
        """The raw key. It is secret, and Python does not wipe it."""
        return self._native.to_bytes()

    def to_pem(self) -> str:
        """The key as PEM, not encrypted. It is secret, and Python does not wipe it."""
        return self._native.to_pem()

    def to_pkcs8_der(self, layout: str | None = None) -> bytes:
        """A Falcon key as PKCS #8, not encrypted. It is secret, and Python does not wipe it.

        `layout` names the program that will read it: "bouncy-castle" or "oqs-provider". The default
        is the first, or the second for a padded scheme.
        """
        return self._native.to_pkcs8_der(layout)

    def to_pkcs8_pem(self, layout: str | None = None) -> str:
        """`to_pkcs8_der` as PEM."""
        return self._native.to_pkcs8_pem(layout)

    def with_blinding(self, rounds: SupportsIndex | None = None) -> Self:
        """This BLZZRD key with its countermeasures on, as the command's --blind and --rounds."""
        count = None if rounds is None else integer("rounds", rounds, 32)
        return type(self)(self._native.with_blinding(count))

    def sign(self, message: Bytes) -> bytes:
        """Sign `message`, with fresh randomness from the system."""
        return self._native.sign(to_bytes(message))

    def __repr__(self) -> str:
        return f"<SigningKey of {self.scheme}>"
