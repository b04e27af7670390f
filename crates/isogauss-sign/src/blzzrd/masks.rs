//! The samplers of the masks y1 and y2.

use std::sync::Arc;

use isogauss::internal::{Kernel, Plan};
use isogauss::{DiscreteGaussian, Method};
use isogauss_core::arch::Cpu;
use once_cell::race::OnceBox;

use super::set::{MAX_ROUNDS, SETS, Set};
use crate::Blinding;

/// A sampler of masks at 128 bits. Its tables are built once in a process.
pub fn sampler(set: &Set, blinding: Blinding, cpu: Cpu) -> Box<dyn Kernel> {
    const KINDS: usize = MAX_ROUNDS as usize + 1;
    static PLANS: [[OnceBox<Arc<dyn Plan>>; KINDS]; SETS.len()] =
        [const { [const { OnceBox::new() }; _] }; _];
    let (kind, method, rounds) = match blinding {
        Blinding::Off | Blinding::Product => (0, Method::Convolution, None),
        Blinding::Split => (1, Method::Shuffled, None),
        Blinding::Rounds(count) => (count as usize, Method::Shuffled, Some(count)),
    };
    let plan = PLANS[set.index][kind].get_or_init(|| {
        let builder = DiscreteGaussian::builder().sigma(set.sigma);
        let built = builder.method(method).rounds(rounds).build();
        let gaussian = built.expect("each method serves each set");
        Box::new(gaussian.certificate().tables().plan())
    });
    plan.clone().kernel(cpu)
}
