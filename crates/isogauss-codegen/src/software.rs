//! What the C and the Rust templates are told.

use isogauss::internal::{Plan, Tables, build_for, may_change_method};
use isogauss::{Builder, DiscreteGaussian, Error, Method};
use serde_json::{Value, json};

use crate::kernel::domain::working_bits;
use crate::render::{halves, hex, merge, signed_bits};
use crate::{Language, answers, kernel};

/// Compilers take minutes over much more than this.
const MAX_TABLE_BYTES: usize = 1 << 20;

/// The bits of the type of a sample.
fn sample_bits(gaussian: &DiscreteGaussian) -> u32 {
    let bits = signed_bits(gaussian).max(working_bits(gaussian.certificate().tables()));
    bits.next_power_of_two().max(16)
}

/// Whether the language has an integer of that many bits.
fn fits(bits: u32, language: Language) -> bool {
    language != Language::C || bits <= 64
}

/// Whether a kernel's output fits in 64 signed bits.
fn in_a_word(plan: &dyn Plan) -> bool {
    let (low, high) = plan.evidence().support;
    [low, high]
        .iter()
        .all(|end| i64::try_from(end.saturating_sub(plan.bias())).is_ok())
}

/// The low and the high word of a C sample past 64 bits, as an initialiser.
fn two_words(value: i128) -> String {
    let high = c_literal(value >> 64);
    format!("{{{}, {high}}}", hex(value as u64))
}

fn c_literal(value: i128) -> String {
    // C reads a minus sign and then a number, which would be too large.
    match value == i64::MIN.into() {
        true => "INT64_MIN".to_owned(),
        false => value.to_string(),
    }
}

/// The plan to generate. The type of a sample is a part of the generated interface, and follows the
/// support. So `auto` takes a method with epochs only where the type stays that of the methods without.
pub(crate) fn build(builder: &Builder, language: Language) -> Result<DiscreteGaussian, Error> {
    let gaussian = build_for(builder, language.target())?;
    if !may_change_method(builder) || ![Method::Alias2, Method::Spline].contains(&gaussian.method())
    {
        return Ok(gaussian);
    }
    let named = |method| build_for(&builder.clone().method(method), language.target()).ok();
    let other = named(Method::Convolution).or_else(|| named(Method::Ziggurat));
    let differs = |bits| bits != sample_bits(&gaussian) && fits(bits, language);
    let other = other.filter(|other| differs(sample_bits(other)));
    Ok(other.unwrap_or(gaussian))
}

/// The fields of the sampler's code and its self-test.
pub(crate) fn describe(gaussian: &DiscreteGaussian, language: Language) -> Result<Value, Error> {
    let (method, table_bytes) = (gaussian.method(), gaussian.certificate().table_bytes());
    if table_bytes > MAX_TABLE_BYTES {
        return Err(Error::unsupported(format!(
            "the method {method} needs {table_bytes} table bytes, over the {MAX_TABLE_BYTES} that \
             a generated file may hold; use convolution"
        )));
    }
    // A C sample past 64 bits is two words. The kernel works on the low one, and on the high one
    // too if its offsets need it.
    let sample_bits = sample_bits(gaussian);
    let wide = !fits(sample_bits, language);
    let bits = if wide { 64 } else { sample_bits };
    let literal = |value: i128| match language {
        Language::C if wide => two_words(value),
        Language::C => c_literal(value),
        _ => value.to_string(),
    };
    let tables = gaussian.certificate().tables();
    let listing = kernel::listing(tables, bits)?;
    let origin = gaussian
        .certificate()
        .grid()
        .0
        .wrapping_add(tables.plan().bias());
    let origin_high = hex(halves(origin as u128)[1]);
    let origin = origin as u128 & u128::MAX >> (128 - bits);
    let kernel = match tables {
        Tables::Conditioned(plan) => &plan.tables,
        _ => tables,
    };
    let highs = wide && !in_a_word(&*kernel.plan());
    // A domain can make the offsets, or the test of a range, wider than the kernel's own output.
    let offset_highs =
        highs || (wide && (!in_a_word(&*tables.plan()) || working_bits(tables) > 64));
    let batch = [("batch", bits, listing.batch)];
    let mut buffers = [&batch[..], &listing.buffers].concat();
    buffers.extend(offset_highs.then_some(("highs", 64, listing.batch)));
    buffers.sort_by_key(|&(_, bits, _)| u32::MAX - bits);
    let buffer = |(name, bits, length)| json!({"name": name, "bits": bits, "length": length});
    let fields = json!({
        "kernel": listing.template,
        "bits": bits,
        "min": literal(*gaussian.certificate().support().start()),
        "max": literal(*gaussian.certificate().support().end()),
        "origin_bits": format!("{origin:#x}"),
        "wide": wide,
        "highs": highs,
        "offset_highs": offset_highs,
        "origin_high": origin_high,
        "batch": listing.batch,
        "buffers": buffers.into_iter().map(buffer).collect::<Value>(),
    });
    let answers = answers::describe(gaussian, &listing, sample_bits, literal)?;
    Ok(merge(merge(fields, listing.fields), answers))
}
