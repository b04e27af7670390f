//! The templates, and the text of the tables that go into them.

use std::fmt::LowerHex;

use isogauss::DiscreteGaussian;
use minijinja::{Environment, UndefinedBehavior};
use num_bigint::BigUint;
use once_cell::race::OnceBox;
use serde_json::Value;

macro_rules! templates {
    ($($path:literal)*) => {
        [$(($path, include_str!(concat!("../templates/", $path)))),*]
    };
}

fn templates() -> Box<Environment<'static>> {
    let mut environment = Environment::new();
    environment.set_trim_blocks(true);
    environment.set_keep_trailing_newline(true);
    environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
    let sources = templates!(
        "c/accumulate.c" "c/alias.c" "c/alias2.c" "c/cdt.c" "c/chain.c" "c/curve.c" "c/domain.c"
        "c/exp.c" "c/fold.c" "c/knuth_yao.c" "c/lanes.c" "c/lookup.c" "c/pool.c" "c/sampler.c" "c/sampler.h"
        "c/spline.c" "c/spline_trials.c" "c/support.c" "c/test.c" "c/tier.c" "c/ziggurat.c"
        "c/ziggurat_batch.c" "header.txt" "layout/alias.txt" "layout/alias2.txt" "layout/cdt.txt"
        "layout/epoch.txt" "layout/fold.txt" "layout/knuth_yao.txt" "layout/spline.txt"
        "layout/tier.txt" "layout/verilog.txt" "layout/ziggurat.txt" "rust/accumulate.rs.in"
        "rust/alias.rs.in" "rust/alias2.rs.in" "rust/cdt.rs.in" "rust/chain.rs.in"
        "rust/curve.rs.in" "rust/exp.rs.in" "rust/fold.rs.in" "rust/knuth_yao.rs.in"
        "rust/lanes.rs.in" "rust/pool.rs.in" "rust/sampler.rs.in" "rust/spline.rs.in"
        "rust/spline_trials.rs.in" "rust/support.rs.in" "rust/test.rs.in" "rust/tier.rs.in"
        "rust/ziggurat.rs.in" "rust/ziggurat_batch.rs.in" "verilog/cdt.v" "verilog/knuth_yao.v"
        "verilog/sampler.v" "verilog/test.v" "rust/domain.rs.in" "c/knots.c" "rust/knots.rs.in"
        "verilog/accumulate.v"
    );
    for (path, source) in sources {
        // Sources with CRLF must generate the same files.
        let added = environment.add_template(path, source.replace("\r\n", "\n").leak());
        added.expect("the templates are well formed");
    }
    Box::new(environment)
}

/// Fills in a template.
pub(crate) fn render(template: &str, fields: &Value) -> String {
    static TEMPLATES: OnceBox<Environment> = OnceBox::new();
    let text = TEMPLATES
        .get_or_init(templates)
        .get_template(template)
        .and_then(|t| t.render(fields));
    text.expect("each template gets the fields that it reads")
}

/// The fields of two objects.
pub(crate) fn merge(mut fields: Value, more: Value) -> Value {
    if let (Value::Object(fields), Value::Object(more)) = (&mut fields, more) {
        fields.extend(more);
    }
    fields
}

/// A literal with all the digits of its type, which C and Rust read alike.
pub(crate) fn hex<T: LowerHex>(value: T) -> String {
    format!("{value:#0width$x}", width = 2 + 2 * size_of::<T>())
}

/// The body of an array, with `per_line` literals to a line.
pub(crate) fn array<T: LowerHex + Copy>(values: &[T], per_line: usize) -> String {
    let line = |values: &[T]| {
        let literals: Vec<_> = values.iter().copied().map(hex).collect();
        format!("    {},", literals.join(", "))
    };
    let lines: Vec<_> = values.chunks(per_line).map(line).collect();
    lines.join("\n")
}

/// The low and the high limb.
pub(crate) fn halves(value: u128) -> [u64; 2] {
    [value as u64, (value >> 64) as u64]
}

/// The fewest bits that hold every sample, in two's complement.
pub(crate) fn signed_bits(gaussian: &DiscreteGaussian) -> u32 {
    let (low, high) = gaussian.certificate().support().into_inner();
    isogauss::internal::signed_bits([low, high])
}

/// A Verilog literal of `bits` bits.
pub(crate) fn literal(value: &BigUint, bits: usize) -> String {
    format!("{bits}'h{value:0digits$x}", digits = bits.div_ceil(4))
}

/// `value` modulo 2^`bits`.
pub(crate) fn signed_literal(value: i128, bits: u32) -> String {
    let sign = if value < 0 { "-" } else { "" };
    let magnitude = value.unsigned_abs() & u128::MAX >> (128 - bits);
    format!("{sign}{bits}'d{magnitude}")
}
