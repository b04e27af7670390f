//! Falcon keys in DER: SubjectPublicKeyInfo, PKCS #8 and X.509 certificates.
//!
//! Parsing borrows from the caller's bytes, and branches on tags and lengths alone. The parser's
//! errors can quote a byte, so none is passed on.

use der::asn1::{AnyRef, BitStringRef, ObjectIdentifier, OctetStringRef};
use der::{Decode, Encode, Tag, Tagged};
use pkcs8::PrivateKeyInfoRef;
use spki::{AlgorithmIdentifierRef, SubjectPublicKeyInfoRef};
use zeroize::Zeroizing;

use crate::role::Role;
use crate::{Error, Pkcs8Layout, Result, Scheme};

type Bytes = Zeroizing<Vec<u8>>;

/// The identifiers that Open Quantum Safe gave to round-3 Falcon. Bouncy Castle uses the first two.
const OIDS: [(Scheme, ObjectIdentifier); 4] = [
    (Scheme::FALCON_512, oid("1.3.9999.3.11")),
    (Scheme::FALCON_1024, oid("1.3.9999.3.14")),
    (Scheme::FALCON_PADDED_512, oid("1.3.9999.3.16")),
    (Scheme::FALCON_PADDED_1024, oid("1.3.9999.3.19")),
];

const fn oid(text: &str) -> ObjectIdentifier {
    ObjectIdentifier::new_unwrap(text)
}

/// A raw key out of a file, which its scheme has yet to validate.
pub struct Key {
    pub scheme: Scheme,
    pub bytes: Bytes,
    /// The raw public keys that a secret key came with.
    embedded: Vec<Bytes>,
}

impl Key {
    pub fn new(scheme: Scheme, bytes: Bytes) -> Self {
        Self {
            scheme,
            bytes,
            embedded: Vec::new(),
        }
    }

    /// Refuses a secret key that came with another public key than the one `derived` from it.
    pub fn check_embedded(&self, derived: &[u8]) -> Result<()> {
        if self.embedded.iter().all(|public| **public == derived) {
            return Ok(());
        }
        let cause = Error::invalid("the public key stored with it does not match it");
        Err(Role::Secret.damaged(self.scheme, &cause))
    }
}

/// A DER document, of any algorithm.
pub enum Container<'a> {
    Public(SubjectPublicKeyInfoRef<'a>),
    Certificate(Certificate<'a>),
    Secret(PrivateKeyInfoRef<'a>),
    Encrypted,
    /// PKCS #12.
    KeyStore,
}

/// The parts of a certificate that find its key. Nothing in it is verified.
pub struct Certificate<'a> {
    pub issuer: &'a [u8],
    pub subject: &'a [u8],
    pub key: SubjectPublicKeyInfoRef<'a>,
}

impl<'a> Container<'a> {
    /// Reads one document, which only spaces and line ends may follow.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, &'static str> {
        let (container, rest) = Self::first(bytes)?;
        match rest.trim_ascii() {
            [] => Ok(container),
            _ => Err("more bytes follow the end of its DER"),
        }
    }

    /// The document that the bytes start with, and the rest of them.
    pub fn first(bytes: &'a [u8]) -> Result<(Self, &'a [u8]), &'static str> {
        let (document, rest) = AnyRef::from_der_partial(bytes)
            .map_err(|_| "its DER is cut short, or has a wrong length")?;
        let container = Self::of(document)
            .ok_or("its DER is not SubjectPublicKeyInfo, PKCS #8 or an X.509 certificate")?;
        Ok((container, rest))
    }

    /// Tells the kinds apart by their shapes.
    fn of(document: AnyRef<'a>) -> Option<Self> {
        use Tag::{BitString, Integer, OctetString, Sequence};
        let fields = fields(document)?;
        let tags: Vec<_> = fields.iter().map(Tagged::tag).collect();
        match tags[..] {
            [Sequence, BitString] => document.decode_as().ok().map(Self::Public),
            [Sequence, Sequence, BitString] => Certificate::of(fields[0]).map(Self::Certificate),
            [Integer, Sequence, OctetString, ..] => document.decode_as().ok().map(Self::Secret),
            [Sequence, OctetString] => Some(Self::Encrypted),
            [Integer, Sequence, ..] if fields[0].value() == [3] => Some(Self::KeyStore),
            _ => None,
        }
    }

    /// The key of a pair that it holds.
    pub fn role(&self) -> Role {
        match self {
            Self::Public(_) | Self::Certificate(_) => Role::Public,
            Self::Secret(_) | Self::Encrypted | Self::KeyStore => Role::Secret,
        }
    }

    /// Whether it holds a key of another algorithm than Falcon.
    pub fn is_foreign(&self) -> bool {
        match self {
            Self::Public(key) | Self::Certificate(Certificate { key, .. }) => {
                scheme(&key.algorithm).is_err()
            }
            Self::Secret(key) => scheme(&key.algorithm).is_err(),
            Self::Encrypted | Self::KeyStore => false,
        }
    }

    /// Its key, which must have this `role`.
    pub fn key(&self, role: Role) -> Result<Key> {
        match self {
            Self::KeyStore => Err(Error::invalid(
                "this is a PKCS #12 key store; export its key and certificate, as \
                 `openssl pkcs12 -in FILE -nodes -out NEW` does with oqs-provider",
            )),
            _ if self.role() != role => {
                let (held, hint) = (self.role(), role.hint());
                Err(Error::invalid(format!("this holds a {held}; {hint}")))
            }
            Self::Encrypted => Err(encrypted()),
            Self::Public(key) | Self::Certificate(Certificate { key, .. }) => {
                let scheme = scheme(&key.algorithm)?;
                let bytes = key.subject_public_key.as_bytes().unwrap_or_default();
                role.check_length(scheme, bytes)?;
                Ok(Key::new(scheme, bytes.to_vec().into()))
            }
            Self::Secret(info) => {
                let scheme = scheme(&info.algorithm)?;
                secret_key(scheme, info).ok_or_else(|| {
                    let cause = "its PKCS #8 has neither oqs-provider's layout nor Bouncy Castle's";
                    role.damaged(scheme, &Error::invalid(cause))
                })
            }
        }
    }
}

