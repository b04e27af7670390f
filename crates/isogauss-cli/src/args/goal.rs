//! The arguments that state a goal, in place of a precision or a width.

use isogauss::{Builder, Proof};

use super::{count, names};

pub const GOAL_HEADING: &str = "Goal (a privacy budget gives the width)";

#[derive(Clone, clap::Args)]
#[command(next_help_heading = GOAL_HEADING)]
pub struct GoalArgs {
    /// Choose the precision that keeps BITS of security over all the --draws
    #[arg(long, value_name = "BITS", allow_hyphen_values = true)]
    #[arg(value_parser = count::within::<u32>(1, 512))]
    pub security: Option<u32>,
    /// The samples that a goal counts, such as 2^74; certify bounds their distance together
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    #[arg(value_parser = count::within::<u128>(1, u128::MAX))]
    pub draws: Option<u128>,
    /// The argument for --security; renyi serves only search problems [default: distance]
    #[arg(long, value_name = "P", value_parser = names::proof())]
    proof: Option<Proof>,
    /// A budget of zero-concentrated differential privacy
    #[arg(long, value_name = "X", allow_hyphen_values = true)]
    rho: Option<String>,
    /// A budget of (epsilon, delta)-differential privacy
    #[arg(long, value_name = "X", allow_hyphen_values = true)]
    epsilon: Option<String>,
    /// The delta for --epsilon, or the one at which to state the epsilon of --rho
    #[arg(long, value_name = "X", allow_hyphen_values = true)]
    delta: Option<String>,
    /// The L2 sensitivity of the integer-valued query [default: 1]
    #[arg(long, value_name = "X", allow_hyphen_values = true)]
    sensitivity: Option<String>,
    /// Neighbouring inputs change only one value of the query, so --epsilon needs less noise
    #[arg(long)]
    one_coordinate: bool,
}

impl GoalArgs {
    /// The flag of the privacy budget, which gives the width.
    pub fn width(&self) -> Option<&'static str> {
        let flags = [
            ("--rho", &self.rho),
            ("--epsilon", &self.epsilon),
            ("--delta", &self.delta),
        ];
        (flags.into_iter()).find_map(|(flag, text)| text.as_ref().map(|_| flag))
    }

    /// Whether there is a goal to count `--draws`.
    pub fn counts_draws(&self) -> bool {
        self.security.is_some() || self.width().is_some()
    }

    /// Gives `builder` the goal.
    pub fn apply(&self, builder: Builder) -> Builder {
        fn set<T>(
            builder: Builder,
            value: Option<T>,
            setter: fn(Builder, T) -> Builder,
        ) -> Builder {
            value.into_iter().fold(builder, setter)
        }
        let builder = set(builder, self.security, Builder::security);
        let builder = set(builder, self.draws, Builder::draws);
        let builder = set(builder, self.proof, Builder::proof);
        let builder = set(builder, self.rho.as_ref(), Builder::rho);
        let builder = set(builder, self.epsilon.as_ref(), Builder::epsilon);
        let builder = set(builder, self.delta.as_ref(), Builder::delta);
        let builder = set(builder, self.sensitivity.as_ref(), Builder::sensitivity);
        builder.one_coordinate(self.one_coordinate)
    }
}
