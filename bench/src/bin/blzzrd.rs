//! BLZZRD's targets, and tables 2 and 4 to 7 of Saarinen's paper.

use std::f64::consts::{LN_2, TAU};
use std::io::{self, Read, Seek, SeekFrom};

use fn_dsa_0_3::{SigningKey as _, SigningKeyStandard};
use isogauss::{DiscreteGaussian, Generator, Keystream, Method};
use isogauss_bench::{Id, KEY, Race, Result, Seeds, Table, Targets, figure, publish, sigma};
use isogauss_core::arch::Cpu;
use isogauss_sign::internal::blzzrd::{SETS, Set};
use isogauss_sign::{Blinding, Scheme, SigningKey};
use ring::rand::SystemRandom;
use ring::signature::{self as ecdsa, EcdsaKeyPair, KeyPair, UnparsedPublicKey};

const MESSAGE: &[u8] = &[7; 32];
/// Signatures or keys in one timed run.
const RUN: usize = 16;
/// Signatures, and vectors of samples, behind each mean.
const MANY: usize = 20_000;
/// The greatest precision that the paper's 64-bit range serves.
const PAPER_PRECISION: u32 = 57;

fn stream(number: u64) -> Keystream {
    Keystream::new(Generator::Aes256, &KEY, number)
}

/// An empty message that counts how often it is rewound: once for a signature's digest, and once for
/// each attempt.
struct Attempts(usize);

impl Read for Attempts {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Ok(0)
    }
}

impl Seek for Attempts {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0 += usize::from(matches!(to, SeekFrom::Start(_)));
        Ok(0)
    }
}

fn mean_attempts(set: &Set) -> f64 {
    (f64::from(set.max_shift_norm()) / f64::from(2 * set.sigma.pow(2))).exp()
}

/// The least time would favour runs that restart seldom. So each run repeats one stream, on which
/// the signatures take the mean number of attempts, rounded up.
fn add_signing(race: &mut Race, set: &Set, key: SigningKey) -> Id {
    let run = move |number| {
        let (mut source, mut attempts) = (stream(number), Attempts(0));
        for _ in 0..RUN {
            key.sign_reader(&mut attempts, &mut source).unwrap();
        }
        attempts.0 - RUN
    };
    let mean = (RUN as f64 * mean_attempts(set)).ceil() as usize;
    let number = (0..10_000).find(|&number| run(number) == mean);
    let number = number.expect("some stream takes the mean number of attempts");
    race.add(RUN, move || run(number))
}

/// One set's entrants and means.
struct Column {
    set: Set,
    /// Key generation, three ways to sign, verification, encoding and decoding.
    operations: [Id; 7],
    /// The decoder, binary search, and two shuffled rounds.
    samplers: [(Id, f64); 3],
    t_bits: f64,
    z_bits: f64,
    signature_bits: f64,
}

fn column(race: &mut Race, set: Set) -> Result<Column> {
    let (scheme, cpu): (Scheme, _) = (set.name.parse()?, Cpu::best());
    let key = SigningKey::generate(scheme, stream(0))?;
    let (mut source, mut sizes) = (stream(1), [0.0; 3]);
    let costs = set.frequencies().map(|of| {
        let total = of.iter().sum::<u64>() as f64;
        Vec::from_iter(of.iter().map(|&count| (total / count as f64).log2()))
    });
    let bits = |costs: &[f64], values: [i16; 512]| -> f64 {
        let cost = |x: i16| costs[(costs.len() / 2).wrapping_add_signed(x.into())];
        values.map(cost).iter().sum()
    };
    for _ in 0..MANY {
        let signature = key.sign_bytes(MESSAGE, &mut source)?;
        let parts = set.decode(cpu, signature.as_bytes())?;
        sizes[0] += bits(&costs[0], parts.t);
        sizes[1] += bits(&costs[1], parts.z);
        sizes[2] += 8.0 * signature.as_bytes().len() as f64;
    }
    let [t_bits, z_bits, signature_bits] = sizes.map(|sum| sum / MANY as f64);

    let signatures = [(); RUN].map(|()| key.sign_bytes(MESSAGE, &mut source).unwrap());
    let parts = signatures
        .each_ref()
        .map(|s| set.decode(cpu, s.as_bytes()).unwrap());
    let (public, copies) = (key.verifying_key(), signatures.clone());
    let operations = [
        race.add(RUN, move || {
            [(); RUN].map(|()| SigningKey::generate(scheme, &mut source).unwrap())
        }),
        add_signing(race, &set, key.clone()),
        add_signing(race, &set, key.with_blinding(Blinding::Split)?),
        add_signing(race, &set, key.with_blinding(Blinding::Rounds(2))?),
        race.add(RUN, move || {
            signatures
                .each_ref()
                .map(|s| public.verify_bytes(MESSAGE, s).unwrap())
        }),
        race.add(RUN, move || {
            parts.each_ref().map(|parts| set.encode(cpu, parts))
        }),
        race.add(RUN, move || {
            copies
                .each_ref()
                .map(|s| set.decode(cpu, s.as_bytes()).unwrap())
        }),
    ];

    let law = sigma(&set.sigma.to_string()).precision(PAPER_PRECISION);
    let mut sampler = |method, rounds| -> Result<_> {
        let gaussian = law.clone().method(method).rounds(rounds).build()?;
        Ok((race.add_gaussian(&gaussian, 1024), random_bits(&gaussian)?))
    };
    let samplers = [
        sampler(Method::ArithmeticVartime, None)?,
        sampler(Method::CdtVartime, None)?,
        sampler(Method::Shuffled, Some(2))?,
    ];
    Ok(Column {
        set,
        operations,
        samplers,
        t_bits,
        z_bits,
        signature_bits,
    })
}