impl<'a> Certificate<'a> {
    /// Reads a TBSCertificate (RFC 5280, section 4.1).
    fn of(signed: AnyRef<'a>) -> Option<Self> {
        let fields = fields(signed)?;
        // Version 1 leaves its number out.
        let start = usize::from(fields.first()?.tag().is_context_specific());
        let &[_serial, _algorithm, issuer, _validity, subject, key, ..] = &fields[start..] else {
            return None;
        };
        Some(Self {
            issuer: issuer.value(),
            subject: subject.value(),
            key: key.decode_as().ok()?,
        })
    }
}

/// The error for a key under a password.
pub fn encrypted() -> Error {
    Error::invalid(
        "the secret key is encrypted; decrypt it first, as `openssl pkcs8 -in FILE -out NEW` does \
         with oqs-provider (add `-inform DER` for DER), or with the program that made it",
    )
}

fn fields(sequence: AnyRef<'_>) -> Option<Vec<AnyRef<'_>>> {
    sequence.decode_as().ok()
}

fn octets(field: AnyRef<'_>) -> Option<&[u8]> {
    (field.tag() == Tag::OctetString).then_some(field.value())
}

fn scheme(algorithm: &AlgorithmIdentifierRef) -> Result<Scheme> {
    let known = OIDS.iter().find(|(_, oid)| *oid == algorithm.oid);
    match known {
        Some(&(scheme, _)) if algorithm.parameters.is_none_or(AnyRef::is_null) => Ok(scheme),
        Some(_) => Err(Error::invalid(
            "the key's algorithm has parameters, and Falcon has none; use a round-3 Falcon key",
        )),
        None => Err(Error::invalid(format!(
            "the key's algorithm is {}; use a Falcon key, whose OID is 1.3.9999.3.11, .14, .16 \
             or .19",
            algorithm.oid
        ))),
    }
}

/// The lengths of f, g and F in a raw secret key. F has a byte for each coefficient.
fn polynomial_lengths(scheme: Scheme) -> Option<[usize; 3]> {
    let degree = 1 << scheme.falcon_logn()?;
    let short = (scheme.secret_key_bytes() - 1 - degree) / 2;
    Some([short, short, degree])
}

/// Reads either layout, with or without the public key.
fn secret_key(scheme: Scheme, info: &PrivateKeyInfoRef) -> Option<Key> {
    let contents = info.private_key.as_bytes();
    let secret_first = [Role::Secret.first_byte(scheme)?];
    let joined = |bytes: &[u8]| {
        let (secret, public) = bytes.split_at_checked(scheme.secret_key_bytes())?;
        let mut key = Key::new(scheme, secret.to_vec().into());
        key.embedded
            .extend((!public.is_empty()).then(|| public.to_vec().into()));
        Some(key)
    };
    let mut key = if contents.starts_with(&secret_first) {
        // oqs-provider's layout, without its inner octet string.
        joined(contents)?
    } else {
        let inner = AnyRef::from_der(contents).ok()?;
        octets(inner).map_or_else(|| bouncy_castle_key(scheme, inner), joined)?
    };
    // RFC 5958 gives the public key a field of its own.
    if let Some(public) = info.public_key {
        key.embedded.push(public.as_bytes()?.to_vec().into());
    }
    Some(key)
}

fn bouncy_castle_key(scheme: Scheme, sequence: AnyRef) -> Option<Key> {
    let &[version, f, g, big_f, ref rest @ ..] = &fields(sequence)?[..] else {
        return None;
    };
    let [f, g, big_f] = [octets(f)?, octets(g)?, octets(big_f)?];
    let lengths = [f.len(), g.len(), big_f.len()];
    if version.decode_as::<u8>() != Ok(0) || lengths != polynomial_lengths(scheme)? {
        return None;
    }
    let first = [Role::Secret.first_byte(scheme)?];
    let mut key = Key::new(scheme, [&first, f, g, big_f].concat().into());
    match *rest {
        [] => {}
        [public] => {
            let [h] = fields(public)?[..] else {
                return None;
            };
            let first = [Role::Public.first_byte(scheme)?];
            key.embedded.push([&first, octets(h)?].concat().into());
        }
        _ => return None,
    }
    Some(key)
}

fn algorithm(scheme: Scheme) -> Result<AlgorithmIdentifierRef<'static>> {
    let &(_, oid) = OIDS.iter().find(|row| row.0 == scheme).ok_or_else(|| {
        Error::unsupported(format!(
            "{scheme} has no OID, so no PKCS #8 or SubjectPublicKeyInfo form; \
             write it as pem or raw, or use a Falcon scheme"
        ))
    })?;
    Ok(AlgorithmIdentifierRef {
        oid,
        parameters: None,
    })
}

