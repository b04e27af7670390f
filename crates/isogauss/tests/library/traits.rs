//! The standard traits of laws, certificates and errors.

use std::error::Error as _;
use std::io;
use std::panic::{RefUnwindSafe, UnwindSafe};

use isogauss::{DiscreteGaussian, Error, SourceError};

use crate::sigma;

#[test]
fn laws_are_equal_by_value() {
    let builder = DiscreteGaussian::builder;
    let groups = [
        [sigma(3.2), builder().variance("256/25")],
        [sigma(3.2).center(0.5), sigma("16/5").center("2^-1")],
        [sigma("3.2+2^-600"), sigma("2^-600+3.2")],
        [builder().s(3.2), builder().s("32e-1").precision(8)],
        [sigma("2^0.5"), builder().variance(2)],
    ];
    let groups = groups.map(|group| group.map(|builder| builder.law().unwrap()));
    for (i, [law, _]) in groups.iter().enumerate() {
        for (j, [_, other]) in groups.iter().enumerate() {
            assert_eq!(law == other, i == j, "{law} and {other}");
        }
    }
}

#[test]
fn a_cloned_certificate_outlives_its_gaussian() {
    let gaussian = sigma(3).build().unwrap();
    let (certificate, json) = (
        gaussian.certificate().clone(),
        gaussian.certificate().to_json(),
    );
    drop(gaussian);
    assert_eq!(certificate.to_json(), json);
}

#[test]
fn an_error_has_its_source() {
    fn portable(_: &(impl Clone + Eq + Send + Sync + UnwindSafe + RefUnwindSafe)) {}
    let mut sampler = sigma(3).build().unwrap().sampler(&[0u8; 3][..]);
    let error = sampler.sample::<i32>().unwrap_err();
    portable(&error);
    assert_eq!(
        error.source().unwrap().downcast_ref(),
        Some(&SourceError::Exhausted)
    );
    let error = Error::io(io::Error::other("the disk"), "cannot read".into()).clone();
    let source: &io::Error = error.source().unwrap().downcast_ref().unwrap();
    assert_eq!(source.to_string(), "the disk");
    assert!(sigma("x").build().unwrap_err().source().is_none());
}
