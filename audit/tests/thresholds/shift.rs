//! The per-call method `shift`: its sum to the last bit, its trials, its strides and its pools.
//!
//! A sample hides the digits of its shift. So each tape is run with the centres on both sides of the
//! point where the model's sample changes.

use isogauss::internal::{Real, Shift};
use isogauss::{Backend, Fixed, PerCallGaussian, PerCallMethod};
use isogauss_audit::seeded_bytes;
use isogauss_core::arch::Cpu;
use isogauss_core::per_call::shift::{Argument, Tables};
use isogauss_core::spline::Slope;
use num_bigint::{BigInt, BigUint};
use serde_json::Value;

use crate::emulated;
use crate::mixtures::{GROUP, Mixture, Spline, Trial};
use crate::model::{BATCH, POOL, ROW};

type Law = ([f64; 2], u32);

const FALCON: Law = ([1.2778, 1.8205], 45);
const LONG: Law = ([2.2, 3.2], 128);
/// Both forms, both sizes of cell, and no count or one of each size.
const LAWS: [Law; 9] = [
    ([1.1, 1.1], 33),
    ([3.25, 3.25], 48),
    FALCON,
    ([1.5, 5000.0], 45),
    ([1e6, 5e7], 45),
    ([1.5, 1.5], 63),
    ([2.2, 2.2], 128),
    LONG,
    ([2.2, (1u64 << 40) as f64], 128),
];

fn one() -> BigInt {
    BigInt::from(1)
}

/// A number of 2^−128.
fn fixed(x: &BigInt) -> Fixed {
    let fraction = x & ((one() << 128) - 1);
    Fixed::new(
        (x >> 128u8).try_into().unwrap(),
        u128::try_from(fraction).unwrap(),
    )
}

/// A spline, and the state of its epoch.
struct Feed {
    spline: Spline,
    stages: [usize; 3],
    /// Trials to offer before any filler, each with its verdict.
    script: Vec<(Trial, bool)>,
    pool: Vec<i128>,
    used: usize,
    batch: usize,
}

impl Feed {
    fn new(plan: &Value) -> Option<Self> {
        Some(Self {
            stages: serde_json::from_value(plan["entries"].clone()).ok()?,
            spline: Spline::new(plan),
            script: Vec::new(),
            pool: Vec::new(),
            used: 0,
            batch: 0,
        })
    }

    /// The spline is zero in this cell, so V = 0 is accepted.
    fn filler(&self, n: usize) -> (Trial, bool) {
        let (cell, u) = (
            95 - n % 3,
            (n as u128 * 0x9e37_79b9_7f4a_7c15_f39c) % (1 << self.spline.bits),
        );
        (
            Trial(self.spline.cells.draw_for(cell).unwrap(), u, BigUint::ZERO),
            true,
        )
    }

    /// Writes the bytes of a batch with this many escapes, and returns its samples.
    fn batch(&mut self, escapes: usize, tape: &mut Vec<u8>) -> Vec<i128> {
        if self.batch == 64 {
            (self.pool, self.used, self.batch) = (Vec::new(), 0, 0);
        }
        let stage = [0, 1, 8].iter().position(|&first| first == self.batch);
        while stage.is_some_and(|stage| self.pool.len() < self.stages[stage]) {
            let mut group = std::mem::take(&mut self.script);
            group.extend((group.len()..GROUP).map(|i| self.filler(tape.len() + i)));
            let (spline, kept) = (&self.spline, group.iter().filter(|trial| trial.1));
            let value = |Trial(draw, u, _): &Trial| spline.value(spline.cells.rank(draw, 1), *u);
            self.pool.extend(kept.map(|trial| value(&trial.0) as i128));
            tape.extend(spline.encode(&Vec::from_iter(group.into_iter().map(|trial| trial.0))));
        }
        let spline = &self.spline;
        let mut planes = seeded_bytes(tape.len() as u64, spline.planes() * BATCH);
        let [plain, escape] = [0, 31].map(|rank| spline.coarse.draw_for(rank).unwrap());
        let mut samples = vec![0; BATCH];
        for n in 0..BATCH {
            let at = n % (BATCH / ROW) * ROW + n / (BATCH / ROW);
            let escaping = n % 29 == 5 && n / 29 < escapes;
            if escaping || spline.coarse.rank(&planes[at..], BATCH) == 31 {
                let draw = if escaping { &escape } else { &plain };
                (planes[at], planes[BATCH + at]) = (draw[0], draw[1]);
            }
            let draw = Vec::from_iter(planes[at..].iter().step_by(BATCH).copied());
            samples[spline.place(at)] = spline.offset(&draw, self.pool[self.used]);
            self.used += usize::from(escaping);
        }
        tape.extend(planes);
        self.batch += 1;
        samples
    }
}

