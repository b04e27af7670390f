//! What is timed, and how the two classes differ.
//!
//! A coin picks each measurement's class. Both classes are prepared by the same instructions in the
//! same memory, so that the preparation leaves no mark of its own.

use std::hint::black_box;
use std::time::Instant;

use isogauss::{
    Backend, DiscreteGaussian, Generator, Keystream, Method, PerCallGaussian, PerCallMethod,
    RandomSource, Timing,
};
use isogauss_audit::arch::tape;
use isogauss_audit::{Cycle, seeded_bytes};
use isogauss_sign::{Scheme, SigningKey};

use crate::welch::Measurement;

/// Samples in one measurement. A method with larger batches draws a whole one.
const COUNT: usize = 32;
const RANDOM_BYTES: usize = 1 << 13;
/// Keys in the random class of a scheme.
const KEYS: u64 = 32;

/// Takes one measurement.
pub type Trial = Box<dyn FnMut(&mut Keystream) -> Measurement>;

pub struct Experiment {
    pub name: String,
    /// Whether the times must differ.
    pub leaks: bool,
    pub prepare: Box<dyn Fn(Backend) -> Trial>,
}

fn experiment<T: FnMut(&mut Keystream) -> Measurement + 'static>(
    name: impl Into<String>,
    leaks: bool,
    prepare: impl Fn(Backend) -> T + 'static,
) -> Experiment {
    Experiment {
        name: name.into(),
        leaks,
        prepare: Box::new(move |backend| Box::new(prepare(backend))),
    }
}

#[inline(never)]
fn timed(work: &mut dyn FnMut()) -> u32 {
    let start = Instant::now();
    black_box(work)();
    start.elapsed().as_nanos().min(u32::MAX.into()) as u32
}

/// Tosses the coin, and fills `bytes` at random for the class `true`, or else with `fixed`.
fn fixed_or_random(random: &mut Keystream, bytes: &mut [u8], fixed: u8) -> bool {
    let mut coin = [0];
    random.fill_bytes(&mut coin).unwrap();
    random.fill_bytes(bytes).unwrap();
    let mask = black_box((coin[0] & 1).wrapping_neg());
    bytes.iter_mut().for_each(|x| *x = *x & mask ^ fixed);
    mask != 0
}

/// A law that is typical of the method, and its σ.
fn gaussian(method: Method, backend: Backend) -> (DiscreteGaussian, u32) {
    let sigma = match method {
        Method::Alias | Method::Alias2 | Method::KnuthYao => 2,
        Method::Cdt | Method::ArithmeticVartime => 9,
        // Its search leaks through the cache, so its table must not fit the nearest.
        Method::CdtVartime => 5000,
        _ => 215,
    };
    let builder = DiscreteGaussian::builder().sigma(sigma).method(method);
    (builder.backend(backend).build().unwrap(), sigma)
}

type Draw = fn(&mut isogauss::Sampler<Cycle>, &mut [i32; COUNT]) -> Result<(), isogauss::Error>;

/// Constant bytes against random ones. An isochronous method's trials depend on the bytes, and may,
/// so both classes are given the same verdicts.
fn bytes(name: String, leaks: bool, method: Method, draw: Draw) -> Experiment {
    experiment(name, leaks, move |backend| {
        let (gaussian, _) = gaussian(method, backend);
        let run = move |bytes: &[u8]| {
            let (mut sampler, mut out) = (gaussian.sampler(Cycle::new(bytes)), [0; COUNT]);
            let mut ended = false;
            let time = timed(&mut || ended = draw(&mut sampler, &mut out).is_ok());
            ended.then_some(time)
        };
        let mut bytes = seeded_bytes(0, RANDOM_BYTES);
        let verdicts = tape::record(|| _ = run(&bytes));
        let mut played = verdicts.clone();
        let mut replay = move |bytes: &[u8]| {
            played.copy_from_slice(&verdicts);
            tape::play(&mut played, || run(bytes))
        };
        // A method that declassifies nothing may reject zeros for ever.
        let ends = |&byte: &u8| replay(&[byte; RANDOM_BYTES]).is_some();
        let fixed = (0..=u8::MAX).find(ends).expect("some byte gives samples");
        move |random| {
            let class = fixed_or_random(random, &mut bytes, fixed);
            (class, replay(&bytes).expect("the draw ends"))
        }
    })
}

/// Random bytes and true verdicts. The class is whether the samples came out larger than usual.
fn outputs(method: Method) -> Experiment {
    let leaks = !method.timing().hides_samples();
    experiment(format!("{method}/samples"), leaks, move |backend| {
        let (gaussian, sigma) = gaussian(method, backend);
        let mut bytes = vec![0; RANDOM_BYTES];
        move |random| {
            random.fill_bytes(&mut bytes).unwrap();
            let (mut sampler, mut out) = (gaussian.sampler(Cycle::new(&bytes)), [0i32; COUNT]);
            let time = timed(&mut || sampler.fill(&mut out).unwrap());
            let energy: u32 = out.iter().map(|x| x.unsigned_abs().pow(2)).sum();
            (energy > COUNT as u32 * sigma * sigma, time)
        }
    })
}

