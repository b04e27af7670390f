//! Both tiers of the alias kernel, and the pool between them.

use isogauss::{DiscreteGaussian, Method};
use isogauss_audit::seeded_bytes;
use isogauss_core::alias::Planes;
use isogauss_core::arch::Cpu;
use isogauss_core::fold::Fold;

use crate::model::{BATCH, Chain, POOL, ROW, Table, Tier, certified, offset, place, same_law};
use crate::{emulated, law, offsets, on_backends};

/// Turns the bytes of a batch into its offsets.
type Draws<'a> = Box<dyn Fn(&[u8]) -> Vec<i128> + 'a>;

/// Whether each kernel gives the model's first `count` offsets.
fn agree(table: &Table, kernels: &[Draws], batch: &[u8], count: usize) -> bool {
    let expected: Vec<_> = table.offsets(batch).take(count).collect();
    kernels.iter().all(|kernel| {
        let got = kernel(batch);
        (0..count).all(|n| got[place(n)] == expected[n])
    })
}

/// Each probe visits every lane, except under emulation, where it visits one.
fn rotations(lanes: usize) -> std::ops::Range<usize> {
    0..if emulated() { 1 } else { lanes }
}

fn coarse_agrees(table: &Table, kernels: &[Draws]) -> bool {
    let probes = table.coarse.probes();
    let signed: Vec<_> = probes
        .iter()
        .flat_map(|draw| [(draw, false), (draw, true)])
        .collect();
    let mut batch = seeded_bytes(1, table.batch_bytes());
    rotations(ROW).all(|rotation| {
        signed.chunks(BATCH).all(|chunk| {
            for (i, (draw, negative)) in chunk.iter().enumerate() {
                table.set_coarse(&mut batch, (i + rotation) % BATCH, draw, *negative);
            }
            agree(table, kernels, &batch, BATCH)
        })
    })
}

fn fine_agrees(table: &Table, kernels: &[Draws]) -> bool {
    // Two rounds of escapes read the whole pool with each sign.
    let escape = table.coarse.draw_for(table.escape()).unwrap();
    let mut batch = vec![0; table.batch_bytes()];
    for n in 0..2 * POOL {
        table.set_coarse(&mut batch, place(n), &escape, n >= POOL);
    }
    let probes = table.fine.probes();
    rotations(POOL).all(|rotation| {
        probes.chunks(POOL).all(|chunk| {
            for (i, draw) in chunk.iter().enumerate() {
                table.set_fine(&mut batch, (i + rotation) % POOL, draw);
            }
            agree(table, kernels, &batch, 2 * POOL)
        })
    })
}

fn escapes_agree(table: &Table, kernels: &[Draws]) -> bool {
    let escape = table.coarse.draw_for(table.escape()).unwrap();
    let stay = table.coarse.draw_for(0).unwrap();
    // Pool entries that differ show which one an escape took.
    let ranks = (0..table.fine.columns()).filter_map(|rank| table.fine.draw_for(rank));
    let mut batch = vec![0; table.batch_bytes()];
    for (entry, draw) in ranks.cycle().skip(1).take(POOL).enumerate() {
        table.set_fine(&mut batch, entry, &draw);
    }
    let noise = seeded_bytes(2, BATCH);
    let mut agrees = |escapes: &dyn Fn(usize) -> bool| {
        for (n, byte) in noise.iter().enumerate() {
            let draw = if escapes(n) { &escape } else { &stay };
            table.set_coarse(&mut batch, place(n), draw, byte % 2 == 1);
        }
        agree(table, kernels, &batch, BATCH)
    };
    // Runs of escapes: none, one, a column, the pool, one more, and all. They start in each column.
    let column = BATCH / ROW;
    let runs = [0, 1, column, POOL, POOL + 1, BATCH];
    rotations(ROW).all(|i| {
        let start = i * column + i % column;
        runs.iter()
            .all(|&run| agrees(&|n| (n + BATCH - start) % BATCH < run))
    }) && [8, 128, 250]
        .iter()
        .all(|&density| agrees(&|n| noise[n] < density))
        && agrees(&|n| n % column == 0)
}

pub fn single_draws_agree(table: &Table, gaussian: &DiscreteGaussian) -> bool {
    let escape = table.coarse.draw_for(table.escape()).unwrap();
    let (coarse, fine) = (table.coarse.probes(), table.fine.probes());
    let pairs = coarse
        .iter()
        .zip(fine.iter().cycle())
        .chain(fine.iter().map(|draw| (&escape, draw)));
    pairs
        .step_by(if emulated() { 37 } else { 1 })
        .all(|(coarse, fine)| {
            let mut rank = table.coarse.rank(coarse, 1);
            if rank == table.escape() {
                rank = table.fine.rank(fine, 1);
            }
            [false, true].into_iter().all(|negative| {
                let mut bytes = [&fine[..], coarse].concat();
                bytes[fine.len()] |= u8::from(negative) << 7;
                let sample: i128 = gaussian.draw_one(&mut &bytes[..]).unwrap();
                sample - gaussian.law().origin() == offset(table.shift, rank, negative)
            })
        })
}

