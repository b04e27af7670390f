//! The registry of schemes.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use crate::algorithm::Algorithm;
use crate::{Error, Result, blzzrd, falcon, ring_tesla};

/// A signature scheme with its parameters and its one encoding of signatures.
///
/// ```
/// use isogauss_sign::Scheme;
///
/// let scheme: Scheme = "falcon-padded-512".parse()?;
/// assert_eq!(scheme, Scheme::FALCON_PADDED_512);
/// assert_eq!(scheme.max_signature_bytes(), 666);
/// assert!(!scheme.is_research());
/// # Ok::<(), isogauss_sign::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Scheme(pub(crate) &'static dyn Algorithm);

macro_rules! schemes {
    ($($(#[$doc:meta])* $name:ident = $algorithm:expr;)*) => {
        impl Scheme {
            $($(#[$doc])* pub const $name: Self = Self(&$algorithm);)*

            /// Every scheme. Later releases may add more.
            pub const ALL: &[Self] = &[$(Self::$name),*];
        }
    };
}

schemes! {
    /// Round-3 Falcon-512, with compressed signatures of varying length.
    FALCON_512 = falcon::COMPRESSED_512;
    /// Round-3 Falcon-1024, with compressed signatures of varying length.
    FALCON_1024 = falcon::COMPRESSED_1024;
    /// Round-3 Falcon-512, with signatures padded to 666 bytes.
    FALCON_PADDED_512 = falcon::PADDED_512;
    /// Round-3 Falcon-1024, with signatures padded to 1,280 bytes.
    FALCON_PADDED_1024 = falcon::PADDED_1024;
    /// BLZZRD-I, a research scheme whose paper aims at 128 bits, and at speed.
    BLZZRD_1 = blzzrd::SETS[0];
    /// BLZZRD-II, a research scheme whose paper aims at 128 bits, and at size.
    BLZZRD_2 = blzzrd::SETS[1];
    /// BLZZRD-III, a research scheme whose paper aims at 160 bits.
    BLZZRD_3 = blzzrd::SETS[2];
    /// BLZZRD-IV, a research scheme whose paper aims at 192 bits.
    BLZZRD_4 = blzzrd::SETS[3];
    /// Ring-TESLA, for research only: it falls far short of the 128 bits claimed for it.
    RING_TESLA = ring_tesla::RingTesla;
}

impl Scheme {
    /// The name that the command line uses, such as `falcon-512`.
    pub fn name(self) -> &'static str {
        self.0.about().name
    }

    /// The scheme with this [name](Self::name). `str::parse` gives an error that lists the names.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|s| s.name() == name)
    }

    /// Whether the scheme is here for study, and must not protect anything of value.
    pub fn is_research(self) -> bool {
        self.0.about().research
    }

    /// The length of a raw secret key.
    pub fn secret_key_bytes(self) -> usize {
        self.0.about().secret_key_bytes
    }

    /// The length of a raw public key.
    pub fn public_key_bytes(self) -> usize {
        self.0.about().public_key_bytes
    }

    /// The length that no signature exceeds.
    pub fn max_signature_bytes(self) -> usize {
        self.0.about().max_signature_bytes
    }

    /// log2 of the degree, for Falcon alone.
    pub(crate) fn falcon_logn(self) -> Option<u8> {
        let degrees = [
            (9, [Self::FALCON_512, Self::FALCON_PADDED_512]),
            (10, [Self::FALCON_1024, Self::FALCON_PADDED_1024]),
        ];
        let own = degrees.iter().find(|(_, schemes)| schemes.contains(&self));
        own.map(|&(logn, _)| logn)
    }

    /// Whether it is Falcon with signatures of one length.
    pub(crate) fn is_padded(self) -> bool {
        [Self::FALCON_PADDED_512, Self::FALCON_PADDED_1024].contains(&self)
    }
}

impl FromStr for Scheme {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        isogauss::internal::by_name("scheme", name, Self::ALL)
    }
}

impl PartialEq for Scheme {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Eq for Scheme {}

impl Hash for Scheme {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name().hash(state);
    }
}

impl fmt::Display for Scheme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Scheme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