/// The least width about a whole centre, against random ones. Both have fresh random bytes.
fn per_call(method: PerCallMethod, least: f64, most: f64) -> Experiment {
    experiment(
        format!("per-call/{method}/{least}-{most}"),
        false,
        move |backend| {
            let builder = PerCallGaussian::builder(least, most)
                .method(method)
                .backend(backend);
            let source = Keystream::new(Generator::Aes256, &[1; 32], 0);
            let mut sampler = builder.build().unwrap().sampler(source);
            move |random| {
                let (mut bytes, mut out) = ([[0; 4]; 2], [0; COUNT]);
                let class = fixed_or_random(random, bytes.as_flattened_mut(), 0);
                let [center, width] =
                    bytes.map(|x| f64::from(u32::from_le_bytes(x)) / 2f64.powi(32));
                let (centers, sigmas) = ([center; COUNT], [least + (most - least) * width; COUNT]);
                let time = timed(&mut || sampler.fill(&mut out, &centers, &sigmas).unwrap());
                (class, time)
            }
        },
    )
}

/// A key of zeros against random ones.
fn keystream(generator: Generator) -> Experiment {
    experiment(format!("keystream/{generator}"), false, move |backend| {
        move |random| {
            let (mut key, mut out) = ([0; 32], [0; 2048]);
            let class = fixed_or_random(random, &mut key, 0);
            let time = timed(&mut || {
                let stream = Keystream::new(generator, &key, 0).with_backend(backend);
                stream.unwrap().fill_bytes(&mut out).unwrap();
            });
            (class, time)
        }
    })
}

/// One key against many, with fresh random bytes and true verdicts. So restarts count, and must be
/// as likely for one key as for another.
fn signing(name: &str, scheme: Scheme, leak: Option<fn(&[u8])>) -> Experiment {
    experiment(name, leak.is_some(), move |backend| {
        let generate =
            |n| SigningKey::generate(scheme, Keystream::new(Generator::Aes256, &[2; 32], n));
        let keys: Vec<_> = (0..KEYS).map(|n| generate(n).unwrap()).collect();
        move |random| {
            let mut index = [0];
            let class = fixed_or_random(random, &mut index, 0);
            // Reading every key, and expanding the chosen one afresh, leaves the caches alike.
            let mut bytes = vec![0; keys[0].as_bytes().len()];
            for (n, key) in (0..).zip(&keys) {
                let mask = black_box(u8::from(n == u64::from(index[0]) % KEYS).wrapping_neg());
                let pairs = bytes.iter_mut().zip(key.as_bytes());
                pairs.for_each(|(byte, other)| *byte |= other & mask);
            }
            let key = SigningKey::from_bytes(scheme, &bytes).unwrap();
            let key = key.with_backend(backend).unwrap();
            let time = timed(&mut || {
                black_box(key.sign_bytes(b"text", &mut *random).unwrap());
                leak.inspect(|leak| leak(&bytes));
            });
            (class, time)
        }
    })
}

fn spin(rounds: u32) {
    (0..rounds).for_each(|i| _ = black_box(i));
}

fn planted() -> [Experiment; 3] {
    let after = |name: &str, draw| bytes(format!("planted/{name}"), true, Method::Alias, draw);
    let by_key = |key: &[u8]| spin(8000 * (key.iter().fold(0, |a, b| a ^ b).count_ones() & 1));
    [
        after("branch", |sampler, out| {
            sampler.fill(out)?;
            out.iter().for_each(|x| spin((x & 1) as u32));
            Ok(())
        }),
        after("address", |sampler, out| {
            // Each sample reads its own page, and these pages share one set of the nearest cache.
            static PAGES: [[u8; 4096]; 32] = [[1; 4096]; 32];
            sampler.fill(out)?;
            let read =
                |page: u8, &x: &i32| black_box(&PAGES)[(x + i32::from(page)) as usize % 32][0];
            black_box(out.iter().fold(0, read));
            Ok(())
        }),
        signing("planted/key", Scheme::FALCON_512, Some(by_key)),
    ]
}

pub fn all() -> Vec<Experiment> {
    let mut all = Vec::from(planted());
    for &method in Method::ALL {
        let leaks = !method.timing().hides_samples();
        all.push(bytes(format!("{method}/bytes"), leaks, method, |s, out| {
            s.fill(out)
        }));
        // The two-path method shows that this experiment can find a leak in a Ziggurat.
        let rejects = matches!(method.timing(), Timing::Isochronous | Timing::TwoPath);
        all.extend(rejects.then(|| outputs(method)));
    }
    // This modulus is within the support, and so takes Barrett's reduction.
    let modulo: Draw = |sampler, out| sampler.fill_modulo(out, 7);
    all.push(bytes("modulo/bytes".into(), false, Method::Alias, modulo));
    all.extend([
        per_call(PerCallMethod::Rejection, 1.2778, 1.8205),
        per_call(PerCallMethod::Rejection, 1000.0, 3000.0),
        per_call(PerCallMethod::Shift, 1.2778, 1.8205),
        per_call(PerCallMethod::Shift, 1.5, 5000.0),
    ]);
    all.extend(Generator::ALL.iter().copied().map(keystream));
    let schemes = [Scheme::FALCON_512, Scheme::BLZZRD_1, Scheme::RING_TESLA];
    all.extend(schemes.map(|scheme| signing(&format!("{scheme}/keys"), scheme, None)));
    all
}
