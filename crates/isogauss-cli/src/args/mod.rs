//! Groups of arguments that several commands share.

pub mod count;
mod goal;
mod key;
mod law;
mod method;
pub mod names;
mod random;
mod range;
mod seed;
mod table;
mod vectors;

pub use goal::GOAL_HEADING;
pub use key::{KeyArgs, read_key};
pub use law::LawArgs;
pub use method::MethodArgs;
pub use random::{Entropy, RandomArgs, Randomness};
pub use range::MethodOrRange;
pub use table::TableArgs;
pub use vectors::{VectorArgs, Vectors};
