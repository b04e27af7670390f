//! The bulk keystreams on each back end, beside RustCrypto's crates.

use ctr::cipher::{KeyIvInit, StreamCipher};
use isogauss::{Backend, Generator, RandomSource};
use isogauss_bench::{Id, KEY, Race, Result, Table, Targets, figure, keystream, publish};

/// Enters both ways to get a cipher's keystream, since either may be the faster.
fn peer<C: StreamCipher + 'static>(race: &mut Race, new: impl Fn() -> C) -> [Id; 2] {
    let (mut writer, mut mixer) = (new(), new());
    [
        race.add_bytes(move |out| writer.write_keystream(out)),
        race.add_bytes(move |out| mixer.apply_keystream(out)),
    ]
}

fn main() -> Result<()> {
    let mut race = Race::default();
    let mut ours = vec![];
    for &backend in Backend::ALL.iter().filter(|b| b.is_available()) {
        let ids = Generator::ALL.iter().map(|&generator| {
            let mut stream = keystream(generator, backend);
            (
                generator,
                race.add_bytes(move |out| stream.fill_bytes(out).unwrap()),
            )
        });
        ours.push((backend, ids.collect::<Vec<_>>()));
    }
    let aes = peer(&mut race, || {
        ctr::Ctr64LE::<aes::Aes256>::new(&KEY.into(), &[0; 16].into())
    });
    let chacha = peer(&mut race, || {
        chacha20::ChaCha20Legacy::new(&KEY.into(), &[0; 8].into())
    });
    let times = race.run(3.0)?;

    let names = Generator::ALL.iter().map(|g| format!("`{}`", g.name()));
    let mut table = Table::new("ns for 16 bytes", names);
    for (backend, ids) in &ours {
        let cells = ids.iter().map(|&(_, id)| figure(times[id]));
        table.row(&format!("isogauss, `{backend}`"), cells);
    }
    let (_, best) = ours.iter().find(|(b, _)| *b == Backend::best()).unwrap();
    let mut targets = Targets::default();
    for (name, generator, [write, apply], goal) in [
        ("aes 0.9 with ctr 0.10", Generator::Aes256, aes, 2.5),
        ("chacha20 0.10", Generator::ChaCha20, chacha, 4.0),
    ] {
        let theirs = times[write].min(times[apply]);
        let &(_, id) = best.iter().find(|(g, _)| *g == generator).unwrap();
        let ratio = theirs / times[id];
        let cell = |&g| match g == generator {
            true => format!("{} ({}×)", figure(theirs), figure(ratio)),
            false => String::new(),
        };
        table.row(name, Generator::ALL.iter().map(cell));
        // These goals rest on vectors that are wider than the crates'.
        if Backend::best() == Backend::Avx512 {
            targets.at_least(&format!("Speed against {name}"), goal, "×", ratio);
        }
    }
    publish("keystreams", &table.to_string(), &times)?;
    targets.enforce(&times)
}
