//! Random bytes that are anything but random, for every method.

use isogauss::{ErrorKind, Method, SourceError};

use crate::model::{BATCH, Chain, place};
use crate::{law, offsets, on_backends};

#[test]
fn constant_or_scarce_bytes_give_samples_or_an_error_on_all_backends() {
    let exhausted = ErrorKind::Source(SourceError::Exhausted);
    for &method in Method::ALL {
        let builder = law(method, "3.2", "0", 32);
        if builder.build().is_err() {
            continue;
        }
        for gaussian in on_backends(&builder) {
            let support = gaussian.certificate().support();
            // The bytes of the first sample: those of a batch, or of the start of an epoch.
            let batch = gaussian.certificate().tables().plan().bytes_for(1);
            for byte in [0x00, 0xff] {
                let bytes = vec![byte; batch.unwrap_or(4096) as usize];
                let draw = |length: usize| gaussian.sampler(&bytes[..length]).sample::<i128>();
                match draw(bytes.len()) {
                    Ok(sample) => assert!(support.contains(&sample), "{gaussian:?}"),
                    // A method that rejects may reject all of them.
                    Err(error) => assert!(batch.is_none() && error.kind() == exhausted),
                }
                for length in [0].into_iter().chain(batch.map(|_| bytes.len() - 1)) {
                    assert_eq!(draw(length).unwrap_err().kind(), exhausted);
                }
            }
        }
    }
}

#[test]
fn constant_bytes_give_the_models_samples_on_all_backends() {
    for gaussian in on_backends(&law(Method::Convolution, "60", "1/4", 32)) {
        let chain = Chain::new(&gaussian);
        for byte in [0x00, 0x7f, 0x80, 0xff] {
            let bytes = vec![byte; chain.draws().map(|(table, _)| table.batch_bytes()).sum()];
            let got = offsets(&gaussian, &bytes, BATCH);
            assert!(
                (0..BATCH)
                    .map(|n| got[place(n)])
                    .eq(chain.offsets(&bytes, BATCH))
            );
        }
    }
}
