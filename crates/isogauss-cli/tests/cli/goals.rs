//! Security goals and privacy budgets, and the lines of `certify` that lead to them.

use crate::support::{Folder, bytes, json, refuses, text};

#[test]
fn a_security_goal_shows_its_sum_and_the_generators_term() {
    let goal = "--sigma 3.2 --security 128 --draws 2^74";
    let facts = json(&format!("certify {goal} --json"));
    let term = |key: &str| facts["security"][key].as_f64().unwrap().exp2();
    let total = term("log2_samples_term") + term("log2_dependence_term");
    assert!((facts["security_bits"].as_f64().unwrap() + total.log2()).abs() < 1e-3);
    assert!(text(&format!("certify {goal}")).contains("largest term, so sample with chacha20"));
    assert_eq!(
        bytes(&format!("sample {goal} -n 99 --seed 1")),
        bytes("sample --sigma 3.2 --precision 202 -n 99 --seed 1")
    );
    refuses(
        "certify --sigma 3.2 --security 256 --draws 2^74",
        &["--security 256", "at most 18", "renyi"],
    );
    refuses("sample --sigma 3 --draws 9", &["--draws needs a goal"]);
    refuses("sample --sigma 3 --rho 1", &["--sigma and --rho"]);
    refuses("sample --rho 1 --draws 9 -n 10", &["--draws 9"]);
}

#[test]
fn sample_says_where_its_randomness_falls_short() {
    let said = |args: &str| String::from_utf8(Folder::new().run(args).stderr).unwrap();
    let goal = "sample --sigma 3 --security 128 --draws 2^20 -n 9";
    assert_eq!(said(goal), "");
    assert!(said(&format!("{goal} --rng aes256")).contains("--rng chacha20"));
    assert_eq!(said("sample --rho 1"), "");
    assert!(said("sample --rho 1 --seed 1").starts_with("warning: whoever knows --seed"));
}

#[test]
fn generated_code_names_the_command_that_gives_it() {
    for goal in [
        "--sigma 3.2 --security 128 --draws 1e9 --proof renyi",
        "--epsilon 1 --delta 1e-6 --one-coordinate --sensitivity 2",
    ] {
        let (first, second) = (Folder::new(), Folder::new());
        first.bytes(&format!("generate {goal} --lang c -o ."));
        let code = String::from_utf8(first.read("gaussian.c")).unwrap();
        let command = code
            .lines()
            .find_map(|line| line.split_once("isogauss generate"));
        second.bytes(&format!("generate {}", command.unwrap().1));
        assert!(code.contains("aes256") && code.as_bytes() == second.read("gaussian.c"));
    }
}

#[test]
fn an_empty_bound_says_so_and_names_a_precision_that_serves() {
    let law = "certify --sigma 3.2 --draws 2^74";
    let report = text(&format!("{law} --precision 64"));
    assert!(report.contains("bound is empty") && report.contains("--precision 202"));
    let facts = json(&format!("{law} --precision 202 --json"));
    assert!(facts["log2_statistical_distance_after_draws"].as_f64() <= Some(-128.0));
}

#[test]
fn the_relative_error_of_common_values_comes_first() {
    let report = text("certify --sigma 3.2");
    let mut lines = report
        .lines()
        .skip_while(|line| !line.starts_with("Relative"));
    assert!(
        lines
            .next()
            .unwrap()
            .ends_with("of probability 2^-64 or more")
    );
    assert!(lines.next().unwrap().contains("far tail"));
}

#[test]
fn the_renyi_bound_needs_no_exact_law() {
    for law in [
        "--sigma 215 --method shuffled --rounds 64 --renyi 2",
        "--sigma 19600 --renyi 2^20",
        "--sigma 2^120 --renyi 513",
    ] {
        let facts = json(&format!("certify {law} --json"));
        let bound = |key: &str| facts[key].as_f64().unwrap();
        // An exact law would give less, so this shows that none was written out.
        let gap = bound("log2_renyi_excess") - bound("log2_statistical_distance");
        assert!(gap.abs() < 0.001, "{law}: {gap}");
    }
}