/// A range's kernels, and their model.
struct Rig {
    gaussians: Vec<PerCallGaussian>,
    engine: Shift,
    plan: Value,
    long: bool,
    sigmas: Vec<f64>,
}

/// Random bytes, and K·n + Y + ½ for each of their draws, in units of 2^−128.
#[derive(Default)]
struct Tape {
    bytes: Vec<u8>,
    sums: Vec<BigInt>,
}

impl Rig {
    fn new((range @ [least, most], bits): Law) -> Self {
        let wanted = |backend: &&Backend| {
            backend.is_available() && (!emulated() || **backend == Backend::best())
        };
        let builder = PerCallGaussian::builder(least, most).precision(bits);
        let build = |&backend| {
            builder
                .clone()
                .method(PerCallMethod::Shift)
                .backend(backend)
                .build()
                .unwrap()
        };
        let gaussians = Vec::from_iter(Backend::ALL.iter().filter(wanted).map(build));
        let json: Value = serde_json::from_str(&gaussians[0].certificate().to_json()).unwrap();
        // Both ends, their neighbours, and widths whose squares less the least's have every size.
        let between = (1..200)
            .map(|i| least + (most - least) * 0.71f64.powi(i / 2) * (1.0 - f64::from(i) / 997.0));
        let ends = [
            least,
            most,
            least.next_up().min(most),
            most.next_down().max(least),
        ];
        Self {
            gaussians,
            engine: Shift::new(Cpu::best(), range, bits).unwrap(),
            long: json["plan"]["form"] == "long",
            plan: json["plan"].clone(),
            sigmas: ends.into_iter().chain(between).collect(),
        }
    }

    fn feeds(&self) -> (Feed, Option<Feed>) {
        (
            Feed::new(&self.plan["shifts"]).unwrap(),
            Feed::new(&self.plan["counts"]),
        )
    }

    fn number(&self, key: &str) -> f64 {
        self.plan[key].as_f64().unwrap()
    }

    /// Each width's K, in units of 2^−192.
    fn strides(&self, prepare: impl Fn(&Shift, &mut [u64])) -> Vec<BigInt> {
        let mut limbs = vec![0; self.sigmas.len() * self.engine.limbs()];
        prepare(&self.engine, &mut limbs);
        let stride = |limbs: &[u64]| match limbs {
            &[short] => BigInt::from(short) << 130,
            _ => {
                limbs
                    .iter()
                    .rev()
                    .fold(BigInt::ZERO, |sum, &limb| (sum << 64) + limb)
                    * 2
            }
        };
        limbs.chunks(self.engine.limbs()).map(stride).collect()
    }

    /// Adds a batch of draws, with this many escapes in each spline.
    fn record(&self, (shifts, counts): &mut (Feed, Option<Feed>), escapes: usize, tape: &mut Tape) {
        let strides = self.strides(|engine, limbs| engine.prepare(&self.sigmas, limbs));
        let values = shifts.batch(escapes, &mut tape.bytes);
        let words = seeded_bytes(5, 8 * BATCH * usize::from(self.long));
        tape.bytes.extend(&words);
        let counts = counts
            .as_mut()
            .map(|feed| feed.batch(escapes, &mut tape.bytes));
        for (i, value) in values.into_iter().enumerate() {
            let count = counts.as_ref().map_or(0, |counts| counts[i]);
            let product = &strides[tape.sums.len() % strides.len()] * count;
            tape.sums.push(
                (one() << 127)
                    + match self.long {
                        true => {
                            let low = BigInt::from(BigUint::from_bytes_le(&words[8 * i..][..7]));
                            (BigInt::from(value) << 56)
                                + low
                                + ((product - u8::from(count < 0)) >> 64)
                        }
                        false => (((product + (one() << 141)) >> 142) + value) << 78,
                    },
            );
        }
    }

