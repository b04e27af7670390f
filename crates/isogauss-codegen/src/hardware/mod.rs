//! What the Verilog templates are told.

mod cdt;
mod cdt_chain;
mod knuth_yao;
mod tree;

use isogauss::internal::Mend;
use isogauss::{Builder, DiscreteGaussian, Error, Method};
use num_bigint::BigUint;
use serde_json::{Value, json};

use crate::Language;
use crate::answers::{TestBytes, samples};
use crate::kernel::DRAW_NAMES;
use crate::render::merge;
use crate::software::signed_bits;

/// The test bench's words on edges. As many again are uniform.
const EDGES: usize = 128;

/// One kind of draw, as a pipeline from random bits to a rank and a sign.
struct Draw {
    input_bits: usize,
    rank_bits: u32,
    /// What its template reads.
    fields: Value,
    /// [`EDGES`] inputs for the test bench.
    edges: Vec<BigUint>,
}

/// A chain of draws.
struct Design {
    gaussian: DiscreteGaussian,
    /// The name of a draw's templates.
    template: &'static str,
    /// The base draw, and then the last if that differs.
    draws: Vec<Draw>,
    multipliers: Vec<u8>,
    /// The clocks from a draw's input to its rank.
    stages: usize,
    /// The bytes from which the library draws a batch with these inputs, of this many bits each.
    library_bytes: fn(&[&BigUint], usize) -> Vec<u8>,
}

/// The sampler, and the fields of its module and its test bench.
pub(crate) fn describe(builder: &Builder) -> Result<(DiscreteGaussian, Value), Error> {
    Language::Verilog.check(builder.named_method())?;
    let design = match builder.named_method() {
        Some(Method::Cdt) => cdt::design(builder),
        Some(_) => knuth_yao::design(builder),
        // A circuit takes fewer LUTs than a table, but more bytes of a budget.
        None => knuth_yao::design(builder).or_else(|_| cdt::design(builder)),
    };
    let design = design.map_err(within_verilog)?;
    let fields = design.fields()?;
    Ok((design.gaussian, fields))
}

/// The library's advice on a budget names methods that Verilog lacks.
fn within_verilog(error: Error) -> Error {
    match error.mend() {
        Some(Mend::Instead {
            cause,
            over_budget: true,
            ..
        }) => Error::unsupported(format!("{cause}; give a larger one")),
        _ => error,
    }
}

impl Design {
    /// The draws in their order.
    fn chain(&self) -> Vec<&Draw> {
        let base = std::iter::repeat_n(&self.draws[0], self.multipliers.len());
        base.chain(self.draws.last()).collect()
    }

    fn fields(&self) -> Result<Value, Error> {
        let count = self.multipliers.len() + 1;
        let ranks = self.draws.iter().map(|draw| draw.rank_bits + 1);
        let bits = ranks.fold(signed_bits(&self.gaussian), u32::max);
        let (mut first, mut random_bits, mut draws) = (0, 0, Vec::new());
        for (draw, name) in self.draws.iter().zip(DRAW_NAMES) {
            let instances = if first == 0 {
                count + 1 - self.draws.len()
            } else {
                1
            };
            let place = json!({
                "name": name, "instances": instances, "first": first, "first_bit": random_bits,
                "input_bits": draw.input_bits, "rank_bits": draw.rank_bits,
            });
            draws.push(merge(place, draw.fields.clone()));
            first += instances;
            random_bits += instances * draw.input_bits;
        }
        let tree = tree::Tree::new(&self.multipliers, self.gaussian.law().origin(), bits);
        Ok(json!({
            "kernel": self.template,
            "bits": bits,
            "random_bits": random_bits,
            "draws": draws,
            "draw_count": count,
            "draw_stages": self.stages,
            "latency": self.stages + 1 + tree.stages,
            "sums": tree.sums,
            "result": tree.result,
            "vectors": self.vectors(random_bits, bits)?,
        }))
    }

    /// The test bench's words, each with the library's sample.
    fn vectors(&self, random_bits: usize, bits: u32) -> Result<Value, Error> {
        let (chain, mut uniform) = (self.chain(), TestBytes::new(1));
        let mut input = |i: usize, place: usize, draw: &Draw| {
            if i.is_multiple_of(2) {
                return draw.edges[(i / 2 + 37 * place) % EDGES].clone();
            }
            let bytes: Vec<_> = uniform.by_ref().take(draw.input_bits.div_ceil(8)).collect();
            BigUint::from_bytes_le(&bytes) >> (8 * bytes.len() - draw.input_bits)
        };
        let inputs: Vec<Vec<_>> = (0..2 * EDGES)
            .map(|i| {
                (0..)
                    .zip(&chain)
                    .map(|(place, draw)| input(i, place, draw))
                    .collect()
            })
            .collect();
        let batch = |(place, draw): (usize, &&Draw)| {
            let column: Vec<_> = inputs.iter().map(|inputs| &inputs[place]).collect();
            (self.library_bytes)(&column, draw.input_bits)
        };
        let bytes: Vec<_> = chain.iter().enumerate().flat_map(batch).collect();
        let answers = samples(&self.gaussian, &bytes, 1, inputs.len())?;
        let vector = |(inputs, answer): (&Vec<BigUint>, i128)| {
            let from_last = inputs.iter().zip(&chain).rev();
            let word = from_last.fold(BigUint::ZERO, |word, (input, draw)| {
                word << draw.input_bits | input
            });
            json!({"word": literal(&word, random_bits), "answer": signed_literal(answer, bits)})
        };
        Ok(inputs.iter().zip(answers).map(vector).collect())
    }
}

fn literal(value: &BigUint, bits: usize) -> String {
    format!("{bits}'h{value:0digits$x}", digits = bits.div_ceil(4))
}

/// `value` modulo 2^`bits`.
fn signed_literal(value: i128, bits: u32) -> String {
    let sign = if value < 0 { "-" } else { "" };
    let magnitude = value.unsigned_abs() & u128::MAX >> (128 - bits);
    format!("{sign}{bits}'d{magnitude}")
}