/// The random bits for each of 512 samples from a fresh sampler.
fn random_bits(gaussian: &DiscreteGaussian) -> Result<f64> {
    if gaussian.method() != Method::ArithmeticVartime {
        return Ok(8.0 * gaussian.certificate().random_bytes_per_sample());
    }
    let (mut source, mut bits) = (stream(2), 0);
    for _ in 0..MANY {
        let mut sampler = gaussian.sampler(&mut source);
        sampler.fill(&mut [0i16; 512])?;
        bits += sampler.random_bits_used().unwrap_or_default();
    }
    Ok(bits as f64 / (512 * MANY) as f64)
}

fn entropy(set: &Set) -> f64 {
    (f64::from(set.sigma) * TAU.sqrt()).log2() + 0.5 / LN_2
}

fn log2_challenges(kappa: usize) -> f64 {
    (0..kappa)
        .map(|i| ((512 - i) as f64 / (i + 1) as f64).log2())
        .sum()
}

/// The distance of X + kY from the Gaussian. Their ratio at z is 1 + δ·cos(2πkz/(1 + k²)), to first
/// order, where δ = 2·exp(−2π²σ²/(1 + k²)²).
fn log2_split_distance(sigma: f64, k: u32) -> f64 {
    let period = 1 + k * k;
    let wave = |z| (TAU * f64::from(z) / f64::from(period)).cos().abs();
    let mean = (0..period).map(wave).sum::<f64>() / f64::from(period);
    mean.log2() - 0.5 * (TAU * sigma / f64::from(period)).powi(2) / LN_2
}

fn add_falcon(race: &mut Race) -> Result<Id> {
    use fn_dsa_0_3::{DOMAIN_NONE, HASH_ID_RAW};
    let key = SigningKey::generate(Scheme::FALCON_512, stream(0))?;
    let mut key = SigningKeyStandard::decode(key.as_bytes()).unwrap();
    let (mut rng, mut signature) = (Seeds(stream(1)), [0; 666]);
    Ok(race.add(1, move || {
        key.sign(
            &mut rng,
            &DOMAIN_NONE,
            &HASH_ID_RAW,
            MESSAGE,
            &mut signature,
        )
    }))
}

/// Key generation, signing and verification.
fn add_ecdsa(race: &mut Race) -> [Id; 3] {
    let algorithm = &ecdsa::ECDSA_P256_SHA256_FIXED_SIGNING;
    let generate = || EcdsaKeyPair::generate_pkcs8(algorithm, &SystemRandom::new()).unwrap();
    let key =
        EcdsaKeyPair::from_pkcs8(algorithm, generate().as_ref(), &SystemRandom::new()).unwrap();
    let public = UnparsedPublicKey::new(&ecdsa::ECDSA_P256_SHA256_FIXED, *key.public_key());
    let sign = move || key.sign(&SystemRandom::new(), MESSAGE).unwrap();
    let signature = sign();
    [
        race.add(1, generate),
        race.add(1, sign),
        race.add(1, move || {
            public.verify(MESSAGE, signature.as_ref()).unwrap()
        }),
    ]
}

