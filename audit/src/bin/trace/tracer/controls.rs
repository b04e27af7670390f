//! Planted faults, each of which the tracer must find and name rightly.

use std::hint::black_box;

use isogauss::{Backend, DiscreteGaussian, Generator, Keystream};
use isogauss_audit::{Needs, Work, exception};
use isogauss_core::ct::declassify;

use super::arch::{Planted, planted};
use super::compare::Tracer;
use super::record::Kind;
use super::{Gap, gap, symbols};

const LEAKS: &[Planted] = &[
    ("branch", Kind::Branch, branch),
    ("load", Kind::Address, |x| {
        black_box(black_box(&[0u8; 256])[usize::from(x)]);
    }),
    ("store", Kind::Address, |x| {
        black_box(&mut [0u8; 256])[usize::from(x)] = 1;
    }),
    ("call", Kind::Branch, |x| {
        let both: [fn(u8); 2] = [|x| _ = black_box(x), |x| _ = black_box([x; 2])];
        black_box(both)[usize::from(x & 1)](x);
    }),
    ("dividend", Kind::Operand, |x| {
        black_box(u32::from(x) % black_box(12289));
    }),
    ("divisor", Kind::Operand, |x| {
        black_box(black_box(12289) / (u32::from(x) + 1));
    }),
    ("division helper", Kind::Operand, |x| {
        black_box((1 << 100 | u128::from(x)) % black_box(12289));
    }),
    ("binary32 division", Kind::Operand, |x| {
        black_box(1.0 / f32::from(x));
    }),
    ("binary64 division", Kind::Binary64, |x| {
        black_box(black_box(1.0) / *black_box(&f64::from(x)));
    }),
    ("square root", Kind::Binary64, |x| {
        black_box(f64::from(x).sqrt());
    }),
    ("integer division in the exception", Kind::Operand, |x| {
        exception::falcon_expansion(|| black_box(u32::from(x) % black_box(12289)));
    }),
    ("square root after the exception", Kind::Binary64, |x| {
        exception::falcon_expansion(|| black_box(f64::from(x).sqrt()));
        black_box(f64::from(black_box(x)).sqrt());
    }),
    ("branch after declassifying", Kind::Branch, |x| {
        black_box(declassify(x));
        branch(x);
    }),
];

#[inline(never)]
fn branch(x: u8) {
    if x & 1 == 0 {
        black_box(x);
    }
}

/// Runs every control, and returns a summary.
pub fn run(tracer: &mut Tracer) -> Result<String, String> {
    let mut works: Vec<(&str, Kind, Work)> = Vec::new();
    for &(name, kind, leak) in LEAKS.iter().chain(&planted::on(tracer.backend)) {
        works.push((name, kind, work(move |secret| leak(secret[0]))));
    }
    for (name, word) in [("all zeros", [0; 8]), ("all ones", [0xFF; 8])] {
        let leak = move |secret: &[u8]| branch((secret[..8] == word).into());
        works.push((name, Kind::Branch, work(leak)));
    }
    for (name, kind, work) in &works {
        let leaks = tracer.examine(work)?.leaks;
        if !leaks.iter().any(|leak| leak.1 == *kind) {
            return Err(format!("the planted leak '{name}' was not found"));
        }
    }

    let leaks = tracer.examine(&works[0].2)?.leaks;
    let place = symbols::describe(leaks.first().expect("it was found above").0);
    if !place.contains("controls::branch") {
        return Err(format!("the planted branch was placed wrongly: {place}"));
    }

    let idle: Work = Box::new(|_| vec![1]);
    let scalar: Work = Box::new(|secret| vec![secret[0].into()]);
    let mut gaps = vec![(idle, Gap::Secret)];
    gaps.extend((tracer.backend != Backend::Portable).then_some((scalar, Gap::Vectors)));
    for (work, expected) in &gaps {
        if gap(&tracer.examine(work)?, Needs::Vectors, tracer.backend) != Some(*expected) {
            return Err(format!("a case passed although {expected}"));
        }
    }

    let summary = format!("{} planted leaks found", works.len());
    Ok(match tracer.check_stepper(&sampling(tracer.backend))? {
        Some(steps) => format!("{summary}; the trap flag agrees on {steps} steps"),
        None => summary,
    })
}

fn work(leak: impl Fn(&[u8]) + 'static) -> Work {
    Box::new(move |secret| {
        leak(secret);
        Vec::new()
    })
}

/// Real work that is short enough for the trap flag.
fn sampling(backend: Backend) -> Work {
    let builder = DiscreteGaussian::builder().sigma("3.2").backend(backend);
    let gaussian = builder.build().expect("the law is served");
    Box::new(move |secret| {
        let source = Keystream::new(Generator::Aes256, secret.first_chunk().unwrap(), 0);
        let mut sampler = gaussian.sampler(source.with_backend(backend).unwrap());
        vec![sampler.sample().unwrap()]
    })
}