    fn tape(&self, mut feeds: (Feed, Option<Feed>), batches: usize, escapes: usize) -> Tape {
        let mut tape = Tape::default();
        (0..batches).for_each(|_| self.record(&mut feeds, escapes, &mut tape));
        tape
    }

    /// Whether each kernel reads the whole tape, and its samples change just where the model's do.
    fn agrees(&self, Tape { bytes, sums }: &Tape) -> bool {
        let sigmas = Vec::from_iter(self.sigmas.iter().copied().cycle().take(sums.len()));
        // The short form rounds a centre to nearest.
        let tie = BigInt::from(u128::from(!self.long) << 77);
        let edges = [0, 1]
            .map(|below| Vec::from_iter(sums.iter().map(|sum| fixed(&(-sum - &tie - below)))));
        self.gaussians.iter().all(|gaussian| {
            let (widths, mut out) = (gaussian.prepare(&sigmas).unwrap(), vec![7; sums.len()]);
            edges.iter().zip([0, -1]).all(|(centers, expected)| {
                let mut sampler = gaussian.sampler(&bytes[..]);
                sampler.fill_fixed(&mut out, centers, &widths).is_ok()
                    && sampler.source().is_empty()
                    && out.iter().all(|&z| z == expected)
            })
        })
    }

    /// The same for doubles, in arrays, singly and in a walk. The centres are from −1 to 0.
    fn doubles_agree(&self, Tape { bytes, sums }: &Tape) -> bool {
        let sigmas = Vec::from_iter(self.sigmas.iter().copied().cycle().take(sums.len()));
        let grid = if self.long { 0 } else { 78 };
        (-3..=1).all(|nudge: i64| {
            // In units of 2^−53, and odd, so never a tie.
            let near = |sum: &BigInt| {
                2 * nudge - 1 - (i64::try_from(sum >> 75 & ((one() << 53) - 1)).unwrap() & !1)
            };
            let near = Vec::from_iter(sums.iter().map(|sum| near(sum).max(1 - (1 << 53))));
            let rounded = |&center: &i64| {
                ((BigInt::from(center) << 75) + (one() << grid >> 1)) >> grid << grid
            };
            let sample =
                |(center, sum): (BigInt, &BigInt)| i64::try_from((center + sum) >> 128).unwrap();
            let expected = Vec::from_iter(near.iter().map(rounded).zip(sums).map(sample));
            let centers = Vec::from_iter(near.iter().map(|&center| center as f64 / 2f64.powi(53)));
            let arguments = || centers.iter().zip(&sigmas);

            let (engine, mut source) = (&self.engine, &bytes[..]);
            let walked = self.long
                || engine
                    .lend(&mut engine.memory(), &mut source, |draws| {
                        let step = |(&c, &sigma)| {
                            draws.step(c, engine.plan.scale.short(sigma)).unwrap() as i64
                        };
                        Ok(arguments().map(step).eq(expected.iter().copied()))
                    })
                    .unwrap();
            walked
                && self.gaussians.iter().all(|gaussian| {
                    let (mut sampler, mut out) =
                        (gaussian.sampler(&bytes[..]), vec![0; sums.len()]);
                    gaussian
                        .sampler(&bytes[..])
                        .fill(&mut out, &centers, &sigmas)
                        .unwrap();
                    out == expected
                        && arguments()
                            .map(|(&c, &sigma)| sampler.sample(c, sigma).unwrap())
                            .eq(out)
                })
        })
    }