const SHORT: &str = "a key is far below DER's limit on lengths";

/// DER, in a buffer that never grows.
fn encode(value: &impl Encode) -> Bytes {
    let length = value.encoded_len().and_then(usize::try_from).expect(SHORT);
    let mut bytes = Zeroizing::new(vec![0; length]);
    value.encode_to_slice(&mut bytes).expect(SHORT);
    bytes
}

/// The SubjectPublicKeyInfo of a raw public key.
pub fn spki(scheme: Scheme, public: &[u8]) -> Result<Vec<u8>> {
    let info = SubjectPublicKeyInfoRef {
        algorithm: algorithm(scheme)?,
        subject_public_key: BitStringRef::from_bytes(public).expect(SHORT),
    };
    Ok(encode(&info).to_vec())
}

/// The PKCS #8 of a pair of raw keys.
pub fn pkcs8(
    scheme: Scheme,
    secret: &[u8],
    public: &[u8],
    layout: Option<Pkcs8Layout>,
) -> Result<Bytes> {
    let algorithm = algorithm(scheme)?;
    let field = |tag, bytes| AnyRef::new(tag, bytes).expect(SHORT);
    let contents = match (layout, scheme.is_padded()) {
        (Some(Pkcs8Layout::OqsProvider), _) | (None, true) => {
            let joined = Zeroizing::new([secret, public].concat());
            encode(&OctetStringRef::new(&joined).expect(SHORT))
        }
        (Some(Pkcs8Layout::BouncyCastle), true) => {
            return Err(Error::unsupported(format!(
                "Bouncy Castle does not read {scheme}; use the layout oqs-provider, or a scheme \
                 without padding"
            )));
        }
        (_, false) => {
            let [short, ..] = polynomial_lengths(scheme).expect("only Falcon has an OID");
            let (f, rest) = secret[1..].split_at(short);
            let (g, big_f) = rest.split_at(short);
            let h = encode(&field(Tag::OctetString, &public[1..]));
            encode(&[
                field(Tag::Integer, &[0]),
                field(Tag::OctetString, f),
                field(Tag::OctetString, g),
                field(Tag::OctetString, big_f),
                AnyRef::new(Tag::Sequence, &h).expect(SHORT),
            ])
        }
    };
    let contents = OctetStringRef::new(&contents).expect(SHORT);
    Ok(encode(&PrivateKeyInfoRef::new(algorithm, contents)))
}