fn check(sigma: &str, center: &str, precision: u32) {
    let gaussians = on_backends(&law(Method::Alias, sigma, center, precision));
    let table = Chain::new(&gaussians[0]).last;
    assert!(same_law(&table.weights(), &certified(&gaussians[0])));
    let kernels: Vec<_> = gaussians
        .iter()
        .map(|gaussian| Box::new(|batch: &[u8]| offsets(gaussian, batch, BATCH)) as Draws)
        .collect();
    assert!(coarse_agrees(&table, &kernels));
    assert!(fine_agrees(&table, &kernels));
    assert!(escapes_agree(&table, &kernels));
    for gaussian in &gaussians {
        assert!(single_draws_agree(&table, gaussian), "{gaussian:?}");
    }
}

macro_rules! laws {
    ($($name:ident: $sigma:literal, $center:literal, $precision:literal;)*) => {$(
        #[test]
        fn $name() {
            check($sigma, $center, $precision);
        }
    )*};
}

// Each fold, and each size of each tier. Those without `backends` in their names are not emulated.
laws! {
    whole_on_all_backends: "3.2", "0", 128;
    half_on_all_backends: "7", "1/2", 32;
    below_on_all_backends: "4.5", "-7/3", 24;
    above_on_all_backends: "9.4", "1/4", 64;
    narrow_on_all_backends: "1", "0", 40;
    narrowest: "0.01", "0", 8;
    most_precise: "2", "5", 256;
    middling: "6.108", "0", 128;
    down_to_minus_128: "9.5", "1/2", 128;
    wide: "11", "0", 128;
    widest: "18", "0", 128;
}

/// The real kernel, on the planes of a table that is centred on its origin.
fn kernel_of(table: &Table) -> Draws<'static> {
    let planes = |tier: &Tier| {
        let plane = |i| tier.thresholds.iter().map(move |threshold| threshold[i]);
        let bytes: Vec<u8> = (0..tier.depth())
            .flat_map(plane)
            .chain(tier.aliases.clone())
            .collect();
        (bytes, tier.columns())
    };
    let (coarse, fine) = (planes(&table.coarse), planes(&table.fine));
    Box::new(move |batch| {
        let (coarse, fine) = (
            Planes::new(&coarse.0, coarse.1, 0),
            Planes::new(&fine.0, fine.1, 0),
        );
        let table = isogauss_core::alias::Table::new(coarse, fine, Fold::Whole);
        let mut sums = [0; BATCH];
        table.scale_add(Cpu::best(), &mut batch.to_vec(), 0, &mut sums);
        sums.map(i128::from).to_vec()
    })
}

#[test]
fn a_threshold_that_is_off_by_one_is_caught() {
    let gaussian = law(Method::Alias, "3.2", "0", 128).build().unwrap();
    let table = Chain::new(&gaussian).last;
    let honest = [kernel_of(&table)];
    assert!(coarse_agrees(&table, &honest) && fine_agrees(&table, &honest));

    let nudge = |tier: &mut Tier| {
        let shared = |&column: &usize| usize::from(tier.aliases[column]) != column;
        let column = (0..tier.columns()).find(shared).unwrap();
        *tier.thresholds[column].last_mut().unwrap() ^= 1;
    };
    let (mut coarse, mut fine) = (table.clone(), table.clone());
    nudge(&mut coarse.coarse);
    nudge(&mut fine.fine);
    assert!(!coarse_agrees(&table, &[kernel_of(&coarse)]));
    assert!(!fine_agrees(&table, &[kernel_of(&fine)]));
    for faulty in [coarse, fine] {
        assert!(!same_law(&faulty.weights(), &certified(&gaussian)));
    }
}

#[test]
fn a_pool_entry_that_is_used_twice_is_caught() {
    let table = Chain::new(&law(Method::Alias, "3.2", "0", 128).build().unwrap()).last;
    let honest = kernel_of(&table);
    let faulty: Draws = Box::new(|batch| {
        let mut batch = batch.to_vec();
        for plane in batch.chunks_mut(POOL).take(table.fine.depth()) {
            plane[POOL - 1] = plane[0];
        }
        honest(&batch)
    });
    assert!(!escapes_agree(&table, &[faulty]));
}
