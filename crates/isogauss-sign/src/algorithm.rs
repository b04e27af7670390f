//! What a signature scheme implements. Files, PEM, length checks and traits are done for it.

use isogauss_core::arch::Cpu;
use zeroize::Zeroizing;

use crate::message::Message;
use crate::options::{Base, Options};
use crate::{Blinding, Error, Method, RandomSource, Result};

/// Signs a message, which it may read any number of times. It owns the expanded secret key, and
/// wipes it on drop. It also [wipes the stack](crate::stack) that it uses.
pub type Sign =
    Box<dyn Fn(&mut dyn Message, &mut dyn RandomSource, Hedging) -> Result<Vec<u8>> + Send + Sync>;

/// When a signer [hedges](crate::hedge).
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hedging {
    /// Unless the scheme has promised which signature given bytes make.
    UnlessFrozen,
    Always,
}

/// Checks a signature of at most [`About::max_signature_bytes`], and reads the message at most
/// once. A bad signature is [`malformed`](crate::error::malformed) or a
/// [`mismatch`](crate::error::mismatch).
pub type Verify = Box<dyn Fn(&mut dyn Message, &[u8]) -> Result<()> + Send + Sync>;

/// The public facts of a scheme.
#[derive(Clone, Copy, Debug)]
pub struct About {
    /// Lower case, digits and hyphens.
    pub name: &'static str,
    pub research: bool,
    pub secret_key_bytes: usize,
    pub public_key_bytes: usize,
    pub max_signature_bytes: usize,
}

/// One parameter set of one scheme. The keys that it is given have the lengths in its [`About`].
///
/// Whatever the source yields, even one byte for ever, each call must end: see
/// [`stuck_source`](crate::error::stuck_source).
pub trait Algorithm: Sync {
    fn about(&self) -> About;

    /// The bytes of a new secret key. Like `signer`, it is called in the default floating-point modes.
    fn generate(&self, source: &mut dyn RandomSource) -> Result<Zeroizing<Vec<u8>>>;

    /// Validates and expands a secret key, and derives the bytes of its public key. A bad key is
    /// [`damaged`](crate::error::damaged).
    fn signer(&self, secret_key: &[u8], options: &Options) -> Result<(Sign, Vec<u8>)>;

    /// Validates and expands a public key. A bad key is [`damaged`](crate::error::damaged).
    fn verifier(&self, public_key: &[u8], cpu: Cpu) -> Result<Verify>;

    /// Refuses countermeasures that the signer lacks.
    fn check_blinding(&self, blinding: Blinding) -> Result<()> {
        if blinding == Blinding::Off {
            return Ok(());
        }
        let name = self.about().name;
        let message = format!("{name} has no blinding, as only BLZZRD has; sign without it");
        Err(Error::unsupported(message))
    }

    /// The signer's base sampler by this method, if it has a choice.
    fn base_sampler(&self, _: Method) -> Result<Base> {
        let name = self.about().name;
        let message = format!("{name} has no base sampler to choose; only Falcon has");
        Err(Error::unsupported(message))
    }
}
