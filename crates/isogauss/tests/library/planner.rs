//! `auto` serves every law.

use isogauss::Method;

use crate::sigma;

#[test]
fn every_width_centre_and_precision_has_a_plan() {
    // Dense where one method hands over to the next, and sparse beyond.
    let narrow = (0..26).map(|step| 2.0 + 0.14 * f64::from(step));
    let powers = narrow.chain([-6.6, -1.0, 7.3, 14.0, 27.29, 40.0, 81.0, 119.9, 120.0]);
    let precisions = [8, 256, 128, 24, 64, 200, 139];
    for (i, power) in powers.enumerate() {
        for (j, center) in ["0", "-1/2", "0.3"].into_iter().enumerate() {
            for bits in [precisions[(i + j) % 7], precisions[(i + j + 3) % 7]] {
                let builder = sigma(format!("2^{power:.2}"))
                    .center(center)
                    .precision(bits);
                let gaussian = builder
                    .build()
                    .unwrap_or_else(|e| panic!("{builder:?}: {e}"));
                // Any type that held the samples of `alias` or of a chain holds these too.
                let (method, older) = match builder.clone().method(Method::Alias).build() {
                    Ok(alias) => (Method::Alias2, alias),
                    Err(_) => (
                        [Method::Spline, Method::Convolution][usize::from(bits < 24)],
                        builder.clone().method(Method::Convolution).build().unwrap(),
                    ),
                };
                assert_eq!(gaussian.method(), method, "{builder:?}");
                let [new, old] = [&gaussian, &older].map(|law| law.certificate().support());
                assert!(
                    old.contains(new.start()) && old.contains(new.end()),
                    "{builder:?}"
                );
                assert!(gaussian.certificate().table_bytes() < 16_000);
            }
        }
    }
}

#[test]
fn alias_reaches_the_documented_widths() {
    for (width, center) in [("0.01", "0.3"), ("19", "0"), ("19", "0.5"), ("9.5", "0.3")] {
        assert!(
            sigma(width)
                .center(center)
                .method(Method::Alias)
                .build()
                .is_ok(),
            "{width}"
        );
    }
}

#[test]
fn a_table_far_over_budget_is_refused_from_its_estimate() {
    let builder = sigma(70_000).method(Method::Cdt).max_table_bytes(10_000);
    let message = builder.build().unwrap_err().to_string();
    assert!(
        message.contains("needs at least") && message.ends_with("use spline"),
        "{message}"
    );
}
