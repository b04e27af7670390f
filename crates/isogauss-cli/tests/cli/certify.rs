//! `isogauss certify`.

use isogauss::Method;

use crate::support::{json, refuses, text};

#[test]
fn every_method_has_the_promised_keys_and_counts_its_tail() {
    for method in Method::ALL {
        let facts = json(&format!(
            "certify --sigma 3.2 --precision 64 --method {method} --json"
        ));
        assert_eq!(facts["method"], method.name());
        assert_eq!(facts["timing"], method.timing().name());
        assert!(facts["table_bytes"].is_u64() && facts["random_bytes_per_sample"].is_number());
        assert!(facts.get("log2_max_relative_error").is_some());

        let end = |index: usize| {
            facts["support"][index]
                .as_str()
                .unwrap()
                .parse::<i32>()
                .unwrap()
        };
        let weight = |x: i32| (-f64::from(x * x) / (2.0 * 3.2 * 3.2)).exp();
        let outside: f64 = (-200..=200)
            .filter(|x| !(end(0)..=end(1)).contains(x))
            .map(weight)
            .sum();
        let tail = (outside / (-200..=200).map(weight).sum::<f64>()).log2();
        let bound = |key: &str| facts[key].as_f64().unwrap();
        assert!(tail <= bound("log2_tail_mass") + 1e-9, "{method}");
        assert!(bound("log2_tail_mass") <= bound("log2_statistical_distance"));
        assert!(bound("log2_statistical_distance") <= -64.0);
    }
}

#[test]
fn draws_add_up() {
    for (draws, count) in [("1", 1.0), ("2^64", 2f64.powi(64)), ("1e30", 1e30)] {
        let facts = json(&format!(
            "certify --sigma 3.2 --method cdt --draws {draws} --json"
        ));
        let figure = |key: &str| facts[key].as_f64().unwrap();
        assert_eq!(figure("draws"), count);
        let growth =
            figure("log2_statistical_distance_after_draws") - figure("log2_statistical_distance");
        assert!((growth - count.log2()).abs() < 0.01, "{draws}: {growth}");
    }
    assert!(text("certify --sigma 3.2 --draws 2^64").contains("for 2^64 samples"));
    refuses("certify --sigma 3.2 --draws 0", &["--draws"]);
}

#[test]
fn the_renyi_bound_agrees_with_the_printed_law() {
    let law = "certify --sigma 2 --precision 8 --method cdt";
    let weight = |x: f64| (-x * x / 8.0).exp();
    let total: f64 = (-50..=50).map(|x| weight(x.into())).sum();
    let term = |line: &str| {
        let parts: Vec<f64> = line
            .split([' ', '/'])
            .map(|part| part.parse().unwrap())
            .collect();
        (parts[1] / parts[2]).powi(3) / (weight(parts[0]) / total).powi(2)
    };
    let excess = text(&format!("{law} --pmf"))
        .lines()
        .map(term)
        .sum::<f64>()
        .sqrt()
        - 1.0;
    let facts = json(&format!("{law} --renyi 3 --json"));
    assert_eq!(facts["renyi_order"], 3);
    assert!((facts["log2_renyi_excess"].as_f64().unwrap() - excess.log2()).abs() < 0.01);
    assert!(text(&format!("{law} --renyi 3")).contains("order 3"));
    refuses(&format!("{law} --renyi 1"), &["--renyi"]);
}

#[test]
fn a_wide_law_has_a_plan_but_no_printed_law() {
    assert!(!json("certify --sigma 2^40 --json")["plan"].is_null());
    refuses("certify --sigma 2^40 --pmf", &["2^20", "--pmf", "--json"]);
    refuses("certify --sigma 3 --pmf --json", &["--pmf", "--json"]);
}

#[test]
fn a_ziggurats_options_reach_its_certificate_or_are_refused() {
    let law = "certify --sigma 1000 --json";
    let facts = json(&format!(
        "{law} --method ziggurat-vartime --rectangles 63 --factor 3"
    ));
    assert_eq!([&facts["rectangles"], &facts["factor"]], [63, 3]);
    let facts = json(&format!("{law} --method ziggurat-two-path --masked-scan"));
    assert_eq!(facts["masked_scan"], true);
    for (args, word) in [
        ("--method ziggurat --factor 1", "ziggurat-vartime"),
        ("--masked-scan", "ziggurat-two-path"),
        ("--method ziggurat --rectangles 0", "--rectangles"),
        ("--method ziggurat-vartime --factor -1", "--factor"),
        (
            "--method cdt --max-table-bytes 300",
            "use --method ziggurat --rectangles 16",
        ),
    ] {
        refuses(&format!("{law} {args}"), &[word]);
    }
}

#[test]
fn a_range_has_bounds_for_2_to_the_74_draws() {
    for method in ["rejection", "shift"] {
        let command = format!(
            "certify --sigma-min 1.2778 --sigma-max 3641/2000 --method {method} --draws 2^74 --renyi 513"
        );
        let facts = json(&format!("{command} --json"));
        assert_eq!(
            (&facts["method"], &facts["sigma_max"]),
            (&method.into(), &1.8205.into())
        );
        let bound = |key: &str| facts[key].as_f64().unwrap();
        assert!(bound("log2_statistical_distance") <= -40.0);
        assert!(bound("log2_statistical_distance_after_draws") < -4.0);
        let growth = bound("log2_renyi_excess_after_draws") - bound("log2_renyi_excess");
        assert!((73.99..75.0).contains(&growth), "{growth}");
        assert!(bound("log2_overflow_after_draws") < -128.0);
        assert!(text(&command).contains("for all draws, except with probability"));
    }
}

#[test]
fn a_range_keeps_rejection_where_that_serves() {
    for (options, method) in [
        (
            "--sigma-min 1.3 --sigma-max 20.8 --precision 47",
            "rejection",
        ),
        ("--sigma-min 2 --sigma-max 2 --precision 48", "rejection"),
        ("--sigma-min 2 --sigma-max 3 --precision 48", "shift"),
        ("--sigma-min 1.5 --sigma-max 5000", "shift"),
        ("--sigma-min 1.28 --sigma-max 1.82 --method auto", "shift"),
    ] {
        let facts = json(&format!("certify {options} --json"));
        assert_eq!(facts["method"], method, "{options}");
    }
}

#[test]
fn a_range_refuses_what_belongs_to_a_fixed_law() {
    for (options, cause) in [
        ("--sigma-min 2", "--sigma-max"),
        ("--sigma-min 3 --sigma-max 2", "not valid"),
        ("--sigma-min 2 --sigma-max 3 --sigma 2.5", "--sigma"),
        ("--sigma-min 2 --sigma-max 3 --center 1", "--center"),
        ("--sigma-min 2 --sigma-max 3 --pmf", "--pmf"),
        (
            "--sigma-min 2 --sigma-max 3 --method cdt",
            "rejection, shift",
        ),
        ("--sigma-min 1.2 --sigma-max 3 --precision 128", "smoothing"),
        ("--sigma 3 --method shift", "--sigma-min"),
    ] {
        refuses(&format!("certify {options}"), &[cause]);
    }
}