    /// The true density of a cell at the middle of a value.
    fn density(&self, spline: &Spline, value: u128) -> Real {
        let (grid, variance) = (
            self.number("grid_bits") as i64,
            Real::from_f64(self.number("base_sigma")).pow(2),
        );
        let y = Real::from(2 * (value as i128 - spline.constant) + 1) >> (grid + 1);
        let t = Real::pow2(-1)
            + if y.surely_at_most(&Real::pow2(-2)) {
                -y
            } else {
                y
            };
        let term = |i: u32| {
            let u = &t + Real::from(i);
            (-(u.pow(2) / &variance) >> 1).exp() * u
        };
        let count = (16.0 * self.number("base_sigma")) as u32;
        let sum: Real = (0..count).map(term).sum();
        (sum / &variance / ((&variance * Real::pi()) << 1).sqrt())
            >> (grid - i64::from(spline.bits))
    }

    /// The values on both sides of the splice, the ends of the support, and one in every few cells.
    fn probes(&self, spline: &Spline) -> Vec<u128> {
        let splice = spline.constant as u128 + (1 << (self.number("grid_bits") as u32 - 2));
        let cells = Vec::from_iter(spline.support());
        let ends = [
            spline.value(cells[0], 0),
            spline.value(cells[cells.len() - 1] + 1, 0) - 1,
        ];
        let inner = cells.iter().step_by(5).map(|&cell| {
            spline.value(
                cell,
                (cell as u128 * 0x9e37_79b9_7f4a_7c15_f39c) % (1 << spline.bits),
            )
        });
        [splice - 1, splice]
            .into_iter()
            .chain(ends)
            .chain(inner)
            .collect()
    }

    /// Whether the density and its estimate keep their margins, and trials are accepted as Theorem 11
    /// says: never above the true density, and always if they are two margins below it.
    fn trials_agree(&self, density: impl Fn(&Spline, u128) -> Real) -> bool {
        let (spline, slope) = (self.feeds().0.spline, self.engine.plan.splines().slope);
        self.probes(&spline).chunks(POOL / 2).all(|values| {
            let (mut feeds, mut close) = (self.feeds(), true);
            for &value in values {
                let (truth, point) = (density(&spline, value), value << (120 - spline.bits));
                let within = |limbs: &[u64], margin: u64| {
                    let got = limbs
                        .iter()
                        .rev()
                        .fold(BigInt::ZERO, |sum, &limb| (sum << 64) + limb);
                    let error = Real::from(got) - (truth.clone() << (64 * limbs.len() as i64));
                    error.abs().surely_at_most(&Real::from(margin))
                };
                let point = [point as u64, (point >> 64) as u64];
                close &= within(&slope.at([point])[0], 1 << Slope::MARGIN_BITS)
                    && within(&slope.estimate(&[point[1]]), Slope::ESTIMATE_MARGIN - 1000);

                let (cell, u) = ((value >> spline.bits) as usize, value % (1 << spline.bits));
                let room = truth - (Real::from(spline.floor(cell, u)) >> 32);
                let unit = Real::from(spline.heights[cell] * spline.unit) >> (40 + 128);
                let last = ((&room - Real::pow2(-141)) / &unit).floor() - 1;
                let trial = |fraction: BigInt| {
                    Some(Trial(
                        spline.cells.draw_for(cell)?,
                        u,
                        fraction.to_biguint()?,
                    ))
                };
                feeds
                    .0
                    .script
                    .extend(trial((room / unit).floor()).map(|trial| (trial, false)));
                feeds
                    .0
                    .script
                    .extend(trial(last).map(|trial| (trial, true)));
            }
            close && self.agrees(&self.tape(feeds, 1, POOL))
        })
    }

