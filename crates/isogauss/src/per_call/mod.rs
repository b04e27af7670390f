//! Sampling with a secret centre and width on each call.

mod arguments;
mod bounds;
mod certificate;
pub mod engine;
mod gaussian;
mod method;
mod rejection;
mod sampler;
pub mod shift;

pub use arguments::PreparedWidths;
pub use certificate::PerCallCertificate;
pub use gaussian::{PerCallBuilder, PerCallGaussian};
pub use method::PerCallMethod;
pub use rejection::{RejectionProof, half_gaussian};
pub use sampler::PerCallSampler;
