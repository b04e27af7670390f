//! The choices of how a key signs. None changes what verifiers accept.

use std::sync::Arc;

use isogauss_core::arch::Cpu;
use isogauss_core::convolution::Narrow;

/// A base sampler that signers can share.
pub type Base = Arc<dyn Narrow + Send + Sync>;

/// How a key does its work.
#[derive(Clone)]
pub struct Options {
    /// Every back end must give the same keys and signatures.
    pub cpu: Cpu,
    /// A base sampler that the scheme gave, in place of its default, and the name of its method.
    pub base: Option<(&'static str, Base)>,
    /// Countermeasures that the scheme has accepted.
    pub blinding: Blinding,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            cpu: Cpu::best(),
            base: None,
            blinding: Blinding::Off,
        }
    }
}

/// The countermeasures of a BLZZRD signer against power and electromagnetic analysis.
///
/// Signing is constant time with or without them, and signatures have the same law. They are those
/// of Saarinen's paper; published attacks defeat them with enough traces.
///
/// ```
/// use isogauss_sign::{Blinding, Keystream, Scheme, SigningKey};
///
/// let key = SigningKey::generate(Scheme::BLZZRD_1, Keystream::from_os()?)?;
/// let blinded = key.with_blinding(Blinding::Split)?;
/// let signature = blinded.sign_bytes(b"hello", Keystream::from_os()?)?;
/// key.verifying_key().verify_bytes(b"hello", &signature)?;
/// # Ok::<(), isogauss_sign::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Blinding {
    /// No countermeasures.
    #[default]
    Off,
    /// Both factors of the product a·y are turned and scaled at random.
    Product,
    /// As `Product`, and the masks are drawn as X + kY, with each term shuffled. This is the
    /// command's `--blind`.
    Split,
    /// As `Product`, and the masks are sums of this many shuffled draws, from 2 to 16. This is
    /// `--blind --rounds`.
    Rounds(u32),
}
