//! Every method on each law that it serves, with secret random bytes.

use std::cell::RefCell;
use std::collections::HashMap;
use std::hint::black_box;
use std::rc::Rc;

use isogauss::internal::{LeakLaws, entry};
use isogauss::{DiscreteGaussian, Method, Sample};

use crate::{Case, Cycle, Expect, Needs};

/// Width, centre and precision.
type Law = (&'static str, &'static str, u32);

/// These reach each fold and table shape.
const NARROW: &[Law] = &[
    ("3.2", "0", 128),
    ("3.2", "0", 64),
    ("3.2", "100", 256),
    ("1.278", "1/2", 128),
    ("2", "-1/3", 128),
    ("6.108", "0", 128),
    ("6", "0.25", 128),
    ("9", "0", 128),
    ("17", "0", 128),
    ("3.2", "2^100", 32),
];
/// These reach each accumulator.
const WIDE: &[Law] = &[
    ("215", "0", 128),
    ("2^20", "1/3", 128),
    ("2^40", "0", 128),
    ("2^80", "-1/2", 64),
];
/// Circuits are large, so these reach each fold and accumulator mostly at a low precision.
const CIRCUITS: &[Law] = &[
    ("2", "0", 128),
    ("1.278", "1/2", 72),
    ("2", "-1/3", 32),
    ("3.2", "2^100", 32),
    ("215", "0", 24),
    ("2^20", "1/3", 16),
    ("2^40", "0", 16),
    ("2^80", "-1/2", 8),
];
/// These reach each size of value and of curve, each way to find the step, and both sizes of pool.
const SPLINES: &[Law] = &[
    ("30", "-1/3", 72),
    ("3000", "0", 128),
    ("2^20", "1/3", 32),
    ("2^40", "0", 200),
    ("2^80", "-1/2", 256),
];
/// `alias-2` has an epoch of only 16 batches here, so a case can pass its end.
const SHORT_EPOCH: Law = ("5.2", "0", 8);

/// Larger tables take long to build and to scan under a detector, and run the same code.
const MAX_TABLE_BYTES: usize = 1 << 14;
/// Enough to fill vectors of any width and leave a remainder.
const COUNT: usize = 133;

type Call = fn(&DiscreteGaussian, &[u8]) -> Vec<i128>;

const CALLS: &[(&str, Call, Needs)] = &[
    ("fill", fill, Needs::Vectors),
    ("sample", sample, Needs::Vectors),
    ("modulo", modulo, Needs::Vectors),
    ("draw-one", draw_one, Needs::Nothing),
];
/// A further call, for the methods whose pool outlasts a batch.
const STAGES: (&str, Call, Needs) = ("stages", stages, Needs::Vectors);

/// Evaluates `$body` with `$type` as each output type.
macro_rules! each_type {
    ($type:ident => $body:expr) => {
        each_type!($type => $body; i8 i16 i32 i64 i128 u8 u16 u32 u64 u128)
    };
    ($type:ident => $body:expr; $($int:ty)*) => {$({
        type $type = $int;
        $body;
    })*};
}

fn filled<T: Sample>(fill: impl FnOnce(&mut [T]) -> Result<(), isogauss::Error>) -> Vec<T> {
    let mut samples = vec![T::default(); COUNT];
    fill(&mut samples).unwrap();
    black_box(samples)
}

fn fill(gaussian: &DiscreteGaussian, secret: &[u8]) -> Vec<i128> {
    let mut sampler = gaussian.sampler(Cycle::new(secret));
    each_type!(T => if gaussian.fits::<T>() {
        filled::<T>(|out| sampler.fill(out));
    });
    filled(|out| sampler.fill(out))
}

fn sample(gaussian: &DiscreteGaussian, secret: &[u8]) -> Vec<i128> {
    let mut sampler = gaussian.sampler(Cycle::new(secret));
    each_type!(T => if gaussian.fits::<T>() {
        black_box(sampler.sample::<T>().unwrap());
    });
    (0..COUNT).map(|_| sampler.sample().unwrap()).collect()
}

/// A modulus within the support or past 2^63 takes Barrett's reduction, and any other one addition.
fn modulo(gaussian: &DiscreteGaussian, secret: &[u8]) -> Vec<i128> {
    let mut sampler = gaussian.sampler(Cycle::new(secret));
    each_type!(T => for modulus in [3, 127] {
        filled::<T>(|out| sampler.fill_modulo(out, modulus));
    });
    [12289, (1 << 61) - 1, (1 << 100) + 1]
        .into_iter()
        .flat_map(|modulus| filled(|out| sampler.fill_modulo(out, modulus)))
        .collect()
}

