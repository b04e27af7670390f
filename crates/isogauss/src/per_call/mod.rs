//! Sampling with a secret centre and width on each call.

mod certificate;
pub mod engine;
mod gaussian;
mod sampler;

pub use certificate::PerCallCertificate;
pub use gaussian::{PerCallBuilder, PerCallGaussian, half_gaussian};
pub use sampler::PerCallSampler;