fn main() -> Result<()> {
    let mut race = Race::default();
    let columns = SETS.iter().map(|&set| column(&mut race, set));
    let columns = columns.collect::<Result<Vec<_>>>()?;
    let (falcon, [p256_keygen, p256_sign, p256_verify]) =
        (add_falcon(&mut race)?, add_ecdsa(&mut race));
    let times = race.run(8.0)?;

    const SET_NAMES: [&str; 4] = ["I", "II", "III", "IV"];
    let each = |cell: &dyn Fn(usize, &Column) -> String| {
        Vec::from_iter(
            columns
                .iter()
                .enumerate()
                .map(|(i, column)| cell(i, column)),
        )
    };
    let micros = |id: Id| figure(times[id] / 1e3);

    let mut targets = Targets::default();
    let [keygen, sign, _, _, verify, ..] = columns[0].operations.map(|id| times[id]);
    for (case, bound, time) in [
        ("sign and encode", 0.35, sign),
        ("decode and verify", 0.22, verify),
        ("key generation", 0.25, keygen),
    ] {
        let case = format!("Set I, {case}, against fn-dsa 0.3's Falcon-512 signing");
        targets.at_most(&case, bound, "×", time / times[falcon]);
    }
    for (name, column) in SET_NAMES.iter().zip(&columns) {
        let [_, sign, blind, ..] = column.operations.map(|id| times[id]);
        let case = format!("Set {name}, signing with `--blind` over without");
        targets.at_most(&case, 1.5, "×", blind / sign);
    }
    for ((name, column), bound) in SET_NAMES.iter().zip(&columns).zip([5700, 5020, 6235, 6725]) {
        let case = format!("Set {name}, mean signature");
        targets.at_most(&case, bound.into(), " bits", column.signature_bits);
    }
    let excess = 100.0 * (columns[0].samplers[0].1 / entropy(&SETS[0]) - 1.0);
    let case = "Random bits above the entropy, 512 samples at σ = 215";
    targets.at_most(case, 1.3, "%", excess);

    let mut speed = Table::new(
        "Table 7: µs",
        SET_NAMES.iter().chain(&["ECDSA P-256 (ring)"]),
    );
    let rows = [
        ("Generate and expand a key pair", Some(p256_keygen)),
        ("Sign and encode", Some(p256_sign)),
        ("… with `--blind`", None),
        ("… with `--blind --rounds 2`", None),
        ("Decode and verify", Some(p256_verify)),
        ("Encode alone", None),
        ("Decode alone", None),
    ];
    for (row, (name, peer)) in rows.into_iter().enumerate() {
        let ours = each(&|_, column| micros(column.operations[row]));
        speed.row(
            name,
            ours.into_iter().chain([peer.map_or("–".into(), micros)]),
        );
    }

    let mut oracle = Table::new("Table 2: the challenge", SET_NAMES);
    let bliss = [23, 23, 30, 39];
    let entropy_of = |kappa| format!("{kappa}, {:.2}", log2_challenges(kappa));
    oracle.row(
        "BLISS: κ, entropy in bits",
        each(&|i, _| entropy_of(bliss[i])),
    );
    oracle.row("BLISS: bits sent", each(&|i, _| (9 * bliss[i]).to_string()));
    let grover = |i: usize, _: &Column| format!("{:.1}", log2_challenges(bliss[i]) / 2.0);
    oracle.row("BLISS: log2 of Grover's search", each(&grover));
    oracle.row(
        "BLZZRD: κ, entropy in bits",
        each(&|_, c| entropy_of(c.set.kappa)),
    );
    oracle.row(
        "BLZZRD: bits sent, θ",
        each(&|_, c| (8 * c.set.hash_bytes).to_string()),
    );

    let mut size = Table::new("Table 4: mean bits", SET_NAMES);
    size.row("t", each(&|_, c| format!("{:.1}", c.t_bits)));
    size.row("z", each(&|_, c| format!("{:.1}", c.z_bits)));
    size.row(
        "Signature, in whole bytes",
        each(&|_, c| format!("{:.1}", c.signature_bits)),
    );
    size.row(
        "The paper's signature",
        ["5853.2", "5178.7", "6385.9", "6872.3"],
    );

    let mut sampling = Table::new("Table 5: random bits, and ns, a sample", SET_NAMES);
    sampling.row("Entropy", each(&|_, c| format!("{:.4}", entropy(&c.set))));
    let names = [
        "`arithmetic-vartime`",
        "`cdt-vartime`",
        "`shuffled --rounds 2`",
    ];
    for (row, name) in names.into_iter().enumerate() {
        let cell = |(id, bits): (Id, f64)| format!("{bits:.3}, {}", figure(times[id]));
        sampling.row(name, each(&|_, c| cell(c.samplers[row])));
    }

    let mut split = Table::new("Table 6: X + kY", SET_NAMES);
    let (ks, width) = ([11u32, 8, 12, 12], |c: &Column| f64::from(c.set.sigma));
    split.row("The paper's k", ks);
    let narrow =
        |i: usize, c: &Column| format!("{:.4}", width(c) / f64::from(1 + ks[i].pow(2)).sqrt());
    split.row("Its σ′", each(&narrow));
    split.row(
        "log2 of its distance",
        each(&|i, c| format!("{:.1}", log2_split_distance(width(c), ks[i]))),
    );
    split.row(
        "`shuffled`: multipliers, log2 of the distance",
        each(&|_, c| {
            let gaussian = sigma(&c.set.sigma.to_string())
                .method(Method::Shuffled)
                .build()
                .unwrap();
            let certificate = gaussian.certificate();
            let distance = certificate.log2_statistical_distance();
            format!(
                "{}, {distance:.1}",
                certificate.json()["plan"]["multipliers"]
            )
        }),
    );

    let tables = [speed, oracle, size, sampling, split].map(|table| table.to_string());
    publish("blzzrd", &tables.join("\n"), &times)?;
    targets.enforce(&times)
}