    /// Whether σ0² + K²·w² is within a factor 1 ± 2^`log2_error` of σ², for both kinds of width.
    fn strides_are_within(&self, log2_error: f64) -> bool {
        let real = Real::from_f64;
        let exact = Vec::from_iter(
            self.sigmas
                .iter()
                .map(|&sigma| fixed(&(real(sigma) << 128).floor())),
        );
        let plain = self.strides(|engine, limbs| engine.prepare(&self.sigmas, limbs));
        let exact = self.strides(|engine, limbs| engine.prepare_fixed(&exact, limbs));
        plain
            .into_iter()
            .chain(exact)
            .zip(self.sigmas.iter().cycle())
            .all(|(stride, &sigma)| {
                let added = Real::from(stride) << (self.number("count_bits") as i64 - 192);
                let variance = added.pow(2) + real(self.number("base_sigma")).pow(2);
                (variance / real(sigma).pow(2) - Real::from(1))
                    .abs()
                    .log2_ceil()
                    <= log2_error
            })
    }
}

fn check_sums(law: Law) {
    let rig = Rig::new(law);
    let tape = rig.tape(rig.feeds(), 1, POOL);
    assert!(rig.agrees(&tape), "{law:?}");
    assert!(emulated() || rig.doubles_agree(&tape), "{law:?}");
}

#[test]
fn sums_are_exact_on_all_backends() {
    check_sums(FALCON);
}

#[test]
fn sums_are_exact_in_every_form() {
    LAWS.into_iter().for_each(check_sums);
}

#[test]
fn trials_and_strides_keep_their_bounds() {
    for law in LAWS {
        let rig = Rig::new(law);
        assert!(
            rig.trials_agree(|spline, value| rig.density(spline, value)),
            "{law:?}"
        );
        let error = rig.plan["log2_width_error"].as_f64();
        assert!(
            error.is_none_or(|error| rig.strides_are_within(error)),
            "{law:?}"
        );
    }
}

#[test]
fn the_digits_of_a_double_are_nearest() {
    let random = seeded_bytes(9, 8 * 3000);
    let random = random.as_chunks().0.iter().zip(0..).map(|(&bytes, i)| {
        f64::from_bits(u64::from_le_bytes(bytes) & !(0x7ff << 52) | (1084 - i % 200) << 52)
    });
    let edges = [
        0.0,
        5e-324,
        2e-308,
        0.5,
        1.0f64.next_down(),
        2f64.powi(62).next_down(),
    ];
    for x in random.chain(edges).chain(edges.map(|x| -x)) {
        let (whole, [first, second, third]) = x.digits();
        let short = Real::from(whole) + (Real::from(first) >> 50);
        let long = &short + (Real::from(second) >> 89) + (Real::from(third) >> 128);
        for (got, bits) in [(short, 51), (long, 129)] {
            assert!(
                (got - Real::from_f64(x))
                    .abs()
                    .surely_at_most(&Real::pow2(-bits)),
                "{x:e}"
            );
        }
    }
}

#[test]
fn no_entry_is_taken_twice_in_an_epoch_or_the_next() {
    let rig = Rig::new(FALCON);
    assert!(rig.agrees(&rig.tape(rig.feeds(), 66, 2)));
}

#[test]
fn a_batch_with_too_many_escapes_is_dropped_with_its_pool() {
    let rig = Rig::new(LONG);
    let (mut feeds, mut tape) = (rig.feeds(), Tape::default());
    rig.record(&mut feeds, POOL, &mut tape);
    feeds.0.batch(POOL + 1, &mut tape.bytes);
    feeds.0 = rig.feeds().0;
    rig.record(&mut feeds, POOL, &mut tape);
    assert!(rig.agrees(&tape));
}

#[test]
fn planted_faults_are_caught() {
    for (law, last_bit) in [(FALCON, 78), (LONG, 0)] {
        let rig = Rig::new(law);
        for fault in [one() << last_bit, -one() << last_bit] {
            let mut tape = rig.tape(rig.feeds(), 1, 3);
            tape.sums[700] += fault;
            assert!(!rig.agrees(&tape) && (rig.long || !rig.doubles_agree(&tape)));
        }
        assert!(!rig.trials_agree(|spline, value| rig.density(spline, value) + Real::pow2(-140)));
        assert!(!rig.strides_are_within(rig.number("log2_width_error") - 6.0));
    }
}
