//! All that the other isogauss crates may use beyond the documented API. Any release may change it.
//!
//! Besides the names below, these methods are hidden from the docs:
//!
//! | Type | Methods |
//! |---|---|
//! | `Law` | `arguments`, `domain`, `origin`, `bell` |
//! | `Certificate` | `tables`, `grid`, `batch`, `json`, `arguments`, `check_draws`, `generator_dominates` |
//! | `DiscreteGaussian` | `draw_one` |
//! | `PerCallGaussian`, `PerCallSampler` | `parts`, `check_all` |
//! | `ForkSafe` | `inheriting` |
//! | `Error` | `new`, `invalid`, `unsupported`, `argument`, `io`, `hint` |

// Building, and reporting on it.
pub use crate::builder::{build_for, detect, lacking, may_change_method};
pub use crate::error::{Hint, by_name, excerpt};
pub use crate::floats::strictly;
pub use crate::goal::{draws_json, draws_text};
pub use crate::method::plan::{Batch, Kernel, MethodOption, Plan, Target, flags, signed_bits};
pub use crate::method::registry::{LeakLaws, entry, methods_for};
pub use crate::method::shuffled::ROUNDS;
pub use crate::method::ziggurat::{FACTOR, RECTANGLES, TRIALS};
pub use crate::per_call::engine::Engine;
pub use crate::per_call::shift::{Shift, ShiftMemory};
pub use crate::sample::{widen, wrapped};
pub use crate::table::MAX_TABLE_TEXT;
pub use crate::text::{line, power};
pub use crate::wiped::{Secrets, secrets, wiping};
pub use isogauss_core::arch::floats::with_defaults;

// Exact mathematics.
pub use crate::exact::{Bell, Domain, Exact, Real, Weights};
pub use crate::per_call::{RejectionProof, half_gaussian};

// Tables.
pub use crate::method::alias::{AliasChain, AliasTable};
pub use crate::method::alias2::Alias2;
pub use crate::method::arithmetic::{Arithmetic, splits};
pub use crate::method::cdt::{Cdt, CdtTable};
pub use crate::method::conditioned::Conditioned;
pub use crate::method::convolution::Convolution;
pub use crate::method::knuth_yao::{KnuthYao, KnuthYaoTable};
pub use crate::method::narrow::{NarrowTable, Scratch};
pub use crate::method::shuffled::Shuffled;
pub use crate::method::spline::Spline;
pub use crate::method::tables::Tables;
pub use crate::method::tier::Tier;
pub use crate::method::ziggurat::{Curve, Form, Partition, Rectangle, Ziggurat};