fn draw_one(gaussian: &DiscreteGaussian, secret: &[u8]) -> Vec<i128> {
    let mut source = Cycle::new(secret);
    each_type!(T => if gaussian.fits::<T>() {
        black_box(gaussian.draw_one::<T>(&mut source).unwrap());
    });
    vec![gaussian.draw_one(&mut source).unwrap()]
}

/// Draws into the last stage of an epoch, or into the next epoch if they are short.
fn stages(gaussian: &DiscreteGaussian, secret: &[u8]) -> Vec<i128> {
    let (epoch, _) = gaussian.certificate().batch().unwrap();
    let mut samples = vec![0; 1 + if epoch > 1 << 14 { 1 << 13 } else { epoch }];
    let mut sampler = gaussian.sampler(Cycle::new(secret));
    sampler.fill(&mut samples).unwrap();
    samples.split_off(samples.len() - COUNT)
}

/// The laws on which a method is tested. The list is not found by trial, as a refusal is slow.
fn laws(method: Method) -> Vec<Law> {
    let whole = |law: &Law| !law.1.contains(['/', '.']);
    match entry(method).leak_laws {
        LeakLaws::Narrow if method == Method::Alias2 => [NARROW, &[SHORT_EPOCH]].concat(),
        LeakLaws::Narrow => NARROW.to_vec(),
        LeakLaws::Any => [NARROW, WIDE].concat(),
        LeakLaws::WholeCenters => NARROW
            .iter()
            .chain(&WIDE[..1])
            .copied()
            .filter(whole)
            .collect(),
        LeakLaws::Circuits => CIRCUITS.to_vec(),
        LeakLaws::Splines => SPLINES.to_vec(),
    }
}

/// An emulator takes half a second to set a law up. The methods on alias tables keep each
/// shape and accumulator there, and the others each shape of their vector code.
fn is_quick(method: Method, law: Law, call: &str) -> bool {
    let among = |laws: &[Law]| laws.contains(&law) && matches!(call, "sample" | "draw-one");
    match method {
        Method::Alias => true,
        Method::Convolution => WIDE.contains(&law),
        Method::Alias2 => call == "stages" || law == NARROW[0],
        Method::Spline => matches!(call, "stages" | "draw-one"),
        Method::KnuthYao => among(&CIRCUITS[1..5]),
        Method::Shuffled => among(&[NARROW[0], WIDE[0], WIDE[1]]),
        _ if method.timing().hides_samples() => among(&NARROW[..5]),
        _ => among(&NARROW[1..2]),
    }
}

fn law_cases(method: Method, law: Law) -> Vec<Case> {
    let (sigma, center, precision) = law;
    let builder = DiscreteGaussian::builder()
        .sigma(sigma)
        .center(center)
        .precision(precision);
    let budget = match entry(method).leak_laws {
        LeakLaws::Circuits => usize::MAX,
        _ => MAX_TABLE_BYTES,
    };
    let builder = builder.method(method).max_table_bytes(budget);
    let expect = if method.timing().hides_samples() {
        Expect::Clean
    } else {
        Expect::Leak
    };
    // Set-up is slow under a detector, so the calls share it.
    let built = Rc::new(RefCell::new(HashMap::new()));
    let case = |&(call_name, call, needs): &(&str, Call, Needs)| {
        let name = format!("{method}/{sigma},{center},{precision}/{call_name}");
        let (builder, built) = (builder.clone(), built.clone());
        let case = Case::new(name, expect, move |backend| {
            let build = || builder.clone().backend(backend).build().unwrap();
            let mut built = built.borrow_mut();
            let gaussian: DiscreteGaussian = built.entry(backend).or_insert_with(build).clone();
            assert_eq!(gaussian.backend(), backend);
            move |secret: &[u8]| call(&gaussian, secret)
        });
        case.needs(needs).quick(is_quick(method, law, call_name))
    };
    let pooled = matches!(method, Method::Alias2 | Method::Spline).then_some(&STAGES);
    CALLS.iter().chain(pooled).map(case).collect()
}

pub(super) fn cases() -> Vec<Case> {
    let of = |&method: &Method| {
        laws(method)
            .into_iter()
            .flat_map(move |law| law_cases(method, law))
    };
    Method::ALL.iter().flat_map(of).collect()
}
